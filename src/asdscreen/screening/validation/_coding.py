"""Whether the values taken to mark a case in another file do so.

One site's 1 is another's 2. Whatever the user did not state must not make the cases score lower
than the others, and a bare code from the training file counts only if it makes them score higher.
"""

import re
from collections.abc import Mapping
from enum import Enum, auto

import numpy as np
import pandas as pd

from asdscreen.core import OPTION, Cohort, Floats, Ints, Outcome, Question

_CONFIRMED_Z = 1.96
_REVERSED_Z = -3.0
_FEWEST_OF_A_VALUE = 5
_CODE = re.compile(r"\d|(^|, | or )\w{1,2}($|, | or )")
_EVERYONE = slice(None)


class Basis(Enum):
    """Why these values are taken to mark a case."""

    STATED = auto()
    READ = auto()
    """From the values themselves, such as yes and no, or 1 and 0."""
    CARRIED = auto()
    """They did in the training file."""
    CHECKED = auto()
    """Either of the last two, once `check_coding` has passed it."""


def check_coding(
    cohort: Cohort, basis: Basis, trained: Outcome, score: Floats, people: Ints | slice = _EVERYONE
) -> Question | None:
    """Ask unless these people's scores, which rose with the outcome in training, bear it out."""
    if basis in (Basis.STATED, Basis.CHECKED):
        return None
    outcome, is_case = cohort.outcome, cohort.people.is_case[people]
    cases, others = score[is_case], score[~is_case]
    if _z(cases, others) < _REVERSED_Z:
        return reversed_coding(cohort)
    is_bare = basis is Basis.CARRIED and _CODE.search(outcome.positive)
    if not is_bare and outcome.negative != trained.positive:
        return None
    # With three codes, a group between the cases and the controls would pass against both together.
    value = pd.factorize(cohort.people.frame[outcome.column])[0][people][~is_case]
    common = np.flatnonzero(np.bincount(value) >= _FEWEST_OF_A_VALUE)
    groups = [others, *(others[value == each] for each in common)]
    if min(_z(cases, group) for group in groups) < _CONFIRMED_Z:
        return _which_positive(
            cohort,
            f"in the model's own file '{trained.positive}' marked a case, but files differ in such "
            f"codes, and the scores here do not confirm that '{outcome.positive}' does",
        )
    return None


def reversed_coding(cohort: Cohort) -> Question:
    return _which_positive(
        cohort,
        f"'{cohort.outcome.positive}' was taken to mark a case, but those people score lower than "
        "the others, so the outcome or the answers may be coded the other way round",
    )


def weighted_sum(training: Cohort, here: Mapping[str, Floats]) -> Floats | None:
    """Score rows by the diagonal discriminant of the training cohort's numbers, if it has any."""
    frame, is_case = training.people.frame[list(here)], training.people.is_case
    frame = frame.select_dtypes("number")
    weights = ((frame[is_case].mean() - frame[~is_case].mean()) / frame.var()).dropna()
    if weights.empty:
        return None
    means = frame.mean()
    terms = (np.nan_to_num(here[name] - means[name]) * each for name, each in weights.items())
    return np.asarray(sum(terms))


def _z(cases: Floats, others: Floats) -> float:
    """Give the Mann-Whitney statistic in standard deviations."""
    ranks = pd.Series(np.r_[cases, others]).rank().to_numpy()
    error = ranks.std(ddof=1) * np.sqrt(len(others) / len(cases) / len(ranks))
    return float((ranks[: len(cases)].mean() - ranks.mean()) / error) if error else 0.0


def _which_positive(cohort: Cohort, problem: str) -> Question:
    return Question(
        cohort.source.name,
        "positive",
        f"for the outcome '{cohort.outcome.column}', {problem}.",
        f"Say which values mark a case in this file with {OPTION} VALUE.",
    )
