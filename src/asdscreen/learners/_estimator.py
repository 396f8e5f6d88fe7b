"""What our own estimators share."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, check_consistent_length, column_or_1d

from asdscreen.core import Bools, Ints


class TwoClassClassifier(ClassifierMixin, BaseEstimator):
    """Its scores are for `classes_[1]`, the cases."""

    def _learn_classes(self, y: ArrayLike, n_rows: int) -> Bools:
        """Set `classes_`, and say which rows are cases."""
        # scikit-learn's checks take longer than a small fit, and whole numbers need none.
        if isinstance(y, np.ndarray) and y.shape == (n_rows,) and y.dtype.kind in "biu":
            outcome = y
        else:
            outcome = column_or_1d(y, warn=True)
            check_consistent_length(outcome, range(n_rows))
            assert_all_finite(outcome, input_name="y")
            check_classification_targets(outcome)
        classes = np.sort(pd.unique(outcome))  # Quicker than NumPy's on many rows.
        if len(classes) > 2:
            raise ValueError(
                f"Only binary classification is supported, not {len(classes)} classes."
            )
        if len(classes) < 2:
            raise ValueError("The outcome has only one class; two are needed.")
        self.classes_ = classes
        return outcome == classes[1]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


def shuffled_rows(outcome: Ints, most: int, seed: int | None) -> Ints:
    """Give the rows in a random order: all, or past `most` the same share of each class."""
    random, n_rows = np.random.default_rng(seed), len(outcome)
    if n_rows <= most:
        return random.permutation(n_rows)
    sides = (np.flatnonzero(outcome == label) for label in sorted(pd.unique(outcome)))
    drawn = [random.choice(side, -(-len(side) * most // n_rows), replace=False) for side in sides]
    return random.permutation(np.concatenate(drawn))
