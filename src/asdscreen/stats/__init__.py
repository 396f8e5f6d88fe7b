"""Metrics, intervals and tests on arrays."""

from asdscreen.stats._bootstrap import Bootstrap, percentile_interval
from asdscreen.stats._calibration import Calibration, calibration
from asdscreen.stats._confusion import (
    PER_CLASS,
    Confusion,
    confusion_metrics,
    proportions,
    wilson_interval,
)
from asdscreen.stats._estimate import ALPHA, UNDEFINED, Difference, Estimate, with_spread
from asdscreen.stats._logistic import fit_logistic, platt_scaling
from asdscreen.stats._net_benefit import decision_curve, net_benefit
from asdscreen.stats._paired import corrected_t_test, holm, mcnemar_test
from asdscreen.stats._permutation import permutation_p
from asdscreen.stats._predictive import predictive_value
from asdscreen.stats._roc import (
    RocCurve,
    delong_interval,
    delong_test,
    placements,
    roc_curve,
    widened_auc,
)
from asdscreen.stats._sample_size import RileySize, greatest_r2, riley_size
from asdscreen.stats._shares import complement, effective_size, share_interval
from asdscreen.stats._youden import ScoreCounts

__all__ = [
    "ALPHA",
    "PER_CLASS",
    "UNDEFINED",
    "Bootstrap",
    "Calibration",
    "Confusion",
    "Difference",
    "Estimate",
    "RileySize",
    "RocCurve",
    "ScoreCounts",
    "calibration",
    "complement",
    "confusion_metrics",
    "corrected_t_test",
    "decision_curve",
    "delong_interval",
    "delong_test",
    "effective_size",
    "fit_logistic",
    "greatest_r2",
    "holm",
    "mcnemar_test",
    "net_benefit",
    "percentile_interval",
    "permutation_p",
    "placements",
    "platt_scaling",
    "predictive_value",
    "proportions",
    "riley_size",
    "roc_curve",
    "share_interval",
    "widened_auc",
    "wilson_interval",
    "with_spread",
]
