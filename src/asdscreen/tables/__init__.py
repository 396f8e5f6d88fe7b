"""Files and DataFrames to clean tables."""

from asdscreen.tables._frames import as_frame
from asdscreen.tables._load import load_table
from asdscreen.tables._write import to_csv

__all__ = ["as_frame", "load_table", "to_csv"]
