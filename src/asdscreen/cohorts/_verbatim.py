"""A cohort as WEKA would take it: cells, category order and rows as written."""

from dataclasses import replace

import numpy as np

from asdscreen.cohorts._build import build_cohort
from asdscreen.cohorts._columns import ColumnIndex
from asdscreen.cohorts._outcome import OutcomeNeed, find_outcome
from asdscreen.core import Cohort, Question, Reading, Table

_NOTE = (
    "With --weka, models see cells and categories as written, uncorrected, and every row counts as "
    "a different person."
)


def verbatim_cohort(table: Table, reading: Reading) -> Cohort:
    """Make the last column the class and every other that passes the audit a feature.

    Roles are found as usual, so `frame` still serves the audit and the instrument's sum.
    """
    table = replace(table, declared_outcome=table.frame.columns[-1])
    cohort = _with_a_positive_class(
        table, replace(reading, weka=True, features=reading.features or "all")
    )
    each_row, features = np.arange(cohort.n_rows), set(cohort.features)
    return replace(
        cohort,
        person=each_row,
        group=each_row,
        # In the file's order, since WEKA gives a tie to the earlier attribute.
        features=tuple(name for name in cohort.frame if name in features),
        written=table.written.set_axis(cohort.frame.columns, axis=1),
        notes=(*cohort.notes, _NOTE),
    )


def _with_a_positive_class(table: Table, reading: Reading) -> Cohort:
    """Where two classes' names do not say which is the case, take the first, as WEKA does."""
    found = find_outcome(ColumnIndex.of(table), table.declared_outcome, reading, OutcomeNeed.NEEDED)
    classes = table.written[table.declared_outcome].dropna().drop_duplicates().sort_values()
    is_open = isinstance(found, Question) and found.option == "positive"
    if not is_open or reading.positive or reading.outcome or len(classes) != 2:
        return build_cohort(table, reading)
    first = str(table.frame[table.declared_outcome][classes.index[0]])
    cohort = build_cohort(table, replace(reading, positive=(first,)))
    note = "As in WEKA's Experimenter, the first class is the positive one; --positive changes it."
    return replace(cohort, notes=(*cohort.notes, note))
