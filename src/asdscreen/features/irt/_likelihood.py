"""The graded-response model's marginal likelihood in one group, with its derivatives.

An item is a row of `[slope, intercept, ...]`, and the chance of reaching its category k is
`expit(slope * trait + intercept[k])` (Samejima 1969). A group's parameters are its items' rows end
to end, then the mean and the log standard deviation of its normal trait.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, log_expit

from asdscreen.core import Bools, Floats, Ints

Codes = NDArray[np.int8]
"""Items by people. Each item's categories count from 0, and a blank is -1."""

NODES = np.linspace(-6, 6, 61)
PRIOR = np.exp(-(NODES**2) / 2) / np.exp(-(NODES**2) / 2).sum()
NEVER = -500.0
"""The intercept of a category that nobody reaches. It is finite so that zero times it is zero."""
_BLOCK = 512
# Smaller weights count for nothing, and subnormal numbers are slow.
_LEAST_LOG_WEIGHT = -60.0


@dataclass(frozen=True, eq=False)
class Responses:
    """A group's distinct patterns of answers, and how many people gave each."""

    codes: Codes
    counts: Floats
    n_categories: int

    @classmethod
    def of(cls, codes: Codes, n_categories: int) -> tuple[Self, Ints]:
        """Also give each person's pattern."""
        base, key = n_categories + 1, np.zeros(codes.shape[1], np.int64)
        for item in codes:
            if key.max(initial=0) >= 2**62 // base:
                key = pd.factorize(key)[0]
            key = key * base + item + 1
        pattern, distinct = pd.factorize(key)
        someone = np.empty(len(distinct), np.int64)
        someone[pattern] = np.arange(len(pattern))
        counts = np.bincount(pattern).astype(float)
        return cls(codes.take(someone, axis=1), counts, n_categories), pattern

    @cached_property
    def totals(self) -> Floats:
        """The people in each category of each item."""
        size = self.n_categories + 1
        return np.array([np.bincount(item + 1, self.counts, size)[1:] for item in self.codes])

    @property
    def is_given(self) -> Bools:
        return self.totals > 0

    def thinned(self, step: int) -> Self:
        """Let every so many patterns stand for the rest, without losing any rare answer."""
        weights = np.zeros(len(self.counts))
        for category in range(self.n_categories):
            weights[(self.codes == category).argmax(axis=1)] = 1
        weights[::step] = step
        kept = np.flatnonzero(weights)
        return type(self)(
            self.codes.take(kept, axis=1), (weights * self.counts)[kept], self.n_categories
        )


def items_of(parameters: Floats, n_categories: int) -> Floats:
    return parameters[:-2].reshape(-1, n_categories)


def traits_of(parameters: Floats) -> Floats:
    """Give the group's nodes, whose weights are `PRIOR`."""
    return parameters[-2] + np.exp(parameters[-1]) * NODES


def logits(items: Floats, traits: Floats) -> Floats:
    """Give the log odds of reaching each category above the first, by item, step and trait."""
    return items[:, :1, None] * traits + items[:, 1:, None]


