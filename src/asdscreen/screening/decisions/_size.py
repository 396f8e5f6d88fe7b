"""Whether a cohort is large enough to develop a model, by Riley's criteria."""

from dataclasses import dataclass

from asdscreen import stats
from asdscreen.core import Cohort

# The sample's own R² would flatter it. Riley et al. (2019) suggest 0.15 where nothing is known,
# and 0.5 where the predictors measure the outcome's process directly.
CAUTIOUS_R2, HOPEFUL_R2 = 0.15, 0.5


@dataclass(frozen=True)
class Requirement:
    """The people needed for a regression with so many parameters and this anticipated R²."""

    n_parameters: int
    nagelkerke_r2: float
    cox_snell_r2: float
    size: stats.RileySize


@dataclass(frozen=True)
class SampleSize:
    """`n_people` counts copies once. Each tuple holds the cautious case, then the hopeful one."""

    n_people: int
    for_features: tuple[Requirement, ...]
    for_sum: tuple[Requirement, ...]
    """Empty without items."""

    def meets(self, requirement: Requirement) -> bool:
        return self.n_people >= requirement.size.needed


def sample_size(cohort: Cohort) -> SampleSize:
    share = cohort.n_cases / cohort.n_people

    def requirements(n_parameters: int) -> tuple[Requirement, ...]:
        scaled = {r2: r2 * stats.greatest_r2(share) for r2 in (CAUTIOUS_R2, HOPEFUL_R2)}
        return tuple(
            Requirement(
                n_parameters, r2, cox_snell, stats.riley_size(cox_snell, n_parameters, share)
            )
            for r2, cox_snell in scaled.items()
        )

    columns = (cohort.people.frame[name] for name in cohort.features)
    n_parameters = sum(max(c.nunique() - 1, 1) if c.dtype == "category" else 1 for c in columns)
    return SampleSize(
        int(cohort.group.max()) + 1,
        requirements(n_parameters),
        requirements(1) if cohort.sums else (),
    )
