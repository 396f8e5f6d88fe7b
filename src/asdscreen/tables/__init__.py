"""Files and DataFrames to clean tables."""

from asdscreen.tables._frames import as_frame
from asdscreen.tables._load import load_table

__all__ = ["as_frame", "load_table"]
