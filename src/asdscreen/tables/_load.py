"""The one way in for tables."""

import hashlib
import io
import os
from pathlib import Path

import pandas as pd

from asdscreen.core import Source, Table


def load_table(
    source: str | os.PathLike[str] | pd.DataFrame,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Read a file or a DataFrame."""
    labels, outcome = {}, None
    if isinstance(source, pd.DataFrame):
        written, origin = source, Source("the DataFrame")
    else:
        path = Path(source)
        data = path.read_bytes()
        origin = Source(path.name, path, hashlib.sha256(data).hexdigest())
        if path.suffix == ".sav":
            import pyreadstat

            written, meta = pyreadstat.read_sav(path)
            labels = meta.variable_value_labels
        elif path.suffix == ".xlsx":
            written = pd.read_excel(path, sheet or 0, engine="calamine")
        else:
            text = data.decode(encoding or "utf-8-sig")
            if "@data" in text:
                head, text = text.split("@data")
                names = [line.split()[1] for line in head.splitlines() if line[:2] == "@a"]
                text, outcome = ",".join(names) + text, names[-1]
            written = pd.read_csv(io.StringIO(text), na_values=["?"])
    written = written.rename(columns=lambda name: str(name).strip())
    written.index = pd.RangeIndex(1, len(written) + 1)
    frame = written.apply(
        lambda column: (
            column.astype(float)
            if pd.api.types.is_numeric_dtype(column)
            else column.astype("str").str.strip("' ").astype("category")
        )
    )
    return Table(frame, written, origin, labels, outcome)


def as_frame(table: Table) -> pd.DataFrame:
    """Give the cleaned cells."""
    return table.frame.copy()
