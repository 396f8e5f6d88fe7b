"""The confusion matrix and every metric that follows from it."""

from dataclasses import dataclass

import numpy as np

from asdscreen.core import Floats
from asdscreen.stats._estimate import UNDEFINED, Estimate, Z


@dataclass(frozen=True)
class Confusion:
    """Counts of people. They are fractions where they are means over repeats."""

    true_positives: float
    false_negatives: float
    false_positives: float
    true_negatives: float


def confusion_metrics(counts: Floats) -> dict[str, Floats]:
    """Give every metric of counts that lie along the first axis in `Confusion`'s order.

    A metric whose denominator is zero, such as precision when nobody is flagged, is NaN.
    """
    tp, fn, fp, tn = counts
    cases, others = tp + fn, fp + tn
    everyone = cases + others
    with np.errstate(invalid="ignore", divide="ignore"):
        metrics = {name: part / whole for name, (part, whole) in proportions(counts).items()}
        metrics["f1"] = 2 * tp / (2 * tp + fp + fn)
        metrics["kappa"] = 2 * (tp * tn - fn * fp) / ((tp + fp) * others + cases * (fn + tn))
        metrics["jaccard"] = tp / (tp + fp + fn)
        metrics["f1_negative"] = 2 * tn / (2 * tn + fp + fn)
        metrics["jaccard_negative"] = tn / (tn + fp + fn)
        for name, (positive, negative) in PER_CLASS.items():
            metrics[f"{name}_macro"] = (metrics[positive] + metrics[negative]) / 2
            weighted = metrics[positive] * cases + metrics[negative] * others
            metrics[f"{name}_weighted"] = weighted / everyone
    return metrics


PER_CLASS = {
    "precision": ("precision", "npv"),
    "recall": ("sensitivity", "specificity"),
    "f1": ("f1", "f1_negative"),
    "jaccard": ("jaccard", "jaccard_negative"),
}
"""The names of each metric's forms for the positive and the negative class."""


def proportions(counts: Floats) -> dict[str, tuple[Floats, Floats]]:
    """Give the part and the whole of each metric that is a share of people."""
    tp, fn, fp, tn = counts
    return {
        "accuracy": (tp + tn, tp + fn + fp + tn),
        "error_rate": (fn + fp, tp + fn + fp + tn),
        "sensitivity": (tp, tp + fn),
        "specificity": (tn, fp + tn),
        "precision": (tp, tp + fp),
        "npv": (tn, fn + tn),
    }


def wilson_interval(part: float, whole: float) -> Estimate:
    """Give a proportion with its score interval (Wilson 1927)."""
    if whole == 0:
        return UNDEFINED
    share = float(part / whole)
    centre = (part + Z**2 / 2) / (whole + Z**2)
    margin = Z * np.sqrt(whole * share * (1 - share) + Z**2 / 4) / (whole + Z**2)
    low, high = np.clip([centre - margin, centre + margin], [0, share], [share, 1])
    return Estimate(share, float(low), float(high))
