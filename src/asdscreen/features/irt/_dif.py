"""Differential item functioning: likelihood-ratio tests, effects in points, and power.

Each item in turn gets its own slope and intercepts in every group, with all the others as anchors
(Thissen, Steinberg and Wainer 1993). Effects are against the first group, the reference.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from asdscreen.core import Floats, Ints
from asdscreen.features.irt._estimation import Fit, Layout, inverse, likelihoods, maximise
from asdscreen.features.irt._graded import Categories, GradedItems
from asdscreen.features.irt._likelihood import NODES, PRIOR, Responses, items_of, traits_of

_MOST_PATTERNS = 20_000
_N_DRAWS = 2_000
_LARGEST_SHIFT = 4.0
# Up to here, the shared model gives much the same standard error, and is already at hand.
_SMALL_SHIFT = 1.0


@dataclass(frozen=True, eq=False)
class Contrast:
    """A model with some items freed. Each array has a value for each group after the reference.

    Attributes
    ----------
    items
        The items as each group has them, with the reference first.
    signed, unsigned, error
        The freed items' expected points less the reference's at the same trait, averaged over
        the group's traits; the same for the size of that gap; and the first one's standard error.
    shift
        `unsigned` in logits: the shift of all intercepts that would move as many points.
    """

    freed: tuple[int, ...]
    log_likelihood: float
    chi2: float
    df: int
    converged: bool
    items: tuple[GradedItems, ...]
    traits: Floats
    signed: Floats
    unsigned: Floats
    error: Floats
    shift: Floats

    @property
    def p(self) -> float:
        return float(special.chdtrc(self.df, self.chi2)) if self.converged and self.df else np.nan

    def shares_reaching(self, total: float, points: Floats, group: int) -> tuple[float, float]:
        """Give a group's share with such a total, and that with the reference's items instead."""
        own, as_reference = (
            GradedItems(self.items[at].parameters, points).chance_of_total(
                total, self.traits[group]
            )
            for at in (group, 0)
        )
        return float(own @ PRIOR), float(as_reference @ PRIOR)


class GroupModel:
    """The model in which groups differ on the trait and share every item.

    `group` counts from 0, and is -1 for a person who is in none. With very many distinct patterns
    of answers, the largest groups are sampled, and `sizes` says how many of each were used.
    """

    def __init__(self, answers: Categories, group: Ints, start: GradedItems, seed: int = 0) -> None:
        self._points, self._seed = answers.points, seed
        self._groups = _responses(answers, group, seed)
        self.sizes = [int(each.counts.sum()) for each in self._groups]
        self._is_given = np.array([each.is_given for each in self._groups])
        parameters = np.tile(np.r_[start.parameters.ravel(), 0, 0], (len(self.sizes), 1))
        layout = Layout(self._is_given)
        self.fit = maximise(self._groups, layout, likelihoods(self._groups, parameters))
        self._shared = likelihoods(self._groups, self.fit.parameters)

    @property
    def means(self) -> Floats:
        return self.fit.parameters[:, -2]

    @property
    def spreads(self) -> Floats:
        return np.exp(self.fit.parameters[:, -1])

    def free(self, items: Sequence[int], after: Contrast | None = None) -> Contrast:
        """Refit with these items' parameters free in each group that answered them.

        The items that were freed for `after` stay so, and the test is against that model.
        """
        items, freed = list(items), (*(after.freed if after else ()), *items)
        layout, before = Layout(self._is_given, freed), after or self.fit
        fit = maximise(self._groups, layout, self._shared)
        by_group, traits = self._items(fit), np.array([traits_of(row) for row in fit.parameters])
        gaps = np.array(
            [
                (own.expected(at) - by_group[0].expected(at))[items].sum(axis=0)
                for own, at in zip(by_group[1:], traits[1:], strict=True)
            ]
        )
        is_answered = self._is_given[:, items].sum(axis=2) > 0
        is_compared = is_answered[0] & is_answered[1:]
        gaps[~is_compared.any(axis=1)] = np.nan
        n_given = self._is_given[:, items].any(axis=0).sum(axis=1)
        unsigned = np.abs(gaps) @ PRIOR
        shift = unsigned / self.points_a_logit[:, items].sum(axis=1)
        errors_at = fit if (shift > _SMALL_SHIFT).any() or len(items) > 1 else self.fit
        return Contrast(
            freed=freed,
            log_likelihood=fit.log_likelihood,
            chi2=max(2 * (fit.log_likelihood - before.log_likelihood), 0),
            df=int((is_compared * n_given * (n_given > 1)).sum()),
            converged=fit.converged,
            items=by_group,
            traits=traits,
            signed=gaps @ PRIOR,
            unsigned=unsigned,
            error=self._errors(errors_at, layout, items, gaps),
            shift=shift,
        )

    @cached_property
    def points_a_logit(self) -> Floats:
        """What a small shift of all its intercepts does to an item's mean, by group and item."""
        return np.maximum(self._gradients[:, :, 1:].sum(axis=2) @ PRIOR, 1e-12)

    def power(self, item: int, group: int, level: float, least_shift: float) -> "Power":
        """Give the chance of flagging this item if it were shifted in this group alone."""
        covariance = self._null_covariance(item)
        n_others, width = covariance.shape[:2]
        values, vectors = np.linalg.eigh(covariance.reshape(n_others * width, -1))
        is_free = values > 1e-12 * values[-1]
        spreads, vectors = np.sqrt(values[is_free]), vectors[:, is_free]
        direction = np.zeros((n_others, width))
        direction[group - 1, 1:] = 1
        gradients = self._gradients[:, item] / self.points_a_logit[:, item, None, None]
        roots = (vectors * spreads).reshape(n_others, width, -1)
        return Power(
            noise=np.random.default_rng(self._seed).standard_normal((_N_DRAWS, len(spreads))),
            signal=direction.ravel() @ vectors / spreads,
            to_gaps=roots.transpose(0, 2, 1) @ gradients,
            critical=float(special.chdtri(len(spreads), level)),
            least_shift=least_shift,
        )

    def _items(self, fit: Fit) -> tuple[GradedItems, ...]:
        width = self._points.shape[1]
        return tuple(GradedItems(items_of(row, width), self._points) for row in fit.parameters)

    @cached_property
    def _gradients(self) -> Floats:
        """Of expected points, by group after the reference, item, parameter and node."""
        shared = self._items(self.fit)[0]
        return np.array([shared.expected_gradient(traits_of(g)) for g in self.fit.parameters[1:]])

    def _errors(self, fit: Fit, layout: Layout, items: list[int], gaps: Floats) -> Floats:
        """Give the standard error of each group's mean gap, by the delta method."""
        there = self._shared if fit is self.fit else likelihoods(self._groups, fit.parameters)
        covariance = inverse(layout.information(there))
        by_group, variances = self._items(fit), []
        for group, gap in enumerate(gaps, start=1):
            own, moves = fit.parameters[group], np.zeros(fit.parameters.shape)
            for at, sign in ((group, 1), (0, -1)):
                by_item = by_group[at].expected_gradient(traits_of(own))[items] @ PRIOR
                items_of(moves[at], by_item.shape[1])[items] = sign * by_item
            moves[group, -2:] = [NODES / np.exp(own[-1]), NODES**2 - 1] @ (gap * PRIOR)
            gradient = layout.gradient(moves)
            variances.append(gradient @ covariance @ gradient)
        return np.sqrt(variances)

    def _null_covariance(self, item: int) -> Floats:
        """Give that of each group's parameters for an item less the reference's, with no DIF."""
        answered = self._is_given.sum(axis=2, keepdims=True) > 0
        layout = Layout((self._is_given.sum(axis=0) > 0) & answered, [item])
        places = layout.items[:, item]
        is_at = (places[:, :, None] == np.arange(layout.size)).astype(float)
        contrasts = (is_at[1:] - is_at[0]).reshape(-1, layout.size)
        covariance = contrasts @ inverse(layout.information(self._shared)) @ contrasts.T
        return covariance.reshape(places[1:].shape * 2)


