"""Folds that a scikit-learn splitter makes: the user's `cv`, or a published analysis's."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from asdscreen.core import Bools, Cohort, InputError, Ints
from asdscreen.evaluation._splitters import Fold, Splitter, group_classes, group_fold


@dataclass(frozen=True)
class OwnSplitter(Splitter):
    """The user's splitter. It divides people, in the file's order, and keeps its own seed."""

    splitter: Any

    @property
    def description(self) -> str:
        return f"the splits of {type(self.splitter).__name__}"

    def split(self, cohort: Cohort, seed: int) -> list[Fold]:
        is_case = group_classes(cohort)
        try:
            splits = list(self.splitter.split(np.zeros((len(is_case), 1)), is_case))
        except (ValueError, TypeError) as error:
            raise self._error(cohort, f"failed: {str(error).rstrip('.')}") from error
        if problem := _why_unusable(splits, is_case):
            raise self._error(cohort, problem)
        repeats = _as_repeats([test for _, test in splits])
        tested = [np.sort(np.concatenate(tests)) for tests in repeats]
        if len(splits) > 1 and (
            min(map(len, repeats)) < 2 or any(not np.array_equal(t, tested[0]) for t in tested)
        ):
            raise self._error(
                cohort, "must make one split, or test the same people once in each round of folds"
            )
        return [
            group_fold(repeat, number, cohort, test)
            for repeat, tests in enumerate(repeats)
            for number, test in enumerate(tests)
        ]

    def _error(self, cohort: Cohort, problem: str) -> InputError:
        name = type(self.splitter).__name__
        return InputError(f"{cohort.source.name}: cv, a {name}, {problem}.", "cv")


def _why_unusable(splits: list[tuple[Ints, Ints]], is_case: Bools) -> str | None:
    everyone = np.arange(len(is_case))
    if not splits or any(not np.array_equal(np.sort(np.r_[split]), everyone) for split in splits):
        return f"must divide the {len(is_case):,} people who are studied into two sides"
    n_classes = np.array([[len(np.unique(is_case[side])) for side in split] for split in splits])
    if n_classes[:, 0].min() < 2 or (n_classes[:, 1] == 2).sum() < min(2, len(splits)):
        return "needs both outcomes to learn from, and to test on. Use a stratified splitter"
    return None


def _as_repeats(tests: list[Ints]) -> list[list[Ints]]:
    """Start a new repeat whenever someone would be tested again."""
    repeats, seen = [[tests[0]]], set(tests[0].tolist())
    for test in tests[1:]:
        if not seen.isdisjoint(test.tolist()):
            repeats.append([])
            seen.clear()
        repeats[-1].append(test)
        seen.update(test.tolist())
    return repeats


@dataclass(frozen=True)
class SklearnSplits(Splitter):
    """A scikit-learn splitter's folds, with people in the order that it gives them.

    The order matters to a forest's bootstrap and to ties among neighbours. The splitter keeps its
    own seed, and it knows nothing of copied rows, so this is not for a study of one's own.
    """

    name: str
    splitter: Any

    @property
    def description(self) -> str:
        return self.name

    def split(self, cohort: Cohort, seed: int) -> list[Fold]:
        is_case = cohort.people.is_case
        try:
            splits = list(self.splitter.split(is_case, is_case))
        except ValueError as error:
            raise InputError(
                f"{cohort.source.name}: too few people for {self.description}."
            ) from error
        return [Fold(0, number, train, test) for number, (train, test) in enumerate(splits)]
