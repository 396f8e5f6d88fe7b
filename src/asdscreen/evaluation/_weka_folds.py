"""WEKA's own folds, down to the order of the rows in them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from asdscreen.core import Cohort, InputError, Ints
from asdscreen.evaluation._splitters import CrossValidation, Fold

_NO_OUTCOME = 2


@dataclass(frozen=True)
class WekaFolds(CrossValidation):
    """Run r, counted from 0, is seeded `seed` + r. With seed 1, the first is the Explorer's.

    Like WEKA, this splits rows and knows nothing of copies, and a fold may test one class only.
    """

    reports_as_weka = True

    @property
    def description(self) -> str:
        return f"WEKA's {super().description}"

    def split(self, cohort: Cohort, seed: int) -> list[Fold]:
        self._check_size(cohort)
        people = cohort.people
        # WEKA deals out the rows that have no outcome too, and only then ignores them.
        person = people.frame.index.get_indexer(cohort.learnt_from.index)
        classes = np.where(person < 0, _NO_OUTCOME, people.is_case[person]).tolist()
        folds = [
            Fold(repeat, number, *(person[part][person[part] >= 0] for part in parts))
            for repeat in range(self.n_repeats)
            for number, parts in enumerate(_run(classes, self.n_folds, seed + repeat))
        ]
        if sum(len(np.unique(people.is_case[fold.test])) == 2 for fold in folds) < 2:
            raise self._too_many_folds(cohort)
        return [fold for fold in folds if len(fold.test)]

    def _check_size(self, cohort: Cohort) -> None:
        n_people, outcome = cohort.n_people, cohort.outcome
        if min(cohort.n_cases, n_people - cohort.n_cases) < 2:
            raise InputError(
                f"{cohort.source.name}: column '{outcome.column}' needs at least two rows with "
                f"'{outcome.positive}' and two with '{outcome.negative}'.",
                "outcome",
            )
        if n_people <= self.n_folds:
            raise self._too_many_folds(cohort)

    def _too_many_folds(self, cohort: Cohort) -> InputError:
        fewer = min(cohort.n_cases, cohort.n_people - cohort.n_cases)
        return InputError(
            f"{cohort.source.name}: {cohort.n_people:,} rows are too few for {self.n_folds:,} "
            f"folds, as an AUC needs folds that hold both classes. Use --folds {fewer} or fewer.",
            "folds",
        )


def _run(classes: list[int], n_folds: int, seed: int) -> Iterator[tuple[Ints, Ints]]:
    """Give each fold's training rows and test rows."""
    draws = _java_draws(seed)
    grouped = _by_class(_shuffled(list(range(len(classes))), draws), classes)
    tests = [grouped[number::n_folds] for number in range(n_folds)]
    for test in tests:
        train = [row for other in tests if other is not test for row in other]
        yield np.array(_shuffled(train, draws)), np.array(test)


def _java_draws(seed: int) -> Iterator[int]:
    """Give the 31-bit draws of `java.util.Random`, which Java's documentation specifies."""
    state = seed ^ 0x5DEECE66D
    while True:
        state = (state * 0x5DEECE66D + 11) & 0xFFFFFFFFFFFF
        yield state >> 17


def _shuffled(rows: list[int], draws: Iterator[int]) -> list[int]:
    for bound, draw in zip(range(len(rows), 1, -1), draws, strict=False):
        if bound & (bound - 1):
            while draw - (other := draw % bound) + bound > 1 << 31:
                draw = next(draws)
        else:
            other = bound * draw >> 31
        rows[bound - 1], rows[other] = rows[other], rows[bound - 1]
    return rows


def _by_class(rows: list[int], classes: list[int]) -> list[int]:
    """Bring each class together by exchanges, which reorder the later classes as no sort would."""
    n_placed = 0
    while n_placed < len(rows):
        wanted = classes[rows[n_placed]]
        for position in range(n_placed, len(rows)):
            if classes[rows[position]] == wanted:
                rows[n_placed], rows[position] = rows[position], rows[n_placed]
                n_placed += 1
    return rows
