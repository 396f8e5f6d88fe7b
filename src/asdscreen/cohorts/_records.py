"""REDCap's rows, which spread one record over its events and repeated forms."""

import re
from dataclasses import replace

import pandas as pd

from asdscreen.cohorts._choices import Choices, says_none
from asdscreen.cohorts._person import is_named_as_person
from asdscreen.core import Repair, RepairKind, Table
from asdscreen.instruments import fold

# As a raw export and an export of labels spell them.
_EVENT = re.compile(
    "(?i:redcap_(event_name|repeat_instrument|repeat_instance))|"
    "Event Name|Repeat Instrument|Repeat Instance"
)


def with_records_gathered(table: Table, choices: Choices) -> Table:
    """Give every row what its record states once, and drop the rows that then add nothing."""
    if says_none(choices.person) or table.declared_outcome:
        return table
    frame = table.frame
    events = [name for name in frame if _EVENT.fullmatch(name)]
    if not events:
        return table
    record = frame.iloc[:, int(frame.columns[0] == "index")]
    is_record = events[0].lower().startswith("redcap") or is_named_as_person(record.name)
    if not is_record or record.name in events or record.hasnans or record.is_unique:
        return table
    by_record = frame.groupby(record.to_numpy(), sort=False)
    varies = by_record.nunique().max() > 1
    asked_again = [
        name
        for name in frame.columns[varies]
        if name not in (*events, "index")
        and fold(name).split()[-1:] not in (["complete"], ["timestamp"])
    ]
    adds = frame[asked_again].notna().any(axis=1)
    kept = adds | ~(record.duplicated() | record.isin(record[adds]))
    once = by_record[frame.columns[~varies].tolist()].transform("first")
    gathered = pd.concat([once, frame.loc[:, varies]], axis=1).loc[kept, frame.columns]
    if gathered.equals(frame):
        return table
    dropped = tuple(frame.index[~kept])
    repair = Repair(RepairKind.GATHERED_RECORDS, dropped, (record.name,), len(frame))
    return replace(table, frame=gathered, repairs=(*table.repairs, repair))