class Likelihood:
    """One group's likelihood at given parameters. The E step is two matrix products."""

    def __init__(self, responses: Responses, parameters: Floats) -> None:
        self.parameters = parameters
        self._responses, self._mean = responses, parameters[-2]
        self._items = items_of(parameters, responses.n_categories)
        self._traits = traits_of(parameters)
        self._logits = logits(self._items, self._traits)
        self._reaching = expit(self._logits)
        is_middle = responses.is_given[:, 1:-1]
        self._gaps = np.where(is_middle, -np.diff(self._items[:, 1:]), np.inf)

    @cached_property
    def value_and_gradient(self) -> tuple[float, Floats]:
        """The value is minus infinity where an item's intercepts are out of order."""
        if not (self._gaps > 0).all():
            return -np.inf, np.zeros(self._items.size + 2)
        value, expected = 0.0, np.zeros((self._items.size, len(NODES)))
        for counts, chosen, posterior, log_marginal in self._posteriors():
            value += float(counts @ log_marginal)
            posterior *= counts
            expected += chosen @ posterior.T
        expected = expected.reshape(*self._items.shape, -1)
        residuals = expected[:, 1:] - _either_side(expected) * self._reaching
        gradient = np.column_stack([residuals.sum(axis=1) @ self._traits, residuals.sum(axis=2)])
        spreading = self._responses.totals[:, 1:-1] * self._inverse_gaps
        gradient[:, 1:-1] += spreading
        gradient[:, 2:] -= spreading
        return value, np.r_[gradient.ravel(), self._trait_moves() @ gradient.ravel()]

    @cached_property
    def information(self) -> Floats:
        """The observed information: that of known traits less what is missing (Louis 1982).

        The missing part is each person's posterior variance of the score. Posteriors are narrow,
        so the score's linear and quadratic terms in the trait hold nearly all of it.
        """
        (n_items, width), size = self._items.shape, self._items.size
        expected, information = np.zeros((size, len(NODES))), np.zeros((size, size))
        reaching = self._reaching.reshape(-1, len(NODES))
        curves = np.vstack([reaching, reaching * self._traits])
        for counts, chosen, posterior, _ in self._posteriors():
            expected += chosen @ (posterior * counts).T
            chosen = chosen.reshape(n_items, width, -1)
            beside, steps_reached = _either_side(chosen), chosen[:, 1:].sum(axis=1)
            for polynomial in _orthonormal_polynomials(posterior):
                weights = posterior * polynomial * np.sqrt(counts)
                plain, by_trait = (curves @ weights).reshape(2, *beside.shape) * beside
                slope = by_trait.sum(axis=1) - steps_reached * (self._traits @ weights)
                scores = np.concatenate([slope[:, None], plain], axis=1).reshape(size, -1)
                information -= scores @ scores.T
        each = np.arange(n_items)
        complete = self._complete_information(expected.reshape(n_items, width, -1))
        information.reshape(n_items, width, n_items, width)[each, :, each] += complete
        moves = self._trait_moves()
        border = moves @ information
        return np.block([[information, border.T], [border, border @ moves.T]])

    def trait_scores(self) -> tuple[Floats, Floats]:
        """Give each pattern's posterior mean and standard deviation, and the mean posterior."""
        powers, moments, people = (
            np.array([self._traits, self._traits**2]),
            [],
            np.zeros(len(NODES)),
        )
        for counts, _, posterior, _ in self._posteriors():
            moments.append(powers @ posterior)
            people += posterior @ counts
        mean, square = np.hstack(moments)
        return np.column_stack([mean, np.sqrt((square - mean**2).clip(0))]), people / people.sum()

    def _posteriors(self) -> Iterator[tuple[Floats, Floats, Floats, Floats]]:
        """Give, by block of patterns: counts, one-hot answers, posteriors and log likelihoods."""
        responses = self._responses
        log_chance = np.zeros((*self._items.shape, len(NODES)))
        log_chance[:, 1:] = log_reaching = log_expit(self._logits)
        log_chance[:, :-1] += log_reaching - self._logits
        log_chance[:, 1:-1] += np.log(-np.expm1(-self._gaps))[:, :, None]
        by_node, log_prior = log_chance.reshape(-1, len(NODES)).T, np.log(PRIOR)[:, None]
        categories = np.arange(responses.n_categories, dtype=np.int8)[:, None]
        for start in range(0, len(responses.counts), _BLOCK):
            block = slice(start, start + _BLOCK)
            is_chosen = responses.codes[:, None, block] == categories
            chosen = is_chosen.reshape(self._items.size, -1).astype(float)
            joint = by_node @ chosen
            joint += log_prior
            highest = joint.max(axis=0)
            joint -= highest
            np.exp(np.maximum(joint, _LEAST_LOG_WEIGHT, out=joint), out=joint)
            marginal = joint.sum(axis=0)
            joint *= 1 / marginal
            yield responses.counts[block], chosen, joint, highest + np.log(marginal)

    @property
    def _inverse_gaps(self) -> Floats:
        return np.exp(-self._gaps) / -np.expm1(-self._gaps)

    def _complete_information(self, expected: Floats) -> Floats:
        """Give each item's block, as if `expected` were counts of people with known traits."""
        n_items, width = self._items.shape
        weights = _either_side(expected) * self._reaching * (1 - self._reaching)
        blocks, steps = np.zeros((n_items, width, width)), np.arange(1, width)
        blocks[:, 0, 0] = weights.sum(axis=1) @ self._traits**2
        blocks[:, 0, 1:] = blocks[:, 1:, 0] = weights @ self._traits
        blocks[:, steps, steps] = weights.sum(axis=2)
        tension = self._responses.totals[:, 1:-1] * self._inverse_gaps * (1 + self._inverse_gaps)
        gaps = np.diff(np.eye(width)[1:], axis=0)
        return blocks + np.einsum("jm,ma,mb->jab", tension, gaps, gaps)

    def _trait_moves(self) -> Floats:
        """Give the changes in the items that are the same as one in the trait's mean or spread."""
        slopes, moves = self._items[:, :1], np.zeros((2, *self._items.shape))
        moves[0, :, 1:] = slopes
        moves[1, :, :1], moves[1, :, 1:] = slopes, -slopes * self._mean
        return moves.reshape(2, -1)


def _either_side(by_category: Floats) -> Floats:
    """Add up the two categories that each step divides."""
    return by_category[:, 1:] + by_category[:, :-1]


def _orthonormal_polynomials(posterior: Floats) -> Iterator[Floats]:
    """Give those of degrees one and two in the trait, under each column's posterior."""

    def unit(values: Floats) -> Floats:
        return values / np.sqrt((posterior * values**2).sum(axis=0) + 1e-12)

    linear = unit(NODES[:, None] - NODES @ posterior)
    yield linear
    square = linear**2
    yield unit(square - 1 - linear * (posterior * square * linear).sum(axis=0))
