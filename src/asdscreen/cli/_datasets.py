"""The commands for the public data sets."""

import sys
from typing import Annotated

from cyclopts import App, Parameter

import asdscreen
from asdscreen.cli._output import say

Json = Annotated[bool, Parameter(help="Print one JSON object instead.")]

datasets = App(name="datasets", help="List or download the seven public data sets.")


@datasets.command(name="list")
def list_all(*, json: Json = False) -> None:
    """Show each data set with its credit, its licence and how its labels arose."""
    from asdscreen import report

    table = asdscreen.list_datasets()
    if json:
        sys.stdout.write(report.to_json({"datasets": table.to_dict("records")}))
        return
    entries = (
        f"{each.name} ({each.file}{', cached' if each.cached else ''})\n"
        f"  {each.instrument}: {each.rows:,} rows, {each.positives:,} positive\n"
        f"  Labels:  {each.labels}\n"
        f"  Credit:  {each.credit}, {each.home}\n"
        f"  Licence: {each.licence}"
        for each in table.itertuples()
    )
    print("\n\n".join(entries))


@datasets.command
def fetch(name: str, /, *, json: Json = False) -> None:
    """Download a data set unless it is cached, check its SHA-256 and print its path.

    Parameters
    ----------
    name
        A name from 'asdscreen datasets list'.
    """
    from asdscreen import report

    path = asdscreen.fetch_dataset(name)
    [entry] = (e for e in asdscreen.list_datasets().to_dict("records") if e["file"] == path.name)
    say(f"{entry['credit']}. Licence: {entry['licence']}. Labels: {entry['labels']}.")
    sys.stdout.write(report.to_json({**entry, "path": str(path)}) if json else f"{path}\n")
