"""The items: their reliability, each one's figures, and the graded-response model."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import RenderableType

from asdscreen.core import counted, listed, quoted
from asdscreen.features.irt import NODES
from asdscreen.report._format import estimate, fraction, number, percent
from asdscreen.report._part import Chapter, Exhibit, Grid, Part, Section, Statement
from asdscreen.report._terminal import heading, labelled, number_table
from asdscreen.report._wording import CRONBACH, item_names, item_topics
from asdscreen.screening.items import ItemAnalysis, TraitModel
from asdscreen.stats import Estimate

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas

_MOST_DRAWN = 80
_MOST_IN_THE_BODY = 30
# With a standard error of 0.45 on a trait of variance 1, reliability is 0.8.
_ENOUGH_INFORMATION = 5


class ItemsPart(Part[ItemAnalysis]):
    chapter = Chapter.ITEMS

    def statements(self) -> Iterator[Statement]:
        yield Statement("Reliability", self._reliability(), is_aside=True)
        if len(self.result.retest):
            yield Statement("Test-retest", _retest(self.result.retest), is_aside=True)
        table = self.result.table
        if backward := table["item"][(table[["item_rest", "slope"]] < 0).any(axis=1)].tolist():
            text = (
                f"{counted(len(backward), 'item has', 'items have')} a negative slope, or a "
                f"negative correlation with the other items: {quoted(backward, most=8)}."
            )
            if not self.study.cohort.instrument:
                text += " If the form scores some in reverse, give its key with --instrument."
            yield Statement("Against the rest", text, is_aside=True)
        grave = [each for each in self.result.problems if each.severity != "note"]
        texts = [each.message for each in grave]
        if (model := self.result.model) and model.converged:
            texts = [*_fit(model), *texts, *_precision(model)]
        yield Statement(
            "Trait model", " ".join(texts), "warning" if grave else "plain", is_aside=True
        )

    def exhibits(self) -> Iterator[tuple[Chapter, Exhibit]]:
        yield from super().exhibits()
        names, table = item_names(self.study.cohort), self.result.table
        has_auc = bool(table["auc"].notna().any()) and not self.study.cohort.lacks_negatives
        rows = [
            [
                names[r.item].capitalize() if names else r.item,
                number(r.item_rest, 2),
                *[number(r.auc, 2)] * has_auc,
            ]
            for r in table.itertuples()
        ]
        if len(rows) <= _MOST_IN_THE_BODY:
            headers = ["Item", "Correlation with the rest", *["AUC"] * has_auc]
            yield Chapter.ITEMS, Grid("Each item", headers, rows)

    def _reliability(self) -> str:
        found, cohort = self.result, self.study.cohort
        alpha, omega = (
            "undefined" if pd.isna(each.value) else estimate(each)
            for each in (found.alpha, found.omega)
        )
        text = f"The total's alpha is {alpha} and its omega {omega}."
        text += "".join(f" {each.message}" for each in found.problems if each.code == "unweighted")
        if cohort.lacks_negatives:
            return (
                f"{text} Only people at some scores were analysed, which distorts these and every "
                "correlation between items."
            )
        rows = found.reliability
        within = rows[(rows["scale"] == rows["scale"][0]) & (rows["by"] == cohort.outcome.column)]
        if cohort.has_outcome and len(within):
            alphas = listed(f"{fraction(r.alpha)} among the {r.group}" for r in within.itertuples())
            text += f" Pooling cases with others can flatter these. Alpha is {alphas}."
        return text

    def blocks(self) -> Iterator[RenderableType]:
        if self.study.is_whole:
            return
        found, topics = self.result, item_topics(self.study.cohort)
        yield from heading("Reliability")
        yield number_table(
            ("Scale", "Items", "People", "Alpha", "Omega", "Among"),
            (
                (
                    row["scale"],
                    str(row["items"]),
                    number(row["people"], 0),
                    *(estimate(_estimate_in(row, name)) for name in ("alpha", "omega")),
                    _among(row, self.study.cohort.outcome.column),
                )
                for row in found.reliability.to_dict("records")
            ),
        )
        for between, rows in found.retest.groupby("between", sort=False):
            yield from heading(f"Test-retest: {between}")
            yield number_table(
                ("Scale", "People", "r", "ICC", "Change", ""),
                (
                    (
                        row["scale"],
                        number(row["people"], 0),
                        *(estimate(_estimate_in(row, name)) for name in ("r", "icc")),
                        number(row["change"], 2),
                        "the file's" * row["is_column"],
                    )
                    for row in rows.to_dict("records")
                ),
            )
        yield from heading("Items")
        columns = {"Mean": "mean", "r with rest": "item_rest", "Alpha without": "alpha_if_dropped"}
        columns |= {"AUC": "auc"} if self.study.cohort.has_outcome else {}
        columns |= {"Slope": "slope"} if found.model else {}
        yield number_table(
            ("Item", *columns, ""),
            (
                (
                    row["item"],
                    *(number(row[c], 2 + (c == "alpha_if_dropped")) for c in columns.values()),
                    topics.get(row["item"], ""),
                )
                for row in found.table.to_dict("records")
            ),
        )
        for problem in found.problems:
            if problem.severity == "note":
                yield labelled(f"Note ({problem.code})", problem.message, problem.severity)

    def data(self) -> dict[str, Any]:
        found = self.result
        table = found.table.assign(intercepts=_intercepts(found))
        dif_by = [
            {name: each for name, each in vars(dif).items() if name != "table"}
            | {"impact": _with_metrics(dif.impact)}
            for dif in found.dif_by
        ]
        return {
            "items": {
                "people": found.n_people,
                "alpha": asdict(found.alpha),
                "omega": asdict(found.omega),
                "reliability": _with_metrics(found.reliability),
                "retest": _with_metrics(found.retest),
                "table": _with_metrics(table),
                "answers": found.answers,
                "model": found.model and _model_data(found.model),
                "dif": found.dif,
                "dif_by": dif_by,
                "problems": [asdict(problem) for problem in found.problems],
            }
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        found = self.result
        intercepts = pd.DataFrame(dict(enumerate(each)) for each in _intercepts(found)).rename(
            columns=lambda n: f"intercept{n + 1}"
        )
        tables = {
            "reliability": found.reliability,
            "retest": found.retest,
            "items": found.table.drop(columns="intercepts").join(intercepts),
            "item-answers": found.answers,
        }
        if found.model:
            tables["information"] = found.model.curve
        if found.keyed is not None:
            tables["keyed-items"] = _by_row(found.keyed)
            tables |= {"trait-scores": _by_row(found.model.scores)} if found.model else {}
        return {name: table for name, table in tables.items() if len(table)}

    def sections(self) -> Iterator[Section]:
        outcome = self.study.cohort.outcome.column
        context = {
            "found": self.result,
            "estimate_in": _estimate_in,
            "among": lambda row: _among(row, outcome),
            "fit": " ".join(_fit(self.result.model)) if self.result.model else "",
            "most_drawn": _MOST_DRAWN,
        }
        yield Section("items", "Items", context)

    def figures(self) -> dict[str, Canvas]:
        from asdscreen.report.figures import _items

        found, cohort = self.result, self.study.cohort
        answers = found.answers[found.answers["item"].isin(cohort.items[:_MOST_DRAWN])]
        by_outcome = answers[answers["by"] == cohort.outcome.column]
        shown = by_outcome if len(by_outcome) else answers[answers["by"] == ""]
        canvases = {"item-answers": _items.draw_answers(shown)} if len(shown) else {}
        if found.model:
            canvases["information"] = _items.draw_information(found.model, _ENOUGH_INFORMATION)
            canvases["item-curves"] = _items.draw_curves(found.model, _MOST_DRAWN)
        return canvases

    def methods(self) -> Iterator[str]:
        yield (
            "Reliability was measured by alpha (Cronbach 1951) with Feldt's interval, and by omega "
            "(McDonald 1999) from one factor with an infinitesimal-jackknife interval."
        )
        if len(self.result.retest):
            yield (
                "Test-retest agreement was measured by Pearson's r and the intraclass correlation "
                "for absolute agreement (McGraw and Wong 1996)."
            )
        if model := self.result.model:
            yield (
                "A graded-response model (Samejima 1969) was fitted by marginal maximum likelihood "
                f"on {len(NODES)} quadrature points"
                f"{'' if model.converged else ', and did not converge'}; "
                "its fit was judged by the residual correlations (Maydeu-Olivares 2013)."
            )

    def references(self) -> dict[str, str]:
        return CRONBACH | _REFERENCES


PART = ItemsPart


def _estimate_in(row: dict[str, Any], name: str) -> Estimate:
    return Estimate(row[name], row[f"{name}_low"], row[f"{name}_high"])


def _with_metrics(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Give the rows, with each figure and its limits as one `{value, low, high}`."""
    metrics = [name for name in table if f"{name}_low" in table]
    limits = {f"{name}_{end}" for name in metrics for end in ("low", "high")}
    return [
        {name: each for name, each in row.items() if name not in limits}
        | {name: asdict(_estimate_in(row, name)) for name in metrics}
        for row in table.to_dict("records")
    ]


