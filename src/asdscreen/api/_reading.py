"""From a path or a DataFrame to a table or a cohort."""

from dataclasses import replace
from typing import Any

import pandas as pd

from asdscreen.api._options import takes_options
from asdscreen.api._types import Data, File
from asdscreen.cohorts import (
    OutcomeNeed,
    build_cohort,
    joined,
    settle_blanks,
    simulate_table,
    verbatim_cohort,
    without_oversampling,
)
from asdscreen.core import Cohort, InputError, Reading, Table, given_in, parse_options, quoted
from asdscreen.tables import as_frame, load_table


@takes_options("read table")
def read_table(file: File, **options: Any) -> pd.DataFrame:
    """Read a CSV, TSV, ARFF, Excel, SPSS or Stata file, with its cells cleaned."""
    reading, _ = parse_options("read table", options)
    return as_frame(load_table(file, **reading.file_format))


@takes_options("read cohort")
def read_cohort(data: Data, **options: Any) -> Cohort:
    """Read a file or DataFrame and give each column its role.

    Raises
    ------
    InputError
        When the file does not settle something. The message names the option that does.
    """
    reading, _ = parse_options("read cohort", options)
    return read_as(data, reading, OutcomeNeed.EXPECTED)


def simulate_cohort(people: int = 400, *, seed: int = 0) -> Cohort:
    """Give the built-in simulated Q-CHAT-10 cohort. It describes no real child."""
    return build_cohort(simulate_table(people, seed))


def read_as(data: Data, reading: Reading, need: OutcomeNeed) -> Cohort:
    if isinstance(data, Cohort):
        _check_is_read(data, reading, need)
        return data
    table, reading = load_joined(data, reading)
    if reading.weka:
        cohort = verbatim_cohort(table, reading)
    else:
        cohort = without_oversampling(build_cohort(table, reading, need))
    return settle_blanks(replace(cohort, options=reading))


def load_joined(data: File, reading: Reading) -> tuple[Table, Reading]:
    """Give the table with any --join, and the options split at the commas that are not its own."""
    table = load_table(data, **reading.file_format)
    if reading.join is None:
        return table, reading.split_at_commas(table)
    more = read_second_file(reading.join, reading, "join")
    reading = reading.split_at_commas(table, more)
    return joined(table, more, reading), reading


def read_second_file(file: File, first: Reading, named_by: str = "external") -> Table:
    """Read a file with the first one's --encoding, --sheet or --no-header if it asks for them."""
    options: dict[str, Any] = {"missing": first.missing}
    while True:
        try:
            return load_table(file, **options)
        except InputError as error:
            option = error.option or ""
            if first.file_format.get(option) and option not in options:
                options[option] = first.file_format[option]
                continue
            instead = ", or test the saved model on it with 'asdscreen validate'"
            instead *= named_by == "external"
            remedy = (
                " That option would be for both files. Save this table alone as CSV UTF-8 with a "
                f"header{instead}."
            )
            raise InputError(f"{error}{remedy if option else ''}", named_by) from None


def _check_is_read(cohort: Cohort, reading: Reading, need: OutcomeNeed) -> None:
    if reading.weka:
        raise InputError("weka=True reads cells as written, so pass the file or DataFrame.", "weka")
    if given := given_in(reading):
        raise InputError(f"This cohort is already read. Pass {quoted(given)} to read_cohort.")
    if need is OutcomeNeed.NEEDED and not cohort.has_outcome:
        raise InputError("This cohort was read without an outcome, and one is needed.", "outcome")
