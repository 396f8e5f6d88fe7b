"""The classifiers that can be asked for by id."""

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from asdscreen.learners import trees
from asdscreen.learners._learner import Complexity, Learner

_EVEN_ODDS = 0.5

CATALOGUE = {
    learner.id: learner
    for learner in (
        Learner(
            "lr",
            "Logistic regression",
            lambda _: LogisticRegression(max_iter=1000),
            complexity=Complexity.LINEAR,
            flags_above=_EVEN_ODDS,
        ),
        Learner(
            "lda",
            "Linear discriminant analysis",
            lambda _: LinearDiscriminantAnalysis(),
            complexity=Complexity.LINEAR,
            flags_above=_EVEN_ODDS,
        ),
        Learner(
            "cart",
            "Decision tree",
            lambda seed: trees.DecisionTree(random_state=seed),
            complexity=Complexity.TREE,
            flags_above=_EVEN_ODDS,
        ),
        Learner("nb", "Gaussian naive Bayes", lambda _: GaussianNB(), flags_above=_EVEN_ODDS),
        Learner(
            "knn", "Nearest neighbours", lambda _: KNeighborsClassifier(), flags_above=_EVEN_ODDS
        ),
        Learner("svm", "Support vector machine", lambda _: SVC(), flags_above=0.0),
        Learner(
            "adaboost",
            "AdaBoost",
            lambda seed: trees.AdaBoost(random_state=seed),
            flags_above=_EVEN_ODDS,
        ),
        Learner(
            "gbm",
            "Gradient boosting",
            lambda seed: trees.GradientBoosting(random_state=seed),
            flags_above=_EVEN_ODDS,
        ),
        Learner(
            "rf",
            "Random forest",
            lambda seed: trees.RandomForest(random_state=seed),
            flags_above=_EVEN_ODDS,
        ),
        Learner(
            "et",
            "Extra trees",
            lambda seed: trees.ExtraTrees(random_state=seed),
            flags_above=_EVEN_ODDS,
        ),
    )
}

DEFAULT_IDS = ("lr", "lda", "cart", "nb", "knn", "svm", "adaboost", "gbm", "rf", "et")
