"""The instrument file that a form with no known key suggests."""

import json
from collections.abc import Sequence


def suggested_file(
    n_items: int, backward: Sequence[int], answers: Sequence[str], first: int
) -> str:
    """`backward` counts items from 1. `answers` are in rising order, and score from `first`."""
    return (
        "# Suggested by the items' correlations. Check `reversed` against the form's own key, and\n"
        "# add its name and any cut-off, before you use this file.\n"
        'id = "suggested"\n'
        'name = "Questionnaire"\n'
        f"items = {n_items}\n"
        f"reversed = {list(backward)}\n\n"
        "[answers]\n"
        f"labels = {json.dumps(list(answers), ensure_ascii=False)}\n"
        f"points = {list(range(first, first + len(answers)))}\n"
    )
