"""The p-value of a permutation test."""

import numpy as np

from asdscreen.core import Floats


def permutation_p(observed: float, shuffled: Floats) -> float:
    """Count the observed value among the shuffled ones (Phipson and Smyth 2010), and ties too."""
    as_large = (shuffled >= observed) | np.isclose(shuffled, observed, rtol=1e-12, atol=0)
    return float((1 + as_large.sum()) / (1 + len(shuffled)))
