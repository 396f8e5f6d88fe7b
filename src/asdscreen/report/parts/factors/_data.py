"""A factor analysis as JSON and as CSV tables."""

from dataclasses import asdict
from typing import Any

import pandas as pd

from asdscreen.features import FactorAnalysis


def factors_data(analysis: FactorAnalysis) -> dict[str, Any]:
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


def factors_tables(analysis: FactorAnalysis) -> dict[str, pd.DataFrame]:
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
