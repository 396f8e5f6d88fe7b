"""Three views of a study: the terminal, JSON and HTML."""

from asdscreen.report._card import card_lines
from asdscreen.report._experiment import (
    experiment_dict,
    experiment_html,
    print_experiment,
    write_experiment,
)
from asdscreen.report._folder import REPORT, check_results_folder, html_report, write_results
from asdscreen.report._json import as_data, to_json
from asdscreen.report._preparations import preparations_table
from asdscreen.report._summary import summarise, tally
from asdscreen.report._tables import (
    contrasts_table,
    findings_table,
    leaderboard_table,
    short_forms_table,
)
from asdscreen.report._templates import add_filters
from asdscreen.report._terminal import print_study

__all__ = [
    "REPORT",
    "add_filters",
    "as_data",
    "card_lines",
    "check_results_folder",
    "contrasts_table",
    "experiment_dict",
    "experiment_html",
    "findings_table",
    "html_report",
    "leaderboard_table",
    "preparations_table",
    "print_experiment",
    "print_study",
    "short_forms_table",
    "summarise",
    "tally",
    "to_json",
    "write_experiment",
    "write_results",
]
