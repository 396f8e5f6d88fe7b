"""The people needed to develop a model of a binary outcome (Riley et al. 2019)."""

import math
from dataclasses import dataclass

from asdscreen.stats._estimate import Z

_SHRINKAGE = 0.9
_OPTIMISM = 0.05
_MARGIN = 0.05


@dataclass(frozen=True)
class RileySize:
    """The people that each criterion asks for.

    Attributes
    ----------
    for_shrinkage
        Coefficients need shrinking by 10% at most.
    for_optimism
        The apparent Nagelkerke R² is too high by 0.05 at most.
    for_overall_share
        The share of cases is known to within 0.05.
    """

    for_shrinkage: int
    for_optimism: int
    for_overall_share: int

    @property
    def needed(self) -> int:
        return max(self.for_shrinkage, self.for_optimism, self.for_overall_share)


def riley_size(cox_snell_r2: float, n_parameters: int, share_of_cases: float) -> RileySize:
    """Apply the three criteria to an anticipated R², as R's `pmsampsize(type = "b")` does."""

    def for_shrinkage(factor: float) -> int:
        return math.ceil(n_parameters / ((factor - 1) * math.log(1 - cox_snell_r2 / factor)))

    return RileySize(
        for_shrinkage(_SHRINKAGE),
        for_shrinkage(cox_snell_r2 / (cox_snell_r2 + _OPTIMISM * greatest_r2(share_of_cases))),
        math.ceil((Z / _MARGIN) ** 2 * share_of_cases * (1 - share_of_cases)),
    )


def greatest_r2(share_of_cases: float) -> float:
    """Give the Cox-Snell R² of a flawless model. Nagelkerke's R² is a share of this."""
    rest = 1 - share_of_cases
    return float(1 - (share_of_cases**share_of_cases * rest**rest) ** 2)
