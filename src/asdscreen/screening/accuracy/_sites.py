"""One score's accuracy at each site, within sites, and pooled over them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from asdscreen import stats
from asdscreen.cohorts import label_of
from asdscreen.core import Cohort, ItemSum, policy
from asdscreen.stats import UNDEFINED, Estimate

_FEWEST_OF_A_CLASS = 2


@dataclass(frozen=True)
class Site:
    """A figure is undefined where the site has under two of a group that it needs."""

    name: str
    n_people: int
    n_cases: int
    auc: Estimate
    sensitivity: Estimate
    specificity: Estimate


@dataclass(frozen=True)
class Sites:
    """Sensitivity and specificity are at `cutoff` or more.

    Attributes
    ----------
    n_unlisted
        Sites with so few people that their figures could tell of one. They count in the rest.
    within
        The AUC over the pairs of a case and another who share a site.
    pool
        None with fewer than two sites that have an AUC.
    """

    column: str
    test: ItemSum
    cutoff: float
    each: tuple[Site, ...]
    n_unlisted: int
    overall: Estimate
    within: Estimate
    pool: stats.Pool | None


def by_site(cohort: Cohort, test: ItemSum, cutoff: float) -> Sites | None:
    if not (column := cohort.design.site):
        return None
    codes, values = pd.factorize(cohort.people.frame[column], sort=True)
    if len(values) < 2:
        return None
    score, is_case, sampling = cohort.score(test), cohort.people.is_case, cohort.people.sampling
    labels, sites, areas = cohort.value_labels.get(column, {}), [], []
    order = np.argsort(codes, kind="stable")
    _, *members = np.split(order, np.searchsorted(codes[order], np.arange(len(values))))
    for value, rows in zip(values, members, strict=True):
        sides = rows[is_case[rows]], rows[~is_case[rows]]
        area = None
        if min(map(len, sides)) >= _FEWEST_OF_A_CLASS:
            areas.append(area := stats.Area.of(score[rows], is_case[rows], sampling[rows]))
        found, cleared = (
            stats.share_interval((score[side] >= cutoff) == is_flagged, sampling[side])
            if len(side) >= _FEWEST_OF_A_CLASS
            else UNDEFINED
            for side, is_flagged in zip(sides, (True, False), strict=True)
        )
        name = label_of(value, labels)
        auc = area.estimate if area else UNDEFINED
        sites.append(Site(name, len(rows), len(sides[0]), auc, found, cleared))
    known = codes >= 0
    within = stats.Area.within(codes[known], score[known], is_case[known], sampling[known])
    listed = tuple(site for site in sites if site.n_people >= policy.FEWEST_SHARED)
    return Sites(
        column,
        test,
        cutoff,
        listed,
        len(sites) - len(listed),
        stats.Area.of(score, is_case, sampling).estimate,
        within.estimate if within else UNDEFINED,
        stats.pool_areas(areas) if len(areas) > 1 else None,
    )
