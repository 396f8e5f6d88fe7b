"""Drawing training rows, for learners that cannot afford them all or that heed their order."""

import numpy as np

from asdscreen.core import Ints


def shuffled_rows(outcome: Ints, most: int, seed: int | None) -> Ints:
    """Give the rows in a random order: all, or past `most` the same share of each class."""
    random, n_rows = np.random.default_rng(seed), len(outcome)
    if n_rows <= most:
        return random.permutation(n_rows)
    sides = (np.flatnonzero(outcome == label) for label in np.unique(outcome))
    drawn = [random.choice(side, -(-len(side) * most // n_rows), replace=False) for side in sides]
    return random.permutation(np.concatenate(drawn))
