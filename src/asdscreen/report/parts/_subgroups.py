"""Results by sex, by age band and by the columns that the user names."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import RenderableType

from asdscreen.core import listed, policy, quoted
from asdscreen.report._format import estimate, p_value, percent
from asdscreen.report._part import Chapter, Exhibit, Grid, Part, Section, Statement
from asdscreen.report._tables import flat_table
from asdscreen.report._terminal import heading, number_table, plain_text
from asdscreen.report._wording import lead_score
from asdscreen.report.parts._decisions import caveat, strategy_keys, strategy_name
from asdscreen.screening.decisions import FEWEST_TO_JUDGE, Decisions, Strategy, Subgroup
from asdscreen.stats import ALPHA

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas


# The report always has these. The terminal shows the table only when another was asked for.
_UNASKED = ("sex", "age-years", "age-months")


class SubgroupsPart(Part[Decisions]):
    @property
    def _shown(self) -> Strategy:
        """The rule of the first screen, if it is a fixed cut-off, or else the model's."""
        lead, (leading, *others) = lead_score(self.study), self.result.strategies
        if lead is None or leading.is_for_targets:
            return leading
        rule = lead.test, lead.marks[0][1]
        return next((s for s in others if (s.learner.item_sum, s.learner.cutoff) == rule), leading)

    def statements(self) -> Iterator[Statement]:
        shown = self._shown
        if shown.against:
            parts = [
                f"{estimate(each.specificity)} against '{each.group}'"
                for each in shown.against
                if not math.isnan(each.specificity.value)
            ]
            text = f"For {strategy_name(shown)}, specificity is {listed(parts)}."
            rates = [e.specificity for e in shown.against if not math.isnan(e.specificity.value)]
            differ = any(one.high < other.low for one in rates for other in rates)
            yield Statement("Against whom", text, "warning" if differ else "plain")
        if not shown.subgroup_tests:
            return
        clear = [
            f"{'the AUC' if test.metric == 'auc' else test.metric} by '{test.column}' (p "
            f"{p_value(test.p_adjusted)})"
            for test in shown.subgroup_tests
            if test.p_adjusted <= ALPHA
        ]
        columns = quoted(dict.fromkeys(test.column for test in shown.subgroup_tests), last="or")
        text = (
            f"Allowing for the number of tests, these differ between subgroups: {listed(clear)}."
            if clear
            else f"Allowing for the number of tests, no figure clearly differs by {columns}. Wide "
            "intervals can hide a real difference."
        )
        yield Statement("Subgroups", text, is_aside=True)

    def exhibits(self) -> Iterator[tuple[Chapter, Exhibit]]:
        shown = self._shown
        if shown.against:
            rows = [
                [g.group, f"{g.n_people:,}", estimate(g.auc), estimate(g.specificity)]
                for g in shown.against
            ]
            caption = f"{strategy_name(shown)}, against each comparison group"
            yield Chapter.ACCURACY, Grid(caption, ["Group", "People", "AUC", "Specificity"], rows)
        yield from ((Chapter.GROUPS, each) for each in self.statements() if each.is_aside)
        n_levels = Counter(each.column for each in shown.subgroups)
        split = [each for each in shown.subgroups if n_levels[each.column] > 1]
        rows = [
            [
                f"{s.column}: {s.level}",
                f"{s.n_people:,}",
                *map(estimate, (s.auc, s.sensitivity, s.specificity)),
            ]
            for s in split
        ]
        if rows:
            headers = ["Group", "People", "AUC", "Sensitivity", "Specificity"]
            note = "A dash stands where too few people are in a group to judge."
            note *= any(each.is_too_small for each in split)
            yield Chapter.GROUPS, Grid(f"{strategy_name(shown)}, by subgroup", headers, rows, note)

    def blocks(self) -> Iterator[RenderableType]:
        leading = self.result.strategies[0]
        unasked = {
            column.name for column in self.study.cohort.columns if column.meaning in _UNASKED
        }
        if all(each.column in unasked for each in leading.subgroups):
            return
        yield from heading(f"Subgroups: {strategy_name(leading)}")
        if warning := caveat(self.study):
            yield plain_text(warning)
        yield number_table(
            ("Group", "n", "Sensitivity", "Specificity", ""),
            (
                (
                    f"{each.column}: {each.level}",
                    f"{each.n_people:,}",
                    estimate(each.sensitivity),
                    estimate(each.specificity),
                    _remark(each),
                )
                for each in leading.subgroups
            ),
        )

    def data(self) -> dict[str, list[dict[str, Any]]]:
        strategies = self.result.strategies
        return {
            "subgroups": [
                {
                    **strategy_keys(strategy),
                    **_without_precision(each),
                    "too_small": each.is_too_small,
                }
                for strategy in strategies
                for each in strategy.subgroups
            ],
            "subgroup_tests": [
                {**strategy_keys(s), **asdict(each)}
                for s in strategies
                for each in s.subgroup_tests
            ],
            "comparison_groups": [
                {**strategy_keys(s), **asdict(each)} for s in strategies for each in s.against
            ],
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        data = self.data().items()
        return {name.replace("_", "-"): flat_table(records) for name, records in data if records}

    def sections(self) -> Iterator[Section]:
        leading, *others = self.result.strategies
        shown = [leading, *(each for each in others if each.learner.is_reference)]
        context = {
            "strategies": {strategy_name(each): each for each in shown},
            "leading": leading,
            "caveat": caveat(self.study),
            "fewest_to_judge": FEWEST_TO_JUDGE,
            "fewest_named": policy.FEWEST_SHARED,
        }
        yield Section("subgroups", "Subgroups", context)

    def figures(self) -> dict[str, Canvas]:
        from asdscreen.report.figures import _decisions

        leading = self.result.strategies[0]
        if all(each.is_too_small for each in leading.subgroups):
            return {}
        return {"subgroups": _decisions.draw_subgroups(leading.subgroups, strategy_name(leading))}

    def methods(self) -> Iterator[str]:
        if groupings := self.result.plan.groupings:
            yield (
                f"Held-out results were split by {quoted(groupings, most=len(groupings))}, with "
                "AUC pooled within each repeat; a figure was withheld where it rested on fewer "
                f"than {FEWEST_TO_JUDGE} people of a class. Subgroups were compared by Welch's or "
                "Wald's test, with p-values adjusted (Holm 1979)."
            )


def _without_precision(subgroup: Subgroup) -> dict[str, Any]:
    return {name: each for name, each in asdict(subgroup).items() if name != "precision"}


def _remark(subgroup: Subgroup) -> str:
    if subgroup.is_too_small:
        return "too small to judge"
    share = subgroup.indeterminate.value
    return f"{percent(share)} indeterminate" if share else ""


PART = SubgroupsPart
