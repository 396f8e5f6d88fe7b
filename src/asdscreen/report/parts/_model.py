"""The model that the study leaves behind."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from asdscreen.report._card import card_lines
from asdscreen.report._format import estimate
from asdscreen.report._part import Chapter, Part, Section, Statement
from asdscreen.screening.models import FinalModel


class ModelPart(Part[FinalModel]):
    chapter = Chapter.MODELS

    def statements(self) -> Iterator[Statement]:
        model = self.result.model
        if self.result.withheld or model is None:
            yield Statement("No model file", self.result.withheld, "warning")
        elif model.holds_people:
            text = f"It holds {model.holds_people}, so share it as you would the data."
            yield Statement("The model file", text, "warning")
        elif model.card.has_large_leaves:
            text = (
                "A small leaf could spell out one person's answers, so the file holds "
                f"{model.card.name} instead: AUC {estimate(model.card.metrics['auc'])}. "
                "--save-model saves a model just as it was compared."
            )
            yield Statement("The model file", text)

    def data(self) -> dict[str, Any]:
        model, withheld = self.result.model, self.result.withheld
        card = asdict(model.card) if model else None
        return {"model": {"saved": not withheld, "reason": withheld or None, "card": card}}

    def sections(self) -> Iterator[Section]:
        if model := self.result.model:
            context = {"lines": card_lines(model).values(), "withheld": self.result.withheld}
            yield Section("model-card", "Model card", context)


PART = ModelPart
