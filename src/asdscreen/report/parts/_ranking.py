"""The ranking and the heat map."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import pandas as pd
from rich.console import RenderableType

from asdscreen.core import listed
from asdscreen.features import N_RANK_DRAWS, Ranking
from asdscreen.report._format import fraction, number, p_value
from asdscreen.report._part import Chapter, Part, Section, Statement
from asdscreen.report._terminal import heading, number_table
from asdscreen.report._wording import HOLM, item_topics
from asdscreen.stats import ALPHA

if TYPE_CHECKING:
    from asdscreen.report.figures._canvas import Canvas

_MOST_NAMED = 3
_MOST_PRINTED = 40


class RankingPart(Part[Ranking]):
    chapter = Chapter.ITEMS

    def statements(self) -> Iterator[Statement]:
        study, table = self.study, self.result.table
        noun = "item" if study.cohort.items else "feature"
        if study.cohort.items:
            table = table[table["feature"].isin(study.cohort.items)]
        top = table[table["f_p_adjusted"] <= ALPHA].head(_MOST_NAMED)
        if top.empty:
            text = (
                f"No {noun} is clearly correlated with the outcome, so their order may be chance."
            )
            yield Statement(f"Strongest {noun}s", text)
            return
        verb = "goes" if len(top) == 1 else "go"
        topics = item_topics(study.cohort)
        named = listed(
            f"'{name}' ({topics[name] + ', ' if name in topics else ''}r = {number(r, 2)})"
            for name, r in zip(top["feature"], top["correlation"], strict=True)
        )
        text = f"Taken alone, {named} {verb} most closely with the outcome."
        if study.audit.circular:
            text += " That reflects the rule, not how well anything screens."
        elif (lowest := top["f_rank_high"].iloc[0]) > top["f_rank"].iloc[0]:
            text += (
                f" The order is uncertain: in resamples the first falls as far as rank {lowest}."
            )
        yield Statement(f"Strongest {noun}s", text)

    def blocks(self) -> Iterator[RenderableType]:
        if self.study.is_whole:
            return
        table = self.result.table
        shown = (
            f"the first {_MOST_PRINTED} of {len(table):,}" if len(table) > _MOST_PRINTED else "all"
        )
        yield from heading(f"Features, best first ({shown}; p is Holm-adjusted, for F and r)")
        yield number_table(
            ("Feature", "Chi2", "F", "r", "p", "Rank by F (95%)", "Strength"),
            (
                (
                    row.feature,
                    number(row.chi2),
                    number(row.f),
                    fraction(row.correlation),
                    p_value(row.f_p_adjusted),
                    f"{row.f_rank} ({row.f_rank_low}-{row.f_rank_high})",
                    row.strength,
                )
                for row in table.head(_MOST_PRINTED).itertuples()
            ),
        )

    def data(self) -> dict[str, Any]:
        correlations = self.result.correlations
        return {
            "ranking": self.result.table,
            "correlations": {"columns": list(correlations), "values": correlations.to_numpy()},
        }

    def tables(self) -> dict[str, pd.DataFrame]:
        return {
            "ranking": self.result.table,
            "correlations": self.result.correlations.reset_index(names=""),
        }

    def sections(self) -> Iterator[Section]:
        yield Section("ranking", "Ranking")
        if len(self.result.correlations) > 1:
            yield Section("correlations", "Heat map")

    def figures(self) -> dict[str, Canvas]:
        from asdscreen.report.figures import _features

        canvases = {"ranking": _features.draw_ranking(self.result.table)}
        if len(self.result.correlations) > 1:
            canvases["correlations"] = _features.draw_heat_map(self.result.correlations)
        return canvases

    def methods(self) -> Iterator[str]:
        yield (
            "Each feature was ranked alone, among people with a value for it, by Pearson's "
            "chi-squared test (many-valued numbers cut at quintiles), ANOVA F and its correlation "
            "with the outcome, with p-values adjusted over the features (Holm 1979) and rank "
            f"intervals from {N_RANK_DRAWS:,} bootstrap resamples; this ranking was not used to "
            "fit any model."
        )

    def references(self) -> dict[str, str]:
        return HOLM


PART = RankingPart
