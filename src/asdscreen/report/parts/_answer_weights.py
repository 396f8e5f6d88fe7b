"""The `answer-weights` learner's table, fitted on everyone."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from rich.console import RenderableType

from asdscreen.report._format import DASH
from asdscreen.report._part import Part, Section
from asdscreen.report._terminal import heading, number_table
from asdscreen.report._wording import item_topics
from asdscreen.study import PrintedWeights


class AnswerWeightsPart(Part[PrintedWeights]):
    def blocks(self) -> Iterator[RenderableType]:
        if self.study.recommendation.model != "answer-weights":
            return
        lines, topics = self.result.lines, item_topics(self.study.cohort)
        points = sorted(set(lines["points"]))
        cutoff = self.result.cutoff
        rule = "no total refers" if cutoff is None else f"refer a total of {cutoff} or more"
        yield from heading(f"Answer weights, by the item's points: {rule}")
        yield number_table(
            ("Item", *(f"{each:g}" for each in points), "If blank", ""),
            (
                (
                    item,
                    *(str(weights.get(each, DASH)) for each in points),
                    str(own["if_blank"].iloc[0]),
                    topics.get(item, ""),
                )
                for item, own in lines.groupby("item", sort=False)
                for weights in [dict(zip(own["points"], own["weight"], strict=True))]
            ),
        )

    def data(self) -> dict[str, Any]:
        return {"answer_weights": vars(self.result)}

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"answer-weights": self.result.lines.assign(cutoff=self.result.cutoff)}

    def sections(self) -> Iterator[Section]:
        items = dict(iter(self.result.lines.groupby("item", sort=False)))
        answers = {tuple(own["answer"]) for own in items.values()}
        context = {
            "card": self.result,
            "items": items,
            "width": max(map(len, answers)),
            "shared": answers.pop() if len(answers) == 1 else None,
        }
        yield Section("answer-weights", "Answer weights", context)

    def methods(self) -> Iterator[str]:
        yield (
            "Answer weights were log likelihood ratios, shrunk towards the plain sum by empirical "
            "Bayes, made monotone by isotonic regression, adjusted for overlap between items, "
            "rounded, and calibrated on inner folds, all inside each training set."
        )


PART = AnswerWeightsPart
