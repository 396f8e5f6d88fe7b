import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm, rankdata

from asdscreen.audit import run_audit


class Simulator:
    """Simulated answers, with a true outcome or a rule's."""

    def __init__(self, make_cohort):
        self.make_cohort = make_cohort

    def cohort(self, answers, is_case, *, cutoff=None, **covariates):
        frame = pd.DataFrame(answers, columns=[f"q{i + 1}" for i in range(answers.shape[1])])
        items = tuple(frame)
        return self.make_cohort(frame.assign(**covariates), is_case, items=items, cutoff=cutoff)

    def findings(self, answers, is_case, **options):
        """Give the most severe finding of each code."""
        found = run_audit(self.cohort(answers, is_case, **options)).findings
        return {finding.code: finding for finding in reversed(found)}

    def answers(self, rng, n, n_items=10, top=1):
        return self._answerer(rng, n_items, top)(rng.normal(size=n))

    def clean(self, rng, n, n_items=10, auc=0.9, kind="case-control", top=1, prevalence=None):
        """Give answers whose sum has this AUC in the population, or the nearest possible."""
        prevalence = prevalence or rng.uniform(0.2, 0.6)
        answer = self._answerer(rng, n_items, top)
        uneven = rng.uniform(0.6, 1.4, n_items)

        def draw(strength, size):
            if kind == "continuum":
                trait = rng.normal(size=size)
                risk = strength**2 * trait + rng.normal(size=size)
                return answer(1.5 * trait), risk > np.quantile(risk, 1 - prevalence)
            is_case = rng.permutation(size) < prevalence * size
            if kind == "case-control":
                return answer(strength * (is_case - 0.5) + 0.7 * rng.normal(size=size)), is_case
            chance = norm.cdf(0.5 * strength * np.outer([-0.5, 0.5], uneven))[is_case.astype(int)]
            return (rng.random((top, size, n_items)) < chance).sum(axis=0), is_case

        low, high = 0.0, 8.0
        for _ in range(8):
            strength = (low + high) / 2
            answers, is_case = draw(strength, max(2000, int(300 / prevalence)))
            ranks = rankdata(answers.sum(axis=1))[is_case]
            reached = (ranks.mean() - (len(ranks) + 1) / 2) / np.sum(~is_case)
            low, high = (strength, high) if reached < auc else (low, strength)
        return draw((low + high) / 2, n)

    def rule(self, rng, score, changed=0.0):
        """Cut a score somewhere near its middle, then change a share of the labels."""
        cut = np.quantile(score, rng.uniform(0.35, 0.7))
        is_case = score > cut if cut < score.max() else score >= cut
        return is_case ^ (rng.permutation(len(score)) < round(changed * len(score)))

    def _answerer(self, rng, n_items, top):
        slopes = rng.uniform(0.7, 1.8, n_items)
        steps = rng.normal(0, 0.6, n_items) + np.linspace(-2, 2, top + 2)[1:-1, None, None]
        return lambda trait: (
            slopes * trait[:, None] + rng.logistic(size=(len(trait), n_items)) > steps
        ).sum(axis=0)


@pytest.fixture(scope="session")
def simulate(make_cohort):
    return Simulator(make_cohort)


@pytest.fixture
def rng():
    return np.random.default_rng(0)
