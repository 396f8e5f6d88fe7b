"""Everything that decides which units and feature values a recording gives."""

import re
from dataclasses import dataclass

import pandas as pd

from asdscreen.core import InputError, quoted, suggestion

RATE = 16_000
"""Every recording is analysed at this many samples a second."""
FRAME = 512
HOP = 160
FEATURE_SETS = ("is09", "sone", "vftd")
TELEPHONE_BAND = (200, 3400)
"""In Hz: what even a phone that records at 8 kHz keeps."""
SETTINGS_COLUMN = "recording_analysis"
METHOD = 2
"""Raised with any change to the code that alters a unit or a feature."""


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
        The version of the analysis. Features of different versions are not comparable.
    """

    already_cut: bool = False
    low_hz: int = TELEPHONE_BAND[0]
    high_hz: int = TELEPHONE_BAND[1]
    feature_sets: tuple[str, ...] = FEATURE_SETS
    method: int = METHOD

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
        if self.method != METHOD:
            raise InputError(
                f"These features were made by version {self.method} of the cry analysis, and this "
                f"is version {METHOD}. Run the study again from its recordings."
            )
        in_order = tuple(name for name in FEATURE_SETS if name in self.feature_sets)
        object.__setattr__(self, "feature_sets", in_order)

    def __str__(self) -> str:
        units = "already-cut" if self.already_cut else "detected"
        return f"v{self.method} {self.low_hz}-{self.high_hz} {'+'.join(self.feature_sets)} {units}"


DEFAULT_SETTINGS = CrySettings()


def settings_in(units: pd.DataFrame) -> CrySettings | None:
    """Give the settings that a saved table of units was made with, if it says."""
    if SETTINGS_COLUMN not in units or units.empty:
        return None
    written = [str(cell) for cell in units[SETTINGS_COLUMN].unique()]
    parts = re.fullmatch(r"v(\d{1,4}) (\d{1,4})-(\d{1,4}) (\S+) (already-cut|detected)", written[0])
    if len(written) > 1 or not parts:
        raise InputError(
            f"Column '{SETTINGS_COLUMN}' holds {quoted(written)}, so its rows may not be "
            "comparable. Run cry features once on all the recordings."
        )
    method, low, high, sets, cut = parts.groups()
    return CrySettings(
        already_cut=cut == "already-cut",
        low_hz=int(low),
        high_hz=int(high),
        feature_sets=tuple(sets.split("+")),
        method=int(method),
    )
