"""Ways to split people. A group is always wholly in training or wholly in test."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold

from asdscreen.core import Bools, Cohort, InputError, Ints, People, counted

N_INNER_FOLDS = 5
_REPEATS_UP_TO = ((2_500, 10), (5_000, 5), (12_500, 2), (float("inf"), 1))


@dataclass(frozen=True, eq=False)
class Fold:
    """The positions of the people to train on and to test. Counted from 0."""

    repeat: int
    number: int
    train: Ints
    test: Ints


class Splitter:
    """A design of study. The loop, and every figure, works on whatever folds it gives."""

    reports_as_weka: ClassVar[bool] = False
    """Figures are means over folds where WEKA's are, and tests are not adjusted."""

    @property
    def description(self) -> str:
        """A phrase for the methods, such as 'a stratified 30% hold-out'."""
        raise NotImplementedError

    def split(self, cohort: Cohort, seed: int) -> list[Fold]:
        """Give the folds, or refuse a cohort that is too small for them."""
        raise NotImplementedError


@dataclass(frozen=True)
class CrossValidation(Splitter):
    """Repeated stratified k-fold. With one person a group, these are scikit-learn's folds."""

    n_folds: int = 10
    n_repeats: int = 10
    is_scaled_down: bool = False

    @classmethod
    def for_people(cls, n_people: int, n_folds: int = 10) -> Self:
        """Repeat less with many people, where the luck of the split matters little."""
        n_repeats = next(repeats for most, repeats in _REPEATS_UP_TO if n_people <= most)
        return cls(n_folds, n_repeats, is_scaled_down=n_repeats < cls.n_repeats)

    def __post_init__(self) -> None:
        if self.n_folds < 2:
            raise InputError(f"--folds must be 2 or more, not {self.n_folds}.", "folds")
        if self.n_repeats < 1:
            raise InputError(f"--repeats must be 1 or more, not {self.n_repeats}.", "repeats")

    @property
    def description(self) -> str:
        repeated = f" repeated {self.n_repeats} times" if self.n_repeats > 1 else ""
        why = " (fewer repeats than usual, since there are many people)" * self.is_scaled_down
        return f"stratified {self.n_folds}-fold cross-validation{repeated}{why}"

    def split(self, cohort: Cohort, seed: int) -> list[Fold]:
        group_is_case = group_classes(cohort)
        smaller = min(group_is_case.sum(), (~group_is_case).sum())
        if smaller < self.n_folds:
            remedy = f"Use --folds {smaller} or fewer." if smaller >= 2 else _NEED_MORE
            problem = f"too few for {self.n_folds} folds, each of which needs both. {remedy}"
            raise _too_few(cohort, group_is_case, problem, "folds")
        splits = RepeatedStratifiedKFold(
            n_splits=self.n_folds, n_repeats=self.n_repeats, random_state=seed
        ).split(group_is_case, group_is_case)
        return [
            group_fold(*divmod(position, self.n_folds), cohort, test_groups)
            for position, (_, test_groups) in enumerate(splits)
        ]


@dataclass(frozen=True)
class HoldOut(Splitter):
    """One stratified split, which tests on `share` of each class."""

    share: float

    def __post_init__(self) -> None:
        if not 0 < self.share < 1:
            raise InputError(
                f"--holdout is the share to test on, such as 0.3, not {self.share:g}.", "holdout"
            )

    @property
    def description(self) -> str:
        return f"a stratified hold-out of {self.share:.0%}"

    def split(self, cohort: Cohort, seed: int) -> list[Fold]:
        group_is_case = group_classes(cohort)
        random = np.random.default_rng(seed)
        test_groups = []
        for members in map(np.flatnonzero, (group_is_case, ~group_is_case)):
            n_tested = round(self.share * len(members))
            if min(n_tested, len(members) - n_tested) < 2:
                problem = (
                    f"too few for --holdout {self.share:g}, which needs two of each on both sides. "
                    "Use a share nearer 0.5, or cross-validation with --folds."
                )
                raise _too_few(cohort, group_is_case, problem, "holdout")
            test_groups.append(random.choice(members, n_tested, replace=False))
        return [group_fold(0, 0, cohort, np.concatenate(test_groups))]


def inner_folds(everyone: People, people: Ints, seed: int) -> list[Fold]:
    """Deal a training set's groups into folds at random, one class after the other."""
    _, first, group = np.unique(everyone.group[people], return_index=True, return_inverse=True)
    is_case = everyone.is_case[people][first]
    n_folds = min(N_INNER_FOLDS, int(is_case.sum()), int((~is_case).sum()))
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), is_case))
    fold = (np.argsort(order) % n_folds)[group]
    return [Fold(0, n, people[fold != n], people[fold == n]) for n in range(n_folds)]


_NEED_MORE = "A comparison needs at least two people of each."


def group_classes(cohort: Cohort) -> Bools:
    _, first = np.unique(cohort.people.group, return_index=True)
    return cohort.people.is_case[first]


def group_fold(repeat: int, number: int, cohort: Cohort, test_groups: Ints) -> Fold:
    tested = np.isin(cohort.people.group, test_groups, kind="table")
    return Fold(repeat, number, np.flatnonzero(~tested), np.flatnonzero(tested))


def _too_few(cohort: Cohort, group_is_case: Bools, problem: str, option: str) -> InputError:
    outcome = cohort.outcome
    asides = ", counting copied rows once" if len(group_is_case) < cohort.n_people else ""
    for each in cohort.left_out:
        asides += f", after leaving out {each.n_people:,} for {each.reason}"
    return InputError(
        f"{cohort.source.name}: column '{outcome.column}' has "
        f"{counted(int(group_is_case.sum()), 'person', 'people')} with '{outcome.positive}' and "
        f"{(~group_is_case).sum():,} with '{outcome.negative}'{asides}: {problem}",
        option,
    )
