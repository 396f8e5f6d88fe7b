"""Values that a column cannot hold: stray words, codes for missing, impossible ages."""

import numpy as np

from asdscreen.cohorts._columns import ColumnIndex, Levels, is_missing_code
from asdscreen.core import Bools, Floats, InvalidCells

_NOT_A_CODE = "a value, not a code for a missing one"
_SHORTEST_CODE = 77
"""Positive codes below this, such as 9, are as likely to be values."""
_FEWEST_VALUES = 10
_FEWEST_CELLS = 3
_FAR = 2.5
"""In standard deviations of the other values, from the nearest of them."""


def blank_impossible(
    index: ColumnIndex, name: str, oldest: float | None = None
) -> list[InvalidCells]:
    """Set a column's impossible values to missing and record them. An age gives `oldest`."""
    if oldest is None and index.is_numeric(name) and not _could_hold_codes(index.cells(name)):
        return []
    levels = index.levels(name)
    if oldest is None and not index.is_numeric(name) and not _is_mostly_numbers(levels):
        return _blank_among_words(index, name)

    numbers = levels.numbers
    is_wrong = np.isnan(numbers)
    expected = "a number"
    if oldest is not None:
        is_wrong |= (numbers < 0) | (numbers > oldest)
        expected = f"an age from 0 to {oldest:g}" if np.isfinite(oldest) else "an age"
    is_code = _are_codes(np.where(is_wrong, np.nan, numbers))
    is_code |= _is_code_below(levels, ~(is_wrong | is_code))
    invalid = [*index.invalid(name, is_wrong, expected), *index.invalid(name, is_code, _NOT_A_CODE)]
    if invalid:
        index.replace(name, levels.by_row(np.where(is_wrong | is_code, np.nan, numbers)))
    return invalid


def _could_hold_codes(values: Floats) -> bool:
    """A code is a whole number at one end, which spares finding most columns' distinct values."""
    ends = np.fmin.reduce(values), np.fmax.reduce(values)
    return any(np.isinf(end) or end.is_integer() for end in ends)


def _blank_among_words(index: ColumnIndex, name: str) -> list[InvalidCells]:
    levels = index.levels(name)
    if len(levels) > 1000:
        return []
    numbers = levels.numbers
    is_code = _look_like_codes(numbers)
    # Where other numbers name categories too, 99 or -1 may be one of them.
    has_others = np.any((numbers >= 0) & ~is_code)
    is_code = is_code & (numbers < 0) if has_others else is_code | (numbers < 0)
    if invalid := index.invalid(name, is_code, _NOT_A_CODE):
        index.blank(name, is_code)
    return invalid


def _is_mostly_numbers(levels: Levels) -> bool:
    if len(levels) > 1000 and np.isnan(Levels(levels.codes, levels.distinct[:200]).numbers).all():
        return False
    is_number = ~np.isnan(levels.numbers)
    has_few_words = np.count_nonzero(~is_number) <= 3 and np.count_nonzero(is_number) >= 8
    return levels.share(is_number) >= (0.5 if has_few_words else 0.9)


def _look_like_codes(numbers: Floats) -> Bools:
    is_code = (numbers % 1 == 0) & ((numbers < 0) | (numbers >= _SHORTEST_CODE))
    is_code[is_code] = [is_missing_code(number) for number in numbers[is_code].tolist()]
    return is_code


def _are_codes(numbers: Floats) -> Bools:
    """Mark the likes of -99 and 777, where they lie far outside every other value."""
    is_code = _look_like_codes(numbers)
    rest = numbers[~(is_code | np.isnan(numbers))]
    if len(rest) < 2:
        return is_code & (numbers <= -_SHORTEST_CODE)
    low, high, spread = rest.min(), rest.max(), np.ptp(rest)
    too_high = numbers > max(high + spread, 1.5 * high, 0)
    return is_code & (too_high | ((numbers < 0) & ((low >= 0) | (numbers < low - spread))))


def _is_code_below(levels: Levels, is_valid: Bools) -> Bools:
    """Mark a lowest value of 0 or less that is no tail of the rest, as 0 is not of IQs.

    It lies far below them, or else is the only negative value and commoner than the next.
    """
    is_code = np.zeros(len(levels), bool)
    valid = np.flatnonzero(is_valid)
    if len(valid) <= _FEWEST_VALUES:
        return is_code
    lowest, second = valid[np.argpartition(levels.numbers[valid], 1)[:2]]
    (value, following), counts = levels.numbers[[lowest, second]], levels.counts
    if value > 0 or value % 1 or following < 0 or counts[lowest] > counts[valid].sum() / 2:
        return is_code
    rest = valid[valid != lowest]
    sd = np.sqrt(np.cov(levels.numbers[rest], fweights=counts[rest]))
    is_spike = value < 0 and counts[lowest] > max(counts[second], _FEWEST_CELLS)
    is_code[lowest] = is_spike or following - value > _FAR * sd
    return is_code
