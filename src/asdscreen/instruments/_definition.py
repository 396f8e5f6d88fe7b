"""The instrument file: its keys, and the checks that make a faulty one name the key at fault."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from asdscreen.core import suggestion
from asdscreen.instruments._keys import MOST_ANSWERS, fold

_Name = Annotated[str, Meta(pattern=r"\A[^\x00-\x1f\x7f]{1,300}\Z")]
_Subscale = Annotated[str, Meta(pattern=r"\A\w[\w -]{0,39}\Z")]
_Items = tuple[int, ...]
_Points = tuple[Annotated[int, Meta(ge=0, le=100)], ...]
_Ages = Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(min_length=1, max_length=2)]
_Bound = Annotated[float, Meta(ge=0, le=100_000)] | None
_NOT_INHERITED = ("id", "names", "recognition")


class _Section(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class UsualAnswers(_Section, frozen=True):
    labels: tuple[_Name, ...]
    points: _Points
    also: dict[str, tuple[_Name, ...]] = {}


class ItemAnswers(_Section, frozen=True):
    items: _Items
    labels: tuple[_Name, ...]
    points: _Points


class DrawnFrom(_Section, frozen=True):
    of: str
    items: _Items
    point_from: int | None = None


class BandDefinition(_Section, frozen=True):
    at_least: _Bound = None
    above: _Bound = None
    at_most: _Bound = None
    below: _Bound = None
    name: _Name = ""
    result: Literal["refer", "below-cutoff"] = "below-cutoff"
    advice: _Name = ""
    of: str = ""
    ages_months: _Ages = (0,)
    informant: _Name = ""


class SkipDefinition(_Section, frozen=True):
    after: int
    answer: _Name
    items: _Items


class BlankRule(_Section, frozen=True):
    most: Annotated[int, Meta(ge=0)]
    fill: Literal["nothing", "lowest", "mean"] = "nothing"


class FollowUp(_Section, frozen=True):
    band: _Name
    at_least: Annotated[int, Meta(ge=1)]


class Recognition(_Section, frozen=True):
    """How a file may show a built-in form without naming it. Patterns match folded text."""

    family: str
    header: str = ""
    ages: str = ""
    telling_word: str = ""


class Definition(_Section, frozen=True):
    """An instrument file, as docs/instruments.md describes it, with what it extends filled in.

    Model files store these fields by name, so none may be renamed.
    """

    id: Annotated[str, Meta(pattern=r"\A[A-Za-z0-9][A-Za-z0-9_-]{0,39}\Z")]
    name: _Name
    items: Annotated[int, Meta(ge=2, le=1000)]
    answers: UsualAnswers
    extends: str = ""
    ages_months: _Ages = (0,)
    source: _Name = ""
    references: tuple[str, ...] = ()
    terms: _Name = ""
    checked: _Name = ""
    names: tuple[_Name, ...] = ()
    recognition: Recognition | None = None
    order_varies: bool = False
    unverified_order: _Items = ()
    topics: tuple[_Name, ...] = ()
    reversed: _Items = ()
    unscored: _Items = ()
    item_answers: tuple[ItemAnswers, ...] = ()
    score: Literal["sum", "mean"] = "sum"
    subscales: Annotated[dict[_Subscale, _Items], Meta(max_length=100)] = {}
    bands: Annotated[tuple[BandDefinition, ...], Meta(max_length=500)] = ()
    cutoff_is_official: bool = True
    at_cutoff: _Name = "The score is at the cut-off."
    short_form: DrawnFrom | None = None
    skips: Annotated[tuple[SkipDefinition, ...], Meta(max_length=100)] = ()
    blanks: BlankRule | None = None
    follow_up: FollowUp | None = None

    def __post_init__(self) -> None:
        for fault in (*self._faults_in_items(), *self._faults_in_answers(), *self._other_faults()):
            raise ValueError(fault)

    @property
    def scales(self) -> dict[str, UsualAnswers | ItemAnswers]:
        """Each list of answers, by its key in the file."""
        own = {f"item_answers[{n}]": each for n, each in enumerate(self.item_answers)}
        return {"answers": self.answers, **own}

    def scale_of(self, number: int) -> UsualAnswers | ItemAnswers:
        return next((each for each in self.item_answers if number in each.items), self.answers)

    def _faults_in_items(self) -> Iterator[str]:
        subscales = {f"subscales.{name}": items for name, items in self.subscales.items()}
        lists = subscales | {
            "reversed": self.reversed,
            "unscored": self.unscored,
            "unverified_order": self.unverified_order,
            **{f"skips[{n}]": (each.after, *each.items) for n, each in enumerate(self.skips)},
            "item_answers": tuple(n for each in self.item_answers for n in each.items),
        }
        numbers = set(range(1, self.items + 1))
        for key, items in lists.items():
            if len(numbers.intersection(items)) < len(items):
                yield f"`{key}` must list items from 1 to {self.items}, each once"
        for key, scored in (subscales | {"unscored": numbers}).items():
            if set(self.unscored).issuperset(scored):
                yield f"`{key}` must leave an item to score"
        if len(self.topics) not in (0, self.items):
            yield f"`topics` must have one for each of the {self.items} items"

    def _faults_in_answers(self) -> Iterator[str]:
        also = self.answers.also
        labels = {label for scale in self.scales.values() for label in scale.labels}
        for label in sorted(also.keys() - labels):
            yield f"`answers.also` names '{label}', which is no label. {suggestion(label, labels)}"
        for n, skip in enumerate(self.skips):
            if skip.answer not in (own := self.scale_of(skip.after).labels):
                yield f"`skips[{n}].answer` is no label there. {suggestion(skip.answer, own)}"
        for key, scale in self.scales.items():
            if not 2 <= len(scale.labels) == len(scale.points) <= MOST_ANSWERS:
                yield f"`{key}` must have 2 to {MOST_ANSWERS} labels, and as many points"
            spellings = [{*map(fold, (label, *also.get(label, ())))} for label in scale.labels]
            if len(set().union(*spellings) - {""}) < sum(map(len, spellings)):
                yield f"`{key}` must give each answer words of its own, in `labels` and `also`"

    def _other_faults(self) -> Iterator[str]:
        if self.subscales.keys() & {"min", "max"}:
            yield "`subscales` cannot be called min or max, so rename that one"
        if self.follow_up and self.follow_up.band not in {band.name for band in self.bands}:
            yield "`follow_up.band` must be the name of one of the bands"
        if self.follow_up and any(set(each.points) != {0, 1} for each in self.scales.values()):
            yield "`follow_up` needs items that score 0 or 1"
        ranges = [self.ages_months, *(band.ages_months for band in self.bands)]
        if any(ages[0] > ages[-1] for ages in ranges):
            yield "`ages_months` must be [youngest, oldest]"
        for n, band in enumerate(self.bands):
            if (band.at_least, band.above, band.at_most, band.below).count(None) != 3:
                yield f"`bands[{n}]` must have one of at_least, above, at_most and below"
            if band.of and self.order_varies:
                yield f"`bands[{n}].of` needs the items' order, so leave out `order_varies`"
            if band.of and band.of not in self.subscales:
                yield f"`bands[{n}].of` must name one of the subscales"


def parse_definition(text: str, parent_of: Callable[[str], Definition]) -> Definition:
    """Read an instrument file's text, or raise a ValueError that says what to mend."""
    given = tomllib.loads(text)
    parent = parent_of(name) if isinstance(name := given.get("extends"), str) else None
    try:
        own = msgspec.convert(_extended(parent, given) if parent else given, Definition)
    except msgspec.ValidationError as error:
        raise ValueError(_in_the_files_terms(str(error))) from None
    if parent is None:
        return own
    _check_inherited(parent, own, given)
    return with_spellings(own, parent.answers.also)


