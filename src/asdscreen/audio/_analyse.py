"""One recording to its units and their features."""

from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from threading import Event

import numpy as np
from av import AudioFrame
from numpy.typing import ArrayLike
from threadpoolctl import ThreadpoolController

from asdscreen.audio._decode import (
    Cause,
    Samples,
    Sound,
    UnusableRecording,
    open_sound,
    sound_in_memory,
)
from asdscreen.audio._detect import as_breath, in_bouts
from asdscreen.audio._facts import Facts, Meter
from asdscreen.audio._features import unit_features
from asdscreen.audio._settings import DEFAULT_SETTINGS, RATE, CrySettings
from asdscreen.audio._units import SHORTEST_SECONDS, voiced_stretches, whole_stretch
from asdscreen.core import Floats

_SILENCE = 10 ** (-80 / 10)
_LIBRARIES = ThreadpoolController().select(user_api="blas")
_Unit = tuple[tuple[float, float], Floats]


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


def analyse_file(
    file: Path | bytes, settings: CrySettings = DEFAULT_SETTINGS, stop: Event | None = None
) -> Units | Rejection:
    """Analyse a file or its contents. Nothing is written or shared, so any machine may run it.

    Setting `stop` abandons a long recording, with `CancelledError`.
    """
    try:
        with open_sound(file) as sound:
            if stop:
                sound.frames = _until(stop, sound.frames)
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


def _until(stop: Event, frames: Iterable[AudioFrame]) -> Iterator[AudioFrame]:
    for frame in frames:
        if stop.is_set():
            raise CancelledError
        yield frame


def _analyse(sound: Sound, settings: CrySettings) -> Units:
    if sound.sample_rate < 2 * settings.high_hz:
        raise UnusableRecording(
            Cause.TOO_NARROW,
            f"it holds nothing above {sound.sample_rate // 2} Hz, and --band reaches "
            f"{settings.high_hz} Hz",
        )
    meter = Meter()
    blocks = meter.watch(sound.blocks())
    # The products are small: on a busy machine, threads waiting for each other cost far more.
    with _LIBRARIES.limit(limits=1):
        found = _as_cut(blocks, settings) if settings.already_cut else _cries(blocks, settings)
    _check_sound(meter)
    if not found:
        raise UnusableRecording(Cause.NO_CRY, "no cry was found in it")
    times, features = zip(*found, strict=True)
    return Units(np.array(times), np.array(features), meter.facts(sound))


def _as_cut(blocks: Iterable[Samples], settings: CrySettings) -> list[_Unit]:
    return [((s.start, s.end), unit_features(s, settings)) for s in whole_stretch(blocks)]


def _cries(blocks: Iterable[Samples], settings: CrySettings) -> list[_Unit]:
    breaths, units = [], []
    for stretch in voiced_stretches(blocks):
        if breath := as_breath(stretch):
            # Measured now, since the samples will be gone when its neighbours are known.
            breaths.append(breath)
            units.append(((stretch.start, stretch.end), unit_features(stretch, settings)))
    return list(compress(units, in_bouts(breaths)))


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
