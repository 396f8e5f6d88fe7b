"""What a study of cries adds to any other."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from asdscreen.audio import CrySettings
from asdscreen.core import Cohort, InputError, Plan, Progress
from asdscreen.evaluation import Comparison, Predictions
from asdscreen.learners import DEFAULT_IDS, Models
from asdscreen.screening.decisions import Subgroup, by_subgroup, choose_groupings
from asdscreen.stats import roc_curve
from asdscreen.study.cries._cohort import HeldApart
from asdscreen.study.cries._spectrogram import Spectrogram, make_spectrogram
from asdscreen.study.cries._ssi import (
    N_PERMUTATIONS,
    FittedSsi,
    PermutationTest,
    children_table,
    flagged_by_sex,
    permutation_test,
    rules_table,
    scatter_table,
    younger_rows,
)
from asdscreen.study.cries._units import CryUnits


@dataclass(frozen=True)
class BestChance:
    """WSI with the share that is most accurate on the tested children: an upper bound only."""

    accuracy: float
    sensitivity: float
    specificity: float


@dataclass(frozen=True, eq=False)
class Cries:
    """The cry part of a study. All but `best_chance` is about SSI.

    Attributes
    ----------
    settings
        What a new recording must be analysed with. None for a table that does not say.
    rejected
        The number of recordings that gave no unit, by cause.
    rules
        A row for each rule learnt from all the children, or from the training set of one split:
        `feature`; `side`, above or below; `threshold` for a child with `usual_units`; `growth`
        for each doubling of units; the `units`, `cases` and `others` that it flags among those
        children; and `folds`, how many of the first round's `n_folds` training sets gave it too.
    scatter
        A row a unit: the first rules' two features, or else the paper's, then `is_case`.
    children
        A row a child: `child`; `person`, as in the predictions; `group`, one of tested, training,
        younger and no-cry; `outcome`; `units`; and `flagged_units` and `flagged`, by rules that
        were learnt without the child. Those who have no such result have gaps there.
    flagged_by_sex
        The cases and the others whom `children` shows flagged, for each level of `by_sex`.
    younger_than
        The age in months under which children were held apart, if any were.
    names_children
        Whether the saved table of children holds their identifiers.
    """

    settings: CrySettings | None
    rejected: dict[str, int]
    rules: pd.DataFrame
    usual_units: int
    n_folds: int
    scatter: pd.DataFrame
    children: pd.DataFrame
    by_sex: tuple[Subgroup, ...]
    flagged_by_sex: dict[str, list[int]]
    younger_than: int | None
    permutation: PermutationTest | None
    best_chance: BestChance | None
    spectrogram: Spectrogram
    names_children: bool = False

    def children_in(self, group: str) -> pd.DataFrame:
        return self.children[self.children["group"] == group]

    @property
    def younger(self) -> pd.DataFrame:
        """The younger `children`, and those `flagged`, by `outcome`: case, other or unknown."""
        children = self.children_in("younger")
        outcome = children["outcome"].astype(float).map({1: "case", 0: "other"}).fillna("unknown")
        return (
            children["flagged"].groupby(outcome).agg(children="size", flagged="sum").reset_index()
        )


SSI = "ssi"
CITATION = (
    "Khozaei A, Moradi H, Hosseini R, Pouretemad H, Eskandari B (2020). Early screening of autism "
    "spectrum disorder using cry features. PLOS ONE 15, e0241690."
)
_DEFAULT_MODELS = (SSI, "wsi-majority", "wsi-threshold", *DEFAULT_IDS)


def examine_ssi(
    units: CryUnits,
    cohort: Cohort,
    younger: HeldApart | None,
    comparison: Comparison,
    plan: Plan,
    progress: Progress,
    spectrogram: Spectrogram | None,
) -> Cries:
    ran = _predictions(comparison)
    ssi = FittedSsi.of(cohort, ran[SSI], plan.seed)
    rules = rules_table(ssi)
    without_cry = units.without_cry.assign(group="no-cry", units=0)
    children = children_table(ssi, [*younger_rows(ssi, younger), without_cry])
    sex_columns = tuple(column for column in cohort.columns if column.meaning == "sex")
    sexes = choose_groupings(replace(cohort, columns=sex_columns[:1]))
    n_shuffles = N_PERMUTATIONS if plan.permutations is None else plan.permutations
    return Cries(
        settings=units.settings,
        rejected=units.rejected,
        rules=rules,
        usual_units=ssi.usual_units,
        n_folds=len(ssi.by_fold),
        scatter=scatter_table(cohort, rules["feature"].tolist()),
        children=children,
        by_sex=by_subgroup(ran[SSI], sexes),
        flagged_by_sex=flagged_by_sex(children, sexes.values()),
        younger_than=younger.months if younger else None,
        permutation=permutation_test(ssi, n_shuffles, plan.seed, progress) if n_shuffles else None,
        best_chance=_best_chance(ran.get("wsi-majority") or ran.get("wsi-threshold")),
        spectrogram=spectrogram or make_spectrogram(None, units.settings),
        names_children=plan.name_children,
    )


def with_ssi(models: Models | None) -> Models:
    """Always compare SSI, since the rest of the study is about it."""
    if isinstance(models, Mapping):
        return {"": SSI, **models}
    return _DEFAULT_MODELS if models is None else (SSI, *models)


def _predictions(comparison: Comparison) -> dict[str, Predictions]:
    for failure in comparison.failures:
        if failure.learner.label == SSI:
            raise InputError(f"SSI could not be fitted to these features. {failure.cause}")
    return {model.learner.label: model.predictions for model in comparison.models}


def _best_chance(votes: Predictions | None) -> BestChance | None:
    """Tune the share on the tested children of each repeat, as the paper does for its baseline."""
    if votes is None:
        return None
    trials, repeat = votes.trials, votes.trials.repeat
    best = []
    for number in np.unique(repeat):
        is_case = trials.is_case[repeat == number]
        curve = roc_curve(votes.score[repeat == number], is_case)
        specificity = 1 - curve.false_positive_rate
        accuracy = np.average([specificity, curve.sensitivity], 0, np.bincount(is_case))
        best.append(np.array([accuracy, curve.sensitivity, specificity])[:, accuracy.argmax()])
    return BestChance(*np.mean(best, axis=0).tolist())
