"""Compiling ahead of the first fit, so that a caller can say why it is waiting."""

import logging
import threading
from collections.abc import Iterable, Sequence

import numpy as np
from numba.core import event

from asdscreen.learners._learner import Estimator, Learner
from asdscreen.learners.trees import DecisionTree


def make_ready(learners: Iterable[Learner]) -> None:
    """Load or compile the code that these learners run, so that no fit is charged for it."""
    compiled = [each for each in learners if each.is_compiled]
    # One tree reaches the code of all five tree learners.
    estimators = [DecisionTree(random_state=0)] if any(e.grows_trees for e in compiled) else []
    estimators += [each.build(0) for each in compiled if not each.grows_trees]
    if needs_compiling(estimators):
        logging.getLogger("asdscreen").warning("Compiling the learners, on the first run only.")
        compile_now(estimators)


def compile_now(estimators: Sequence[Estimator]) -> None:
    """Load their machine code from the cache, or else compile and cache it, by a tiny fit."""
    table = np.eye(2)
    for estimator in estimators:
        estimator.fit(table, np.arange(2)).predict_proba(table)


def needs_compiling(estimators: Sequence[Estimator]) -> bool:
    """Say whether the first fit would have to compile. Whatever is cached gets loaded.

    With nowhere to write a cache, that is so in every process; `NUMBA_CACHE_DIR` names a place.
    """
    try:
        with event.install_listener("numba:compile", _StopCompiling()):
            compile_now(estimators)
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
