"""A fitted graded-response model, and what follows from it: curves, information and fit."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import special

from asdscreen.core import Floats
from asdscreen.features.irt._estimation import Layout, inverse, likelihoods, maximise
from asdscreen.features.irt._likelihood import (
    NEVER,
    NODES,
    Codes,
    Likelihood,
    Responses,
    logits,
)

_MOST_FOR_A_START = 20_000
_LOGISTIC_SD = 1.702


@dataclass(frozen=True, eq=False)
class Categories:
    """Answers as each item's categories, leaving out any that nobody gave.

    `points` is what each category scores, by item. A short row repeats its last value.
    """

    codes: Codes
    points: Floats

    @classmethod
    def of(cls, answers: Floats) -> Self:
        """`answers` has a row a person, and NaN for a blank."""
        codes, given = np.empty(answers.shape[::-1], np.int8), []
        for row, column in zip(codes, answers.T, strict=True):
            row[:], values = pd.factorize(column, sort=True)
            given.append(values if len(values) else np.zeros(1))
        width = max(map(len, given))
        return cls(codes, np.array([np.pad(v, (0, width - len(v)), "edge") for v in given], float))

    @property
    def width(self) -> int:
        return self.points.shape[1]


@dataclass(frozen=True, eq=False)
class GradedItems:
    """Each item's slope and intercepts as a row of `parameters`, and its categories' `points`."""

    parameters: Floats
    points: Floats

    @property
    def slopes(self) -> Floats:
        return self.parameters[:, 0]

    @property
    def intercepts(self) -> list[list[float]]:
        return [row[row > NEVER].tolist() for row in self.parameters[:, 1:]]

    def chances(self, traits: Floats) -> Floats:
        """Give the probability of each answer, by item, category and trait."""
        return -np.diff(self._reaching(traits), axis=1, prepend=1, append=0)

    def expected(self, traits: Floats) -> Floats:
        """Give the mean points, by item and trait."""
        return np.einsum("jk,jkq->jq", self.points, self.chances(traits))

    def expected_gradient(self, traits: Floats) -> Floats:
        """Give the derivatives of `expected`, by item, parameter and trait."""
        by_intercept = np.diff(self.points)[:, :, None] * self._densities(traits)
        return np.concatenate([by_intercept.sum(1, keepdims=True) * traits, by_intercept], axis=1)

    def information(self, traits: Floats) -> Floats:
        """Give Fisher's information on the trait, by item and trait."""
        change = np.diff(self._densities(traits), axis=1, prepend=0, append=0)
        ratios = change**2 / np.maximum(self.chances(traits), 1e-15)
        return self.slopes[:, None] ** 2 * ratios.sum(axis=1)

    def chance_of_total(self, at_least: float, traits: Floats) -> Floats:
        """Give the chance of such a total at each trait (Lord and Wingersky 1984)."""
        extra = np.rint(self.points - self.points[:, :1]).astype(int)
        totals = np.ones((1, len(traits)))
        for steps, chances in zip(extra, self.chances(traits), strict=True):
            before, totals = totals, np.zeros((len(totals) + steps[-1], len(traits)))
            for step, chance in zip(steps, chances, strict=True):
                totals[step : step + len(before)] += before * chance
        return totals[self.points[:, 0].sum() + np.arange(len(totals)) >= at_least].sum(axis=0)

    def trait_at_total(self, total: float) -> float:
        """Give the trait at which the expected total first rises to this, or else NaN."""
        traits = np.linspace(NODES[0], NODES[-1], 601)
        expected = self.expected(traits).sum(axis=0)
        for at in np.flatnonzero((expected[:-1] < total) & (expected[1:] >= total)):
            return float(np.interp(total, expected[at : at + 2], traits[at : at + 2]))
        return np.nan

    def _reaching(self, traits: Floats) -> Floats:
        return special.expit(logits(self.parameters, traits))

    def _densities(self, traits: Floats) -> Floats:
        reaching = self._reaching(traits)
        return reaching * (1 - reaching)


