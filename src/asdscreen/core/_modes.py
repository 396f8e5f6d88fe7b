"""The two things that change how a cohort is treated: what was measured, and whose way to follow.

Each is settled once, on reading. Other code asks for the trait that it needs.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

from asdscreen.core import policy

_NOTHING = "(?!)"


@dataclass(frozen=True)
class Modality:
    """What a table's rows measure.

    Attributes
    ----------
    people, rows, feature
        What to call them.
    is_questionnaire
        People's answers or scores: the outcome could be a rule on them, and one row each is usual.
    measurements, details
        Match the columns that we write for it: the features, and what describes their source.
    """

    people: str = "people"
    rows: str = "rows"
    feature: str = "column"
    is_questionnaire: bool = True
    measurements: str = _NOTHING
    details: str = _NOTHING

    def measures(self, column: str) -> bool:
        return re.fullmatch(self.measurements, column) is not None

    def describes(self, column: str) -> bool:
        return re.fullmatch(self.details, column) is not None


ANSWERS = Modality()
CRIES = Modality(
    people="children",
    rows="cries",
    feature="acoustic feature",
    is_questionnaire=False,
    measurements=r"(energy|zcr|voicing|f0|mfcc\d+|sone\d+)_[a-z_]+",
    details=r"file|start|end|recording_.*",
)
_MEASURED = (CRIES,)


def modality_of_table(columns: Collection[str]) -> Modality:
    """Know a table that we wrote again, by its measurements and its details."""
    found = (
        m for m in _MEASURED if any(map(m.measures, columns)) and any(map(m.describes, columns))
    )
    return next(found, ANSWERS)


def modality_of_features(features: Collection[str]) -> Modality:
    return next((each for each in _MEASURED if all(map(each.measures, features))), ANSWERS)


@dataclass(frozen=True)
class Convention:
    """Whose way of reading and testing is followed.

    Attributes
    ----------
    as_written
        Learners see every row with its cells and blanks as the file has them.
    splits_rows
        Each row is another person, so a person's rows or copies can lie on both sides of a split.
    threshold, seed
        Unless the user gives them. No threshold stands for Youden's index.
    stand_in_error
        The balanced error up to which a column restates the outcome.
    """

    as_written: bool = False
    splits_rows: bool = False
    threshold: float | None = None
    seed: int = 0
    stand_in_error: float = policy.STAND_IN_MOST_ERROR


STANDARD = Convention()
WEKA = Convention(
    as_written=True,
    splits_rows=True,
    threshold=0.5,
    seed=1,
    stand_in_error=policy.STAND_IN_MOST_ERROR_AS_IN_WEKA,
)
