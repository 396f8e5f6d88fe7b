"""Elshoky 2021: three rankings and ten scikit-learn classifiers on four AQ-10 sets."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np
import pandas as pd
from sklearn import ensemble
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import chi2, f_classif, r_regression
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, ShuffleSplit
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from asdscreen.core import InputError
from asdscreen.evaluation import SklearnSplits
from asdscreen.learners import View, own_learner
from asdscreen.papers import _elshoky_printed as printed
from asdscreen.papers import _reruns
from asdscreen.papers._recipe import (
    ON_THEIR_MACHINE,
    Claim,
    Headline,
    Note,
    Plot,
    Recipe,
    Rerun,
    printed_table,
)
from asdscreen.papers._workbench import Scores, Workbench

_SETS = ("child-2017", "child-2018", "adult-2017", "adult-2018")
_ITEMS = [f"A{number}" for number in range(1, 11)]
_ROWS = [*_ITEMS, "age", "sex", "ethnicity", "jaundice", "family", "country", "relation", "score"]
_COLUMNS = {
    "2017": [
        *(f"{item}_Score" for item in _ITEMS),
        *("age", "gender", "ethnicity", "jundice", "austim", "contry_of_res", "relation", "result"),
    ],
    "2018": [
        *_ITEMS,
        *("Age", "Sex", "Ethnicity", "Jaundice", "Family_ASD", "Residence"),
        *("Why taken the screening", "Score"),
    ],
}
_ESTIMATORS = {
    "LR": LogisticRegression(),
    "LDA": LinearDiscriminantAnalysis(),
    "CART": DecisionTreeClassifier(),
    "NB": GaussianNB(),
    "KNN": KNeighborsClassifier(),
    "SVM": SVC(),
    "AB": ensemble.AdaBoostClassifier(),
    "GBM": ensemble.GradientBoostingClassifier(),
    "RF": ensemble.RandomForestClassifier(),
    "ET": ensemble.ExtraTreesClassifier(),
}
_OUR_IDS = ("lr", "lda", "cart", "nb", "knn", "svm", "adaboost", "gbm", "rf", "et")
# The paper's AUC is of hard labels, which makes it the mean of sensitivity and specificity.
_METRICS = {
    "accuracy": "accuracy",
    "specificity": "specificity",
    "sensitivity": "sensitivity",
    "AUC": "recall_macro",
    "F1": "f1",
}
_HOLD_OUT = SklearnSplits("a 70/30 split", ShuffleSplit(1, test_size=0.3, random_state=7))
_EIGHTY_TWENTY = SklearnSplits("an 80/20 split", ShuffleSplit(1, test_size=0.2, random_state=7))
_TEN_FOLDS = SklearnSplits("ten consecutive folds", KFold(10))

_ONE_DIGIT = "Probably a misprint: one digit differs."
_MISPRINTS = {
    ("child-2017", "country", "FS3"): "Probably a misprint: only the sign differs.",
    ("child-2018", "country", "FS1"): _ONE_DIGIT,
    ("adult-2017", "A1", "FS1"): _ONE_DIGIT,
    ("adult-2018", "ethnicity", "FS2"): _ONE_DIGIT,
}
_MISCOUNT = "Probably a misprint: it is not the sum of the two classes printed beside it."
_TIES = "Many neighbours are equally near, and scikit-learn's choice among them has changed."


class Elshoky(Recipe):
    id = "elshoky2021"
    name = "Elshoky 2021"
    citation = (
        "Elshoky, Ibrahim and Ali (2021). Machine learning techniques based on feature selection "
        "for improving autism disease classification. International Journal of Intelligent "
        "Computing and Information Sciences 21(2), 65–81. doi:10.21608/ijicis.2021.61582.1058"
    )
    steps = (
        "The authors published their code, which settles most of the recipe. Text is numbered in "
        "sorted order, and a missing age takes the median.",
        "Table 8's FS1 is scikit-learn's chi2, which takes those numbers as counts; it is not the "
        "contingency test of asdscreen rank. FS2 is the ANOVA F and FS3 is Pearson's r.",
        "For the 2018 sets, the printed FS1 and FS2 are matched with Language as the target, not "
        "the class, and the row 'relation' with the column 'Why taken the screening'.",
        "The classifiers are scikit-learn's, with their defaults, on the ten items. Tables 10 and "
        "11 and Figure 6 use an unstratified 70/30 split with seed 7. Their AUC is of hard labels.",
        "Table 9's children use ten unshuffled folds. Its adults fit neither stated protocol: we "
        "infer an 80/20 split with seed 7, and gamma='auto' for the SVM.",
        "Figures quoted from other studies are left out.",
    )
    headline = Headline(
        "logistic regression's accuracy (%)", "Table 10", "child-2017", "LR accuracy", "lr"
    )

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._ranks = cache(self._rank)
        self._scores = cache(self._score)

    def claims(self) -> Iterator[Claim]:
        for name, column, entry in printed_table(printed.TABLE_2):
            reason = _MISCOUNT if name.startswith("adult") and column == "people" else ""
            yield Claim("Table 2", name, column, entry, partial(self._count, name, column), reason)
        for method, text in printed.TABLE_8.items():
            for row, name, entry in printed_table(text):
                yield Claim(
                    *("Table 8", row, f"{name} {method}", entry),
                    partial(self._ranked, name, row, method),
                    _MISPRINTS.get((name, row, method), ""),
                    places=2 if method == "FS3" else 0,
                )
        yield from self._classifier_claims()

    def _classifier_claims(self) -> Iterator[Claim]:
        four = ("LR", "NB", "SVM", "KNN")
        for name, model, entry in printed_table(printed.TABLE_9):
            is_adult = name.startswith("adult")
            splitter = _EIGHTY_TWENTY if is_adult else _TEN_FOLDS
            ours = partial(self._percent, name, splitter, model, "accuracy", four)
            reason = _TIES if model == "KNN" else ""
            yield Claim("Table 9", name, f"{model} accuracy", entry, ours, reason, is_adult)
        for table, text in (("Table 10", printed.TABLE_10), ("Table 11", printed.TABLE_11)):
            for name, metric, entry in printed_table(text):
                place = (table, name, f"LR {metric}", entry)
                if metric in _METRICS:
                    ours = partial(self._percent, name, _HOLD_OUT, "LR", metric)
                    yield Claim(*place, ours, places=2)
                else:
                    yield Claim(*place, reason=ON_THEIR_MACHINE)
        for name, model, entry in printed_table(printed.FIGURE_6):
            ours = partial(self._percent, name, _HOLD_OUT, model, "accuracy")
            yield Claim("Figure 6", name, f"{model} accuracy", entry, ours, places=2)

    def notes(self) -> Iterator[Callable[[], Note]]:
        yield self._language_note

    def plots(self) -> dict[str, Callable[[], Plot]]:
        return {
            "hold-out": partial(self._classifiers, "Figure 6", _HOLD_OUT),
            "cross-validation": partial(self._classifiers, "Figure 7", _TEN_FOLDS),
            **{f"correlations-{name}": partial(self._correlations, name) for name in _SETS},
        }

    def reruns(self) -> dict[str, Callable[[], Rerun]]:
        return {
            "honest": self._honest,
            "diagnosed": lambda: _reruns.diagnosed(
                self.bench.study(self.bench.diagnosed(), _OUR_IDS)
            ),
        }

    def _count(self, name: str, column: str) -> int:
        cohort = self.bench.cohort(name)
        cases = int(cohort.is_case.sum())
        return {"people": cohort.n_rows, "cases": cases, "others": cohort.n_rows - cases}[column]

    def _coded(self, name: str) -> pd.DataFrame:
        cohort = self.bench.coded(name, _COLUMNS[name[-4:]])
        return cohort.frame.set_axis(_ROWS, axis=1).assign(**{"class": cohort.is_case * 1.0})

    def _rank(self, name: str, target_column: str | None) -> pd.DataFrame:
        features = self._coded(name)
        target = is_case = features.pop("class")
        if target_column:
            target = self.bench.coded(name, [target_column]).frame[target_column]
        with np.errstate(invalid="ignore", divide="ignore"):
            ranks = chi2(features, target)[0], f_classif(features, target)[0]
            r = r_regression(features, is_case, force_finite=False)
        return pd.DataFrame(dict(zip(printed.TABLE_8, (*ranks, r), strict=True)), index=_ROWS)

    def _ranked(self, name: str, row: str, method: str) -> float:
        return self._ranks(name, "Language" if name.endswith("2018") else None).at[row, method]

    def _score(self, name: str, splitter: SklearnSplits, models: tuple[str, ...]) -> Scores:
        estimators = _ESTIMATORS | (
            {"SVM": SVC(gamma="auto")} if splitter is _EIGHTY_TWENTY else {}
        )
        learners = [own_learner(estimators[model], model, View.RAW) for model in models]
        cohort = self.bench.coded(name, _COLUMNS[name[-4:]][: len(_ITEMS)])
        return self.bench.score(cohort, learners, splitter)

    def _percent(
        self,
        name: str,
        splitter: SklearnSplits,
        model: str,
        metric: str,
        among: tuple[str, ...] = tuple(_ESTIMATORS),
    ) -> float:
        return 100 * self._scores(name, splitter, among)[model].metrics[_METRICS[metric]].value

    def _language_note(self) -> Note:
        meant, matched = (self._ranks("child-2018", on).loc[_ITEMS] for on in (None, "Language"))
        top = meant["FS1"].idxmax()
        return Note(
            "Table 8 for 2018",
            "Its chi-squared (FS1) and F (FS2) match when the target is the app's language, so "
            "they are computed that way here. Against the class, the children's strongest item, "
            f"{top}, has chi-squared {meant.at[top, 'FS1']:.2f}, not {matched.at[top, 'FS1']:.2f}. "
            "The authors chose items by correlation, which this does not touch.",
        )

    def _correlations(self, name: str) -> Plot:
        caption = f"Pearson correlations in {name}, with text numbered, as in Figures 2 to 5."
        return Plot("correlations", caption, self._coded(name).corr())

    def _classifiers(self, figure: str, splitter: SklearnSplits) -> Plot:
        points = [
            (name, model, metric, self._percent(name, splitter, model, metric))
            for name in self._sets_at_hand()
            for model in _ESTIMATORS
            for metric in _METRICS
        ]
        caption = f"The ten classifiers by {splitter.description}, in per cent, as in {figure}."
        return Plot.of_dots(caption, points)

    def _sets_at_hand(self) -> list[str]:
        """Give the sets that can be read, or raise the cause when none can."""
        names = []
        for name in _SETS:
            try:
                self._coded(name)
                names.append(name)
            except InputError:
                if name == _SETS[-1] and not names:
                    raise
        return names

    def _honest(self) -> Rerun:
        name = self._sets_at_hand()[0]
        return _reruns.honest(
            self.bench.study(self.bench.cohort(name), ("cutoff", *_OUR_IDS)),
            f"The ten kinds of classifier on the items of {name}, with AUC from scores.",
        )
