"""The factor analysis: its checks, the scree plot and the loadings."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from rich.console import RenderableType

from asdscreen.core import counted, listed, quoted
from asdscreen.features import N_PARALLEL_DRAWS, SALIENT, FactorAnalysis, Solution, Structure
from asdscreen.report._format import estimate, fraction, number, p_value, percent
from asdscreen.report._part import Part, Section, Statement
from asdscreen.report._terminal import heading, labelled, number_table, plain_text
from asdscreen.report._wording import CRONBACH, item_topics
from asdscreen.stats import ALPHA

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas

_KINDS = {
    "pearson": "Pearson",
    "tetrachoric": "tetrachoric",
    "polychoric": "polychoric",
    "mixed": "mixed (polychoric, polyserial and Pearson)",
}
_HEADLINED = (
    "no-common-factor",
    "too-many-factors",
    "thin-factor",
    "low-kmo",
    "not-positive-definite",
)
_MOST_NAMED = 3
_MOST_SHOWN = 60
_MOST_MAPPED = 30
_MOST_FACTORS_SHOWN = 8


class FactorsPart(Part[FactorAnalysis]):
    def statements(self) -> Iterator[Statement]:
        if obstacle := self.result.obstacle:
            yield Statement("No factors", obstacle.message, "warning", is_aside=True)
        elif solution := self.result.solution:
            warnings = [each.message for each in self.result.problems if each.code in _HEADLINED]
            text = " ".join([self._found(solution), *warnings])
            yield Statement("Factors", text, "warning" if warnings else "plain", is_aside=True)

    def _found(self, solution: Solution) -> str:
        n_factors = len(solution.factors)
        how = "As asked, there" if self.result.options.n_factors else "By parallel analysis there"
        text = (
            f"{how} {'is' if n_factors == 1 else 'are'} {counted(n_factors, 'factor')}, holding "
            f"{percent(solution.factors['variance'].sum())} of the variance."
        )
        for factor in solution.factors.index[:_MOST_NAMED]:
            if members := solution.members(factor):
                text += f" {factor} loads most on {quoted(members, most=4)}."
        return text + self._covariates(solution)

    def _covariates(self, solution: Solution) -> str:
        items = set(self.study.cohort.items)
        of_items = [each for each in solution.loadings if items & set(solution.members(each))]
        sizes = solution.loadings.loc[~solution.loadings.index.isin(items), of_items].abs()
        if sizes.empty:
            return ""
        largest = sizes.max(axis=1)
        return (
            f" On the items' factors, the largest loading of a covariate is "
            f"{number(largest.max(), 2)} in size ('{largest.idxmax()}')."
        )

    def blocks(self) -> Iterator[RenderableType]:
        if self.study.is_whole:
            return
        structure, solution = self.result.structure, self.result.solution
        said = " ".join(statement.text for statement in self.statements())
        problems = [each for each in self.result.problems if each.message not in said]
        if structure or problems:
            yield from heading("Factor analysis")
        for problem in problems:
            label = f"{problem.severity.capitalize()} ({problem.code})"
            yield labelled(label, problem.message, problem.severity)
        if structure:
            test, suggested = structure.bartlett, structure.suggested
            alpha = f"; Cronbach's alpha {estimate(structure.alpha)}" * bool(
                self.study.cohort.items
            )
            yield plain_text(
                f"KMO {fraction(structure.kmo)}; Bartlett's chi-squared {number(test.chi2)} on "
                f"{number(test.df, 0)} df, p {p_value(test.p)}{alpha}."
            )
            first = ", ".join(number(value, 2) for value in structure.eigenvalues[:5])
            yield plain_text(
                f"First eigenvalues of the {_KINDS[structure.kind]} correlations: {first}. Factors "
                f"by parallel analysis: {suggested['parallel']}; by Kaiser's rule: "
                f"{suggested['kaiser']}; by the elbow: {suggested['elbow']}."
            )
        if solution and solution.is_proper:
            yield from self._loadings(solution)

    def _loadings(self, solution: Solution) -> Iterator[RenderableType]:
        options, topics = self.result.options, item_topics(self.study.cohort)
        shown = _shown_loadings(solution)
        part = "" if shown.shape == solution.loadings.shape else "; the largest only"
        yield from heading(f"Loadings ({options.method}, rotation: {options.rotation}{part})")
        totals = solution.factors.loc[shown.columns]
        rows = [
            (
                name,
                *(number(value, 2) for value in (*row, solution.communalities[name])),
                topics.get(name, ""),
            )
            for name, row in shown.iterrows()
        ]
        rows.append(("Variance", *map(percent, totals["variance"])))
        if "outcome_r" in totals:
            rows.append(("r with outcome", *(number(r, 2) for r in totals["outcome_r"])))
        yield number_table(
            ("Column", *(name.replace("actor ", "") for name in shown), "Communality", ""), rows
        )

    def data(self) -> dict[str, Any]:
        return {"factors": _factors_data(self.result)}

    def tables(self) -> dict[str, pd.DataFrame]:
        return _factors_tables(self.result)

    def sections(self) -> Iterator[Section]:
        solution = self.result.solution
        context = {
            "analysis": self.result,
            "kinds": _KINDS,
            "salient": SALIENT,
            "alpha": ALPHA,
            "most_mapped": _MOST_MAPPED,
            "shown": _shown_loadings(solution) if solution else None,
        }
        yield Section("factors", "Factors", context)

    def figures(self) -> dict[str, Canvas]:
        from asdscreen.report.figures import _features

        structure, solution = self.result.structure, self.result.solution
        canvases = {"scree": _features.draw_scree(structure)} if structure else {}
        if solution and solution.is_proper:
            shown = _shown_loadings(solution)
            canvases["loadings"] = _features.draw_loadings(shown, solution.factors["variance"])
            if structure and not self.study.ranking:
                mapped = shown.index[:_MOST_MAPPED]
                canvases["factor-correlations"] = _features.draw_heat_map(
                    structure.correlations.loc[mapped, mapped],
                    "Heat map of the correlations that were factored, ordered by factor.",
                    "Correlation",
                )
        return canvases

    def methods(self) -> Iterator[str]:
        return _factors_methods(self.result)

    def references(self) -> dict[str, str]:
        return CRONBACH | _REFERENCES


PART = FactorsPart


def _shown_loadings(solution: Solution) -> pd.DataFrame:
    """Give the loadings that fit on a page, grouped by each column's main factor."""
    loadings = solution.loadings.iloc[:, :_MOST_FACTORS_SHOWN]
    loadings = loadings.loc[loadings.abs().max(axis=1).nlargest(_MOST_SHOWN).index]
    return loadings.iloc[np.argsort(loadings.abs().to_numpy().argmax(axis=1), kind="stable")]


