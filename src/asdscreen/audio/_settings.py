"""Everything that decides which units and feature values a recording gives."""

import re
from dataclasses import dataclass, replace
from typing import Literal, cast

import pandas as pd

from asdscreen.core import InputError, quoted, suggestion

RATE = 16_000
"""Every recording is analysed at this many samples a second."""
FRAME = 512
HOP = 160
FRAME_RATE = RATE // HOP
FEATURE_SETS = ("is09", "sone", "vftd")
TELEPHONE_BAND = (200, 3400)
"""In Hz: what even a phone that records at 8 kHz keeps."""
SETTINGS_COLUMN = "recording_analysis"
METHOD = 3
"""Raised with any change to the code that alters a unit or a feature."""
_RULES_ALONE = 2
"""Still run for the models that learnt from it. It finds more units, and measures each alike."""
LabelKind = Literal["reviewed", "marked"]


@dataclass(frozen=True, kw_only=True)
class CrySettings:
    """Plain values, to be stored with whatever is learnt from the features.

    Attributes
    ----------
    already_cut
        Take each file as one cry unit.
    low_hz, high_hz
        The band that the features describe. It never depends on the files at hand, so a
        recording gives the same values whatever it is analysed with.
    feature_sets
        Any of `is09`, `sone` and `vftd`.
    method
        The version of the analysis.
    labels
        Set where label files took the place of detection.
    """

    already_cut: bool = False
    low_hz: int = TELEPHONE_BAND[0]
    high_hz: int = TELEPHONE_BAND[1]
    feature_sets: tuple[str, ...] = FEATURE_SETS
    method: int = METHOD
    labels: LabelKind | None = None

    def __post_init__(self) -> None:
        if not (0 <= self.low_hz <= 500 and 2000 <= self.high_hz <= RATE // 2):
            raise InputError(
                f"--band {self.low_hz}-{self.high_hz} cannot be used. Start it at 0 to 500 Hz and "
                "end it at 2000 to 8000 Hz.",
                "band",
            )
        for name in self.feature_sets or ("",):
            if name not in FEATURE_SETS:
                raise InputError(
                    f"--sets has no '{name}'. {suggestion(name, FEATURE_SETS)}", "sets"
                )
        if self.method not in (_RULES_ALONE, METHOD):
            raise InputError(
                f"These features were made by version {self.method} of the cry analysis, and this "
                f"is version {METHOD}. Run the study again from its recordings."
            )
        in_order = tuple(name for name in FEATURE_SETS if name in self.feature_sets)
        object.__setattr__(self, "feature_sets", in_order)

    @property
    def units(self) -> str:
        """Where the units came from: already-cut, detected, reviewed or marked."""
        return "already-cut" if self.already_cut else self.labels or "detected"

    @property
    def has_rivals(self) -> bool:
        return self.method != _RULES_ALONE

    @property
    def describes_pauses(self) -> bool:
        return self.method != _RULES_ALONE and not self.already_cut

    def measures_like(self, other: "CrySettings") -> bool:
        """Whether a cry gets the same features from both, however each would come by it."""
        return replace(self, method=other.method, labels=other.labels) == other

    def __str__(self) -> str:
        sets = "+".join(self.feature_sets)
        return f"v{self.method} {self.low_hz}-{self.high_hz} {sets} {self.units}"


DEFAULT_SETTINGS = CrySettings()
_WRITTEN = re.compile(
    r"v(\d{1,4}) (\d{1,4})-(\d{1,4}) (\S+) (?:(already-cut)|detected|(reviewed|marked))"
)


def settings_in(units: pd.DataFrame) -> CrySettings | None:
    """Give the settings that a saved table of units was made with, if it says."""
    if SETTINGS_COLUMN not in units or units.empty:
        return None
    written = [str(cell) for cell in units[SETTINGS_COLUMN].unique()]
    parts = _WRITTEN.fullmatch(written[0])
    if len(written) > 1 or not parts:
        raise InputError(
            f"Column '{SETTINGS_COLUMN}' holds {quoted(written)}, so its rows may not be "
            "comparable. Run cry features once on all the recordings."
        )
    method, low, high, sets, cut, labels = parts.groups()
    return CrySettings(
        already_cut=bool(cut),
        low_hz=int(low),
        high_hz=int(high),
        feature_sets=tuple(sets.split("+")),
        method=int(method),
        labels=cast(LabelKind | None, labels),
    )
