"""The sums that a cohort's items make."""

from asdscreen.core import Cohort, ItemSum
from asdscreen.instruments import form_of

TOTAL = "total"


def scales_of(cohort: Cohort) -> dict[str, ItemSum]:
    """Give the total, any short forms inside it, and the instrument's subscales."""
    whole, *short_forms = cohort.sums
    subscales = form_of(cohort.instrument).subscales if cohort.instrument else {}
    parts = [
        ItemSum(name, tuple(cohort.items[place] for place in places))
        for name, places in subscales.items()
    ]
    others = {each.name: each for each in (*short_forms, *parts) if each.name != TOTAL}
    return {TOTAL: whole, **others}
