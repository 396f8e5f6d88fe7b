"""Ways to split people. Copies and relatives are always on the same side."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.model_selection import RepeatedStratifiedKFold

from asdscreen.core import Bools, Cohort, InputError, Ints, People, counted, shell_words

N_INNER_FOLDS = 5
_OTHERS, _MIXED, _CASES = range(3)
_REPEATS_UP_TO = ((2_500, 10), (5_000, 5), (12_500, 2), (float("inf"), 1))


@dataclass(frozen=True, eq=False)
class Fold:
    """The positions of the people to train on and to test. Counted from 0."""

    repeat: int
    number: int
    train: Ints
    test: Ints
    is_site: bool = False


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
        strata = _strata(cohort.people.sampling.cluster, cohort.people.is_case)
        smaller = min(_with_each_class(strata))
        if smaller < self.n_folds:
            remedy = f"Use --folds {smaller} or fewer." if smaller >= 2 else _NEED_MORE
            problem = f"too few for {self.n_folds} folds, each of which needs both. {remedy}"
            raise _too_few(cohort, strata, problem, "folds")
        splits = RepeatedStratifiedKFold(
            n_splits=self.n_folds, n_repeats=self.n_repeats, random_state=seed
        ).split(strata, _with_enough_in_each(strata, self.n_folds))
        return [
            _group_fold(*divmod(position, self.n_folds), cohort, test_groups)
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
        strata = _strata(cohort.people.sampling.cluster, cohort.people.is_case)
        random = np.random.default_rng(seed)
        members = (np.flatnonzero(strata == each) for each in (_CASES, _MIXED, _OTHERS))
        tested = np.concatenate(
            [random.choice(m, round(self.share * len(m)), replace=False) for m in members if len(m)]
        )
        if min(*_with_each_class(strata[tested]), *_with_each_class(np.delete(strata, tested))) < 2:
            problem = (
                f"too few for --holdout {self.share:g}, which needs two of each on both sides. "
                "Use a share nearer 0.5, or cross-validation with --folds."
            )
            raise _too_few(cohort, strata, problem, "holdout")
        return [_group_fold(0, 0, cohort, tested)]


@dataclass(frozen=True)
class LeaveSiteOut(Splitter):
    """Test on each site in turn, with models that have learnt from the others."""

    column: str

    @property
    def description(self) -> str:
        return f"leaving out each site of '{self.column}' in turn"

    def split(self, cohort: Cohort, seed: int) -> list[Fold]:
        people = cohort.people
        site = pd.factorize(people.frame[self.column], use_na_sentinel=False)[0]
        # Relatives who were seen at different sites go with the first of them.
        cluster = people.sampling.cluster
        site = pd.factorize(site[np.unique(cluster, return_index=True)[1]][cluster])[0]
        if (n_mixed := np.count_nonzero(_strata(site, people.is_case) == _MIXED)) < 2:
            raise InputError(
                f"{cohort.source.name}: --split site needs two sites that each have cases and "
                f"others, and '{self.column}' has {n_mixed}. A site with one group gives no AUC.",
                "split",
            )
        return [
            Fold(0, n, np.flatnonzero(site != n), np.flatnonzero(site == n), is_site=True)
            for n in range(site.max() + 1)
        ]


def inner_folds(everyone: People, people: Ints, seed: int) -> list[Fold]:
    """Deal a training set's groups into folds at random, one class after the other."""
    _, group = np.unique(everyone.sampling.cluster[people], return_inverse=True)
    strata = _strata(group, everyone.is_case[people])
    n_folds = min(N_INNER_FOLDS, *_with_each_class(strata))
    order = np.lexsort((np.random.default_rng(seed).random(len(strata)), strata))
    fold = (np.argsort(order) % n_folds)[group]
    return [Fold(0, n, people[fold != n], people[fold == n]) for n in range(n_folds)]


_NEED_MORE = "A comparison needs at least two people of each."


def _strata(cluster: Ints, is_case: Bools) -> Ints:
    """Tell for each cluster whether it holds others, cases or, as a family may, both."""
    n_cases = np.bincount(cluster, is_case)
    return (n_cases > 0).astype(np.int64) + (n_cases == np.bincount(cluster))


