"""Recordings to cry units and their features."""

from asdscreen.audio._analyse import (
    PAUSE_NAMES,
    Rejection,
    Units,
    analyse_file,
    analyse_samples,
    read_excerpts,
)
from asdscreen.audio._decode import FACT_NAMES, Cause, Facts, read_samples, write_samples
from asdscreen.audio._extract import (
    CRY_SHARE,
    CryFeatures,
    extract_as_planned,
    extract_features,
    forget_finished,
    unfinished_folder,
)
from asdscreen.audio._features import feature_names
from asdscreen.audio._label_files import Mark
from asdscreen.audio._labels import (
    HEARD,
    NOT_HEARD,
    match_label_files,
    with_labels,
    write_label_files,
)
from asdscreen.audio._listing import (
    Recordings,
    is_recording,
    is_table,
    list_recordings,
    names_recordings,
    with_fingerprint,
)
from asdscreen.audio._settings import RATE, SETTINGS_COLUMN, CrySettings, settings_in
from asdscreen.audio._simulate import simulate_crying, simulate_recordings

__all__ = [
    "CRY_SHARE",
    "FACT_NAMES",
    "HEARD",
    "NOT_HEARD",
    "PAUSE_NAMES",
    "RATE",
    "SETTINGS_COLUMN",
    "Cause",
    "CryFeatures",
    "CrySettings",
    "Facts",
    "Mark",
    "Recordings",
    "Rejection",
    "Units",
    "analyse_file",
    "analyse_samples",
    "extract_as_planned",
    "extract_features",
    "feature_names",
    "forget_finished",
    "is_recording",
    "is_table",
    "list_recordings",
    "match_label_files",
    "names_recordings",
    "read_excerpts",
    "read_samples",
    "settings_in",
    "simulate_crying",
    "simulate_recordings",
    "unfinished_folder",
    "with_fingerprint",
    "with_labels",
    "write_label_files",
    "write_samples",
]