@dataclass(frozen=True, eq=False)
class GradedFit:
    """The model of one group, whose trait is standard normal.

    `scores` has each person's posterior mean (EAP) and standard deviation. `density` is the
    share of people at each node, which need not be normal.
    """

    items: GradedItems
    slope_errors: Floats
    log_likelihood: float
    converged: bool
    scores: Floats
    density: Floats


def fit_graded(answers: Categories, correlations: Floats) -> GradedFit:
    """Fit by marginal maximum likelihood, starting from the items' `correlations`."""
    responses, pattern = Responses.of(answers.codes, answers.width)
    layout = Layout(responses.is_given[None])
    start = layout.unpack(layout.pack(_start(responses, correlations)))
    sample = responses
    if (step := len(responses.counts) // _MOST_FOR_A_START) > 1:
        sample = responses.thinned(step)
    fit = maximise([sample], layout, likelihoods([sample], start))
    if sample is not responses:
        nearby = likelihoods([sample], fit.parameters)
        fit = maximise([responses], layout, likelihoods([responses], fit.parameters), nearby)
    [parameters] = fit.parameters
    items = GradedItems(parameters[:-2].reshape(answers.points.shape), answers.points)
    # The likelihood cannot tell the trait from its mirror image.
    if np.diff(items.expected(np.array([-1.0, 1.0])).sum(axis=0)) < 0:
        items.parameters[:, 0] *= -1
    variances = inverse(layout.information(likelihoods([sample], fit.parameters))).diagonal()
    scores, density = Likelihood(responses, parameters).trait_scores()
    return GradedFit(
        items,
        np.sqrt(variances[layout.items[0, :, 0]]),
        fit.log_likelihood,
        fit.converged,
        scores[pattern],
        density,
    )


def _start(responses: Responses, correlations: Floats) -> Floats:
    """Take loadings from the first principal component, and match each answer's share."""
    values, vectors = np.linalg.eigh(correlations)
    loadings = (vectors[:, -1] * np.sqrt(values[-1])).clip(-0.85, 0.85)
    totals = responses.totals
    reaching = 1 - totals.cumsum(axis=1)[:, :-1] / totals.sum(axis=1, keepdims=True)
    items = np.column_stack([loadings, special.ndtri(reaching.clip(1e-12, 1))])
    return np.r_[(_LOGISTIC_SD * items / np.sqrt(1 - loadings**2)[:, None]).ravel(), 0, 0][None]


@dataclass(frozen=True)
class Residuals:
    """How far the items' correlations are from those that one trait implies.

    Attributes
    ----------
    srmsr
        Their root mean square (Maydeu-Olivares 2013).
    beyond_chance, p
        The same less what sampling alone would leave, and a rough test that this is zero. Three
        items leave nothing to test, so both are then NaN.
    pair, largest
        The two items that go together most beyond the trait, and by how much.
    """

    srmsr: float
    beyond_chance: float
    p: float
    pair: tuple[int, int]
    largest: float


def residuals(fit: GradedFit, correlations: Floats, n_paired: Floats) -> Residuals:
    """Use the people's own density, as cases pooled with others are far from normal."""
    items, density = fit.items, fit.density
    expected = items.expected(NODES)
    noise = np.einsum("jk,jkq->jq", items.points**2, items.chances(NODES)) - expected**2
    signal = expected - (expected @ density)[:, None]
    variances = (signal**2 + noise) @ density
    pairs, scale = np.nonzero(np.triu(n_paired, 1)), np.outer(variances, variances)
    left = (correlations - signal * density @ signal.T / np.sqrt(scale))[pairs]
    by_chance = (noise * density @ noise.T / scale)[pairs] / n_paired[pairs]
    df, worst = max(len(left) - len(variances), 0), left.argmax()
    excess = np.mean(left**2) - by_chance.mean() * df / len(left)
    return Residuals(
        srmsr=float(np.sqrt(np.mean(left**2))),
        beyond_chance=float(np.sqrt(max(excess, 0))) if df else np.nan,
        p=float(special.chdtrc(df, (left**2 / by_chance).sum())) if df else np.nan,
        pair=(int(pairs[0][worst]), int(pairs[1][worst])),
        largest=float(left[worst]),
    )
