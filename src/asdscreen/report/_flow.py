"""What became of every row of the file."""

from typing import Any

from asdscreen.core import Cohort, LeftOut, counted


def flow_data(cohort: Cohort) -> dict[str, Any]:
    return {
        "rows": cohort.n_rows_read,
        "analysed": cohort.n_people,
        "analysed_rows": cohort.n_rows,
        "left_out": [
            {
                "reason": each.reason,
                "people": each.n_people,
                "rows": each.n_rows,
                "positives": each.n_cases,
            }
            for each in cohort.left_out
        ],
    }


def flow_words(cohort: Cohort) -> str:
    """Say who was left out, if anyone."""
    if not cohort.left_out:
        return ""
    clauses = "; ".join(f"{_who(each)} for {each.reason}" for each in cohort.left_out)
    return f"Of {counted(cohort.n_rows_read, 'row')} read, we left out {clauses}."


def _who(left_out: LeftOut) -> str:
    if left_out.n_cases is None:
        return counted(left_out.n_rows, "row")
    n_others = left_out.n_people - left_out.n_cases
    groups = f"{counted(left_out.n_cases, 'case')} and {counted(n_others, 'other')}"
    rows = f" in {left_out.n_rows:,} rows" * (left_out.n_rows > left_out.n_people)
    return f"{counted(left_out.n_people, 'person', 'people')}{rows} ({groups})"
