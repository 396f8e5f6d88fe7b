"""Models against a baseline, as WEKA's Experimenter shows them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd
from rich.console import RenderableType

from asdscreen.report._format import DASH, number
from asdscreen.report._part import Part, Section, Statement
from asdscreen.report._terminal import heading, number_table, plain_text
from asdscreen.study import Experiment

MARKS = {"better": "v", "worse": "*"}
_UNLIKE_WEKA = {
    "weka-smo": "The AUC of weka-smo comes from its margins, where WEKA uses its labels.",
    "rf": "rf is asdscreen's own forest, so its figures can differ from RandomForest's.",
}
_METRICS = {"accuracy": ("Accuracy, %", 100, 2), "auc": ("AUC", 1, 3)}


class ExperimentPart(Part[Experiment]):
    def statements(self) -> Iterator[Statement]:
        for finding in self.study.audit.findings:
            if finding.code == "differs-from-weka":
                yield Statement("Unlike WEKA", finding.message, "warning")

    def blocks(self) -> Iterator[RenderableType]:
        cells = self.result.cells
        accuracies, aucs = (cells[cells["metric"] == name] for name in ("accuracy", "auc"))
        yield from heading(self._title)
        yield number_table(
            ("Model", "Accuracy, %", "SD", "", "AUC", "SD", ""),
            (
                (accuracy.model, *_value_sd_mark(accuracy, 100), *_value_sd_mark(auc, 1))
                for accuracy, auc in zip(accuracies.itertuples(), aucs.itertuples(), strict=True)
            ),
        )
        yield plain_text(explanation(self.result))

    def data(self) -> dict[str, Any]:
        return {"experiment": experiment_data(self.result)}

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"experiment": self.result.cells}

    def sections(self) -> Iterator[Section]:
        yield experiment_section(self.result, self._title)

    def methods(self) -> Iterator[str]:
        if self.result.as_in_weka:
            yield (
                "Cells and category order were taken as written, and folds were drawn as WEKA "
                "draws them (Frank et al. 2016). As in WEKA, accuracy pooled the folds of a single "
                "run and was the mean over folds of several."
            )

    def references(self) -> dict[str, str]:
        return {
            "Frank et al. 2016": "Frank E, Hall MA, Witten IH (2016). The WEKA Workbench. Online "
            "appendix for Data Mining: Practical Machine Learning Tools and Techniques, 4th "
            "edition. Morgan Kaufmann."
        }

    @property
    def _title(self) -> str:
        return "As WEKA reports them" if self.result.as_in_weka else "Against the baseline"


PART = ExperimentPart


def _value_sd_mark(cell: Any, scale: int) -> tuple[str, str, str]:
    return number(cell.value * scale, 4), number(cell.sd * scale, 2), MARKS.get(cell.verdict, "")


# The Experimenter's table, for one file or several


@dataclass(frozen=True)
class MetricGrid:
    """One metric's figures as text: files as rows and models as columns, the baseline first."""

    title: str
    figures: pd.DataFrame
    verdicts: pd.DataFrame

    def tally(self, model: str) -> str:
        counts = self.verdicts[model].value_counts()
        kinds = ("better", "no clear difference", "worse")
        return (
            "baseline" if "baseline" in counts else "/".join(str(counts.get(k, 0)) for k in kinds)
        )


def grids(experiment: Experiment) -> Iterator[MetricGrid]:
    cells = experiment.cells
    order = {
        "index": cells["file"].unique(),
        "columns": list(dict.fromkeys([experiment.baseline, *cells["model"]])),
    }
    for metric, (title, scale, places) in _METRICS.items():
        rows = cells[cells["metric"] == metric]
        wide = rows.assign(
            text=[_cell_text(row, scale, places) for row in rows.itertuples()]
        ).pivot(index="file", columns="model")
        texts, verdicts = (wide[name].reindex(**order) for name in ("text", "verdict"))
        yield MetricGrid(title, texts.fillna(DASH), verdicts.fillna(""))


def _cell_text(cell: Any, scale: int, places: int) -> str:
    if cell.verdict == "failed":
        return "failed"
    spread = "" if pd.isna(cell.sd) else f" ({number(cell.sd * scale, places)})"
    return number(cell.value * scale, places) + spread


def explanation(experiment: Experiment) -> str:
    sentences = [
        f"Against {experiment.baseline}, v is significantly better and * significantly worse by a "
        "paired test at 0.05. The standard deviation (SD) is over folds."
    ]
    if experiment.as_in_weka:
        models = set(experiment.cells["model"])
        sentences.append("As in WEKA, nothing corrects for the number of tests.")
        sentences += [sentence for model, sentence in _UNLIKE_WEKA.items() if model in models]
    else:
        sentences.append("The tests on each file are Holm-adjusted.")
    return " ".join(sentences)


def experiment_section(experiment: Experiment, title: str, **context: Any) -> Section:
    context |= {"grids": list(grids(experiment)), "explanation": explanation(experiment)}
    return Section("experiment", title, {"verdict_marks": MARKS, **context})


def experiment_data(experiment: Experiment) -> dict[str, Any]:
    return {
        "baseline": experiment.baseline,
        "p_adjusted": not experiment.as_in_weka,
        "cells": experiment.cells,
    }
