"""The leading score's accuracy at each site, within sites, and at a new one."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd

from asdscreen.core import counted, policy
from asdscreen.report._format import estimate, fraction, interval, percent, threshold
from asdscreen.report._part import Chapter, Exhibit, Grid, Part, Picture, Section, Statement
from asdscreen.report._tables import flat_table
from asdscreen.screening.accuracy import Sites

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas

_FEW_SITES = 5
_UNLIKE_P, _UNLIKE_GAP = 0.01, 0.1


class SitesPart(Part[Sites]):
    chapter = Chapter.GROUPS

    def statements(self) -> Iterator[Statement]:
        sites = self.result
        text = f"No site has both cases and others, so {sites.test.title} has no AUC within sites."
        if not math.isnan(sites.within.value):
            text = (
                f"Within sites, the AUC of {sites.test.title} is {estimate(sites.within)}, against "
                f"{fraction(sites.overall.value)} ignoring them."
            )
        if pool := sites.pool:
            text += (
                f" Pooled over {counted(pool.n_sites, 'site')} it is {estimate(pool.auc)}, "
                "and at a "
                f"new site it could be {interval(pool.prediction)}."
            )
            text += " So few sites say little about that." * (pool.n_sites < _FEW_SITES)
        if n_lone := sum(math.isnan(site.auc.value) for site in sites.each):
            text += (
                f" {counted(n_lone, 'site has', 'sites have')} too few of one group for an "
                "AUC, and "
                "so no part in the pool."
            )
        areas = [site.auc.value for site in sites.each if not math.isnan(site.auc.value)]
        if pool and areas and pool.q_p < _UNLIKE_P and max(areas) - min(areas) > _UNLIKE_GAP:
            spread = f"from {fraction(min(areas))} to {fraction(max(areas))}"
            yield Statement("Sites differ", f"Their AUCs run {spread}. {text}", "warning")
        else:
            yield Statement("Sites", text)

    def exhibits(self) -> Iterator[tuple[Chapter, Exhibit]]:
        yield from super().exhibits()
        yield Chapter.GROUPS, self._forest()

    def data(self) -> dict[str, Any]:
        sites, pool = self.result, self.result.pool
        return {
            "sites": {
                "column": sites.column,
                "model": sites.test.id,
                "at_least": sites.cutoff,
                "each": [
                    {"site": site.name, "people": site.n_people, "positives": site.n_cases}
                    | {n: asdict(getattr(site, n)) for n in ("auc", "sensitivity", "specificity")}
                    for site in sites.each
                ],
                "unlisted": sites.n_unlisted,
                "overall": asdict(sites.overall),
                "within": asdict(sites.within),
                "pooled": pool and asdict(pool.auc),
                "prediction": pool and {"low": pool.prediction.low, "high": pool.prediction.high},
                **{name: pool and getattr(pool, name) for name in ("tau2", "i2", "q", "q_p")},
            }
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"sites": flat_table(self.data()["sites"]["each"])} if self.result.each else {}

    def sections(self) -> Iterator[Section]:
        sites = self.result
        rows = [
            [
                s.name,
                f"{s.n_people:,}",
                f"{s.n_cases:,}",
                *map(estimate, (s.auc, s.sensitivity, s.specificity)),
            ]
            for s in sites.each
        ]
        spread = f"I² is {percent(sites.pool.i2)}." if sites.pool else ""
        grid = Grid(
            f"{sites.test.title} at {threshold(sites.cutoff)} or more, by '{sites.column}'",
            ["Site", "People", "Cases", "AUC", "Sensitivity", "Specificity"],
            rows,
            (spread + _unlisted(sites)).strip(),
        )
        yield Section(
            "sites", "Sites", exhibits=[*[self._forest()] * (not self.study.is_whole), grid]
        )

    def methods(self) -> Iterator[str]:
        yield "The AUC within sites weighted each by its pairs of a case and another."
        if self.result.pool:
            yield (
                "Sites' logit AUCs were pooled by REML, with intervals on k − 1 degrees of freedom "
                "(Hartung and Knapp 2001), none narrower than the fixed-effect one."
            )

    def references(self) -> dict[str, str]:
        return {
            "Hartung and Knapp 2001": "Hartung J, Knapp G (2001). On tests of the overall "
            "treatment "
            "effect in meta-analysis with normally distributed responses. Statistics in Medicine "
            "20, 1771–1782."
        }

    def _forest(self) -> Picture:
        def draw() -> Canvas:
            from asdscreen.report.figures import _accuracy

            return _accuracy.draw_sites(self.result)

        sites = self.result
        last = "; the last is the prediction interval for a new site" * bool(sites.pool)
        caption = f"{sites.test.title} by site. Lines are 95% intervals{last}.{_unlisted(sites)}"
        return Picture("sites", caption, draw)


PART = SitesPart


def _unlisted(sites: Sites) -> str:
    return (
        f" Not listed, but counted in the summaries: {counted(sites.n_unlisted, 'site')} with "
        f"fewer than {policy.FEWEST_SHARED} people."
    ) * bool(sites.n_unlisted)
