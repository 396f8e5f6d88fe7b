"""Filling a field's list from the user's own file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from asdscreen.api.sketches import Sketch, SketchedColumn
from asdscreen.core import AsdscreenError
from asdscreen.web._fields import Field, Given
from asdscreen.web._workspace import workspace

_FEW = 7
_MOST_TICKS = 300
_AS_NUMBERED = "As numbered below"


@dataclass(frozen=True)
class Offers:
    """What is known of one file. `offered` and `found` are as in a preview.

    Its fields' names start with `prefix`.
    """

    given: Given
    problem: AsdscreenError | None
    sketch: Sketch | None
    offered: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    found: Mapping[str, str | None] = field(default_factory=dict)
    prefix: str = ""
    may_lack_items: bool = True

    def fill(self, each: Field) -> Field:
        name = each.name.removeprefix(self.prefix)
        each = each.among(self.offered.get(name, ()))
        if self.sketch:
            each = self._from_sketch(each, name, self.sketch)
        if name == "positive" and len(each.choices) == 2:
            each = replace(each, kind="one")
        each = each.asked(self.problem)
        if each.kind == "instrument":
            forms = {key: form.instrument.name for key, form in workspace.forms.items()}
            each = each.among(forms | self._none("None of these: add up the answers as they are"))
        if each.kind == "items" and self.sketch:
            each = self._items(each, self.sketch)
        if each.kind == "conditions":
            each = each.among({text: _condition(text) for text in each.chosen(self.given)})
        is_refused = each.kind == "one" and self.problem and self.problem.option == each.name
        each = each if is_refused else each.showing(self.given)
        return each.found(self.found.get(name), self.given)

    def _none(self, label: str) -> dict[str, str]:
        return {"none": label} if self.may_lack_items else {}

    def _from_sketch(self, each: Field, name: str, sketch: Sketch) -> Field:
        items = set(sketch["items"] if sketch["key"] else ())
        others = [column for column in sketch["columns"] if column["ref"] not in items]
        match name:
            case "outcome":
                return each.among(_labelled(sketch["columns"]))
            case "person":
                is_gathered = len(sketch["written"]) != len(sketch["columns"])
                return each.among(_labelled(others)).among(sketch["written"] * is_gathered)
            case "site" | "family":
                return each.among(_labelled(others))
            case "weight" | "totals":
                return each.among(column["name"] for column in others if column["is_number"])
            case "features":
                return each.among(column["name"] for column in sketch["columns"][:_MOST_TICKS])
            case "dif" | "subgroup":
                return each.among(c["name"] for c in others if c["is_number"] or c["values"][1:])
            case "long":
                return each.among(sketch["written"])
            case "answers" if sketch["printed"] or len(sketch["answers"]) <= _FEW:
                printed = sketch["printed"] or [""] * len(sketch["answers"])
                slots = [
                    f"The form's answer {place}" + f", “{words}”" * bool(words)
                    for place, words in enumerate(printed, 1)
                ]
                return replace(each.among(sketch["answers"]), slots=slots)
            case "only":
                conditions = [
                    f"{column['name']}={value}"
                    for column in others
                    for value in (column["values"] if 1 < len(column["values"]) <= 3 * _FEW else ())
                    if not {",", "="} & {*column["name"], *value}
                ]
                ranged = [column["name"] for column in others if column["is_number"]]
                ticks = {text: _condition(text) for text in conditions[:_MOST_TICKS]}
                return replace(each.among(ticks), slots=ranged)
        return each

    def _items(self, each: Field, sketch: Sketch) -> Field:
        """Offer the columns as they are numbered, in place of any other way to spell them."""
        numbered = ",".join(sketch["items"])
        if (chosen := self.given.get(each.name, "none")) != "none":
            each = each.among({chosen: _AS_NUMBERED})
        elif numbered and not each.choices:
            each = each.among({numbered: _AS_NUMBERED})
        return each.among(self._none("The file has no items"))


def _labelled(columns: list[SketchedColumn]) -> dict[str, str]:
    return {
        each["name"]: each["name"]
        + f" ({', '.join(each['values'])})" * (0 < len(each["values"]) <= _FEW)
        for each in columns
    }


def _condition(text: str) -> str:
    column, _, value = text.partition("=")
    low, is_range, high = value.partition("..")
    if is_range:
        value = (
            f"{low} to {high}" if low and high else f"{low or high} or {'more' if low else 'less'}"
        )
    return f"{column} is {value}"
