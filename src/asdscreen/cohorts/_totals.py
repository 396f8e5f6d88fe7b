"""Columns that are worked out from the items."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, some_rows, vocabulary, words_of
from asdscreen.cohorts.items._read import Answers
from asdscreen.cohorts.items._recognise import family_named, has_plain_stem
from asdscreen.core import Bools, Floats, TotalCheck
from asdscreen.instruments import RECOGNISABLE, form_of, original_id

_TOTAL = vocabulary("total tot sum score scores result resultado totalscore sumscore puntuacion")
_QUALIFIERS = vocabulary("raw test screening screen final overall item items of the questionnaire")
_FAMILY_WORDS = frozenset().union(
    *(words_of(f"{form.family} {form.instrument.name}") for form in RECOGNISABLE.values())
)
_LEAST_ROWS = 8
_LEAST_MATCHING = 0.25
_SUBSCALE = "it is a subscale or another score made from the items"

Relation = Callable[[Floats, Floats], Bools | None]
"""Given a column and what it may come from, the rows that obey; None if too few do."""


@dataclass(frozen=True)
class Total:
    reason: str
    check: TotalCheck


def find_totals(
    index: ColumnIndex, candidates: Sequence[str], answers: Answers
) -> dict[str, Total]:
    """Find totals by content, on a sample of rows, and then check every row of each."""
    if not answers.sums:
        return {}
    # An item that nobody answered would leave no row to compare.
    filled = answers.points.fillna(
        {n: 0 for n, count in answers.points.count().items() if not count}
    )
    sums = {
        f"the {s.name} items" if s.short_form else "the items": s.points(filled).to_numpy().sum(1)
        for s in answers.sums
    }
    points = filled.to_numpy()
    complete = np.flatnonzero(~np.isnan(sums["the items"]))
    sample = complete[some_rows(len(complete), 2000)]
    totals = {}
    for name in candidates:
        is_text = not index.is_numeric(name)
        values = _as_numbers(index, name)
        rows, tried = (some[~np.isnan(values[some])] for some in (complete, sample))
        if len(tried) < _LEAST_ROWS:
            tried = rows
        found = None
        for reason, relation, source in _relations(sums, points, is_text=is_text):
            if len(tried) < _LEAST_ROWS or relation(values[tried], source[tried]) is None:
                continue
            if (obeys := relation(values[rows], source[rows])) is not None:
                found = reason, obeys
                break
        is_named = not is_text and is_named_as_total(name, answers)
        if is_named and (found is None or (found[0] == _SUBSCALE and "total" in words_of(name))):
            obeys = max((values[rows] == total[rows] for total in sums.values()), key=np.sum)
            is_other = is_of_another_form(name, values[rows], obeys, answers)
            found = found if is_other else ("it is named as the items' total", obeys)
        if found:
            reason, obeys = found
            if not obeys.all():
                reason += f", though {len(rows) - obeys.sum():,} of {len(rows):,} rows do not match"
            mismatched = index.frame.index[rows[~obeys]].tolist()
            totals[name] = Total(reason, TotalCheck(name, len(rows), tuple(mismatched)))
    return totals


def _as_numbers(index: ColumnIndex, name: str) -> Floats:
    if index.is_numeric(name):
        return index.cells(name)
    levels = index.levels(name)
    return levels.by_row(pd.factorize(levels.distinct.str.lower())[0].astype(float))


def _relations(
    sums: dict[str, Floats], points: Floats, *, is_text: bool
) -> Iterator[tuple[str, Relation, Floats]]:
    if not is_text:
        for items, total in sums.items():
            yield f"it is the sum of {items}", _equal, total
        for items, total in sums.items():
            yield f"it is the sum of {items} on another scale", _rescaled, total
    for items, total in sums.items():
        banded = partial(_banded, is_ordered=not is_text)
        yield f"it follows from the sum of {items}", banded, total
    if not is_text:
        yield _SUBSCALE, _weighted, points


def is_named_as_total(name: str, answers: Answers) -> bool:
    """Accept 'result' or 'AQ_total', but not a score that names something else."""
    words, family = words_of(name), family_named(name)
    own = _own_family(answers)
    is_own = bool(family & own) or (not own and has_plain_stem(answers.stem))
    allowed = _TOTAL | _QUALIFIERS | words_of(answers.stem) | (_FAMILY_WORDS if is_own else set())
    return words <= allowed and bool(words & _TOTAL or (family and is_own))


def is_of_another_form(name: str, values: Floats, obeys: Bools, answers: Answers) -> bool:
    """A name such as 'AQ' fits forms of several lengths, and any file may hold the AQ's total."""
    if not family_named(name) or not len(values) or obeys.mean() >= _LEAST_MATCHING:
        return False
    most = answers.points.max().max() * answers.points.shape[1]
    return not _own_family(answers) or bool(np.median(values) > most)


