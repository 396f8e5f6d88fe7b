"""The classifiers that can be asked for by id."""

import logging
from collections.abc import Callable, Iterable
from functools import partial

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from asdscreen.learners import bags, trees
from asdscreen.learners._large import KernelSvm, Neighbours
from asdscreen.learners._learner import Complexity, Estimator, Learner, View
from asdscreen.learners._points import PointsRule

_probabilistic = partial(Learner, flags_above=0.5)
_linear = partial(_probabilistic, complexity=Complexity.LINEAR)
_over_bags = partial(Learner, view=View.BAGS)
_rules = partial(_over_bags, complexity=Complexity.TREE, flags_above=0.0)


def _grown(
    learner_id: str,
    name: str,
    kind: Callable[..., Estimator],
    complexity: Complexity = Complexity.OTHER,
) -> Learner:
    return _probabilistic(
        learner_id,
        name,
        lambda seed: kind(random_state=seed),
        complexity=complexity,
        is_compiled=True,
    )


CATALOGUE = {
    learner.id: learner
    for learner in (
        _linear(
            "lr",
            "Logistic regression",
            lambda _: LogisticRegression(max_iter=1000),
            takes_weights=True,
        ),
        _linear("lda", "Linear discriminant analysis", lambda _: LinearDiscriminantAnalysis()),
        _grown("cart", "Decision tree", trees.DecisionTree, Complexity.TREE),
        _probabilistic("nb", "Gaussian naive Bayes", lambda _: GaussianNB(), takes_weights=True),
        _probabilistic("knn", "Nearest neighbours", Neighbours),
        Learner("svm", "Support vector machine", KernelSvm, flags_above=0.0, takes_weights=True),
        _grown("adaboost", "AdaBoost", trees.AdaBoost),
        _grown("gbm", "Gradient boosting", trees.GradientBoosting),
        _grown("rf", "Random forest", trees.RandomForest),
        _grown("et", "Extra trees", trees.ExtraTrees),
        Learner(
            "points",
            "Scorecard",
            lambda seed: PointsRule(random_state=seed),
            View.RAW,
            Complexity.POINTS,
        ),
        _rules("ssi", "Subset of instances (SSI)", lambda _: bags.SubsetInstance()),
        _rules(
            "ssi-plain",
            "SSI in the paper's plain form",
            lambda seed: bags.SubsetInstance(plain=True, random_state=seed),
        ),
        _over_bags(
            "wsi-majority",
            "Whole set (WSI), majority",
            lambda seed: bags.WholeSet(random_state=seed),
            flags_above=0.5,
        ),
        _over_bags(
            "wsi-threshold",
            "Whole set (WSI), tuned share",
            lambda seed: bags.WholeSet(tuned=True, random_state=seed),
        ),
    )
}

DEFAULT_IDS = ("lr", "lda", "cart", "nb", "knn", "svm", "adaboost", "gbm", "rf", "et")


def make_ready(learners: Iterable[Learner]) -> None:
    """Load or compile the code that these learners run, so that no fit is charged for it."""
    uses_compiled = any(learner.is_compiled or learner.view is View.ENCODED for learner in learners)
    if uses_compiled and trees.needs_compiling():
        logging.getLogger("asdscreen").warning(
            "Compiling the tree learners, on the first run only."
        )
        trees.compile_now()