@dataclass(frozen=True, eq=False)
class Power:
    """The flagging rule, tried on draws from the large-sample distribution of the estimates.

    `noise` and `signal`, that of a shift of one logit, are in standard units. `to_gaps` turns
    those into each group's gap at each node, in logits.
    """

    noise: Floats
    signal: Floats
    to_gaps: Floats
    critical: float
    least_shift: float

    def at(self, shift: float) -> float:
        draws = self.noise + shift * self.signal
        significant = draws[(draws**2).sum(axis=1) > self.critical]
        sizes = np.abs(significant @ self.to_gaps) @ PRIOR
        return float((sizes.max(axis=0) >= self.least_shift).sum() / len(draws))

    def shift_for(self, power: float) -> float:
        """Give the least shift that has this power, or infinity if no plausible one has."""
        low, high = 0.0, _LARGEST_SHIFT
        if self.at(high) < power:
            return np.inf
        while high - low > 0.005:
            middle = (low + high) / 2
            low, high = (middle, high) if self.at(middle) < power else (low, middle)
        return high


def _responses(answers: Categories, group: Ints, seed: int) -> list[Responses]:
    def of(people: Ints) -> Responses:
        return Responses.of(answers.codes.take(people, axis=1), answers.width)[0]

    members = [np.flatnonzero(group == each) for each in range(group.max() + 1)]
    groups = list(map(of, members))
    if sum(len(each.counts) for each in groups) <= _MOST_PATTERNS:
        return groups
    random, most = np.random.default_rng(seed), _MOST_PATTERNS // len(groups)
    return [
        whole if len(whole.counts) <= most else of(random.choice(people, most, replace=False))
        for whole, people in zip(groups, members, strict=True)
    ]
