"""A whole study of cries."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from asdscreen.core import InputError, LeftOut, Plan, Progress, no_progress
from asdscreen.evaluation import Comparison, Predictions
from asdscreen.learners import DEFAULT_IDS, Models
from asdscreen.screening.decisions import by_subgroup, choose_groupings
from asdscreen.stats import roc_curve
from asdscreen.study._conduct import conduct
from asdscreen.study._description import describe
from asdscreen.study._study import Study
from asdscreen.study.cries import _tables as tables
from asdscreen.study.cries._fitted import FittedSsi
from asdscreen.study.cries._permutation import N_PERMUTATIONS, permutation_test
from asdscreen.study.cries._result import BestChance, Cries
from asdscreen.study.cries._spectrogram import Spectrogram, make_spectrogram
from asdscreen.study.cries._units import CryUnits
from asdscreen.study.cries._younger import hold_apart

SSI = "ssi"
CITATION = (
    "Khozaei A, Moradi H, Hosseini R, Pouretemad H, Eskandari B (2020). Early screening of autism "
    "spectrum disorder using cry features. PLOS ONE 15, e0241690."
)
_DEFAULT_MODELS = (SSI, "wsi-majority", "wsi-threshold", *DEFAULT_IDS)


def conduct_cry_study(
    units: CryUnits,
    plan: Plan,
    rerun: str,
    progress: Progress = no_progress,
    spectrogram: Spectrogram | None = None,
) -> Study:
    """Audit, rank and compare as for a questionnaire, then look closely at SSI."""
    cohort, younger = hold_apart(units.table, units.reading, plan.younger_than)
    if n_silent := len(units.without_cry):
        n_cases = int(units.without_cry["outcome"].sum())
        silent = LeftOut("having no usable cry", 0, n_silent, n_cases)
        cohort = replace(cohort, left_out=(*cohort.left_out, silent))
    plan = replace(plan, models=_with_ssi(plan.models))
    study = conduct(cohort, "cry study", plan, rerun, progress)
    if study.final and units.settings:
        study = replace(study, final=study.final.for_cries(str(units.settings)))
    ran = _predictions(study.comparison)
    ssi = FittedSsi.of(cohort, ran[SSI], plan.seed)
    rules = tables.rules_table(ssi)
    without_cry = units.without_cry.assign(group="no-cry", units=0)
    children = tables.children_table(ssi, [*tables.younger_rows(ssi, younger), without_cry])
    sex_columns = tuple(column for column in cohort.columns if column.meaning == "sex")
    sexes = choose_groupings(replace(cohort, columns=sex_columns[:1]))
    n_shuffles = N_PERMUTATIONS if plan.permutations is None else plan.permutations
    cries = Cries(
        settings=units.settings,
        rejected=units.rejected,
        rules=rules,
        usual_units=ssi.usual_units,
        n_folds=len(ssi.by_fold),
        scatter=tables.scatter_table(cohort, rules["feature"].tolist()),
        children=children,
        by_sex=by_subgroup(ran[SSI], sexes),
        flagged_by_sex=tables.flagged_by_sex(children, sexes.values()),
        younger_than=younger.months if younger else None,
        permutation=permutation_test(ssi, n_shuffles, plan.seed, progress) if n_shuffles else None,
        best_chance=_best_chance(ran.get("wsi-majority") or ran.get("wsi-threshold")),
        spectrogram=spectrogram or make_spectrogram(None, units.settings),
        names_children=plan.name_children,
    )
    features = set(cohort.features)
    described = replace(cohort, columns=tuple(c for c in cohort.columns if c.name not in features))
    return replace(study, description=describe(described), cries=cries)


def _with_ssi(models: Models | None) -> Models:
    """Always compare SSI, since the rest of the study is about it."""
    if isinstance(models, Mapping):
        return {"": SSI, **models}
    return _DEFAULT_MODELS if models is None else (SSI, *models)


def _predictions(comparison: Comparison | None) -> dict[str, Predictions]:
    for failure in comparison.failures if comparison else ():
        if failure.learner.label == SSI:
            raise InputError(f"SSI could not be fitted to these features. {failure.cause}")
    models = comparison.models if comparison else ()
    return {model.learner.label: model.predictions for model in models}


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
