"""Stopping once no later answer could change the result (Finkelman et al. 2011)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen.core import Cohort, Floats, ItemSum
from asdscreen.instruments import form_of
from asdscreen.learners import youden_threshold


@dataclass(frozen=True, eq=False)
class EarlyStopping:
    """The rule for one form, asked in its own order, and what it saves on complete forms.

    Attributes
    ----------
    rule
        After each `question` (its number) and `item`, stop and refer on a running total of
        `refer_from` or more, and stop below the cut-off on `stop_up_to` or less. Each is NaN while
        no total could do that. `share_stopped` is the share of people who are done by then.
    is_published
        False when the form has no cut-off, so that Youden's on these people was used.
    """

    form: str
    cutoff: int
    is_published: bool
    rule: pd.DataFrame
    n_people: int
    mean_asked: float
    mean_asked_cases: float
    mean_asked_others: float


def stop_early(cohort: Cohort, form: ItemSum) -> EarlyStopping | None:
    """Give None when either class has nobody with a complete form."""
    points = form.keyed_points(cohort.people.frame).to_numpy()
    is_complete = ~np.isnan(points).any(axis=1)
    points, is_case = points[is_complete], cohort.people.is_case[is_complete]
    if is_case.all() or not is_case.any():
        return None
    least, most = _point_range(cohort, form, points)
    running = points.cumsum(axis=1)
    cutoff = form.cutoff
    if cutoff is None:
        cutoff = int(np.ceil(youden_threshold(running[:, -1], is_case)))
    asked = np.arange(1, len(form.items) + 1)
    left = asked[::-1] - 1
    refer_from, could_reach = cutoff - left * least, cutoff - left * most
    n_asked = ((running >= refer_from) | (running < could_reach)).argmax(axis=1) + 1
    rule = pd.DataFrame(
        {
            "question": asked,
            "item": form.items,
            "refer_from": np.where(refer_from <= asked * most, refer_from, np.nan),
            "stop_up_to": np.where(could_reach > asked * least, could_reach - 1, np.nan),
            "share_stopped": np.bincount(n_asked, minlength=len(asked) + 1)[1:].cumsum()
            / len(points),
        }
    )
    means = (float(each.mean()) for each in (n_asked, n_asked[is_case], n_asked[~is_case]))
    return EarlyStopping(form.name, cutoff, form.cutoff is not None, rule, len(points), *means)


def _point_range(cohort: Cohort, form: ItemSum, points: Floats) -> tuple[float, float]:
    if form.point_from is not None:
        return 0, 1
    if cohort.instrument:
        keys = form_of(cohort.instrument).keys
        return min(min(key.points) for key in keys), cohort.instrument.max_points
    return points.min(), points.max()
