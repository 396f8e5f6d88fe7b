"""Files and DataFrames to clean tables, and tables back to files."""

from asdscreen.tables._frames import as_frame, frame_fingerprint
from asdscreen.tables._load import load_as_typed, load_table
from asdscreen.tables._write import check_table_file, to_csv, with_columns, write_table

__all__ = [
    "as_frame",
    "check_table_file",
    "frame_fingerprint",
    "load_as_typed",
    "load_table",
    "to_csv",
    "with_columns",
    "write_table",
]
