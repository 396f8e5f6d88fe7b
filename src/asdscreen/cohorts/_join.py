"""More columns for the same people, from a second file."""

from dataclasses import replace

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, says_none, shown, words_of
from asdscreen.cohorts._forms import one_row_a_form
from asdscreen.cohorts._other_answers import numbered_sets
from asdscreen.cohorts._outcome import OutcomeNeed, find_outcome
from asdscreen.cohorts._people import is_named_as_person
from asdscreen.cohorts._sites import named_as_places
from asdscreen.cohorts._tests import is_named_for_a_screen
from asdscreen.core import OPTION, Question, Reading, Repair, RepairKind, Table, quoted, settled
from asdscreen.instruments import fold_joined


def joined(table: Table, second: Table, reading: Reading) -> Table:
    """Add the second file's columns to each row. One that it lacks gets blanks.

    Where the first has the outcome and the second the screen, everyone screened is kept, since
    those without an outcome show how people were chosen for assessment.

    Raises
    ------
    InputError
        Without one id that both files have, or where an id is on differing rows of the second.
    """
    table, second = one_row_a_form(table, reading), one_row_a_form(second, Reading(long=("none",)))
    ours, theirs = ColumnIndex.of(table), ColumnIndex.of(second)
    key, their_key = _shared_id(ours, theirs, reading.person)
    added = second.frame.drop(columns=their_key)
    keys, our_ids, ids = [key], _ids(ours, key), _ids(theirs, their_key)
    for site in named_as_places(ours, [name for name in added if name in ours.frame])[:1]:
        # Sites may each number their people from 1.
        local = [our_ids + "\n" + _ids(ours, site), ids + "\n" + _ids(theirs, site)]
        if any(a.nunique() > b.nunique() for a, b in zip(local, (our_ids, ids), strict=True)):
            keys, (our_ids, ids) = [key, site], local
    is_kept = (ids.notna() & ~added.assign(**{their_key: ids}).duplicated()).to_numpy()
    added, ids = added[is_kept], ids[is_kept]
    if (is_repeat := ids.duplicated()).any():
        once, again = ids.index[ids == ids[is_repeat].iloc[0]][:2]
        raise theirs.error(
            f"data rows {once:,} and {again:,} have the same '{their_key}' and differ, so joining "
            "them would multiply that person's rows. Keep one row a person in this file.",
            "join",
        )
    rows = pd.Index(ids).get_indexer(our_ids)
    if (rows < 0).all():
        where = "".join(f" with the same '{site}'" for site in keys[1:])
        raise theirs.error(f"no '{their_key}' here is a '{key}'{where} in {ours.source}.", "join")
    unmatched, unused = table.frame.index[rows < 0], np.setdiff1d(np.arange(len(ids)), rows)
    first, labels = table.frame, dict(table.value_labels)
    if len(unused) and _holds_a_screen(theirs, reading) and _holds_only_outcomes(ours, reading):
        first = first.reindex([*first.index, *first.index.max() + 1 + np.arange(len(unused))])
        rows = np.r_[rows, unused]
    columns = dict(first.items())
    for name, column in added.items():
        cells = pd.Series(column.array.take(rows, allow_fill=True), first.index)
        new = name if name not in columns else f"{name} (2)"
        if name not in columns or not (name in keys or _are_alike(cells, columns[name])):
            columns[new] = (
                cells.cat.remove_unused_categories()
                if cells.dtype == "category"
                else cells.astype(float)
            )
            labels |= {new: second.value_labels[name]} if name in second.value_labels else {}
    frame = pd.DataFrame(columns)
    details = (theirs.source, f"{len(unused):,}")
    repair = Repair(RepairKind.JOINED, tuple(unmatched), tuple(keys), len(table.frame), details)
    repairs = (*table.repairs, repair)
    return replace(table, frame=frame, written=frame, value_labels=labels, repairs=repairs)


def _are_alike(first: pd.Series, second: pd.Series) -> bool:
    return first.astype(object).equals(second.astype(object))


def _holds_a_screen(index: ColumnIndex, reading: Reading) -> bool:
    totals = {name.casefold() for name in reading.totals}
    is_total = (name.casefold() in totals or is_named_for_a_screen(name) for name in index.names)
    return any(is_total) or any(numbered_sets(index, index.names))


def _holds_only_outcomes(index: ColumnIndex, reading: Reading) -> bool:
    found = find_outcome(index, None, reading, OutcomeNeed.NEEDED)
    return not (isinstance(found, Question) or _holds_a_screen(index, reading))


def _shared_id(ours: ColumnIndex, theirs: ColumnIndex, given: str | None) -> tuple[str, str]:
    if given and not says_none(given):
        if all(isinstance(each.find(given, "person"), Question) for each in (ours, theirs)):
            settled(ours.find(given, "person"))
        return _own_id(ours, given), _own_id(theirs, given)
    spelt = {fold_joined(name): name for name in theirs.names}
    shared = [name for name in ours.names if fold_joined(name) in spelt and name != "index"]
    ids = [name for name in shared if is_named_as_person(name)]
    ids = ids or [name for name in shared if "id" in words_of(name)]
    # An id in another language is still the one shared column that tells people apart.
    ids = ids or [name for name in shared if len(ours.levels(name)) > 0.9 * len(ours.frame)]
    if len(ids) != 1:
        found = f"could be matched on {quoted(ids, last='or')}" if ids else "share no id column"
        remedy = f"Name {'one' if ids else 'the id of either'} with {OPTION}."
        settled(ours.ask("person", f"this file and {theirs.source} {found}.", remedy, choices=ids))
    return ids[0], spelt[fold_joined(ids[0])]


def _own_id(index: ColumnIndex, given: str) -> str:
    """A file that calls the id something else must have just one column that could be it."""
    found, ids = index.find(given, "person"), [*filter(is_named_as_person, index.names)]
    if isinstance(found, str) or len(ids) == 1:
        return found if isinstance(found, str) else ids[0]
    raise index.error(
        f"there is no column '{given}'. Give the id one name in both files.", "person"
    )


def _ids(index: ColumnIndex, name: str) -> pd.Series:
    """Match in any case. A spreadsheet may have turned 007 into 7 in one file only."""
    levels = index.levels(name)
    texts = [shown(value).casefold() for value in levels.distinct]
    bare = [text.lstrip("0") or "0" if text.isdecimal() else text for text in texts]
    texts = bare if len(set(bare)) == len(set(texts)) else texts
    return pd.Series(np.array([*texts, None], object)[levels.codes], index.frame.index)
