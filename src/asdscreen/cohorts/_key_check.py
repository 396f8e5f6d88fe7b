"""What a file still says against a key once no other reading fits it better."""

from dataclasses import replace
from statistics import NormalDist, median

import numpy as np
import pandas as pd

from asdscreen import stats
from asdscreen.cohorts._columns import ColumnIndex, some_rows
from asdscreen.cohorts._totals import is_named_as_total, is_of_another_form
from asdscreen.cohorts.items import Answers, item_agreement
from asdscreen.cohorts.items._coding import Evidence
from asdscreen.core import Bools, Floats, ItemSum, KeyMismatch, TotalCheck, policy, quoted
from asdscreen.instruments import form_of

_SAMPLE_ROWS = 2000
_MOST_TO_KEY = 20_000
_FEWEST_EXPLAINED = 3
_FEWEST_TO_CORRELATE = 10
_FEWEST_TO_USE_ALL = 30
_MOST_ITEMS_AT_FAULT = 5
_LEAST_MATCHING = 0.6


def key_mismatch(index: ColumnIndex, answers: Answers) -> KeyMismatch | None:
    """Compare the column that comes closest to the items' sum, if any is near or named so."""
    if not answers.instrument or answers.points.shape[1] != answers.instrument.n_items:
        return None
    form, points = form_of(answers.instrument), answers.points
    rows = some_rows(len(points), _SAMPLE_ROWS)
    sample = points.iloc[rows].to_numpy()
    ends = np.array([min(key.points) + max(key.points) for key in form.keys])
    changes = {"reversed": ends - 2 * sample, "left out": -sample}
    best: tuple[float, str, dict[int, str]] | None = None
    for name in index.names:
        if name in answers.columns or name in points:
            continue
        given = index.totals(name, form, rows)
        is_compared = np.isfinite(gaps := given - sample.sum(axis=1))
        if not is_compared.any():
            continue
        gaps, given = gaps[is_compared], given[is_compared]
        is_varied = len(np.unique(given)) > _FEWEST_EXPLAINED
        if is_varied and not gaps.any() and len(rows) == len(points):
            return None
        faults, left = _explain(gaps, {how: each[is_compared] for how, each in changes.items()})
        share = float(np.mean(left == 0))
        is_named = is_named_as_total(name, answers)
        # A mean that was rounded to one decimal gives no exact sum.
        is_own = not (form.is_mean or is_of_another_form(name, given, gaps == 0, answers))
        is_named &= is_own or _runs_backwards(given, given - gaps)
        # A subscale is the total with many items left out.
        is_near = share >= _LEAST_MATCHING and is_varied and len(faults) <= len(ends) // 5
        if (is_named or is_near) and (best is None or share - len(faults) / 100 > best[0]):
            best = share - len(faults) / 100, name, faults
    if best is None:
        return None
    _, name, faults = best
    gaps = index.totals(name, form) - sum(column.to_numpy() for _, column in points.items())
    differs = np.isfinite(gaps) & (gaps != 0)
    is_backward = _runs_backwards(index.totals(name, form, rows), sample.sum(axis=1))
    for place, how in faults.items():
        item = points.iloc[:, place].to_numpy()
        gaps = gaps - (ends[place] - 2 * item if how == "reversed" else -item)
    total = TotalCheck(name, int(np.isfinite(gaps).sum()), tuple(points.index[differs].tolist()))
    explained = {points.columns[place]: how for place, how in sorted(faults.items())}
    n_left = int(np.sum(differs & (gaps != 0)))
    return KeyMismatch(total, explained, n_left, is_backward) if differs.any() else None


def _runs_backwards(total: Floats, sums: Floats) -> bool:
    pairs = np.array([total, sums])[:, np.isfinite(total + sums)]
    if pairs.shape[1] < _FEWEST_TO_CORRELATE or not np.ptp(pairs, axis=1).all():
        return False
    return bool(np.corrcoef(pairs)[0, 1] < -policy.KEY_BACKWARD_CORRELATION)


