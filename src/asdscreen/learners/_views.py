"""The views of one fold, each prepared once for all the learners that ask for it."""

from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from asdscreen.core import Bools, Cohort, Floats, Ints
from asdscreen.learners._encoding import Encoding, Features, filled, medians
from asdscreen.learners._learner import View


@dataclass(frozen=True, eq=False)
class LearningData:
    """All that learners see of a cohort: features, item points and outcomes, one row a person."""

    frame: pd.DataFrame
    features: Features
    points: Floats
    is_case: Bools

    @classmethod
    def of(cls, cohort: Cohort) -> Self:
        people = cohort.people
        frame = people.frame[list(cohort.features)].reset_index(drop=True)
        features = Features.of(frame)
        same = cohort.items == cohort.features
        points = features.values if same else people.frame[list(cohort.items)].to_numpy(float)
        return cls(frame, features, points, people.is_case)


class FoldViews:
    """Gives the training and test features of a fold in any view."""

    def __init__(self, data: LearningData, train: Ints, test: Ints) -> None:
        self._data = data
        self._train = train
        self._test = test
        self._prepared: dict[View, tuple[Any, Any]] = {}

    def __getitem__(self, view: View) -> tuple[Any, Any]:
        if view not in self._prepared:
            self._prepared[view] = self._prepare(view)
        # Copies, since an estimator may write to its input.
        train, test = self._prepared[view]
        return train.copy(), test.copy()

    def _prepare(self, view: View) -> tuple[Any, Any]:
        data, train, test = self._data, self._train, self._test
        match view:
            case View.RAW:
                return data.frame.iloc[train], data.frame.iloc[test]
            case View.POINTS:
                fill = medians(data.points[train])
                return filled(data.points[train], fill), filled(data.points[test], fill)
            case View.ENCODED:
                values = data.features.values
                encoding = Encoding.fit(values[train], data.features.is_category)
                return encoding.transform(values[train]), encoding.transform(values[test])
