"""The table of WEKA's Experimenter: data sets by learners, each tested against one baseline."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from asdscreen.core import InputError, suggestion

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison, Performance
    from asdscreen.learners import Learner

_COLUMNS = ["file", "model", "metric", "value", "sd", "p", "verdict"]


@dataclass(frozen=True, eq=False)
class Experiment:
    """Each model's accuracy and AUC on each file.

    Attributes
    ----------
    cells
        `file`, `model`, `metric`, its `value`, its `sd` over folds, and the `p` and `verdict` of
        the paired test against the baseline: better, worse or no clear difference. The verdict may
        also be baseline, failed or untested.
    as_in_weka
        The p-values are unadjusted, and a single run's AUC pools its folds. Otherwise they are
        adjusted by Holm's method within a file and metric.
    """

    cells: pd.DataFrame
    baseline: str
    as_in_weka: bool


def check_baseline(learners: Sequence[Learner], baseline: str | None, file: str) -> None:
    labels = [learner.label for learner in learners]
    if baseline is not None and baseline not in labels:
        raise InputError(
            f"{file}: --baseline '{baseline}' is not among the models compared. "
            f"{suggestion(baseline, labels)}",
            "baseline",
        )


def tabulate(comparisons: Mapping[str, Comparison], baseline: str | None) -> Experiment:
    """Test against `baseline`, or else the first model that every file has."""
    as_in_weka = all(each.splitter.reports_as_weka for each in comparisons.values())
    if baseline is None:
        baseline = _first_in_all(list(comparisons.values()), sums_last=as_in_weka)
    rows = [
        {"file": file, **cell}
        for file, comparison in comparisons.items()
        for cell in _cells(comparison, baseline, as_in_weka=as_in_weka)
    ]
    return Experiment(pd.DataFrame(rows, columns=_COLUMNS), baseline, as_in_weka)


def _first_in_all(comparisons: Sequence[Comparison], *, sums_last: bool) -> str:
    ran = [{model.learner.label for model in each.models} for each in comparisons]
    return min(
        comparisons[0].learners,
        key=lambda learner: (
            -sum(learner.label in labels for labels in ran),
            learner.is_reference,
            sums_last and learner.item_sum is not None,
        ),
    ).label


def _cells(comparison: Comparison, baseline: str, *, as_in_weka: bool) -> Iterator[dict[str, Any]]:
    from asdscreen.evaluation import contrast_family

    ran = {model.learner.label: model for model in comparison.models}
    base = ran.get(baseline)
    pairs = [(m.predictions, base.predictions) for m in ran.values() if base and m is not base]
    for metric in ("accuracy", "auc"):
        tests = {baseline: {"verdict": "baseline"}} | {
            test.learner.label: {"p": test.p_adjusted, "verdict": test.verdict}
            for family in ([[pair] for pair in pairs] if as_in_weka else [pairs])
            for test in contrast_family(family, metric)
        }
        for label in (learner.label for learner in comparison.learners):
            cell: dict[str, Any] = {"model": label, "metric": metric, "verdict": "failed"}
            if label in ran:
                cell |= _figures(ran[label], metric, as_in_weka=as_in_weka)
                cell |= tests.get(label, {"verdict": "untested"})
            yield cell


def _figures(model: Performance, metric: str, *, as_in_weka: bool) -> dict[str, float]:
    from asdscreen.stats import placements

    predictions, trials = model.predictions, model.predictions.trials
    value = model.metrics[metric].value
    if as_in_weka and metric == "auc" and trials.folds[-1].repeat == 0:
        value = float(placements(predictions.score, trials.is_case).mean())
    by_fold = predictions.fold_auc if metric == "auc" else predictions.fold_accuracy
    sd = np.nan if trials.is_hold_out else float(np.nanstd(by_fold, ddof=1))
    return {"value": value, "sd": sd}
