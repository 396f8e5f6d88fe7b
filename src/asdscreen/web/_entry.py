"""The form on which one person's answers are entered. They are never stored."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from flask import render_template, request

from asdscreen.core import AsdscreenError, Instrument
from asdscreen.web._fields import Field
from asdscreen.web._wording import chosen_wording

REFERENCE = Field("reference", "Name or reference", "Optional. It is only printed on the result.")


@dataclass(frozen=True)
class Question:
    """One answer to enter. `column` is the library's name for it, and `number` an item's."""

    column: str
    field: Field
    number: int | None = None

    @classmethod
    def item(cls, column: str, number: int, topic: str, answers: Sequence[str]) -> "Question":
        label = f"{number}. {topic[:1].upper()}{topic[1:]}" if topic else f"Item {number}"
        return cls(column, Field(f"item{number}", label).among(answers), number)


def entry_page(
    title: str,
    instrument: Instrument | None,
    questions: Sequence[Question],
    details: Sequence[Field],
    result_of: Callable[[dict[str, Any]], Mapping[str, Any]],
    **shown: Any,
) -> str:
    """Show the form or, when it was sent for that, what `result_of` makes of its answers."""
    page = shown | {"title": title, "instrument": instrument, "questions": questions}
    page |= {"details": details, "given": request.form, "wording_id": "", "wording": []}
    try:
        if instrument:
            page["wording_id"], page["wording"] = chosen_wording(instrument.n_items)
        if request.method == "POST" and request.form.get("step", "result") == "result":
            answers = {each.column: each.field.read(request.form) for each in questions}
            return render_template("result.html", **page, **result_of(answers))
    except AsdscreenError as error:
        page["problem"] = error
    return render_template("entry.html", **page)