def _among(row: dict[str, Any], outcome: str) -> str:
    return row["group"] if row["by"] in ("", outcome) else f"{row['by']}: {row['group']}"


def _retest(table: pd.DataFrame) -> str:
    first, *rest = table[table["between"] == table["between"][0]].to_dict("records")
    text = (
        f"Between {first['between']}, in {first['people']:,} people, "
        f"{_named(first)} correlates {estimate(_estimate_in(first, 'r'))}, with an intraclass "
        f"correlation of {estimate(_estimate_in(first, 'icc'))}."
    )
    if not pd.isna(first["same_result"]):
        text += f" {percent(first['same_result'])} are on the same side of the cut-off both times."
    for own in [row for row in rest if row["is_column"]][:1]:
        text += f" Scored another way, {_named(own)} correlates {estimate(_estimate_in(own, 'r'))}."
    return text


def _named(row: dict[str, Any]) -> str:
    return f"the file's '{row['scale']}'" if row["is_column"] else f"the items' {row['scale']}"


def _fit(model: TraitModel) -> Iterator[str]:
    """A misfit is one of the problems."""
    left = f"correlations with a root mean square of {fraction(model.residuals.srmsr)}"
    if model.fits:
        yield f"One trait fits, leaving {left}."
    elif model.fits is None:
        yield f"These data cannot tell whether one trait fits; it leaves {left}."


