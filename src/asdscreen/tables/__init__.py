"""Files to tables."""

from asdscreen.tables._load import as_frame, load_table

__all__ = ["as_frame", "load_table"]
