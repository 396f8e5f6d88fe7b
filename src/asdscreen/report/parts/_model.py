"""The model that the study leaves behind."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from asdscreen.report._card import card_lines
from asdscreen.report._part import Part, Section
from asdscreen.report._statement import Statement
from asdscreen.screening.models import FinalModel


class ModelPart(Part[FinalModel]):
    def statements(self) -> Iterator[Statement]:
        if self.result.withheld:
            yield Statement("No model file", self.result.withheld, "warning")

    def data(self) -> dict[str, Any]:
        model, withheld = self.result.model, self.result.withheld
        card = asdict(model.card) if model else None
        return {"model": {"saved": not withheld, "reason": withheld or None, "card": card}}

    def sections(self) -> Iterator[Section]:
        if model := self.result.model:
            context = {"lines": card_lines(model), "withheld": self.result.withheld}
            yield Section("model-card", "Model card", context)


PART = ModelPart
