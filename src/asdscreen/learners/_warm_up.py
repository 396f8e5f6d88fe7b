"""Compiling ahead of the first fit, so that a caller can say why it is waiting."""

import logging
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numba.core import event

from asdscreen.learners._catalogue import CATALOGUE
from asdscreen.learners._learner import Estimator, Learner


def make_ready(learners: Iterable[Learner]) -> None:
    """Load or compile the code that these learners run, so that no fit is charged for it."""
    # One tree reaches the code of all five tree learners.
    names = {"cart" if each.grows_trees else each.id for each in learners if each.is_compiled}
    missing = [name for name in CATALOGUE if name in names and needs_compiling(_built([name]))]
    if missing:
        logging.getLogger("asdscreen").warning("Compiling the learners, on the first run only.")
        with _compiling_elsewhere(missing[1:]):
            compile_now(_built(missing[:1]))
        compile_now(_built(missing[1:]))


def _built(names: Iterable[str]) -> list[Estimator]:
    return [CATALOGUE[name].build(0) for name in names]


@contextmanager
def _compiling_elsewhere(names: Sequence[str]) -> Iterator[None]:
    """Fill the cache from another process meanwhile, since Numba compiles on one core."""
    if not names:
        yield
        return
    command = [sys.executable, "-P", "-m", __name__, *names]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield
            process.wait()
        finally:
            process.kill()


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


if __name__ == "__main__":
    compile_now(_built(sys.argv[1:]))
