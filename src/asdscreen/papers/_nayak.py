"""Nayak 2025: six scikit-learn classifiers on the toddler set, with and without two factors."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, cached_property, partial

import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ShuffleSplit
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from asdscreen.core import Cohort, InputError
from asdscreen.evaluation import Performance, SklearnSplits
from asdscreen.features import FactorOptions, Solution, Structure, analyse_structure
from asdscreen.learners import View, own_learner
from asdscreen.papers import _nayak_printed as printed
from asdscreen.papers import _reruns
from asdscreen.papers._recipe import Claim, Headline, Note, Plot, Recipe, Rerun, printed_table
from asdscreen.papers._workbench import Workbench
from asdscreen.study import Study

_SET = "toddler-2018"
_ITEMS = [f"A{number}" for number in range(1, 11)]
_COVARIATES = ["Age_Mons", "Sex", "Ethnicity", "Jaundice", "Family_mem_with_ASD"]
_N_FACTORS, _HIGH_LOADING = 2, 0.5
_PLACES = 6
_OUR_IDS = ("rf", "cart", "knn", "nb", "lr", "svm")

_SHARED = {
    "DT": DecisionTreeClassifier(random_state=42),
    "NB": GaussianNB(),
    "LR": LogisticRegression(max_iter=1000),
    "SVM": SVC(kernel="linear"),
}
_ESTIMATORS = {
    "without": {
        "RF": RandomForestClassifier(random_state=6),
        "KNN": KNeighborsClassifier(7, algorithm="kd_tree"),
        **_SHARED,
    },
    "with": {
        "RF": RandomForestClassifier(random_state=42),
        "KNN": KNeighborsClassifier(),
        **_SHARED,
    },
}
_FIRST_SPLIT, _SECOND_SPLIT = (
    SklearnSplits("an 80/20 split", ShuffleSplit(1, test_size=0.2, random_state=seed))
    for seed in (2, 27)
)
_LINEAR = ("LR", "SVM")
_OUR_METRICS = {
    "precision_no": "npv",
    "precision_yes": "precision",
    "recall_no": "specificity",
    "recall_yes": "sensitivity",
    "f1_no": "f1_negative",
    "f1_yes": "f1",
}

_NO_RECIPE = "The paper does not say how the factors became features; no way that we know gives it."
_SAME_ROWS = (
    "LR and SVM are printed with identical figures, below what either reaches on the items."
)
_SWAPPED = "Table 3's columns seem swapped: 'with' repeats Table 1 and 'without' repeats Table 2."
_OTHER_MATRIX = "It does not follow from the precision and recall printed beside it."
_LINEAR_REASONS = dict.fromkeys(_LINEAR, _SAME_ROWS)
_OWN_REASONS = {
    ("Table 1", "NB", "precision_macro"): "Probably a misprint: it repeats the row's accuracy.",
    ("Table 2", "NB", "jaccard_weighted"): _OTHER_MATRIX,
    ("Table 2", "NB", "kappa"): _OTHER_MATRIX,
}


class Nayak(Recipe):
    id = "nayak2025"
    name = "Nayak 2025"
    citation = (
        "Nayak, Shedole and Mathur (2025). Autism spectrum disorder classification using machine "
        "learning with factor analysis. IAES International Journal of Artificial Intelligence "
        "14(3), 2185–2195. doi:10.11591/ijai.v14.i3.pp2185-2195"
    )
    steps = (
        "The factors are minres with varimax, on the items' Pearson correlations. An item belongs "
        "to a factor at a loading above 0.5.",
        "The paper gives no seeds or settings, so every classifier's recipe is inferred. All are "
        "scikit-learn's, on unscaled features and an unstratified 80/20 split.",
        "Table 1 uses the items, age, sex, ethnicity, jaundice and family history. Split seed 2 "
        "is likely, since naive Bayes has no settings and matches. So does a tree with seed 42.",
        "The forest's seed (6) and KNN's k (7) in Table 1 were picked because they match, so "
        "those matches are weak evidence.",
        "Table 1's LR and linear SVM, and Table 2, imply a test set with other class counts. "
        "Split seed 27 gives those counts and is a guess.",
        "Table 2 uses a loading-weighted sum of each factor's items, from the whole file, with "
        "the other items beside them. This is a guess too. Its perfect scores prove little, as "
        "LR and SVM are also perfect or nearly so without factors.",
        "Table 3 is compared as printed. Its one match, SVM without factors, is an accident of "
        "the swapped columns.",
        "The paper's figures and supplement were not available to us.",
    )
    headline = Headline(
        "logistic regression's accuracy on factors", "Table 2", "accuracy", "LR", "lr+factors"
    )

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._performance = cache(self._perform)

    def claims(self) -> Iterator[Claim]:
        yield Claim("Factors", "by Kaiser's rule", "found", str(_N_FACTORS), self._n_factors)
        for position, items in enumerate(printed.FACTORS):
            found = partial(self._members_in_words, position)
            yield Claim("Factors", f"items of factor {position + 1}", "found", items, found)
        tables = (("Table 1", printed.TABLE_1, "without"), ("Table 2", printed.TABLE_2, "with"))
        for table, text, setting in tables:
            for metric, model, entry in printed_table(text):
                usual = _NO_RECIPE if setting == "with" else _LINEAR_REASONS.get(model, "")
                reason = _OWN_REASONS.get((table, model, metric), usual)
                ours = partial(self._figure, setting, model, metric)
                yield Claim(table, metric, model, entry, ours, reason, True, _PLACES)
        for setting, model, entry in printed_table(printed.TABLE_3):
            ours = partial(self._figure, setting, model, "accuracy")
            row = f"accuracy {setting} factors"
            yield Claim("Table 3", row, model, entry, ours, _SWAPPED, True, _PLACES)

    def notes(self) -> Iterator[Callable[[], Note]]:
        yield self._two_test_sets

    def plots(self) -> dict[str, Callable[[], Plot]]:
        return {
            "correlations": self._correlations,
            "scree": self._scree,
            "with-and-without": self._with_and_without,
        }

    def reruns(self) -> dict[str, Callable[[], Rerun]]:
        how = "The six kinds of classifier on the items and on two factors, with the same folds."
        return {
            "honest": lambda: _reruns.honest(self._study(self.bench.cohort(_SET)), how),
            "diagnosed": lambda: _reruns.diagnosed(self._study(self.bench.diagnosed())),
        }

    def _study(self, cohort: Cohort) -> Study:
        return self.bench.study(cohort, _OUR_IDS, ("factors",), factors=_N_FACTORS)

    @cached_property
    def _analysis(self) -> tuple[Structure, Solution]:
        cohort = self.bench.coded(_SET, _ITEMS)
        found = analyse_structure(cohort, FactorOptions(_N_FACTORS, "pearson", "minres", "varimax"))
        if found.structure is None or found.solution is None:
            raise InputError(f"{cohort.source.name}: its items give no factors.")
        return found.structure, found.solution

    def _n_factors(self) -> int:
        return self._analysis[0].suggested["kaiser"]

    def _high_loadings(self, position: int) -> pd.Series:
        loadings = self._analysis[1].loadings.iloc[:, position]
        return loadings[loadings.abs() > _HIGH_LOADING]

    def _members_in_words(self, position: int) -> str:
        return ", ".join(self._high_loadings(position).index) or "none"

    def _factored(self) -> Cohort:
        cohort = self.bench.coded(_SET, _ITEMS)
        weights = [self._high_loadings(position) for position in range(_N_FACTORS)]
        sums = pd.DataFrame({each.name: cohort.frame[each.index] @ each for each in weights})
        frame = sums.join(cohort.frame.drop(columns=pd.concat(weights).index))
        return replace(cohort, frame=frame, features=tuple(frame))

    def _perform(self, setting: str, model: str) -> Performance:
        is_plain = setting == "without"
        cohort = self.bench.coded(_SET, _ITEMS + _COVARIATES) if is_plain else self._factored()
        splitter = _FIRST_SPLIT if is_plain and model not in _LINEAR else _SECOND_SPLIT
        learner = own_learner(_ESTIMATORS[setting][model], model, View.RAW)
        return self.bench.score(cohort, [learner], splitter)[model]

    def _figure(self, setting: str, model: str, metric: str) -> float:
        return self._performance(setting, model).metrics[_OUR_METRICS.get(metric, metric)].value

    def _two_test_sets(self) -> Note:
        counts = (self._performance(setting, "NB").confusion for setting in _ESTIMATORS)
        first, second = (each.true_positives + each.false_negatives for each in counts)
        return Note(
            "An inferred recipe",
            "The paper gives no seeds. Its precision and recall imply two test sets, which our "
            f"splits fill with {first:.0f} and {second:.0f} positives, so four of its six "
            "comparisons seem to be on different children. Table 1's RF and KNN settings were "
            "picked to match, and Table 2's recipe is a guess: a difference there may be ours.",
        )

    def _correlations(self) -> Plot:
        caption = "Pearson correlations among the items, as in Figure 2(a)."
        table = self._analysis[0].correlations
        return Plot("correlations", caption, table, caveat="")

    def _scree(self) -> Plot:
        structure, _ = self._analysis
        table = pd.DataFrame({"eigenvalue": structure.eigenvalues, "chance": structure.chance})
        caption = "Eigenvalues of those correlations, as in Figure 2(b)."
        return Plot("scree", caption, table, caveat="", subject=structure)

    def _with_and_without(self) -> Plot:
        points = [
            (metric, model, f"{setting} factors", self._figure(setting, model, metric))
            for metric in ("accuracy", "f1_weighted", "kappa")
            for model in _ESTIMATORS["with"]
            for setting in _ESTIMATORS
        ]
        caption = "The classifiers on one split each, with and without factors, as in Figure 3."
        return Plot.of_dots(caption, points)
