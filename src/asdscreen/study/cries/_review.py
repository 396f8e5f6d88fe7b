"""The order in which to listen to a study's units, which must not give their outcomes away."""

import numpy as np

from asdscreen import audio
from asdscreen.core import Bools, Cohort, Ints
from asdscreen.learners import Training, choose_learners
from asdscreen.study.cries._cohort import hold_apart
from asdscreen.study.cries._results import SSI
from asdscreen.study.cries._units import CryUnits

_DOUBTFUL = 1.5
"""The detector's margin, in log odds, under which lie about a tenth of the cries that it keeps."""


def review_order(units: CryUnits) -> tuple[Ints, int]:
    """Give the positions of the units, and how many come first as flagged or doubtful.

    Both parts are shuffled, as the table's own order follows the groups.
    """
    assert units.found
    cohort, _ = hold_apart(units.table, units.reading, None)
    margins = [each.margins for each in units.found.results if isinstance(each, audio.Units)]
    is_first = np.concatenate(margins) < _DOUBTFUL
    is_first[cohort.frame.index - 1] |= _furthest_out(cohort)
    shuffled = np.random.default_rng(0).permutation(len(is_first))
    return shuffled[np.argsort(~is_first[shuffled], kind="stable")], int(is_first.sum())


def _furthest_out(cohort: Cohort) -> Bools:
    """Mark the rows that SSI's rules flag, and as many of the nearest from the other group.

    Rules flag cases, so their rows alone would tell the outcome, and only cases would be checked.
    """
    training = Training.on_everyone(cohort, seed=0)
    [learner] = choose_learners(cohort, [SSI])
    rules = training.fit(learner).estimator.form_
    is_marked = np.zeros(cohort.n_rows, bool)
    if rules.has_no_rule:
        return is_marked
    inputs, rows = training.inputs(learner), np.argsort(cohort.person, kind="stable")
    margins = np.empty(cohort.n_rows)
    margins[rows] = rules.row_margins(inputs.features, inputs.person).max(axis=1)
    sides = [np.flatnonzero(side) for side in (cohort.is_case, ~cohort.is_case)]
    n_flagged = max(np.count_nonzero(margins[side] > 0) for side in sides)
    for side in sides:
        is_marked[side[np.argsort(-margins[side])[:n_flagged]]] = True
    return is_marked
