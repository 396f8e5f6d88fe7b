"""From a path or a DataFrame to a table or a cohort."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import pandas as pd

from asdscreen.cohorts import (
    Choices,
    OutcomeNeed,
    build_cohort,
    settle_blanks,
    simulate_table,
    verbatim_cohort,
    without_oversampling,
)
from asdscreen.core import Cohort, InputError, Table, quoted
from asdscreen.tables import as_frame, load_table

File: TypeAlias = str | os.PathLike[str] | pd.DataFrame
Data: TypeAlias = File | Cohort
Names = str | Iterable[str]
"""A list, or one string with commas between the names."""

_FILE_OPTIONS = {"encoding", "sheet", "no_header"}


class Reading(TypedDict, total=False):
    """The options that settle how a file is read. Each is the command line's of the same name."""

    outcome: str | None
    positive: Names | float | Iterable[float] | None
    person: str | None
    instrument: str | None
    items: Names | None
    coding: str | None
    features: Literal["items", "all"] | None
    drop: Names | None
    keep: Names | None
    outcome_source: str | None
    encoding: str | None
    sheet: str | None
    no_header: bool


def read_table(
    file: File, *, encoding: str | None = None, sheet: str | None = None, no_header: bool = False
) -> pd.DataFrame:
    """Read a CSV, TSV, ARFF, Excel, SPSS or Stata file, with its cells cleaned."""
    return as_frame(load_table(file, encoding=encoding, sheet=sheet, no_header=no_header))


def read_cohort(data: Data, **reading: Unpack[Reading]) -> Cohort:
    """Read a file or DataFrame and give each column its role.

    Raises
    ------
    InputError
        When the file does not settle something. The message names the option that does.
    """
    refuse_unknown(reading, Reading.__annotations__)
    return read_as(data, reading, OutcomeNeed.EXPECTED)


def read_as(
    data: Data, reading: Mapping[str, Any], need: OutcomeNeed, *, weka: bool = False
) -> Cohort:
    if weka and isinstance(data, Cohort):
        raise InputError("weka=True reads cells as written, so pass the file or DataFrame.", "weka")
    given = {name: value for name, value in reading.items() if value is not None}
    if not given.get("no_header"):
        given.pop("no_header", None)
    if isinstance(data, Cohort):
        if given:
            raise InputError(f"This cohort is already read. Pass {quoted(given)} to read_cohort.")
        if need is OutcomeNeed.NEEDED and not data.has_outcome:
            raise InputError(
                "This cohort was read without an outcome, and one is needed.", "outcome"
            )
        return data
    file = {name: given[name] for name in given.keys() & _FILE_OPTIONS}
    table = load_table(data, **file)
    for option in given.keys() & {"positive", "items", "drop", "keep"}:
        given[option] = split_names(given[option], _texts_with_commas(table))
    choices = {name: value for name, value in given.items() if name not in file}
    if weka:
        cohort, given = verbatim_cohort(table, Choices(**choices)), {"weka": True} | given
    else:
        cohort = without_oversampling(build_cohort(table, Choices(**choices), need))
    return replace(settle_blanks(cohort), options=given)


def read_second_file(file: File, cohort: Cohort) -> Table:
    """Read a file with the cohort's --encoding, --sheet or --no-header if it asks for them."""
    options: dict[str, Any] = {}
    while True:
        try:
            return load_table(file, **options)
        except InputError as error:
            option = error.option or ""
            if option in (cohort.options.keys() & _FILE_OPTIONS) - options.keys():
                options[option] = cohort.options[option]
                continue
            remedy = (
                " That option would be for both files. Save this table alone as CSV UTF-8 with a "
                "header, or test the saved model on it with 'asdscreen validate'."
            )
            raise InputError(f"{error}{remedy if option else ''}", "external") from None


def refuse_unknown(options: Mapping[str, Any], known: Iterable[str]) -> None:
    if unknown := options.keys() - set(known):
        raise TypeError(f"Unknown option {quoted(sorted(unknown))}.")


def simulate_cohort(people: int = 400, *, seed: int = 0) -> Cohort:
    """Give the built-in simulated Q-CHAT-10 cohort. It describes no real child."""
    return build_cohort(simulate_table(people, seed), Choices())


def split_names(names: object, whole: Iterable[str] = ()) -> tuple[str, ...]:
    """Split at commas, except in the texts of `whole`."""
    several = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    unsplit = {text.casefold() for text in whole}
    return tuple(
        part.strip()
        for name in map(str, several)
        for part in ([name] if name.strip().casefold() in unsplit else name.split(","))
        if part.strip()
    )


def _texts_with_commas(table: Table) -> list[str]:
    texts = [
        table.frame.columns,
        *(column.cat.categories for _, column in table.frame.select_dtypes("category").items()),
        *(labels.values() for labels in table.value_labels.values()),
    ]
    return [text for each in texts for text in each if "," in text]
