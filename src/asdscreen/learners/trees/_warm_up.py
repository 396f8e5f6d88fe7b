"""Compiling ahead of the first fit, so that a caller can say why it is waiting."""

import threading

import numpy as np
from numba.core import event

from asdscreen.learners.trees._estimators import DecisionTree


def compile_now() -> None:
    """Load the tree learners' machine code from the cache, or else compile and cache it."""
    # All five learners run the same compiled functions, so one tiny fit reaches them all.
    table = np.eye(2)
    DecisionTree(random_state=0).fit(table, np.arange(2)).predict_proba(table)


def needs_compiling() -> bool:
    """Say whether the first fit would have to compile. Whatever is cached gets loaded.

    With nowhere to write a cache, that is so in every process; `NUMBA_CACHE_DIR` names a place.
    """
    try:
        with event.install_listener("numba:compile", _StopCompiling()):
            compile_now()
    except _NotCachedError:
        return True
    return False


class _NotCachedError(Exception):
    pass


class _StopCompiling(event.Listener):
    """Numba announces a compilation only after it has failed to find the code in its cache."""

    def __init__(self) -> None:
        self._thread = threading.get_ident()

    def on_start(self, _event: event.Event) -> None:
        if threading.get_ident() == self._thread:
            raise _NotCachedError

    def on_end(self, _event: event.Event) -> None:
        pass
