"""Radzi 2022: WEKA's classifiers on the 2017 children, with and without imputation."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

import pandas as pd

from asdscreen.cohorts import verbatim_cohort
from asdscreen.core import WEKA, Reading
from asdscreen.learners import WEKA_IDS
from asdscreen.papers import _radzi_printed as printed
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
from asdscreen.study import Study, tabulate

_SET = "child-2017"
_TOTAL = "result"
_IDS = {
    "NaiveBayes": "weka-nb",
    "Logistic": "weka-logistic",
    "IBk": "weka-ibk",
    "J48": "c45",
    "RandomForest": "rf",
    "SMO": "weka-smo",
    "DNN": "mlp",
}
_EXPLORER, _EXPERIMENTER = 1, 10
"""The runs of ten folds that each of WEKA's windows makes."""
_ACCURACY_PLACES = {_EXPLORER: 4, _EXPERIMENTER: 2}
_COUNTS = {"right-yes": "true_positives", "right-no": "true_negatives"}
_KEPT, _IMPUTED, _NO_TOTAL = "gaps kept", "gaps filled", "no total"

_REASONS = {
    "DNN": "The paper says only that its network has two layers, so our mlp stands in for it.",
    "RandomForest": "Our forest stands in for WEKA's, and draws other random trees.",
}
_SMO = "WEKA's default SMO makes a few errors here; other settings, such as C = 2, make none."
_SWAPPED = "The text seems to swap the two classes' counts."
_OWN_REASONS = {
    ("Table 6", "SMO"): _SMO,
    ("Table 7", "SMO"): _SMO,
    ("Figure 4", "IBk"): "Probably a misprint: the same sentence gives Figure 3's 0.8939 as 0.839.",
    ("Figure 5", "J48"): _SWAPPED,
    ("Figure 6", "J48"): _SWAPPED,
}


class Radzi(Recipe):
    id = "radzi2022"
    name = "Radzi 2022"
    citation = (
        "Radzi et al. (2022). Comparison of classification algorithms for predicting autistic "
        "spectrum disorder using WEKA modeler. BMC Medical Informatics and Decision Making."
    )
    steps = (
        "We had the paper's text but not the bodies of its tables, so the figures are those that "
        "the text quotes. A verdict of 'same' is inferred from not being called significant.",
        "The learners are ours, built to WEKA's behaviour at its defaults, on WEKA's own folds. "
        "The paper's KNN is IBk with k = 1 and its SVM is SMO. Our SMO's AUC is from its "
        "margin, where WEKA's is from labels.",
        "Every attribute is a feature, including 'result', the total that defines the class.",
        "Tables 4 and 5 pool ten folds with seed 1, as the Explorer does. Tables 6 and 7 average "
        "ten runs and use the corrected t-test at 0.05, as the Experimenter does.",
        "For Tables 5 and 7, gaps take the whole file's mean or mode before any split.",
        "Our rf stands in for RandomForest, and our mlp for the DNN, whose settings are not given.",
    )
    headline = Headline("J48's accuracy (%)", "Table 4", "accuracy", "J48", "c45")

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._study = cache(self._run)

    def claims(self) -> Iterator[Claim]:
        for tables, runs in ((printed.EXPLORER, _EXPLORER), (printed.EXPERIMENTER, _EXPERIMENTER)):
            for table, text in tables.items():
                setting = _IMPUTED if table in printed.IMPUTED else _KEPT
                for row, model, entry in printed_table(text):
                    place = (table, row.replace("-", " "), model, entry)
                    if row == "seconds":
                        yield Claim(*place, reason=ON_THEIR_MACHINE)
                        continue
                    reason = _OWN_REASONS.get((table, model), _REASONS.get(model, ""))
                    ours = partial(self._figure, setting, runs, model, row)
                    inferred = model == "DNN" or entry == "same"
                    places = _ACCURACY_PLACES[runs] if row == "accuracy" else 0
                    yield Claim(*place, ours, reason, inferred, places)

    def notes(self) -> Iterator[Callable[[], Note]]:
        yield self._tree

    def plots(self) -> dict[str, Callable[[], Plot]]:
        return {"classifiers": self._classifiers}

    def reruns(self) -> dict[str, Callable[[], Rerun]]:
        return {
            "honest": self._honest,
            "diagnosed": lambda: _reruns.diagnosed(
                self.bench.study(self.bench.diagnosed(), WEKA_IDS)
            ),
        }

    def _run(self, setting: str, n_runs: int) -> Study:
        cohort = verbatim_cohort(self.bench.table(_SET), Reading())
        left_out = (cohort.outcome.column, _TOTAL if setting == _NO_TOTAL else None)
        cohort = replace(cohort, features=tuple(n for n in cohort.frame if n not in left_out))
        if setting == _IMPUTED:
            cohort = replace(cohort, written=cohort.learnt_from.apply(_filled))
        return self.bench.study(cohort, _IDS.values(), repeats=n_runs, seed=WEKA.seed)

    def _figure(self, setting: str, n_runs: int, model: str, row: str) -> float | str:
        comparison = self._study(setting, n_runs).comparison
        assert comparison is not None
        found = Scores.of(comparison)[_IDS[model]]
        metric, _, baseline = row.lower().partition("-vs-")
        if metric in _COUNTS:
            return getattr(found.confusion, _COUNTS[metric])
        if metric not in ("accuracy", "auc"):
            return found.metrics[metric].value
        cells = tabulate({_SET: comparison}, _IDS["J48"]).cells.set_index(["model", "metric"])
        cell = cells.loc[_IDS[model], metric]
        if baseline:
            return cell["verdict"].replace("no clear difference", "same")
        return cell["value"] * (100 if metric == "accuracy" else 1)

    def _tree(self) -> Note:
        with_total, without = (
            self._figure(setting, _EXPLORER, "J48", "accuracy") for setting in (_KEPT, _NO_TOTAL)
        )
        tree = self._study(_KEPT, _EXPLORER).tree
        assert tree is not None
        lines = tree.shared_lines
        shape = f"tree has {tree.n_leaves} leaves"
        if tree.n_leaves == 2:
            shape = f"whole tree is the one test '{lines[0].rpartition(':')[0]}'"
        return Note(
            "J48's tree",
            f"J48's {shape}. The column '{_TOTAL}' is the questionnaire's total. Without it, "
            f"accuracy on the same folds goes from {with_total:.2f}% to {without:.2f}%.",
            "\n".join(lines),
        )

    def _classifiers(self) -> Plot:
        points = [
            (panel, model, setting, float(self._figure(setting, _EXPLORER, model, row)) / whole)
            for panel, row, whole in (("AUC", "AUC", 1), ("Accuracy", "accuracy", 100))
            for model in _IDS
            for setting in (_KEPT, _IMPUTED, _NO_TOTAL)
        ]
        caption = "The classifiers on ten folds, as in Figures 3 and 4, and also without the total."
        return Plot.of_dots(caption, points)

    def _honest(self) -> Rerun:
        cohort = self.bench.cohort(_SET, Reading(features="all"))
        how = "WEKA's six classifiers on the items and covariates, with the total left out."
        return _reruns.honest(self.bench.study(cohort, WEKA_IDS, ("impute",)), how)


def _filled(column: pd.Series) -> pd.Series:
    usual = column.mode() if column.dtype == "category" else [column.mean()]
    return column.fillna(usual[0]) if len(usual) else column
