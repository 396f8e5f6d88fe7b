"""Files and DataFrames to clean tables, and tables back to files."""

from asdscreen.tables._cells import SheetPlace
from asdscreen.tables._frames import as_frame, frame_fingerprint
from asdscreen.tables._load import AsTyped, load_as_typed, load_table
from asdscreen.tables._numbers import lone_number
from asdscreen.tables._vendors import REDCAP_NON_ANSWERS, is_form_status
from asdscreen.tables._write import (
    check_table_file,
    open_csv,
    to_csv,
    with_columns,
    write_csv,
    write_table,
)

__all__ = [
    "REDCAP_NON_ANSWERS",
    "AsTyped",
    "SheetPlace",
    "as_frame",
    "check_table_file",
    "frame_fingerprint",
    "is_form_status",
    "load_as_typed",
    "load_table",
    "lone_number",
    "open_csv",
    "to_csv",
    "with_columns",
    "write_csv",
    "write_table",
]
