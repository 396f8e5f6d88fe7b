"""The models that can be followed by hand, fitted on everyone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, zip_longest
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from asdscreen.core import Cohort, counted, policy
from asdscreen.instruments import form_of

if TYPE_CHECKING:
    from asdscreen.evaluation import Comparison
    from asdscreen.learners.weka import Branch, BranchingTree


_MOST_LINES = 200
_MOST_SHARED_LINES = 60
_INDENT = "|   "


@dataclass(frozen=True)
class PrintedTree:
    """A leaf gives its class, then its people and how many of them it gets wrong.

    A large tree is cut off at some depth. `shared_lines` is shorter, and says nothing of a branch
    with so few people that it could point to one.
    """

    lines: tuple[str, ...]
    shared_lines: tuple[str, ...]
    n_leaves: int
    n_nodes: int


def print_tree(cohort: Cohort, comparison: Comparison, seed: int) -> PrintedTree | None:
    from asdscreen.learners import Training

    learner = next((m.learner for m in comparison.models if m.learner.label == "c45"), None)
    if learner is None:
        return None
    training = Training.on_everyone(cohort, seed)
    tree, features = training.fit(learner).estimator.form_, training.sample.features
    is_flagged = tree.value > learner.flags_above
    classes = np.where(is_flagged, cohort.outcome.positive, cohort.outcome.negative).tolist()
    branches = list(tree.branches(features.names, features.categories))
    return PrintedTree(
        lines=_lines(tree, branches, classes, _MOST_LINES, fewest=0),
        shared_lines=_lines(tree, branches, classes, _MOST_SHARED_LINES, policy.FEWEST_SHOWN),
        n_leaves=int(np.count_nonzero(tree.n_branches == 0)),
        n_nodes=len(branches),
    )


def _lines(
    tree: BranchingTree, branches: Sequence[Branch], classes: Sequence[str], most: int, fewest: int
) -> tuple[str, ...]:
    shown = [branch for branch in branches if tree.weight[branch.node] >= fewest or not branch.node]
    by_depth = Counter(branch.depth for branch in shown)
    n_depths = sum(total <= most for total in accumulate(by_depth.values()))
    deepest = max(n_depths - 1, 1)
    lines = [
        line
        for branch in shown
        if branch.depth <= deepest
        for line in _node_lines(tree, branch, classes[branch.node], deepest, fewest)
    ]
    if len(lines) > 2 * most:
        lines[most:] = [f"... and {counted(len(lines) - most, 'more line')}"]
    return tuple(lines)


def _node_lines(
    tree: BranchingTree, branch: Branch, label: str, deepest: int, fewest: int
) -> Iterator[str]:
    start, children = _INDENT * (branch.depth - 1) + branch.test, tree.children(branch.node)
    weight, value = float(tree.weight[branch.node]), float(tree.value[branch.node])
    if not children:
        errors = round(weight * min(value, 1 - value), 2)
        yield f"{start}: {label} ({round(weight, 2)}{f'/{errors}' if errors else ''})"
        return
    if branch.depth == deepest:
        yield f"{start}: ... ({round(weight, 2)})"
        return
    if branch.test:
        yield start
    if n_small := int(np.count_nonzero(tree.weight[children] < fewest)):
        small = counted(n_small, "branch", "branches")
        yield f"{_INDENT * branch.depth}({small} with fewer than {fewest} people)"


@dataclass(frozen=True, eq=False)
class PrintedScorecard:
    """Each line's `feature`, `condition`, `points` and points `if_blank`, and the total to flag."""

    lines: pd.DataFrame
    cutoff: int


def print_scorecard(cohort: Cohort, comparison: Comparison, seed: int) -> PrintedScorecard | None:
    from asdscreen.learners import Complexity, Training

    learners = (model.learner for model in comparison.models if not model.learner.is_prepared)
    learner = next((each for each in learners if each.complexity is Complexity.POINTS), None)
    if learner is None:
        return None
    training = Training.on_everyone(cohort, seed)
    card = training.fit(learner).estimator.form_
    return PrintedScorecard(card.to_frame(training.sample.features), card.cutoff)


@dataclass(frozen=True, eq=False)
class PrintedWeights:
    """The `answer-weights` table. A total's log odds are `intercept` plus `slope` times it.

    Attributes
    ----------
    lines
        A row for each `item` and `answer`, in printed order where the form is known, with the
        `points` of the scoring key, the answer's `weight`, and the item's weight `if_blank`.
    cutoff
        The total from which the study's threshold refers, or None if no total reaches it.
    """

    lines: pd.DataFrame
    cutoff: int | None
    intercept: float
    slope: float


def print_weights(cohort: Cohort, comparison: Comparison, seed: int) -> PrintedWeights | None:
    from scipy.special import expit

    from asdscreen.learners import Complexity, Training

    model = next((m for m in comparison.models if m.learner.complexity is Complexity.WEIGHTS), None)
    if model is None:
        return None
    fitted = Training.on_everyone(cohort, seed).fit(model.predictions.final_learner)
    table, answers = fitted.estimator.form_, _answers(cohort)
    points = zip_longest(*([points for _, points in each] for each in answers), fillvalue=0.0)
    weights = table.weigh(np.array(list(points), float)).T
    [blanks] = table.weigh(np.atleast_2d(np.asarray(fitted.view.point_fill)))
    lines = [
        (item, *answer, int(weight), int(blank))
        for item, own, row, blank in zip(cohort.items, answers, weights, blanks, strict=True)
        for answer, weight in zip(own, row, strict=False)
    ]
    totals = np.arange(table.weights.max(axis=1).sum() + 1)
    referred = totals[expit(table.intercept + table.slope * totals) > fitted.learner.flags_above]
    return PrintedWeights(
        pd.DataFrame(lines, columns=["item", "answer", "points", "weight", "if_blank"]),
        int(referred[0]) if len(referred) else None,
        table.intercept,
        table.slope,
    )


def _answers(cohort: Cohort) -> list[list[tuple[str, float]]]:
    """Give each item's answers with their points: the form's, or else those in the file."""
    if cohort.instrument:
        keys = form_of(cohort.instrument).keys
        return [list(zip(key.answers, key.points, strict=True)) for key in keys]
    given = np.unique(np.concatenate([cohort.frame[i].dropna().unique() for i in cohort.items]))
    words = dict(enumerate(cohort.item_words))
    return [[(words.get(value, f"{value:g}"), value) for value in given]] * len(cohort.items)
