"""The classifiers that can be asked for by id, and their variants under `--weka`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import attrgetter

from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from asdscreen.core import WEKA, Cohort
from asdscreen.learners import bags, trees, weka
from asdscreen.learners._answer_weights import AnswerWeights
from asdscreen.learners._forms import GaussianBayes, Logistic, Network
from asdscreen.learners._large import Discriminant, FiveNeighbours, KernelSvm
from asdscreen.learners._learner import Complexity, Estimator, Learner, View
from asdscreen.learners._points import PointsRule

# Our own estimators keep their fitted form. An entry for one of scikit-learn's names an exporter.
_entry = partial(Learner, export=attrgetter("form_"))
_probabilistic = partial(_entry, flags_above=0.5)
_linear = partial(_probabilistic, complexity=Complexity.LINEAR)
_coded = partial(_probabilistic, view=View.CODED)
_over_bags = partial(_entry, view=View.BAGS, has_own_rule=True)
# A few thresholds are as easy to use and explain as a linear model.
_rules = partial(_over_bags, complexity=Complexity.LINEAR, flags_above=0.0)


def _network(seed: int) -> Estimator:
    from sklearn.neural_network import MLPClassifier

    return MLPClassifier((32, 16), solver="lbfgs", alpha=1.0, random_state=seed)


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
            export=Logistic.of,
        ),
        _linear(
            "lda", "Linear discriminant analysis", lambda _: Discriminant(), export=Logistic.of
        ),
        _grown("cart", "Decision tree", trees.DecisionTree, Complexity.TREE),
        _probabilistic(
            "nb",
            "Gaussian naive Bayes",
            lambda _: GaussianNB(),
            takes_weights=True,
            export=GaussianBayes.of,
        ),
        _probabilistic("knn", "Nearest neighbours", FiveNeighbours),
        _entry("svm", "Support vector machine", KernelSvm, flags_above=0.0, takes_weights=True),
        _grown("adaboost", "AdaBoost", trees.AdaBoost),
        _grown("gbm", "Gradient boosting", trees.GradientBoosting),
        _grown("rf", "Random forest", trees.RandomForest),
        _grown("et", "Extra trees", trees.ExtraTrees),
        _coded(
            "c45", "C4.5 tree", lambda _: weka.C45(), complexity=Complexity.TREE, is_compiled=True
        ),
        _probabilistic("mlp", "Two-layer network", _network, export=Network.of),
        _coded("weka-nb", "WEKA's NaiveBayes", lambda _: weka.WekaNaiveBayes()),
        _linear(
            "weka-logistic",
            "WEKA's Logistic",
            lambda _: weka.WekaLogistic(),
            View.CODED,
            is_compiled=True,
        ),
        _coded("weka-ibk", "WEKA's IBk", lambda _: weka.WekaIBk(), is_compiled=True),
        _linear("weka-smo", "WEKA's SMO", lambda _: weka.WekaSMO(), View.CODED, flags_above=0.0),
        _entry(
            "points",
            "Scorecard",
            lambda seed: PointsRule(random_state=seed),
            View.CODED,
            Complexity.POINTS,
            has_own_rule=True,
        ),
        _probabilistic(
            "answer-weights", "Answer weights", AnswerWeights, View.POINTS, Complexity.WEIGHTS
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

DEFAULT_IDS = ("lr", "lda", "cart", "nb", "knn", "svm", "adaboost", "gbm", "rf", "et", "c45")


WEKA_IDS = ("weka-nb", "weka-logistic", "weka-ibk", "c45", "weka-smo", "rf")
"""The six that Radzi et al. (2022) ran at WEKA's defaults."""


def catalogue_for(cohort: Cohort) -> dict[str, Learner]:
    """Give the catalogue, which under `--weka` takes on more of WEKA's habits."""
    if cohort.convention != WEKA:
        return CATALOGUE
    # WEKA's forest tries this share of the attributes, however many indicators each becomes here.
    share = len(cohort.features).bit_length() / len(cohort.features)
    six = {name: CATALOGUE[name] for name in WEKA_IDS}
    # Its form does not widen ranges, so a saved model would score otherwise.
    six["weka-ibk"] = replace(
        six["weka-ibk"], build=lambda _: weka.WekaIBk(widen_ranges=True), export=None
    )
    six["rf"] = replace(
        six["rf"], build=lambda seed: trees.RandomForest(max_features=share, random_state=seed)
    )
    if _is_first_class_positive(cohort):
        six = {name: _flagging_ties(learner) for name, learner in six.items()}
    return CATALOGUE | six


def _is_first_class_positive(cohort: Cohort) -> bool:
    """WEKA gives a tie to the first class in the header."""
    classes = cohort.learnt_from[cohort.outcome.column].loc[cohort.frame.index]
    return bool(cohort.is_case[classes.array.argsort()[0]])


def _flagging_ties(learner: Learner) -> Learner:
    return learner.flagging_from(learner.flags_above or 0.0)
