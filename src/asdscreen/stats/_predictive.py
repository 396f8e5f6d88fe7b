"""What a result says about a person, at a stated prevalence."""

import math

from asdscreen.stats._estimate import UNDEFINED, Estimate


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
    least_for = odds * _least_ratio(among_class, among_rest)
    least_against = _least_ratio(among_rest, among_class) / odds
    return Estimate(
        rightly / (rightly + wrongly), least_for / (1 + least_for), 1 / (1 + least_against)
    )


def _least_ratio(top: Estimate, bottom: Estimate) -> float:
    if top.low <= 0:
        return 0.0
    product = top.value * bottom.value
    above, below = (
        top.low * (2 * top.value - top.low),
        bottom.high * (2 * bottom.value - bottom.high),
    )
    return above / (product + math.sqrt(max(product**2 - above * below, 0)))
