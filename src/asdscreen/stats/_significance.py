"""Tests between two models on the same people, permutation tests and Holm's adjustment."""

import numpy as np
from scipy import special

from asdscreen.core import Bools, Floats, Sampling
from asdscreen.stats._intervals import ALPHA, NEGLIGIBLE, Difference, Z, normal_test, standardised


def corrected_t_test(differences: Floats, test_to_train: float) -> Difference:
    """Test per-fold differences, allowing for shared training rows (Nadeau and Bengio 2003).

    `test_to_train` is the number of test rows over the number of training rows. Folds that all
    differ by the same amount, as a few small ones may by luck, have no spread to test against, and
    get the sign test.
    """
    n_folds = len(differences)
    mean = float(differences.mean())
    error = float(np.sqrt(differences.var(ddof=1) * (1 / n_folds + test_to_train)))
    if error < NEGLIGIBLE <= abs(mean):
        p = 0.5 ** (n_folds - 1)
        margin = 0.0 if p <= ALPHA else np.inf
        return Difference(mean, mean - margin, mean + margin, standardised(mean, 0), p)
    t = standardised(mean, error)
    margin = float(special.stdtrit(n_folds - 1, 1 - ALPHA / 2)) * error
    p = float(2 * special.stdtr(n_folds - 1, -abs(t)))
    return Difference(mean, mean - margin, mean + margin, t, p)


def mcnemar_test(first_right: Bools, second_right: Bools, sampling: Sampling) -> Difference:
    """Compare two accuracies by McNemar's exact test, in which a group counts once."""
    gap = first_right.astype(float) - second_right
    mean, group, weights = sampling.mean(gap), sampling.cluster, sampling.weights
    net = np.bincount(group, weights=gap)
    wins, losses = int((net > 0).sum()), int((net < 0).sum())
    p = min(1.0, float(2 * special.bdtr(min(wins, losses), wins + losses, 0.5)))
    margin = Z * float(np.linalg.norm(np.bincount(group, (gap - mean) * weights)) / weights.sum())
    if sampling.weight is not None:  # Signs alone would take no account of weights.
        return normal_test(mean, margin / Z)
    return Difference(mean, mean - margin, mean + margin, float(min(wins, losses)), p)


def homogeneity_test(
    values: Floats, variances: Floats, sizes: Floats
) -> tuple[float, float, float]:
    """Test that independent groups share one value. Give a statistic, its degrees of freedom and p.

    Two groups get Welch's t, as pROC gives for unpaired curves. More get Wald's chi-squared.
    """
    if len(values) == 2:
        t = standardised(values[0] - values[1], np.sqrt(variances.sum()))
        df = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
        return t, float(df), float(2 * special.stdtr(df, -abs(t)))
    chi2 = float(((values - np.average(values, weights=1 / variances)) ** 2 / variances).sum())
    return chi2, len(values) - 1, float(special.chdtrc(len(values) - 1, chi2))


def permutation_p(observed: float, shuffled: Floats) -> float:
    """Give a p-value that counts the observed value and ties (Phipson and Smyth 2010)."""
    as_large = (shuffled >= observed) | np.isclose(shuffled, observed, rtol=1e-12, atol=0)
    return float((1 + as_large.sum()) / (1 + len(shuffled)))


def holm(p_values: Floats) -> Floats:
    """Adjust p-values for multiple tests (Holm 1979). NaNs stay NaN and are not counted."""
    order = np.argsort(p_values, kind="stable")
    remaining = np.count_nonzero(~np.isnan(p_values)) - np.arange(len(p_values))
    adjusted = np.empty(len(p_values))
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * remaining), 1)
    return adjusted
