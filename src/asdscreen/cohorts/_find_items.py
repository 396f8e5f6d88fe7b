"""Where a table's items are, for a model that already knows what they mean."""

from collections.abc import Sequence

from asdscreen.cohorts._item_columns import find_item_columns
from asdscreen.cohorts._sheet import Sheet
from asdscreen.core import Table
from asdscreen.instruments import Form


def find_items(table: Table, form: Form | None, given: Sequence[str] = ()) -> dict[str, str]:
    """Give the item columns in order, each under a name that holds no wording."""
    sheet = Sheet(table.source.name, table.frame, table.value_labels)
    found = find_item_columns(sheet, sheet.names, given, form, scoring=form is not None)
    if found is None:
        return {}
    if form and found.numbers and found.numbers[-1] - found.numbers[0] >= len(found.numbers):
        return {}  # With a number missing, the others' places on the form are not certain.
    return dict(zip(found.short_names, found.names, strict=True))