# The JSON and the tables


def _factors_data(analysis: FactorAnalysis) -> dict[str, Any]:
    """An improper solution stays out of `loadings`, so that no script takes it for a result."""
    structure, solution = analysis.structure, analysis.solution
    data: dict[str, Any] = {
        "status": analysis.obstacle.code if analysis.obstacle else "ok",
        "problems": [asdict(problem) for problem in analysis.problems],
        "method": analysis.options.method,
        "rotation": analysis.options.rotation,
        "kmo": None,
        "eigenvalues": [],
        "n_factors": 0,
        "loadings": {},
    }
    if structure:
        data |= {
            "correlation": structure.kind,
            "people": structure.n_people,
            "kmo": structure.kmo,
            "bartlett": asdict(structure.bartlett),
            "alpha": asdict(structure.alpha),
            "eigenvalues": structure.eigenvalues,
            "chance_eigenvalues": structure.chance,
            "suggested": structure.suggested,
            "columns": structure.columns.reset_index(names="column"),
            "correlations": structure.correlations.to_numpy(),
            "pairs": structure.pairs,
        }
    if solution and not solution.is_proper:
        data["improper_loadings"] = solution.loadings.T.to_dict("list")
    elif solution:
        data |= {
            "n_factors": len(solution.factors),
            "loadings": solution.loadings.T.to_dict("list"),
            "communalities": solution.communalities.to_dict(),
            "phi": solution.phi.to_numpy(),
            "by_factor": solution.factors.reset_index(names="factor"),
            "residual": solution.residual,
        }
    return data


