"""Telling what a source is, and which settings made a table of features."""

import re
from pathlib import Path

import pandas as pd

from asdscreen.audio._listing import _TABLE_SUFFIXES
from asdscreen.audio._settings import CrySettings
from asdscreen.core import InputError

SETTINGS_COLUMN = "recording_analysis"


def is_table(source: Path | pd.DataFrame) -> bool:
    """Tell a table from a recording or a folder of them."""
    if isinstance(source, pd.DataFrame):
        return True
    return source.suffix.lower() in _TABLE_SUFFIXES and source.is_file()


def settings_text(settings: CrySettings) -> str:
    """Give the settings as one cell, such as 'v1 200-3400 is09+sone+vftd cut'."""
    band, sets = f"{settings.low_hz}-{settings.high_hz}", "+".join(settings.feature_sets)
    return f"v{settings.method} {band} {sets}{' cut' * settings.already_cut}"


def settings_in(frame: pd.DataFrame) -> CrySettings | None:
    """Give the settings that a table of features states, if it does."""
    if SETTINGS_COLUMN not in frame:
        return None
    texts = frame[SETTINGS_COLUMN].astype(str).unique()
    found = re.fullmatch(r"v(\d+) (\d+)-(\d+) (\S+)( cut)?", str(texts[0]))
    if len(texts) > 1 or not found:
        raise InputError(
            f"Column '{SETTINGS_COLUMN}' does not give every row the same settings, so their "
            "features cannot be compared. Run cry features once over all the recordings."
        )
    return CrySettings(
        method=int(found[1]),
        low_hz=int(found[2]),
        high_hz=int(found[3]),
        feature_sets=tuple(found[4].split("+")),
        already_cut=bool(found[5]),
    )
