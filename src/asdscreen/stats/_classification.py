"""What a yes-or-no result is worth: confusion metrics, predictive values and net benefit."""

import math
from dataclasses import astuple, dataclass

import numpy as np

from asdscreen.core import Bools, Floats, Sampling
from asdscreen.stats._cutoffs import at_cutoffs
from asdscreen.stats._intervals import UNDEFINED, Estimate

PER_CLASS = {
    "precision": ("precision", "npv"),
    "recall": ("sensitivity", "specificity"),
    "f1": ("f1", "f1_negative"),
    "jaccard": ("jaccard", "jaccard_negative"),
}
"""The names of each metric's forms for the positive and the negative class."""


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
        metrics = {name: count / total for name, (count, total) in proportions(counts).items()}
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


def proportions(counts: Floats) -> dict[str, tuple[Floats, Floats]]:
    """Give the numerator and denominator of each metric that is a proportion of people."""
    tp, fn, fp, tn = counts
    return {
        "accuracy": (tp + tn, tp + fn + fp + tn),
        "error_rate": (fn + fp, tp + fn + fp + tn),
        "sensitivity": (tp, tp + fn),
        "specificity": (tn, fp + tn),
        "precision": (tp, tp + fp),
        "npv": (tn, fn + tn),
    }


def predictive_value(among_class: Estimate, among_rest: Estimate, prevalence: float) -> Estimate:
    """Give the chance that a person with a result belongs to a class, by Bayes' theorem.

    The estimates are the shares of the class and of everyone else who get that result. The
    positive value takes sensitivity and 1 - specificity; the negative takes specificity,
    1 - sensitivity and 1 - prevalence. It is undefined when nobody gets the result.

    The interval is that of the likelihood ratio, recovered from those of the two shares (Donner
    and Zou 2012). Unlike a bootstrap's, it keeps its width when a sample holds no error.
    """
    rightly, wrongly = among_class.value * prevalence, among_rest.value * (1 - prevalence)
    if not rightly + wrongly > 0:
        return UNDEFINED
    odds = prevalence / (1 - prevalence)
    least_for = odds * _ratio_lower_limit(among_class, among_rest)
    least_against = _ratio_lower_limit(among_rest, among_class) / odds
    return Estimate(
        rightly / (rightly + wrongly), least_for / (1 + least_for), 1 / (1 + least_against)
    )


def _ratio_lower_limit(numerator: Estimate, denominator: Estimate) -> float:
    if numerator.low <= 0:
        return 0.0
    product = numerator.value * denominator.value
    above, below = (
        numerator.low * (2 * numerator.value - numerator.low),
        denominator.high * (2 * denominator.value - denominator.high),
    )
    return above / (product + math.sqrt(max(product**2 - above * below, 0)))


def net_benefit(
    sensitivity: Floats | float,
    false_positive_rate: Floats | float,
    prevalence: float,
    thresholds: Floats,
) -> Floats:
    """Give true positives per person, less false positives weighted by the threshold's odds.

    See Vickers and Elkin (2006). Taking rates and a prevalence lets it serve a case-control sample
    too (Rousson and Zumbrunn 2011).
    """
    harm = thresholds / (1 - thresholds)
    return sensitivity * prevalence - false_positive_rate * (1 - prevalence) * harm


def decision_curve(
    probability: Floats, is_case: Bools, sampling: Sampling, prevalence: float, thresholds: Floats
) -> list[Estimate]:
    """Give the net benefit of referring at each rising threshold or above it.

    A rule that refers the same people at every threshold has probabilities of 0 and 1. Intervals
    are recovered from Wilson's for the two rates (Zou and Donner 2008). Unlike a bootstrap's, they
    keep their width at a threshold that few people reach. A group's rows count once.
    """
    points = at_cutoffs(probability, is_case, sampling, thresholds)
    tpr, tpr_low, tpr_high = np.array([astuple(each.sensitivity) for each in points]).T
    fpr, fpr_high, fpr_low = 1 - np.array([astuple(each.specificity) for each in points]).T
    benefit = net_benefit(tpr, fpr, prevalence, thresholds)

    def margin(tpr_limit: Floats, fpr_limit: Floats) -> Floats:
        return np.hypot(
            net_benefit(tpr_limit, fpr, prevalence, thresholds) - benefit,
            net_benefit(tpr, fpr_limit, prevalence, thresholds) - benefit,
        )

    low = benefit - margin(tpr_low, fpr_high)
    high = benefit + margin(tpr_high, fpr_low)
    return [Estimate(*each) for each in np.column_stack([benefit, low, high]).tolist()]
