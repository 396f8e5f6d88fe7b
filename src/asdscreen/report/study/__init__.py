"""The views of one study. Each gathers what the study's `parts` give."""

from asdscreen.report.study._data import as_data
from asdscreen.report.study._folder import write_results, write_study
from asdscreen.report.study._html import html_report
from asdscreen.report.study._summary import summarise, tally
from asdscreen.report.study._terminal import print_study

__all__ = [
    "as_data",
    "html_report",
    "print_study",
    "summarise",
    "tally",
    "write_results",
    "write_study",
]
