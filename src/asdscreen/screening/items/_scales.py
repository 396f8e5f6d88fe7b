"""The sums that a cohort's items make."""

from asdscreen.core import Cohort, ItemSum

TOTAL = "total"


def scales_of(cohort: Cohort) -> dict[str, ItemSum]:
    """Give the total, any short forms inside it, and the instrument's subscales."""
    whole, *short_forms = cohort.sums
    others = {each.name: each for each in (*short_forms, *cohort.subscales) if each.name != TOTAL}
    return {TOTAL: whole, **others}
