"""Bringing an export to one row a completed form."""

from collections.abc import Sequence

from asdscreen.cohorts._columns import says_none
from asdscreen.cohorts._counts import one_row_a_person
from asdscreen.cohorts._long import reshape_long, with_pages_unpacked
from asdscreen.cohorts._redcap import gather_records, without_unfilled_forms
from asdscreen.core import Reading, Table, settled
from asdscreen.tables import AsTyped, as_frame


def one_row_a_form(table: Table, reading: Reading) -> Table:
    """Reshape single answers, gather REDCap's events, or expand a frequency table.

    Raises
    ------
    InputError
        Where the rows seem to be single answers, and the table does not settle whose or to what.
    """
    return one_row_a_person(forms_as_typed(AsTyped(table, table.frame), reading).table, reading)


def forms_as_typed(loaded: AsTyped, reading: Reading, items: Sequence[str] = ()) -> AsTyped:
    """Do the same, and to the rows as they were typed too."""
    table = loaded.table
    if reading.weka or table.is_gathered:
        return loaded
    table, gathering = without_unfilled_forms(table), None
    is_by_row = says_none(reading.person) or table.declared_outcome
    if not is_by_row:
        gathering = gather_records(table, items)
    stays_wide = is_by_row or says_none(",".join(reading.items))
    if not says_none(",".join(reading.long)) and (reading.long or not (gathering or stays_wide)):
        unpacked = with_pages_unpacked(table)
        if gathering := settled(reshape_long(unpacked, reading)):
            table = unpacked
    if gathering is None:
        return loaded._replace(table=table)
    typed = loaded.rows if loaded.rows.shape == table.frame.shape else as_frame(table)
    return AsTyped(gathering.of_table(table), gathering.of_typed(table, typed))
