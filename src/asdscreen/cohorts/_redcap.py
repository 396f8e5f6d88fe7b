"""REDCap's records: several rows each, and zeros on forms that nobody filled in."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd

from asdscreen.cohorts._gathering import Gathering, first_filled
from asdscreen.cohorts._people import is_named_as_person
from asdscreen.core import Bools, Repair, RepairKind, Table
from asdscreen.instruments import fold
from asdscreen.tables import REDCAP_NON_ANSWERS, is_form_status

# As a raw export and an export of labels spell them.
_EVENT = re.compile(
    "(?i:redcap_(event_name|repeat_instrument|repeat_instance))|"
    "Event Name|Repeat Instrument|Repeat Instance"
)
_CHECKBOX = re.compile(r"(.+?)(?:___(\w+)| \(choice=(.*)\))")
_NOTHING = (0, "0", "Unchecked")
_NOT_SAVED = (0, "Incomplete")
_LEAST_ODDS_RATIO = 3


def _record_column(table: Table) -> str | None:
    """Give the column of record ids, if a record's events or repeats take several rows."""
    frame = table.frame
    events = [name for name in frame if _EVENT.fullmatch(name)]
    if not events:
        return None
    record = frame.iloc[:, int(frame.columns[0] == "index")]
    is_record = events[0].lower().startswith("redcap") or is_named_as_person(record.name)
    if not is_record or record.name in events or record.hasnans or record.is_unique:
        return None
    return record.name


def gather_records(table: Table, items: Sequence[str] = ()) -> Gathering | None:
    """Give every row what its record states once, and drop the rows that then add nothing.

    Where the `items` are known, only their answers count as adding something.
    """
    if not (name := _record_column(table)):
        return None
    frame = table.frame
    record = pd.factorize(frame[name])[0]
    varies = frame.groupby(record, sort=False).nunique().max() > 1
    asked_again = [
        name
        for name in frame.columns[varies]
        if not (_EVENT.fullmatch(name) or name == "index" or is_form_status(name))
        and fold(name).split()[-1:] != ["timestamp"]
    ]
    is_kept = frame[list(items) or asked_again].notna().any(axis=1).to_numpy(copy=True)
    fullest = pd.Series(frame.notna().sum(axis=1).to_numpy()).groupby(record).idxmax().to_numpy()
    is_kept[fullest[np.bincount(record, is_kept) == 0]] = True
    if is_kept.all() and not frame.loc[:, ~varies].isna().any(axis=None):
        return None
    kept = np.flatnonzero(is_kept)
    cells = {
        each: (each, kept if varies[each] else first_filled(column, record)[record[kept]])
        for each, column in frame.items()
    }
    repair = Repair(RepairKind.GATHERED_RECORDS, tuple(frame.index[~is_kept]), (name,), len(frame))
    return Gathering(cells, frame.index[kept], (repair,))


def without_unfilled_forms(table: Table) -> Table:
    """Blank the zeros that checkboxes and calculated fields have whether or not anyone answered."""
    if table.vendor != "REDCap":
        return table
    frame, blank = table.frame, dict[str, Bools]()
    for fields, is_unsaved, is_saved in _forms(frame):
        for group in [fields, *_groups(fields)]:
            cells = frame[group]
            is_empty = (cells.isna() | cells.isin(_NOTHING)).all(axis=1).to_numpy()
            # Some teams leave the status as it is, so zeros count only if they go with it.
            (empty, filled), (saved_empty, saved_filled) = (
                (np.sum(rows & is_empty), np.sum(rows & ~is_empty))
                for rows in (is_unsaved, is_saved)
            )
            rows = (
                is_unsaved
                & is_empty
                & (empty * saved_filled > _LEAST_ODDS_RATIO * filled * saved_empty)
            )
            rows |= _has_missing_box(cells) if group is not fields else False
            for name in group:
                blank[name] = blank.get(name, False) | (rows & frame[name].notna().to_numpy())
    if not (blank := {name: rows for name, rows in blank.items() if rows.any()}):
        return table
    rows = frame.index[np.any([*blank.values()], axis=0)]
    frame = frame.assign(**{name: frame[name].mask(is_blank) for name, is_blank in blank.items()})
    repair = Repair(RepairKind.UNFILLED_FORMS, tuple(rows), tuple(blank), len(rows))
    return replace(table, frame=frame, repairs=(*table.repairs, repair))


def _forms(frame: pd.DataFrame) -> Iterator[tuple[list[str], Bools, Bools]]:
    """Give each form's fields, and the rows where its status is, and is not, the initial one."""
    fields: list[str] = []
    for name in frame.columns[1:]:
        if is_form_status(name):
            is_unsaved = frame[name].isin(_NOT_SAVED).to_numpy()
            yield fields, is_unsaved, frame[name].notna().to_numpy() & ~is_unsaved
            fields = []
        elif not _EVENT.fullmatch(name):
            fields.append(name)


def _groups(fields: list[str]) -> Iterator[list[str]]:
    """Give the boxes of each checkbox, and each run of fields that are numbered alike."""

    def stem(name: str) -> str:
        return box[1] + "___" if (box := _CHECKBOX.fullmatch(name)) else re.sub(r"\d+", "", name)

    for key, names in groupby(fields, stem):
        if len(group := list(names)) > 4 or key.endswith("___"):
            yield group


def _has_missing_box(cells: pd.DataFrame) -> Bools:
    """REDCap adds a box to a checkbox for each missing code that the project uses."""
    codes = [
        name
        for name in cells
        if (box := _CHECKBOX.fullmatch(name)) and (box[2] or "").upper() in REDCAP_NON_ANSWERS
    ]
    return cells[codes].isin((1, "Checked")).any(axis=1).to_numpy()
