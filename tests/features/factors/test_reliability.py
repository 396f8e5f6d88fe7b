import numpy as np
import pytest
from scipy import stats

from asdscreen.features import Consistency, agreement, mcdonald_omega


@pytest.mark.parametrize("share_blank", [0, 0.15])
def test_omegas_interval_is_the_jackknifes(share_blank):
    random = np.random.default_rng(0)
    answers = np.digitize(random.normal(size=(150, 1)) + random.normal(size=(150, 5)), [0.5, 1.5])
    answers = np.where(random.random(answers.shape) < share_blank, np.nan, answers)
    omega = mcdonald_omega(Consistency.of(answers))
    without = [mcdonald_omega(Consistency.of(np.delete(answers, i, 0))).value for i in range(150)]
    error = np.sqrt(149) * np.log(1 - np.array(without)).std()
    assert np.log((1 - omega.low) / (1 - omega.high)) == pytest.approx(2 * 1.96 * error, rel=0.07)


def test_the_intraclass_correlation_is_that_of_the_two_way_anova():
    """Shrout and Fleiss's (1979) formulas for their ICC(2,1), which is the same coefficient."""
    random, n, k = np.random.default_rng(0), 30, 2
    scores = random.normal(size=(n, 1)) + random.normal([0, 0.6], 0.7, (n, k))
    people, sittings = k * scores.mean(axis=1).var(ddof=1), n * scores.mean(axis=0).var(ddof=1)
    error = (scores.var() * n * k - people * (n - 1) - sittings) / (n - 1)
    icc = (people - error) / (people + error + k * (sittings - error) / n)
    f, rest = k * icc * sittings / error, n * (1 + icc) - k * icc
    df = (n - 1) * (f + rest) ** 2 / ((n - 1) * f**2 + rest**2)
    upper, lower = stats.f.ppf(0.975, n - 1, df), stats.f.ppf(0.975, df, n - 1)
    noise = k * sittings + (k * n - k - n) * error
    low = n * (people - upper * error) / (upper * noise + n * people)
    high = n * (lower * people - error) / (noise + n * lower * people)
    found = agreement(*scores.T).icc
    assert [found.value, found.low, found.high] == pytest.approx([icc, low, high])
