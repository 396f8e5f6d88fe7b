"""The views of papers' reproductions: the terminal, JSON, CSV and HTML."""

from asdscreen.report.reproduction._data import as_data, cells_table
from asdscreen.report.reproduction._folder import write_results
from asdscreen.report.reproduction._html import html_report
from asdscreen.report.reproduction._terminal import print_reproductions

__all__ = ["as_data", "cells_table", "html_report", "print_reproductions", "write_results"]
