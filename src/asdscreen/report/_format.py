"""Number formats that every view shares. An undefined value is a dash, never a zero."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from asdscreen.stats import Estimate

DASH = "–"


def number(x: float, places: int = 1) -> str:
    if math.isinf(x):
        return "infinite"
    return DASH if math.isnan(x) else f"{x:z,.{places}f}"


def fraction(x: float) -> str:
    return number(x, 3)


def measurement(x: float) -> str:
    """Give a value on the user's own scale, which may be very small."""
    return f"{x:.2g}" if 0 < abs(x) < 1 else number(x)


def percent(share: float) -> str:
    """Give a whole percentage, which reads 0% or 100% only when it is exactly that."""
    if 0 < share < 0.01:
        return "<1%"
    if 0.99 < share < 1:
        return ">99%"
    return DASH if math.isnan(share) else f"{share:.0%}"


def roughly(share: float, hedge: str = "about") -> str:
    """Give 'about 9%'. A bound such as '<1%' is hedged already."""
    shown = percent(share)
    return shown if shown[0] in "<>" else f"{hedge} {shown}"


def stated_percent(share: float) -> str:
    """Give a share that the user stated, with all its digits."""
    return f"{100 * share:g}%"


def interval(e: Estimate) -> str:
    return f"{fraction(e.low)}{' to ' if e.low < 0 else DASH}{fraction(e.high)}"


def estimate(e: Estimate) -> str:
    """Give '0.937 (0.908–0.966)'."""
    return DASH if math.isnan(e.value) else f"{fraction(e.value)} ({interval(e)})"


def ratio(e: Estimate) -> str:
    """Give '5.08 (3.43–7.51)'."""
    if math.isnan(e.low):
        return number(e.value, 0)
    value, low, high = (number(x, 2 if x < 10 else 0) for x in (e.value, e.low, e.high))
    return f"{value} ({low}{DASH}{high})"


def difference(e: Estimate) -> str:
    """Give '-0.004 (-0.020 to +0.012)'."""
    return DASH if math.isnan(e.value) else f"{e.value:+z.3f} ({e.low:+z.3f} to {e.high:+z.3f})"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else fraction(p)


def typeset(formatted: str) -> str:
    """Give a formatted number true minus signs, which not every terminal can show."""
    return formatted.replace("-", "−")


def threshold(x: float) -> str:
    """Give four digits, counted from the nearer end where a probability is close to 1."""
    nines = -math.floor(math.log10(1 - x)) - 1 if 0.9 < x < 1 else 0
    return f"{x:.{4 + nines}g}"
