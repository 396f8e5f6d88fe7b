"""What a factor analysis is asked for, and what it gives."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from asdscreen.core import Floats
from asdscreen.features.factors._correlations import Bartlett, Kind
from asdscreen.features.factors._fitting import Extraction, Rotation
from asdscreen.stats import Estimate

Correlation = Literal["pearson", "tetrachoric", "polychoric"]

SALIENT = 0.4
"""From this size, a loading ties a column to a factor (Stevens 2002)."""


@dataclass(frozen=True)
class FactorOptions:
    """Without `n_factors`, parallel analysis picks. Without `correlation`, the columns do."""

    n_factors: int | None = None
    correlation: Correlation | None = None
    method: Extraction = "minres"
    rotation: Rotation = "varimax"


@dataclass(frozen=True)
class Problem:
    """Something that qualifies the analysis. A critical one means that no factors can be read."""

    code: str
    severity: Literal["critical", "warning", "note"]
    columns: tuple[str, ...]
    message: str


@dataclass(frozen=True, eq=False)
class Structure:
    """What the correlations say before any factor is extracted.

    Attributes
    ----------
    correlations
        The matrix of this `kind`, before any smoothing. `eigenvalues` are its own, and `chance` is
        what parallel analysis compares them with.
    pairs
        A row a pair: `first`, `second`, `people`, `pearson`, `p`, `p_adjusted` and the `kind`.
    kmo, bartlett, alpha
        From Pearson's correlations, whose theory they rest on. Alpha covers the items alone.
    columns
        By column: `item` (whether it is one), `kmo`, `alpha_if_dropped` and `item_rest`.
    suggested
        The number of factors by `parallel`, `kaiser` and `elbow`.
    """

    kind: Kind
    n_people: int
    is_pairwise: bool
    correlations: pd.DataFrame
    pairs: pd.DataFrame
    kmo: float
    bartlett: Bartlett
    alpha: Estimate
    columns: pd.DataFrame
    eigenvalues: Floats
    chance: Floats
    suggested: dict[str, int]


@dataclass(frozen=True, eq=False)
class Solution:
    """The factors, largest first.

    Attributes
    ----------
    loadings, phi
        The pattern matrix, and the factors' correlations.
    factors
        By factor: its share of the `variance` and, where there are scores and an outcome, their
        correlation as `outcome_r`, `outcome_r_low` and `outcome_r_high`.
    residual
        The root mean square of the correlations that the factors leave unexplained.
    scores
        A row a person, by first data row. An improper solution has none.
    """

    loadings: pd.DataFrame
    communalities: pd.Series
    phi: pd.DataFrame
    factors: pd.DataFrame
    residual: float
    scores: pd.DataFrame | None

    @property
    def is_proper(self) -> bool:
        return self.scores is not None

    def members(self, factor: str) -> list[str]:
        """Give the columns with a salient loading on the factor, strongest first."""
        sizes = self.loadings[factor].abs().sort_values(ascending=False, kind="stable")
        return list(sizes.index[sizes >= SALIENT])


@dataclass(frozen=True, eq=False)
class FactorAnalysis:
    """Where `structure` or `solution` is None, a critical problem says why."""

    options: FactorOptions
    problems: tuple[Problem, ...]
    structure: Structure | None = None
    solution: Solution | None = None

    @property
    def obstacle(self) -> Problem | None:
        """Why no factors can be read, if that is so."""
        return next((each for each in self.problems if each.severity == "critical"), None)
