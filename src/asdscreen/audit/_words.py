"""Rows and shares, as the findings put them."""

import pandas as pd

from asdscreen.core import Cohort, counted, listed


def row_span(cohort: Cohort, start: int, stop: int) -> str:
    """Give 'rows 1 to 1,054' for a slice of positions."""
    return f"rows {cohort.frame.index[start]:,} to {cohort.frame.index[stop - 1]:,}"


def row_list(rows: "tuple[int, ...] | pd.Index") -> str:
    """Give 'row 3' or 'rows 3, 8 and 9'."""
    return f"{'row' if len(rows) == 1 else 'rows'} {listed(rows)}"


def share(count: int, total: int, noun: str = "row", plural: str | None = None) -> str:
    """Give '12 of 300 rows (4%)'."""
    part = count / total
    digits = 0 if 0.01 <= part <= 0.99 or count in (0, total) else 1
    percent = "under 0.1%" if 0 < part < 0.001 else f"{part:.{digits}%}"
    return f"{count:,} of {counted(total, noun, plural)} ({percent})"


def share_evidence(count: int, total: int, unit: str = "rows") -> dict[str, float]:
    """Give the numbers that `share` puts in words."""
    return {unit: count, f"of_{unit}": total, "share": count / total}


def span_evidence(cohort: Cohort, start: int, stop: int) -> dict[str, float]:
    """Give the numbers that `row_span` puts in words."""
    return {"first_row": cohort.frame.index[start], "last_row": cohort.frame.index[stop - 1]}
