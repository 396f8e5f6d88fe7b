"""Results by sex, by age band and by the columns that the user names."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import RenderableType

from asdscreen.core import policy, quoted
from asdscreen.report._format import estimate, percent
from asdscreen.report._part import Part, Section
from asdscreen.report._terminal import heading, number_table, plain_text
from asdscreen.report.parts._decisions import caveat, flat_table, strategy_keys, strategy_name
from asdscreen.screening.decisions import FEWEST_TO_JUDGE, Decisions, Subgroup

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas


# The report always has these. The terminal shows the table only when another was asked for.
_UNASKED = ("sex", "age-years", "age-months")


class SubgroupsPart(Part[Decisions]):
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
        return {
            "subgroups": [
                {**strategy_keys(strategy), **asdict(each), "too_small": each.is_too_small}
                for strategy in self.result.strategies
                for each in strategy.subgroups
            ]
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: flat_table(records) for name, records in self.data().items() if records}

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
                f"than {FEWEST_TO_JUDGE} people of a class."
            )


def _remark(subgroup: Subgroup) -> str:
    if subgroup.is_too_small:
        return "too small to judge"
    share = subgroup.indeterminate.value
    return f"{percent(share)} indeterminate" if share else ""


PART = SubgroupsPart
