"""A second stage, in which only the items that scored are asked again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, is_question
from asdscreen.core import Floats
from asdscreen.instruments import FORMS, Form, fold, fold_joined, to_points

_WITH_A_FOLLOW_UP = "|".join(
    fold_joined(name)
    for form in FORMS.values()
    if form.definition.follow_up
    for name in (form.instrument.id, *form.definition.names)
)
_NAMED = re.compile(rf"follow ?up|(?<![a-z])fup?(?![a-z])|^({_WITH_A_FOLLOW_UP}) ?fu?(?![a-z])")
_MOST_UNASKED = 0.2


@dataclass(frozen=True, eq=False)
class FollowUpAnswers:
    """`points` has a column an item, and is None where the answers cannot be used."""

    points: Floats | None
    note: str


def _is_named(name: str) -> bool:
    return not is_question(name) and bool(_NAMED.search(fold(name)) and re.search(r"\d", name))


def without_follow_up(names: Sequence[str]) -> list[str]:
    """Leave out such columns where each has a first stage, which must then be the items."""
    first = [name for name in names if not _is_named(name)]
    numbers = {_number(name) for name in first if re.search(r"\d", name)}
    has_first = all(_number(name) in numbers for name in set(names) - set(first))
    return first if has_first else list(names)


def _number(name: str) -> int:
    """REDCap ends the names on a copied form with _v2."""
    return int(re.findall(r"\d{1,5}", re.sub(r"(?<=\d)_v\d+$", "", name))[-1])


def read_follow_up(
    index: ColumnIndex, form: Form, items: Sequence[str], first: pd.DataFrame, *, has_codes: bool
) -> FollowUpAnswers | None:
    """Read pass and fail, the item's own words, or 1 for an item that still scores.

    `has_codes` says that the first stage's numbers were no points, so these may not be either.
    """
    names = [name for name in index.names if name not in items and _is_named(name)]
    by_number = {_number(name): name for name in names if 0 < _number(name) <= len(form.keys)}
    if not form.definition.follow_up or len(names) < 2:
        return None
    where = f"The columns {names[0]}..{names[-1]}"
    points = np.full(first.shape, np.nan)
    for number, name in by_number.items():
        answers = index.labelled(name)
        of_value = to_points(answers, form.keys[number - 1], None if has_codes else "points")
        if len(by_number) < len(names) or index.levels(name).share(np.isnan(of_value)) > 0.5:
            remedy = "Give each item one column, with pass or fail."
            return FollowUpAnswers(None, f"{where} were not read as the Follow-Up. {remedy}")
        points[:, number - 1] = index.levels(name).by_row(of_value)
    still_scores = points == 1
    if np.sum(still_scores & (first.to_numpy() == 0)) > _MOST_UNASKED * still_scores.sum():
        why = "since they score on items that had not, as a second visit would"
        return FollowUpAnswers(None, f"{where} were not read as the Follow-Up, {why}.")
    note = f"{where} are the Follow-Up."
    if any(not isinstance(answer, str) for name in names for answer in index.labelled(name)):
        note += " A 1 there is an item that still scores. If it means yes or pass, write the words."
    return FollowUpAnswers(points, note)
