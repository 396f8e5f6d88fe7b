"""How the columns of a table of cry units are named, so that it is known again once saved."""

import re
from collections.abc import Collection

_FEATURE = re.compile(r"(energy|zcr|voicing|f0|mfcc\d+|sone\d+)_[a-z_]+")
_PLACE = ("file", "start", "end")


def is_cry_feature(name: str) -> bool:
    """Tell whether a name is that of an acoustic feature, such as `mfcc7_vftd`."""
    return _FEATURE.fullmatch(name) is not None


def is_recording_detail(name: str) -> bool:
    """Tell whether a name says where a unit lies or how it was recorded, not how it sounds."""
    return name in _PLACE or name.startswith("recording_")


def is_cry_table(names: Collection[str]) -> bool:
    """Tell whether these are the columns of a table that `cry features` wrote."""
    return any(map(is_cry_feature, names)) and any(map(is_recording_detail, names))
