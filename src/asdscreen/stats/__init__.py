"""Metrics, intervals and tests on arrays."""

from asdscreen.stats._bootstrap import Bootstrap, percentile_interval
from asdscreen.stats._confusion import (
    PER_CLASS,
    Confusion,
    confusion_metrics,
    proportions,
    wilson_interval,
)
from asdscreen.stats._estimate import ALPHA, UNDEFINED, Difference, Estimate
from asdscreen.stats._paired import corrected_t_test, holm, mcnemar_test
from asdscreen.stats._roc import (
    RocCurve,
    delong_interval,
    delong_test,
    flawless_auc_low,
    placements,
    roc_curve,
)

__all__ = [
    "ALPHA",
    "PER_CLASS",
    "UNDEFINED",
    "Bootstrap",
    "Confusion",
    "Difference",
    "Estimate",
    "RocCurve",
    "confusion_metrics",
    "corrected_t_test",
    "delong_interval",
    "delong_test",
    "flawless_auc_low",
    "holm",
    "mcnemar_test",
    "percentile_interval",
    "placements",
    "proportions",
    "roc_curve",
    "wilson_interval",
]