def _factors_tables(analysis: FactorAnalysis) -> dict[str, pd.DataFrame]:
    structure, solution = analysis.structure, analysis.solution
    if not structure:
        return {}
    scree = {"eigenvalue": structure.eigenvalues, "chance": structure.chance}
    tables = {
        "factor-pairs": structure.pairs,
        "factor-columns": structure.columns.reset_index(names="column"),
        "eigenvalues": pd.DataFrame({"number": range(1, len(structure.chance) + 1), **scree}),
    }
    if solution and solution.scores is not None:
        loadings = solution.loadings.assign(communality=solution.communalities)
        tables |= {
            "loadings": loadings.reset_index(names="column"),
            "factors": solution.factors.join(solution.phi).reset_index(names="factor"),
            "factor-scores": solution.scores.reset_index(names="row"),
        }
    return tables


# The methods paragraph


_METHODS = {
    "minres": "minimum residuals (Harman and Jones 1966)",
    "ml": "maximum likelihood (Jöreskog 1967)",
}
_REPAIRS = {
    "empty-cells": "Tables that implied a perfect correlation had a continuity correction.",
    "not-positive-definite": "The matrix was not positive definite and was smoothed.",
}


def _factors_methods(analysis: FactorAnalysis) -> Iterator[str]:
    if not analysis.structure:
        return
    yield from _correlation_methods(analysis.structure)
    yield from (_REPAIRS[each.code] for each in analysis.problems if each.code in _REPAIRS)
    yield (
        f"Parallel analysis (Horn 1965), at the 95th percentile of {N_PARALLEL_DRAWS} simulated "
        f"matrices, suggested {counted(analysis.structure.suggested['parallel'], 'factor')}."
    )
    if solution := analysis.solution:
        options, n_factors = analysis.options, len(solution.factors)
        is_rotated = n_factors > 1 and options.rotation != "none"
        ending = (
            "and scored people by regression; this description was not used to fit any model"
            if solution.is_proper
            else "but the solution was improper and was not interpreted"
        )
        yield (
            f"We extracted {counted(n_factors, 'factor')} by {_METHODS[options.method]}"
            f"{f' with {options.rotation} rotation' if is_rotated else ''}, {ending}."
        )


def _correlation_methods(structure: Structure) -> Iterator[str]:
    source = "" if structure.kind == "pearson" else " (Olsson 1979)"
    yield (
        f"Exploratory factor analysis used {_KINDS[structure.kind]} correlations{source} among "
        f"{len(structure.columns)} columns in {structure.n_people:,} people"
        f"{', with pairwise deletion' if structure.is_pairwise else ' with complete values'}."
    )
    checks = {
        "sampling adequacy (Kaiser and Rice 1974)": structure.kmo,
        "the test of sphericity (Bartlett 1950)": structure.bartlett.p,
        "the items' alpha (Cronbach 1951)": structure.alpha.value,
    }
    if made := [name for name, value in checks.items() if not math.isnan(value)]:
        yield f"Pearson correlations gave {listed(made)}."


_REFERENCES = {
    "Bartlett 1950": "Bartlett MS (1950). Tests of significance in factor analysis. British "
    "Journal of Statistical Psychology 3, 77–85.",
    "Harman and Jones 1966": "Harman HH, Jones WH (1966). Factor analysis by minimizing residuals "
    "(minres). Psychometrika 31, 351–368.",
    "Horn 1965": "Horn JL (1965). A rationale and test for the number of factors in factor "
    "analysis. Psychometrika 30, 179–185.",
    "Jöreskog 1967": "Jöreskog KG (1967). Some contributions to maximum likelihood factor "
    "analysis. Psychometrika 32, 443–482.",
    "Kaiser and Rice 1974": "Kaiser HF, Rice J (1974). Little Jiffy, Mark IV. Educational and "
    "Psychological Measurement 34, 111–117.",
    "Olsson 1979": "Olsson U (1979). Maximum likelihood estimation of the polychoric correlation "
    "coefficient. Psychometrika 44, 443–460.",
}
