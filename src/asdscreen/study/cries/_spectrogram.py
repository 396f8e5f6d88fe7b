"""A picture of how one recording is cut into units."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from asdscreen import audio
from asdscreen.core import Floats, InputError, Reading, printable

_SECONDS = 10
_LEAD = 0.5
_WINDOW, _HOP = 512, 160
TOP_HZ = 4000
RANGE_DB = 60


@dataclass(frozen=True, eq=False)
class Spectrogram:
    """Some seconds from the first cry on.

    `levels` has a row a frequency, from 0 to `TOP_HZ`, in dB from the loudest. `units` has each
    one's start and end in seconds.
    """

    levels: Floats
    start: float
    end: float
    units: Floats
    is_simulated: bool


def make_spectrogram(
    file: Path | None, settings: audio.CrySettings | None, reading: Reading | None = None
) -> Spectrogram:
    """Show a file, with any marks that `reading` names.

    Without one, show a simulated recording: a voice can identify a child.
    """
    settings = settings or audio.CrySettings()
    if file is None:
        samples = audio.simulate_crying(seed=0)
        found = audio.analyse_samples(samples, audio.RATE, replace(settings, already_cut=False))
    else:
        marks = None
        if reading and reading.labels:
            labels = audio.with_labels(audio.list_recordings(file), reading).labels
            marks = labels.spans[0] if labels else None
        found = audio.analyse_file(file, settings, marks=marks)
    if isinstance(found, audio.Rejection):
        message = f"{file}: {found.reason}. Name a recording with a cry for --spectrogram."
        raise InputError(printable(message), "spectrogram")
    start = max(found.times[0, 0] - _LEAD, 0)
    if file is None:
        shown = samples[round(start * audio.RATE) :][: _SECONDS * audio.RATE]
    else:
        shown = audio.read_samples(file, start, start + _SECONDS).astype(float)
    end = start + len(shown) / audio.RATE
    units = found.times[found.times[:, 0] < end].clip(max=end)
    return Spectrogram(spectrogram_levels(shown), start, end, units, is_simulated=file is None)


def spectrogram_levels(samples: Floats) -> Floats:
    """Give `Spectrogram.levels` for some samples."""
    frames = sliding_window_view(samples, _WINDOW)[::_HOP] * np.hanning(_WINDOW)
    size = np.abs(np.fft.rfft(frames)).T[: _WINDOW * TOP_HZ // audio.RATE + 1]
    return 20 * np.log10((size / size.max()).clip(min=10 ** (-RANGE_DB / 20)))
