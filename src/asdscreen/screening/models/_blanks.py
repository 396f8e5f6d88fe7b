"""Whether what a person left blank could change their result."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from asdscreen.core import Floats, Ints
from asdscreen.screening.decisions import Zone
from asdscreen.screening.models._effects import Effect
from asdscreen.screening.models._model import Model, Scored

_MOST_FILLINGS = 1024
_CELLS_AT_ONCE = 500_000


class BlankImpact(IntEnum):
    """What is known of the other ways to fill a row's blanks."""

    NONE = 0
    CHANGES = 1
    """One of them gives another result."""
    UNKNOWN = 2
    """There were too many to try."""


class Blanks:
    """Tries other answers in the blanks of a model's rows."""

    def __init__(self, model: Model, effects: Sequence[Effect]) -> None:
        self._model, self._trees = model, model.predictor.bounds(len(effects))
        self._extremes = np.transpose(
            [each.values[[each.margins.argmin(), each.margins.argmax()]] for each in effects]
        )
        choices = [self._choices_of(at, each.values) for at, each in enumerate(effects)]
        # All the inputs' choices lie end to end, so a range of them is a first and a last place.
        self._choices = np.concatenate(choices)
        self._last = np.cumsum([*map(len, choices)]) - 1
        self._first = np.r_[0, self._last[:-1] + 1]

    def impacts(self, values: Floats, scored: Scored) -> Ints:
        """Give each row's `BlankImpact`. With too many blanks, only a total of points is tried."""
        predictor = self._model.predictor
        is_blank = np.isnan(values).any(axis=1)
        is_tried = scored.is_complete | (predictor.adds_points & is_blank)
        impact = np.where(is_tried, BlankImpact.NONE, BlankImpact.UNKNOWN)
        rows = np.flatnonzero(is_blank & is_tried)
        for fill in self._extremes:
            if len(rows):
                filled = np.where(np.isnan(values[rows]), fill, values[rows])
                changes = self._model.score(filled).zone != scored.zone[rows]
                impact[rows[changes]], rows = BlankImpact.CHANGES, rows[~changes]
        # Where each input adds its own term, those two fillings bound all the others.
        if len(rows) and not predictor.is_additive:
            impact[rows] = self._search(values[rows], scored.zone[rows])
        return impact

    def _choices_of(self, at: int, steps: Floats) -> Floats:
        """Trees treat alike all the numbers between two thresholds, so one of each will do."""
        if self._trees is None or self._model.schema.inputs[at].kind != "number":
            return steps
        with np.errstate(all="ignore"):
            cuts = self._trees.thresholds(at)
        edges = np.r_[steps[0], cuts[(cuts >= steps[0]) & (cuts < steps[-1])], steps[-1]]
        return np.r_[steps[0], edges[1:-2] / 2 + edges[2:-1] / 2, steps[-1]]

    def _search(self, values: Floats, zone: Ints) -> Ints:
        """Halve each row's ranges until their results are known, by branch and bound."""
        last = np.where(np.isnan(values), self._last, self._first)
        spans = np.stack(np.broadcast_arrays(self._first, last), axis=1)
        impact, n_halved = np.zeros((2, len(values)), np.int64)
        if self._trees is None:
            n_bits = np.log2(last - self._first + 1).sum(axis=1)
            impact[n_bits > np.log2(_MOST_FILLINGS + 0.5)] = BlankImpact.UNKNOWN
        step = max(_CELLS_AT_ONCE // values.shape[1], 1)
        waiting = [(np.arange(len(values)), spans)]
        while waiting:
            rows, spans = waiting.pop()
            if len(rows) > step:
                waiting.append((rows[step:], spans[step:]))
            is_wanted = np.flatnonzero(impact[rows[:step]] == BlankImpact.NONE)
            if not len(is_wanted):
                continue
            rows, spans = rows[is_wanted], spans[is_wanted]
            lowest, highest, column = self._zones(values[rows], spans)
            is_open = lowest < highest
            np.add.at(n_halved, rows[is_open], 1)
            impact[rows[n_halved[rows] >= _MOST_FILLINGS]] = BlankImpact.UNKNOWN
            impact[rows[(zone[rows] < lowest) | (zone[rows] > highest)]] = BlankImpact.CHANGES
            waiting.append((rows[is_open].repeat(2), _halved(spans[is_open], column[is_open])))
        return impact

    def _zones(self, values: Floats, spans: Ints) -> tuple[Ints, Ints, Ints]:
        """Give the lowest and highest zone that each range may hold, and an input to halve."""
        model, widths = self._model, spans[:, 1] - spans[:, 0]
        least, most = np.where(np.isnan(values), self._choices[spans.swapaxes(0, 1)], values)
        zones, column = np.tile([min(Zone), max(Zone)], (len(values), 1)), widths.argmax(axis=1)
        is_single = ~widths.any(axis=1)
        if is_single.any():
            zones[is_single] = model.score(least[is_single]).zone[:, None]
        if self._trees and len(rows := np.flatnonzero(~is_single)):
            with np.errstate(all="ignore"):
                bounds, asked = self._trees.between(*map(model.coded, (least[rows], most[rows])))
            zones[rows] = model.rule.zones(bounds, bounds > model.predictor.flags_above)
            column[rows] = np.where(widths[rows, asked] > 0, asked, column[rows])
        return zones[:, 0], zones[:, 1], column


def _halved(spans: Ints, column: Ints) -> Ints:
    rows = np.arange(len(spans))
    middle, halves = spans[rows, :, column].sum(axis=1) // 2, spans.repeat(2, axis=0)
    halves[2 * rows, 1, column], halves[2 * rows + 1, 0, column] = middle, middle + 1
    return halves
