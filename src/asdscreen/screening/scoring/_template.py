"""An Excel sheet for a clinic to enter completed forms in. It holds no item's wording."""

from itertools import zip_longest
from pathlib import Path
from typing import Any

from asdscreen.instruments import Form
from asdscreen.screening.scoring._score import meant_for

_LAST_ROW = 10_000
# Excel's limits. Answers are matched without their punctuation.
_LONGEST_LIST = 255
_NOT_IN_LISTS = str.maketrans(',"=', "   ")


def write_sheet(form: Form, path: Path) -> None:
    """Write a workbook whose headers name the instrument, so that it scores with no options."""
    from openpyxl import Workbook

    book = Workbook()
    sheet = book.active
    sheet.title = "Answers"
    sheet.freeze_panes = "B2"
    sheet.row_dimensions[1].height = 48
    instrument = form.instrument
    _add_column(sheet, 1, "id", 14).number_format = "@"  # Text, so that 007 keeps its zeros.
    unit = instrument.age_unit
    age = _add_column(sheet, 2, f"age_{unit}", 14)
    _restrict(sheet, age, f"Give the age in {unit}.", type="decimal", formula1="0", formula2="1500")
    for number, (key, topic) in enumerate(zip_longest(form.keys, instrument.topics), 1):
        name = f"{instrument.id.replace('-', '_')}_{number}" + (f" ({topic})" if topic else "")
        column = _add_column(sheet, number + 2, name, 23)
        answers = ",".join(answer.translate(_NOT_IN_LISTS) for answer in key.answers)
        advice = "Choose an answer from the list, or leave the cell empty."
        if len(answers) <= _LONGEST_LIST:
            _restrict(sheet, column, advice, type="list", formula1=f'"{answers}"')
    if form.informants:
        column = _add_column(sheet, instrument.n_items + 3, "informant", 14)
        who = ",".join(each.translate(_NOT_IN_LISTS) for each in form.informants)
        _restrict(sheet, column, "Choose who answered.", type="list", formula1=f'"{who}"')
    _add_guide(book.create_sheet("How to use"), form)
    # Whatever an instrument's file holds is text, though it start with '='.
    for cell in (cell for each in book for row in each for cell in row if cell.value):
        cell.data_type = "s"
    book.save(path)


def _add_column(sheet: Any, place: int, name: str, width: int) -> Any:
    from openpyxl.styles import Alignment, Font, PatternFill

    cell = sheet.cell(1, place, name)
    cell.font = Font(name="Calibri", size=11, bold=True)
    cell.fill = PatternFill("solid", fgColor="E8EEF4")
    cell.alignment = Alignment(wrap_text=True, vertical="center")
    column = sheet.column_dimensions[cell.column_letter]
    column.width = width
    return column


def _restrict(sheet: Any, column: Any, advice: str, **rule: str) -> None:
    from openpyxl.worksheet.datavalidation import DataValidation

    validation = DataValidation(allow_blank=True, showErrorMessage=True, error=advice, **rule)
    validation.add(f"{column.index}2:{column.index}{_LAST_ROW}")
    sheet.add_data_validation(validation)


def _add_guide(sheet: Any, form: Form) -> None:
    instrument = form.instrument
    own = " Give it this questionnaire's file too." if instrument.definition else ""
    if form.definition.order_varies:
        own += f" Say that the items are columns 3 to {instrument.n_items + 2}, in that order."
    sheet.column_dimensions["A"].width = 110
    for line in (
        f"{instrument.name}, meant for ages {meant_for(instrument)}.",
        "On the sheet 'Answers', enter one completed form a row, by item number. Keep the headers.",
        "Leave an unanswered item empty. You may add columns of your own.",
        f"Save the workbook, and score it with asdscreen.{own}",
        "The headers are short labels, not the questions: they cannot be used to give the form.",
        f"{form.definition.terms} A screen is not a diagnosis.".strip(),
    ):
        sheet.append([line])