def _precision(model: TraitModel) -> Iterator[str]:
    best = model.curve.loc[model.curve["information"].idxmax()]
    yield (
        f"The form measures best at a trait of {best['trait']:+z.1f} standard deviations from this "
        f"sample's mean, with a standard error of {number(best['error'], 2)}."
    )
    for each in model.cutoffs.dropna().head(1).itertuples():
        yield (
            f"The cut-off of {each.cutoff} lies at {each.trait:+z.1f}, where that error is "
            f"{number(each.error, 2)}."
        )


def _intercepts(found: ItemAnalysis) -> list[list[float]]:
    return [each if isinstance(each, list) else [] for each in found.table["intercepts"]]


def _by_row(table: pd.DataFrame) -> pd.DataFrame:
    return table.reset_index(names="row", allow_duplicates=True)


def _model_data(model: TraitModel) -> dict[str, Any]:
    left = model.residuals
    return {
        "converged": model.converged,
        "log_likelihood": model.log_likelihood,
        "fits": model.fits,
        "residuals": asdict(left) | {"pair": [model.names[at] for at in left.pair]},
        "cutoffs": model.cutoffs,
        "curve": model.curve,
    }


_REFERENCES = {
    "Maydeu-Olivares 2013": "Maydeu-Olivares A (2013). Goodness-of-fit assessment of item response "
    "theory models. Measurement 11, 71–101.",
    "McDonald 1999": "McDonald RP (1999). Test Theory: A Unified Treatment. Erlbaum.",
    "McGraw and Wong 1996": "McGraw KO, Wong SP (1996). Forming inferences about some intraclass "
    "correlation coefficients. Psychological Methods 1, 30–46.",
    "Samejima 1969": "Samejima F (1969). Estimation of latent ability using a response pattern of "
    "graded scores. Psychometrika Monograph Supplement 17.",
}
