"""What a screen's name says about a column of its totals."""

import math
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from asdscreen.instruments._catalogue import FORMS
from asdscreen.instruments._form import Form
from asdscreen.instruments._keys import fold_joined


@dataclass(frozen=True)
class KnownTotal:
    """The published cut-off and range, as far as the name settles them."""

    cutoff: int | None = None
    least: float = 0
    most: float = math.inf
    by_informant: Mapping[str, int] = field(default_factory=dict)


def _total_of(form: Form) -> KnownTotal:
    if form.is_mean:  # The column may hold the sum instead.
        return KnownTotal()
    by_informant = {who: cutoff for who in form.informants if (cutoff := form.cutoff_for(who))}
    return KnownTotal(form.instrument.cutoff, *form.score_range, by_informant)


def _known_totals() -> dict[str, KnownTotal]:
    meanings: dict[str, list[KnownTotal]] = {}
    for form in FORMS.values():
        whole = form.instrument.id.partition("-")[0]
        names = (form.instrument.id, whole * whole[-1].isdigit(), *form.definition.names)
        for name in filter(None, map(fold_joined, names)):
            meanings.setdefault(name, []).append(_total_of(form))
    known = {}
    for name, (first, *others) in meanings.items():
        is_shared = all(each.cutoff == first.cutoff for each in others)
        known[name] = first if is_shared else KnownTotal(None, first.least, first.most)
    # A family has forms of other lengths than ours.
    known |= {form.family: KnownTotal() for form in FORMS.values() if form.family}
    text = Path(__file__).with_name("totals.toml").read_text("utf-8")
    return known | {name: KnownTotal(**facts) for name, facts in tomllib.loads(text).items()}


KNOWN_TOTALS = _known_totals()
"""By the folded name of each screen."""