def _with_each_class(strata: Ints) -> tuple[int, int]:
    return int(np.sum(strata != _OTHERS)), int(np.sum(strata != _CASES))


def _with_enough_in_each(strata: Ints, n_folds: int) -> Ints:
    """Let a stratum that is too small to deal out join the families that have both classes."""
    merged = np.where(np.bincount(strata)[strata] < n_folds, _MIXED, strata)
    is_small = np.bincount(merged)[merged] < n_folds
    return np.where(is_small, np.bincount(merged).argmax(), merged)


def _group_fold(repeat: int, number: int, cohort: Cohort, test_groups: Ints) -> Fold:
    tested = np.isin(cohort.people.sampling.cluster, test_groups, kind="table")
    return Fold(repeat, number, np.flatnonzero(~tested), np.flatnonzero(tested))


def _too_few(cohort: Cohort, strata: Ints, problem: str, option: str) -> InputError:
    outcome, (n_cases, n_others) = cohort.outcome, _with_each_class(strata)
    once = "copied rows" if cohort.design.family is None else "each family"
    asides = f", counting {once} once" if len(strata) < cohort.n_people else ""
    for each in cohort.left_out:
        asides += f", after leaving out {each.n_people:,} for {each.reason}"
    return InputError(
        f"{cohort.source.name}: column '{outcome.column}' has "
        f"{counted(n_cases, 'person', 'people')} with '{outcome.positive}' and "
        f"{n_others:,} with '{outcome.negative}'{asides}: {problem}",
        option,
    )


_IS_TEST = {"train": 0, "training": 0, "test": 1, "testing": 1}
_FEWEST = 2


@dataclass(frozen=True)
class GivenSplit(Splitter):
    """Train and test once, on the people whom `column` marks as 'train' and as 'test'."""

    column: str

    @staticmethod
    def sides(cells: pd.Series) -> pd.Series:
        """Give 1 for 'test', 0 for 'train' and NaN for anything else."""
        words = cells.astype(str).str.casefold().str.replace(r"[\W_]*set$", "", regex=True)
        return words.map(_IS_TEST)

    @property
    def description(self) -> str:
        return f"the split into training and test sets that column '{self.column}' gives"

    def split(self, cohort: Cohort, seed: int) -> list[Fold]:
        cells = cohort.frame[self.column]
        sides = self.sides(cells)
        if sides.isna().any():
            row = sides.isna().idxmax()
            value = "nothing" if pd.isna(cells[row]) else f"'{cells[row]}'"
            raise self._error(cohort, f"has {value} in data row {row}. Write train or test there")
        is_mixed = sides != sides.groupby(cohort.people.sampling.cluster[cohort.person]).transform(
            "first"
        )
        if is_mixed.any():
            raise self._error(
                cohort,
                f"puts one person on both sides, first in data row {is_mixed.idxmax()}. Keep "
                "each person's rows on one side",
            )
        is_test = sides[cohort.people.frame.index].to_numpy(bool)
        counts = np.bincount(2 * is_test + cohort.people.is_case, minlength=4)
        if counts.min() < _FEWEST:
            raise self._error(
                cohort,
                f"has {counts[1]} cases and {counts[0]} others to train on, and {counts[3]} and "
                f"{counts[2]} to test on. Put at least {_FEWEST} of each on both sides",
            )
        return [Fold(0, 0, np.flatnonzero(~is_test), np.flatnonzero(is_test))]

    def _error(self, cohort: Cohort, problem: str) -> InputError:
        return InputError(
            f"{cohort.source.name}: column '{self.column}' {problem}, or cross-validate instead "
            f"with --drop {shell_words([self.column])}.",
            "drop",
        )


@dataclass(frozen=True)
class OwnSplitter(Splitter):
    """The user's splitter. It divides people, in the file's order, and keeps its own seed."""

    splitter: Any

    @property
    def description(self) -> str:
        return f"the splits of {type(self.splitter).__name__}"

    def split(self, cohort: Cohort, seed: int) -> list[Fold]:
        is_case = _strata(cohort.people.sampling.cluster, cohort.people.is_case) != _OTHERS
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
            _group_fold(repeat, number, cohort, test)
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
