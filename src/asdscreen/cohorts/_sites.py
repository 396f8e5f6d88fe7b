"""The columns that say where people were recruited, and how their values are shown."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from asdscreen.cohorts._columns import ColumnIndex, shown, vocabulary, words_of
from asdscreen.cohorts._personal import could_name_people
from asdscreen.instruments import fold_joined

MOST_SITES = 1000
_MOST_SOURCES = 20
_SITE = vocabulary(
    "site siteid sitecode sitename centre center centreid centerid clinic clinicid hospital lab "
    "institution centro sede sitio zentrum studienzentrum standort klinik centrum osrodek"
)
_SOURCE = vocabulary(
    "source cohort dataset study sample recruitment recruited origin batch country"
)
_BESIDE = vocabulary(
    "id ids name code no nr num number key of the de at from via data testing research collection "
    "recruiting enrolled enrolment enrollment participating assessment clinical trial location "
    "referral"
)
_REDCAPS_SITE = ("redcapdataaccessgroup", "dataaccessgroup")


def named_as_places(index: ColumnIndex, free: Sequence[str]) -> list[str]:
    """Give the columns that are named for a site, and then those for another source."""
    most = min(MOST_SITES, len(index.frame) / 5)
    words = {n: each for n in free if (each := words_of(n)) <= _SITE | _SOURCE | _BESIDE}
    sites = [name for name in words if words[name] & _SITE]
    sites += [name for name in free if fold_joined(name) in _REDCAPS_SITE]
    sources = [n for n in words if words[n] & _SOURCE and len(index.levels(n)) <= _MOST_SOURCES]
    return [n for n in dict.fromkeys([*sites, *sources]) if 1 < len(index.levels(n)) <= most]


def with_places_as_shown(
    index: ColumnIndex, places: Sequence[str]
) -> tuple[pd.DataFrame, tuple[str, ...]]:
    """Make them categories in any case, and number those that could name someone, with a note."""
    columns, notes = {}, []
    for name in places:
        levels = index.levels(name)
        if not len(levels):
            continue
        labels = pd.Series([shown(label) for label in index.labelled(name)])
        labels = labels.groupby(labels.str.casefold()).transform("first")
        distinct = labels.iloc[levels.distinct.argsort()].unique().tolist()
        codes = np.append(pd.Index(distinct).get_indexer(labels), -1)[levels.codes]
        if (is_hidden := could_name_people(index, name, distinct)).any():
            taken = set(distinct)
            for at in np.flatnonzero(is_hidden):
                distinct[at] = f"site {at + 1}"
                distinct[at] += " (unnamed)" * (distinct[at] in taken)
            notes.append(
                f"Values of '{name}' that could be someone's name or address are shown by their "
                "number in sorted order."
            )
        columns[name] = pd.Categorical.from_codes(codes, distinct)
    return index.frame.assign(**columns) if columns else index.frame, tuple(notes)