def _own_family(answers: Answers) -> set[str]:
    if answers.instrument:
        return family_named(original_id(form_of(answers.instrument))) or family_named(answers.stem)
    return family_named(answers.stem)


def _mostly(obeys: Bools, values: Floats, share: float) -> Bools | None:
    """Judge away from the commonest value, which two columns of zeros would share for nothing."""
    codes = pd.factorize(values)[0]
    telling = obeys[codes != np.bincount(codes).argmax()]
    if len(telling) < _LEAST_ROWS / 2 or min(telling.mean(), obeys.mean()) < share:
        return None
    return obeys


def _equal(values: Floats, total: Floats) -> Bools | None:
    return _mostly(values == total, values, _share_needed(values, total, 0.6))


def _share_needed(values: Floats, total: Floats, usually: float) -> float:
    """Ask less where a column follows the sum more closely than another questionnaire could."""
    if len(values) < 50 or np.ptp(values) == 0 or len(np.unique(total[:2000])) < 6:
        return usually
    return 0.45 if abs(np.corrcoef(values, total)[0, 1]) > 0.9 else usually


def _rounding(values: Floats) -> float:
    """Give the most that writing these numbers may have moved one."""
    head = values[:200]
    digits = next((n for n in range(6) if np.allclose(head, head.round(n), 0, 1e-9)), 6)
    return 10.0**-digits / 2


def _rescaled(values: Floats, total: Floats) -> Bools | None:
    """Fit a line that wrong rows cannot bend (Theil 1950), through the median at each sum."""
    if not _goes_with(values, total):
        return None
    medians = pd.Series(values).groupby(total).median()
    x, y = medians.index.to_numpy(), medians.to_numpy()
    first, second = np.triu_indices(len(x), 1)
    slope = np.median((y[second] - y[first]) / (x[second] - x[first]))
    gaps = values - slope * total
    tolerance = min(2 * _rounding(values), abs(slope) / 2 * 0.99)
    obeys = np.abs(gaps - np.median(gaps)) <= tolerance
    if len(np.unique(values[obeys])) < 4:
        return None
    is_exact = np.ptp(gaps[obeys]) < 1e-9 and len(np.unique(values[obeys])) >= 6
    return _mostly(obeys, values, _share_needed(values, total, 0.85) if is_exact else 0.85)


def _goes_with(values: Floats, total: Floats) -> bool:
    if np.ptp(values) == 0 or np.ptp(total) == 0:
        return False
    ranks = pd.Series(values[:2000]).rank().to_numpy()
    return (
        np.ptp(ranks) == 0
        or np.ptp(total[:2000]) == 0
        or abs(np.corrcoef(ranks, total[:2000])[0, 1]) > 0.5
    )


def _banded(values: Floats, total: Floats, *, is_ordered: bool) -> Bools | None:
    """Test for bands or a monotone transform: each value covers one stretch of sums."""
    codes, distinct = pd.factorize(values)
    places, sums = pd.factorize(total, sort=True)
    if not 2 <= len(distinct) <= 2 * len(sums):
        return None
    cells = np.bincount(places * len(distinct) + codes, minlength=len(sums) * len(distinct))
    usual = cells.reshape(len(sums), -1).argmax(axis=1)
    steps = np.sign(np.diff(distinct[usual]))
    if np.count_nonzero(steps) >= len(set(usual)) or (is_ordered and {-1, 1} <= set(steps)):
        return None
    counts = np.bincount(codes)
    # The log of the number of ways to order the column: a rare value can line up by chance.
    if -np.sum(counts * np.log(counts / len(codes))) < 18:
        return None
    return _mostly(codes == usual[places], values, 0.98)


def _weighted(values: Floats, points: Floats) -> Bools | None:
    """Test for an exact linear function of the items, refitting without the worst rows."""
    design = np.column_stack([points, np.ones(len(points))])
    rows = some_rows(len(values), 2000)
    if len(rows) < 1.2 * design.shape[1] + _LEAST_ROWS or np.ptp(values[rows]) == 0:
        return None
    fitted = rows
    for _ in range(3):
        weights = np.linalg.lstsq(design[fitted], values[fitted])[0]
        gaps = np.abs(values[rows] - design[rows] @ weights)
        if np.median(gaps) > 0.3 * values[rows].std():
            return None
        fitted = rows[gaps <= np.quantile(gaps, 0.9)]
    if np.count_nonzero(np.abs(weights[:-1]) > 0.1 * np.abs(weights[:-1]).max()) < 2:
        return None
    tolerance = min(2 * _rounding(values), 0.3 * values[rows].std())
    gaps = np.abs(values - design @ weights)
    # Weights fitted to rounded values are a little off, so only a wider gap is a mismatch.
    return None if _mostly(gaps <= tolerance, values, 0.9) is None else gaps <= 2 * tolerance
