"""Three views of a result: the terminal, JSON and HTML.

`study`, `reproduction` and `experiment` each give the views of one kind of result. A study's are
gathered from its `parts`, which draw on `figures` and `templates`. The other modules here are the
pieces that they share.
"""

from asdscreen.report._advice import advice_worded_by
from asdscreen.report._card import card_lines
from asdscreen.report._folder import (
    REPORT,
    WORD_REPORT,
    check_destination,
    destined_for,
    part_names,
)
from asdscreen.report._html import add_filters
from asdscreen.report._summary import summarise, tally
from asdscreen.report._tables import (
    contrasts_table,
    cutoffs_table,
    leaderboard_table,
    preparations_table,
    short_forms_table,
    to_json,
)
from asdscreen.report.study import as_data, html_report, print_study, write_results

__all__ = [
    "REPORT",
    "WORD_REPORT",
    "add_filters",
    "advice_worded_by",
    "as_data",
    "card_lines",
    "check_destination",
    "contrasts_table",
    "cutoffs_table",
    "destined_for",
    "html_report",
    "leaderboard_table",
    "part_names",
    "preparations_table",
    "print_study",
    "short_forms_table",
    "summarise",
    "tally",
    "to_json",
    "write_results",
]
