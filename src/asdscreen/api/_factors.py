"""Factor analysis on its own."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from asdscreen.api._analyses import Factoring, _run
from asdscreen.api._reading import Data
from asdscreen.api._results import AuditResult

if TYPE_CHECKING:
    from asdscreen.features import FactorAnalysis


class FactorResult(AuditResult):
    """An audit, and the analysis in `factors`, whose `solution` holds loadings and scores."""

    factors: FactorAnalysis


def analyse_factors(data: Data, **options: Unpack[Factoring]) -> FactorResult:
    """Find which items go together, by exploratory factor analysis.

    Parameters
    ----------
    factors
        The number of factors. Parallel analysis picks it unless given.
    correlation
        "pearson", "tetrachoric" or "polychoric". Unless given, it suits each pair of columns.
    method
        "minres" (the default) or "ml".
    rotation
        "varimax" (the default), "oblimin", "promax" or "none".
    seed
        For parallel analysis.
    """
    return FactorResult.of(_run("factors", data, options))
