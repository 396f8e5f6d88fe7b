"""SplitMix64 (Steele, Lea and Flood 2014). Each fit has its own state, so threads share none."""

import numpy as np
from numpy.typing import NDArray

from asdscreen.learners._jit import inner

State = NDArray[np.uint64]


@inner
def scramble(word: np.uint64) -> np.uint64:
    """Spread every bit of a word over the whole word."""
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@inner
def uniform(state: State) -> float:
    """Draw from [0, 1)."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    return np.int64(scramble(state[0]) >> np.uint64(11)) * 2.0**-53


@inner
def below(state: State, limit: int) -> int:
    """Draw a whole number from 0 to `limit` - 1."""
    return int(uniform(state) * limit)