def _check_inherited(parent: Definition, own: Definition, given: dict[str, Any]) -> None:
    """Refuse to carry points over to other answers, or bounds to another range of scores."""
    theirs, ours = ([*map(fold, each.answers.labels)] for each in (parent, own))
    is_reordered = ours != theirs and sorted(ours) == sorted(theirs)
    if is_reordered and "points" not in given["answers"]:
        raise ValueError(f"`answers.labels` are not in {parent.id}'s order, so give `points` too")
    ends = [(min(each.answers.points), max(each.answers.points)) for each in (parent, own)]
    is_rescaled = ends[0] != ends[1] or parent.score != own.score
    if is_rescaled and own.bands and "bands" not in given:
        raise ValueError(
            f"{parent.id}'s cut-offs are for other points, so give `bands` too, or bands = []"
        )


def _extended(parent: Definition, given: dict[str, Any]) -> dict[str, Any]:
    inherited = msgspec.to_builtins(parent)
    merged = {key: value for key, value in inherited.items() if key not in _NOT_INHERITED} | given
    # What the parent says of its own answers or bands does not hold for others.
    for key, replaced_by in (("unverified_order", "item_answers"), ("follow_up", "bands")):
        if replaced_by in given and key not in given:
            merged.pop(key, None)
    if isinstance(answers := given.get("answers", {}), dict):
        merged["answers"] = inherited["answers"] | {"also": {}} | answers
    return merged | {"extends": parent.id}


def with_spellings(definition: Definition, spellings: dict[str, tuple[str, ...]]) -> Definition:
    """Add these words for whichever of the labels it has."""
    labels = {label for scale in definition.scales.values() for label in scale.labels}
    also = dict(definition.answers.also)
    for label in filter(labels.__contains__, spellings):
        also[label] = tuple(dict.fromkeys((*spellings[label], *also.get(label, ()))))
    fields = msgspec.structs.asdict(definition)
    fields["answers"] = msgspec.structs.replace(definition.answers, also=also)
    return Definition(**fields)


def _in_the_files_terms(message: str) -> str:
    if unknown := re.match(r"Object contains unknown field `(.*?)`", message):
        return f"`{unknown[1]}` is not a key here. {suggestion(unknown[1], _keys())}"
    return message.replace("Object missing required field", "Add the key").replace("`$.", "`")


def _keys() -> Iterable[str]:
    return {name for section in _Section.__subclasses__() for name in section.__struct_fields__}
