"""Listening to a study's cries: the sounds to play, and the label files of what was decided."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

import numpy as np

from asdscreen import audio
from asdscreen.api._cry_features import cry_settings
from asdscreen.core import InputError, Progress, no_progress, parse_options

LEAD_SECONDS = 0.25
"""Played before and after a unit, to judge it by."""
_PEAK = 0.7
_STAGE = "Cutting out the cries"


class Unit(TypedDict):
    """`clip` with .wav is its sound, which starts `lead` seconds early, and with .png a picture."""

    recording: str
    start: float
    end: float
    clip: str
    clip_seconds: float
    lead: float


class Review(TypedDict):
    """The units in the order to hear them, with the `n_first` that matter most at the front.

    `seconds` has the length of every recording listed, or 0 for one that cannot be used.
    """

    units: list[Unit]
    n_first: int
    seconds: dict[str, float]


def prepare_review(
    source: str, options: Mapping[str, Any], folder: Path, progress: Progress = no_progress
) -> Review:
    """Find the units as a study would, and save a clip and a spectrogram of each in `folder`."""
    from asdscreen.study import cries

    reading, plan = parse_options("cry study", options)
    if reading.already_cut:
        message = "A review is of cries that are found in longer sound, so leave out --already-cut."
        raise InputError(message, "already_cut")
    studied = cries.read_units(source, reading, plan, cry_settings(reading), progress=progress)
    assert studied.found
    results = dict(zip(studied.found.recordings.paths, studied.found.results, strict=True))
    units: list[Unit] = []
    for n_done, (path, result) in enumerate(results.items()):
        progress(_STAGE, n_done, len(results))
        if isinstance(result, audio.Units):
            units += _with_clips(path, result.times.tolist(), folder / str(n_done))
    order, n_first = cries.review_order(studied)
    seconds = {str(path): result.seconds for path, result in results.items()}
    return Review(units=[units[at] for at in order], n_first=n_first, seconds=seconds)


def _with_clips(recording: Path, spans: Sequence[Sequence[float]], stem: Path) -> list[Unit]:
    from matplotlib.image import imsave

    from asdscreen.study.cries import RANGE_DB, spectrogram_levels

    wider = [(start - LEAD_SECONDS, end + LEAD_SECONDS) for start, end in spans]
    units: list[Unit] = []
    for (start, end), samples in zip(spans, audio.read_excerpts(recording, wider), strict=True):
        clip = f"{stem}-{len(units)}"
        # At one level, a quiet recording can be heard and a loud one does not tell its group.
        audio.write_samples(Path(f"{clip}.wav"), samples * (_PEAK / np.abs(samples).max()))
        levels = spectrogram_levels(samples.astype(float))
        imsave(f"{clip}.png", levels, -RANGE_DB, 0, "Greys", origin="lower")
        units.append(
            Unit(
                recording=str(recording),
                start=start,
                end=end,
                clip=clip,
                clip_seconds=len(samples) / audio.RATE,
                lead=min(start, LEAD_SECONDS),
            )
        )
    return units


def write_decisions(
    review: Review, is_kept: Sequence[bool | None], folder: Path, label_format: str | None = None
) -> None:
    """Write label files of the units that were kept, or of which nothing was decided."""
    marks = defaultdict(list)
    for unit, decision in zip(review["units"], is_kept, strict=True):
        if decision is not False:
            label = audio.HEARD if decision else audio.NOT_HEARD
            marks[unit["recording"]].append(audio.Mark(unit["start"], unit["end"], label))
    marked = {
        row: (sorted(marks[recording]), seconds)
        for row, (recording, seconds) in enumerate(review["seconds"].items())
        if seconds
    }
    audio.write_label_files(folder, [*map(Path, review["seconds"])], marked, label_format)
