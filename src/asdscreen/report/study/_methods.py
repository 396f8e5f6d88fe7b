"""A methods paragraph for a paper, which says only what this study did."""

from collections.abc import Iterator
from dataclasses import dataclass

from asdscreen.core import Cohort, counted, quoted
from asdscreen.report._flow import flow_words
from asdscreen.report.parts import parts_of
from asdscreen.study import Study


@dataclass(frozen=True)
class Methods:
    """The paragraph, and the works that it cites."""

    paragraph: str
    references: tuple[str, ...]


def write_methods(study: Study) -> Methods:
    sentences = [*_participants(study.cohort), *_audit(study)]
    references: dict[str, str] = {}
    for part in parts_of(study):
        sentences += part.methods()
        references |= part.references()
    seed = "" if study.run.seed is None else f" with random seed {study.run.seed}"
    sentences.append(f"Analyses used asdscreen {study.run.versions['asdscreen']}{seed}.")
    paragraph = " ".join(sentences)
    cited = (entry for citation, entry in references.items() if citation in paragraph)
    return Methods(paragraph, tuple(sorted(cited)))


def _participants(cohort: Cohort) -> Iterator[str]:
    outcome = cohort.outcome
    cases = (
        f", including {counted(cohort.n_cases, 'case')} ('{outcome.column}' = "
        f"'{outcome.positive}'; source of the outcome: {outcome.source or 'not stated'})"
    )
    yield (
        f"We analysed {'simulated ' if cohort.source.simulated else ''}data on "
        f"{counted(cohort.n_people, 'person', 'people')}{cases if cohort.has_outcome else ''}."
    )
    if cohort.left_out:
        yield flow_words(cohort)
    if cohort.n_rows != cohort.n_people:
        yield (
            f"For models that take one row a person, their {cohort.n_rows:,} rows were summarised "
            "as each person's mean of every number and commonest of every category."
        )
    if cohort.invalid:
        yield "Impossible values were treated as missing."


def _audit(study: Study) -> Iterator[str]:
    cohort = study.cohort
    rule = f"a rule on the recorded {'answers' if cohort.items else 'features'}"
    if study.audit.circular:
        yield (
            f"An audit found the outcome to be circular, that is, {rule} in all or part of the "
            "data, so no result here estimates screening accuracy."
        )
    elif any(finding.code == "near-rule" for finding in study.audit.findings):
        yield f"An audit found the outcome to be close to {rule}."
    elif cohort.has_outcome:
        yield f"An audit did not find the outcome to be {rule}."
    if cohort.excluded and not study.only_validates:
        yield f"We excluded {quoted(column.name for column in cohort.excluded)} from the features."
    if cohort.kept:
        names = quoted(column.name for column in cohort.kept)
        yield f"We kept {names}, which the audit would have excluded."
