"""A table as the grower sees it: distinct rows, counted by outcome, with values turned to bins."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asdscreen.core import Bools, Floats, Ints
from asdscreen.learners._jit import entry, inner, pick, read_only
from asdscreen.learners.trees._random import scramble
from asdscreen.stats import counts_by_outcome

# The split search marks occupied bins in 64 words of 64 bits.
BIN_BITS = 12
MAX_BINS = 1 << BIN_BITS


class BinnedRows(NamedTuple):
    """Each value of a feature has its own bin; past `MAX_BINS` values, neighbours share one."""

    bins: NDArray[np.uint16]  # feature by distinct row
    n_bins: Ints  # by feature
    lowest: Floats  # feature by bin: the least value in the bin
    highest: Floats  # and the greatest
    counts: Ints  # distinct row by outcome: controls, then cases
    cells: Ints  # for each original row, its place in the flattened counts


def distinct_rows(table: Floats) -> tuple[Floats, Ints]:
    """Return the distinct rows in order of appearance, and which of them each row is."""
    n_rows = len(table)
    slots = np.zeros(1 << (2 * n_rows).bit_length(), np.uint32)
    firsts, which = np.empty((2, n_rows), np.int64)
    n_distinct = _match_rows(read_only(table, np.float64).view(np.uint64), slots, firsts, which)
    return table if n_distinct == n_rows else table[firsts[:n_distinct]], which


def bin_rows(distinct: Floats, which: Ints, is_case: Bools) -> BinnedRows:
    """Bin the values of a table's `distinct_rows`."""
    n_rows, n_features = distinct.shape
    lowest, highest = np.empty((2, n_features, min(n_rows, MAX_BINS)))
    rows = BinnedRows(
        bins=np.empty((n_features, n_rows), np.uint16),
        n_bins=np.empty(n_features, np.int64),
        lowest=lowest,
        highest=highest,
        counts=counts_by_outcome(which, is_case, n_rows),
        cells=2 * which + is_case,
    )
    ordered = distinct.T.copy()
    ordered.sort()
    _fill_bins(read_only(distinct, np.float64), ordered, rows)
    return rows


@entry
def _match_rows(
    words: NDArray[np.uint64], slots: NDArray[np.uint32], firsts: Ints, which: Ints
) -> int:
    """Look each row up in an open hash table, whose slots hold a distinct row's number plus 1."""
    n_rows, n_words = words.shape
    mask = len(slots) - 1
    n_distinct = 0
    for row in range(n_rows):
        digest = np.uint64(0)
        for column in range(n_words):
            digest += scramble(words[row, column] + np.uint64(column))
        slot = np.int64(digest) & mask
        while slots[slot]:
            first = firsts[slots[slot] - 1]
            difference = np.uint64(0)
            for column in range(n_words):
                difference |= words[row, column] ^ words[first, column]
            if not difference:
                break
            slot = (slot + 1) & mask
        if not slots[slot]:
            firsts[n_distinct] = row
            n_distinct += 1
            slots[slot] = n_distinct
        which[row] = slots[slot] - 1
    return n_distinct


@entry
def _fill_bins(table: Floats, ordered: Floats, rows: BinnedRows) -> None:
    """Bin each feature from its sorted values, which are overwritten."""
    for feature in range(len(ordered)):
        values, lowest = ordered[feature], rows.lowest[feature]
        n_values = 1
        for place in range(1, len(values)):
            if values[place] != values[n_values - 1]:
                values[n_values] = values[place]
                n_values += 1
        n_bins = rows.n_bins[feature] = min(n_values, MAX_BINS)
        for bin_ in range(n_bins):
            lowest[bin_] = values[bin_ * n_values // n_bins]
            rows.highest[feature, bin_] = values[(bin_ + 1) * n_values // n_bins - 1]
        for row in range(len(table)):
            rows.bins[feature, row] = bin_of(table[row, feature], lowest, 0, n_bins - 1)


@inner
def bin_of(value: float, lowest: Floats, first: int, last: int) -> int:
    """Of bins `first` to `last`, find the highest that starts at or below the value."""
    n_bins = last - first + 1
    while n_bins > 1:
        half = n_bins >> 1
        first = pick(lowest[np.uint64(first + half)] <= value, first + half, first)
        n_bins -= half
    return first
