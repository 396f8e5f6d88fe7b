"""Which fields a study's form has, for each job and kind of upload, and where they stand."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from asdscreen.api.previews import DETECTED
from asdscreen.core import READING_OPTIONS, AsdscreenError, InputError, counted, options_of
from asdscreen.web import work
from asdscreen.web._fields import MODEL, Field, Given, fields_of, read_options
from asdscreen.web._offers import Offers
from asdscreen.web.work import Preview

JOB = Field(
    "job",
    "What to do",
    choices={"items": "Check the items", "validate": "Test a saved model"},
    blank="Study how well the screen works",
    is_option=False,
)
REVIEWED = Field("reviewed", "Leave out the units that I rejected", kind="switch", is_option=False)
_LISTING = Field(
    "listing",
    "Children and outcomes are in",
    choices={".": "The names of the folders"},
    is_option=False,
)
_CRIES = Field(
    "cries",
    "Where the cries are",
    choices={DETECTED: "Find them automatically"},
    blank="As the label files in the zip say",
    is_option=False,
)
OF_LABELS = ("tier", "cry_label")
_IN_VIEW = (*OF_LABELS, "outcome", "positive", "instrument", "coding", "person", "outcome_source")
_PEOPLE = ("site", "family", "weight", "totals", "features", "only")
_PER_COLUMN = ("drop", "keep")
_OF_A_FILE = options_of("read table").keys()
_OF_RECORDINGS = options_of("cry features").keys() - options_of("study").keys()


def job_of(given: Given) -> str:
    """Give the command for a table of answers."""
    return job if (job := given.get(JOB.name, "")) in JOB.choices else "study"


def previewed_options(given: Given, *, of_recordings: bool) -> dict[str, Any]:
    """Read every field that can change a preview, but for other files."""
    if of_recordings:
        fields = [_LISTING, _CRIES, *_reading_fields("cry study")]
    else:
        fields = _reading_fields(job_of(given))
    return read_options(fields, given)


def _reading_fields(command: str) -> list[Field]:
    fields = fields_of(command).values()
    return [each for each in fields if each.name in READING_OPTIONS and each.kind != "file"]


@dataclass(frozen=True)
class StudyForm:
    """The fields, by where they stand.

    Attributes
    ----------
    questions, items, people, more
        On reading the file: those in view, its items, its design and the rarer ones.
    per_column
        Those that are ticked column by column.
    plan
        On how to study.
    labels, most_folds
        As in the preview.
    """

    command: str
    questions: Sequence[Field] = ()
    items: Sequence[Field] = ()
    people: Sequence[Field] = ()
    more: Sequence[Field] = ()
    per_column: Sequence[Field] = ()
    plan: Sequence[Field] = ()
    labels: str | None = None
    most_folds: int | None = None

    @property
    def every_field(self) -> list[Field]:
        return [*self._on_reading, *self.plan]

    @property
    def _on_reading(self) -> list[Field]:
        return [*self.questions, *self.items, *self.people, *self.more, *self.per_column]

    def reading(self, given: Given) -> dict[str, Any]:
        options = self._read(self._on_reading, given)
        return options | ({"labels": self.labels} if self.labels else {})

    def planning(self, given: Given) -> dict[str, Any]:
        """Settle folds that fit now, rather than fail once every recording is analysed."""
        plan, most = self._read(self.plan, given), self.most_folds
        if not most or "holdout" in plan or plan.get("folds", work.USUAL_FOLDS) <= most:
            return plan
        if "folds" in plan:
            raise InputError(f"{too_few(most)}. Choose {most} or fewer.", "folds")
        return plan | {"folds": most}

    def _read(self, shown: Iterable[Field], given: Given) -> dict[str, Any]:
        # As declared, since a field may be shown as another kind while it is asked about.
        declared = fields_of(self.command)
        return read_options((declared[each.name] for each in shown if each.is_option), given)


def too_few(most: int) -> str:
    children = counted(most, "child", "children")
    return f"Each fold needs both outcomes, and the smaller group has {children}"


def study_form(preview: Preview, given: Given, problem: AsdscreenError | None) -> StudyForm:
    """Place each of the command's fields, but for those that this kind of upload has no use for."""
    kind, job = preview["kind"], job_of(given)
    offers = Offers(given, problem, preview["sketch"], preview["offered"], preview["found"])
    if kind == "unread":
        at_issue = {*given, problem.option if problem else None}
        asked = [each for name, each in fields_of("read table").items() if name in at_issue]
        return StudyForm(job, [*map(offers.fill, asked)])
    command = {"demo": "demo", "answers": job}.get(kind, "cry study")
    is_listed = Path(preview["source"] or "").is_file()
    idle = {
        "cry features": _OF_RECORDINGS,
        "recordings": {"drop"} if is_listed else {"drop", "outcome", *_OF_A_FILE},
    }.get(kind, set()) | set(() if "labels" in preview else OF_LABELS)
    fields = {
        name: each
        for name, each in fields_of(command).items()
        if name not in idle and each.kind != "file" and not name.startswith("external")
    }
    if command == "items":
        fields["outcome"] = fields["outcome"].among({"none": "None"})
    if cutoff := fields.get("cutoff"):
        stated = (text.rpartition("=")[0] for text in cutoff.chosen(given))
        totals = dict.fromkeys([*preview["scores"], *stated])
        hint = f"{cutoff.hint} Put a space between several."
        fields["cutoff"] = replace(cutoff, slots=[*totals] or cutoff.slots, hint=hint)

    def take(names: Iterable[str]) -> list[Field]:
        return [offers.fill(fields.pop(name)) for name in [*names] if name in fields]

    own = [JOB, *[MODEL] * (job == "validate")] * (kind == "answers")
    own += [offers.fill(each) for each in (_LISTING, _CRIES) if each.name in preview["offered"]]
    return StudyForm(
        command,
        questions=own + take(_IN_VIEW),
        items=take(("items", "answers")),
        people=take(_PEOPLE),
        per_column=take(_PER_COLUMN),
        more=take(READING_OPTIONS),
        plan=take(fields),
        labels=preview.get("labels"),
        most_folds=preview.get("most_folds"),
    )
