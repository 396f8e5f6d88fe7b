"""Someone else's way of splitting, for repeating their analysis."""

from dataclasses import dataclass
from typing import Any

from asdscreen.core import Cohort, InputError
from asdscreen.evaluation._splitters import Fold


@dataclass(frozen=True)
class SklearnSplits:
    """A scikit-learn splitter's folds, with people in the order that it gives them.

    The order matters to a forest's bootstrap and to ties among neighbours. The splitter keeps its
    own seed, and it knows nothing of copied rows, so this is not for a study of one's own.
    """

    description: str
    splitter: Any

    def split(self, cohort: Cohort, seed: int) -> list[Fold]:
        is_case = cohort.people.is_case
        try:
            splits = list(self.splitter.split(is_case, is_case))
        except ValueError as error:
            raise InputError(
                f"{cohort.source.name}: too few people for {self.description}."
            ) from error
        return [Fold(0, number, train, test) for number, (train, test) in enumerate(splits)]
