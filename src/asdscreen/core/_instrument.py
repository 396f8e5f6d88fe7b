"""What the rest of a study needs to know about a questionnaire."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Instrument:
    """A published questionnaire. A total of `cutoff` or more suggests referral."""

    id: str
    name: str
    n_items: int
    max_points: int
    """The most that one item scores."""
    cutoff: int
    age_months: tuple[int, int | None]
    """The youngest and oldest age that the form is meant for."""
    topics: tuple[str, ...]
    """Our own label for each item, never its wording. Empty where we have none."""
    cutoff_is_official: bool = True
    """False where the cut-off has been studied but the form's authors set none."""


@dataclass(frozen=True)
class ItemSum:
    """A plain sum of a cohort's item columns: the whole form, or a short form inside it."""

    name: str
    items: tuple[str, ...]
    cutoff: int | None = None
    short_form: str | None = None
    """The short form's instrument id, or None for the sum of all the items."""
    point_from: int | None = None
    """When set, an item gives one point at this value or more, instead of its value."""

    def points(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Give what each item adds to this sum. A blank stays blank."""
        answers = frame[list(self.items)]
        if self.point_from is None:
            return answers
        return answers.ge(self.point_from).astype(float).where(answers.notna())
