"""One recording to its units and their features."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from asdscreen.audio._decode import Cause, Sound, UnusableRecording, open_sound, sound_in_memory
from asdscreen.audio._facts import Facts, Meter
from asdscreen.audio._features import unit_features
from asdscreen.audio._settings import DEFAULT_SETTINGS, RATE, CrySettings
from asdscreen.audio._units import SHORTEST_SECONDS, voiced_stretches, whole_stretch
from asdscreen.core import Floats

_SILENCE = 10 ** (-80 / 10)


@dataclass(frozen=True, eq=False)
class Units:
    """A recording's cries: a row each of start and end in seconds, and of `feature_names`."""

    times: Floats
    features: Floats
    facts: Facts


@dataclass(frozen=True)
class Rejection:
    """Why a recording gave no unit. `reason` is worded to follow the file's name."""

    cause: Cause
    reason: str


def analyse_file(path: Path, settings: CrySettings = DEFAULT_SETTINGS) -> Units | Rejection:
    """Analyse one file. It writes and shares nothing, so any thread or machine may run it."""
    try:
        with open_sound(path) as sound:
            return _analyse(sound, settings)
    except UnusableRecording as error:
        return Rejection(error.cause, str(error))


def analyse_samples(
    samples: ArrayLike, sample_rate: int, settings: CrySettings = DEFAULT_SETTINGS
) -> Units | Rejection:
    """Analyse one channel of samples, at a full scale of 1, as if it were a file."""
    try:
        return _analyse(sound_in_memory(samples, sample_rate), settings)
    except UnusableRecording as error:
        return Rejection(error.cause, str(error))


def _analyse(sound: Sound, settings: CrySettings) -> Units:
    if sound.sample_rate < 2 * settings.high_hz:
        raise UnusableRecording(
            Cause.TOO_NARROW,
            f"it holds nothing above {sound.sample_rate // 2} Hz, and --band reaches "
            f"{settings.high_hz} Hz",
        )
    meter = Meter()
    cut = whole_stretch if settings.already_cut else voiced_stretches
    times, features = [], []
    for stretch in cut(meter.watch(sound.blocks())):
        times.append((stretch.start, stretch.end))
        features.append(unit_features(stretch, settings))
    _check_sound(meter)
    if not times:
        raise UnusableRecording(Cause.NO_CRY, "no cry was found in it")
    return Units(np.array(times), np.array(features), meter.facts(sound))


def _check_sound(meter: Meter) -> None:
    seconds = meter.n_samples / RATE
    if not seconds:
        raise UnusableRecording(Cause.EMPTY, "its sound track is empty")
    if seconds < SHORTEST_SECONDS:
        raise UnusableRecording(
            Cause.TOO_SHORT,
            f"it is too short: {seconds:.3g} s, where a cry needs {SHORTEST_SECONDS} s",
        )
    if meter.loudest < _SILENCE:
        raise UnusableRecording(Cause.SILENT, "it is silent")