def _explain(gaps: Floats, changes: dict[str, Floats]) -> tuple[dict[int, str], Floats]:
    """Change one item at a time while that narrows the gaps, and keep what closes half of them."""
    faults: dict[int, str] = {}
    left, kept = gaps, (dict(faults), gaps)
    while left.any() and len(faults) < _MOST_ITEMS_AT_FAULT:
        errors = {how: np.square(left[:, None] - each).sum(axis=0) for how, each in changes.items()}
        for each in errors.values():
            each[list(faults)] = np.inf
        how = min(errors, key=lambda how: errors[how].min())
        place = int(errors[how].argmin())
        if errors[how][place] >= np.square(left).sum():
            break
        faults[place], left = how, left - changes[how][:, place]
        before, after = np.count_nonzero(kept[1]), np.count_nonzero(left)
        if 2 * after <= before and before - after >= _FEWEST_EXPLAINED:
            kept = dict(faults), left
    return kept


def items_against_the_rest(answers: Answers) -> list[str]:
    """Give those whose correlation with the others is negative beyond chance."""
    points = answers.points.iloc[some_rows(len(answers.points), _SAMPLE_ROWS)]
    by_chance = NormalDist().inv_cdf(policy.KEYING_ALPHA / max(points.shape[1], 1))
    return points.columns[item_agreement(points.to_numpy()) < by_chance].tolist()


def with_backward_items(item_sum: ItemSum, frame: pd.DataFrame, is_case: Bools) -> ItemSum:
    """Mark the items to turn round on a form with no key, if any runs clearly against the rest."""
    rows = some_rows(len(frame), _MOST_TO_KEY)
    points = frame[list(item_sum.items)].iloc[rows].to_numpy()
    if not len(stats.backward_items(points, is_case[rows])):
        return item_sum
    signs = stats.find_key(points, is_case[rows])
    return replace(item_sum, backward=tuple(np.array(item_sum.items)[signs < 0].tolist()))


def key_doubts(mismatch: KeyMismatch | None, answers: Answers) -> list[str]:
    """Word both checks, for the commands that have no audit."""
    against = items_against_the_rest(answers) if answers.instrument else []
    doubts = [f"Warning (key-mismatch): {mismatch.message}"] if mismatch else []
    if against:
        doubts.append(
            f"Warning (reversed-item): the answers to {quoted(against)} run against those to the "
            "other items. They were scored by the instrument's key, so check how they were coded."
        )
    if not mismatch and _are_nearly_all_at_the_top(answers):
        doubts.append(
            "Warning (key-mismatch): most forms score near the top of the scale, far above the "
            "cut-off, as when every answer is read the wrong way round. Check what the codes mean; "
            "--answers gives them in printed order."
        )
    if _lacks_an_answer(answers):
        doubts.append(
            "Warning (key-mismatch): some of the form's answers were never given, to any item. "
            "Check that the file's version offered them all."
        )
    return doubts


def _lacks_an_answer(answers: Answers) -> bool:
    """Tell whether all forms pass over part of the scale, as when 7 answers were cut to 5."""
    if not answers.instrument or answers.points.shape[1] != answers.instrument.n_items:
        return False
    points = answers.points.iloc[some_rows(len(answers.points), _SAMPLE_ROWS)].dropna(how="all")
    scales = [list(dict.fromkeys(key.points)) for key in form_of(answers.instrument).keys]
    pairs = zip(scales, points.to_numpy().T, strict=True)
    used = {place for scale, given in pairs for place, n in enumerate(scale) if n in given}
    return len(points) >= _FEWEST_TO_USE_ALL and len(used) < median(map(len, scales))


def _are_nearly_all_at_the_top(answers: Answers) -> bool:
    """Correlations cannot show a mirror image, but on a form with a low cut-off the scores can."""
    instrument = answers.instrument
    if not (instrument and instrument.cutoff and answers.evidence is Evidence.GIVEN):
        return False
    low, high = form_of(instrument).score_range
    margin = policy.KEY_END_OF_SCALE * (high - low)
    sums = answers.points.iloc[some_rows(len(answers.points), _SAMPLE_ROWS)].sum(axis=1)
    is_whole = answers.points.shape[1] == instrument.n_items and len(sums) >= _FEWEST_TO_CORRELATE
    return is_whole and instrument.cutoff < low + margin and sums.median() >= high - margin
