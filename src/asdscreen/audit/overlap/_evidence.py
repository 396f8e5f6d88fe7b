"""Whether two files match more often than different people would."""

import numpy as np
import pandas as pd

from asdscreen.audit._rows import first_rows
from asdscreen.audit.overlap._agreement import Agreement, Pair, in_smaller_file, keys_of
from asdscreen.core import Bools, Floats, Ints, policy

_TILTS = np.geomspace(0.002, 20, 60)
_NEAR = 0.05
"""The share of a file's length within which equal rows may be one form sent twice."""
_MOST_ROWS_APART = 50
_FEWEST_BLOCKS = 5
_TWIN_MARGIN = 1.75
"""Twins within a file are few, so their rate is known only roughly."""


def separate_forms(keys: Ints, person: Ints, is_first: Bools, columns: list[Floats | Ints]) -> Ints:
    """Give the rows that are neither a person's own repeat nor a form sent twice.

    Such forms are neighbours. Where both files have them, cutting one file in two parts others,
    which then stand alone at the same place in each half. In a file that is sorted by one of the
    `columns` that make the keys, different people with equal keys are neighbours too.
    """
    rows = first_rows(person * len(keys) + keys)
    if any(
        _is_in_blocks(each[rows][is_first[rows] == side]) for each in columns for side in (0, 1)
    ):
        return rows
    cells = pd.DataFrame({"key": keys[rows], "file": is_first[rows]})
    cells["place"] = cells.groupby("file").cumcount() / cells.groupby("file").key.transform("size")
    near = min(_NEAR, _MOST_ROWS_APART / cells.file.value_counts().max())
    is_resent = cells.groupby(["file", "key"]).place.diff() < near
    if min(is_resent[cells.file].sum(), is_resent[~cells.file].sum()) <= 2:
        return rows
    is_alone = share_around((cells.groupby("key").file.transform("nunique") == 2).to_numpy()) < 0.5
    is_resent |= (cells.sort_values("place").groupby("key").place.diff() < near) & is_alone
    return rows[~is_resent.sort_index().to_numpy()]


def _is_in_blocks(values: Floats | Ints) -> bool:
    """Say whether equal values lie together, perhaps within each of a few groups."""
    n_values, n_blocks = len(pd.unique(values)), np.count_nonzero(np.diff(values)) + 1
    return bool(n_values >= _FEWEST_BLOCKS and n_blocks <= min(3 * n_values, len(values) / 2))


def share_around(is_matched: Bools | Floats) -> Floats:
    return pd.Series(is_matched).rolling(9, center=True, min_periods=1).mean().to_numpy()


def is_long_form(answers: Floats, pattern: Ints, is_first: Bools) -> bool:
    """Two matches are enough where a form is so long that nobody within a file has a twin."""
    ours, theirs = pattern[is_first], pattern[~is_first]
    if len(np.intersect1d(ours, theirs)) < 2 or any(
        np.bincount(p).max() > 1 for p in (ours, theirs)
    ):
        return False
    shares = [np.unique(column, return_counts=True)[1] / len(column) for column in answers.T]
    return bool(
        np.prod([each @ each for each in shares]) * len(ours) * len(theirs)
        < policy.OVERLAP_LONG_FORM_CHANCE
    )


def outnumber_twins(keys: Ints, is_first: Bools) -> bool:
    """Compare the keys in both files with what dealing everyone out afresh would give.

    Chernoff's bound on the chance holds for a handful of keys too, as a normal curve does not.
    """
    n_shared = len(np.intersect1d(keys[is_first], keys[~is_first]))
    sizes, n_keys = np.unique(np.bincount(keys), return_counts=True)
    part = is_first.mean()
    in_both = np.where(sizes > 1, 1 - part**sizes - (1 - part) ** sizes, 0)
    bounds = np.log1p(np.outer(np.expm1(_TILTS), in_both)) @ n_keys - _TILTS * n_shared
    return bool(bounds.min() < np.log(policy.OVERLAP_ALPHA))


def agree_beyond_chance(
    pattern: Ints, pairs: list[Pair], is_first: Bools, *, allowing_for_twins: bool
) -> bool:
    """Ask whether equal answers go with equal columns, perhaps more than within either file."""
    is_sought = in_smaller_file(is_first)
    if not pairs or not is_sought.any():
        return False
    n_twins = 0.0
    if allowing_for_twins:
        n_twins = (is_first.sum() * (~is_first).sum()) * max(
            Agreement.of(pattern, pairs, file, file).weigh()[1] / file.sum() ** 2
            for file in (is_first, ~is_first)
        )
    # Equal rows match or fail together, so they are one piece of evidence.
    once = np.zeros_like(is_sought)
    once[np.flatnonzero(is_sought)[first_rows(keys_of(pattern, pairs)[is_sought])]] = True
    agreement = Agreement.of(pattern, pairs, ~is_sought, once)
    if allowing_for_twins and agreement.is_matched.sum() < policy.OVERLAP_FEWEST_MATCHES:
        return False
    evidence = agreement.weigh(_TWIN_MARGIN * n_twins)[0]
    return evidence - sum(pair.doubt for pair in pairs) > policy.OVERLAP_LEAST_LOG_LR
