"""One recording to its cry units and their features."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass, fields
from pathlib import Path
from threading import Event
from typing import NamedTuple

import numpy as np
from av import AudioFrame
from numpy.typing import ArrayLike
from threadpoolctl import ThreadpoolController

from asdscreen.audio._cues import shipped_rivals
from asdscreen.audio._decode import (
    Cause,
    Facts,
    LevelMeter,
    Samples,
    Sound,
    UnusableRecording,
    open_sound,
    sound_in_memory,
)
from asdscreen.audio._detect import as_candidate, cry_margins
from asdscreen.audio._features import unit_features
from asdscreen.audio._segments import (
    LONGEST_SECONDS,
    SHORTEST_SECONDS,
    Span,
    Stretch,
    frames_in,
    has_voice,
    marked_segments,
    tracked,
    voiced_segments,
    whole_segment,
)
from asdscreen.audio._settings import DEFAULT_SETTINGS, CrySettings
from asdscreen.core import Floats, listed

_SILENCE = 10 ** (-80 / 10)
_BLAS = ThreadpoolController().select(user_api="blas")
_SHORTEST_MARK = 0.05
_OVERHANG = 0.1
"""In seconds. Programs disagree by about this much on where a compressed recording ends."""
_ECHO_FRAMES = 10


@dataclass(frozen=True)
class Pauses:
    """The sound between a recording's cries, in the telephone band. NaN where there is none.

    Attributes
    ----------
    level
        In dB of full scale.
    voicing
        The share of it that is periodic, as talk and music are.
    centroid
        The median of its spectral centroid, in Hz.
    """

    level: float = np.nan
    voicing: float = np.nan
    centroid: float = np.nan


PAUSE_NAMES = tuple(f"recording_pause_{field.name}" for field in fields(Pauses))


@dataclass(frozen=True, eq=False)
class Units:
    """A recording's cries: a row each of start and end in seconds, and of `feature_names`.

    Attributes
    ----------
    margins
        How sure the detector was of each, in log odds from its threshold. Infinite if not asked.
    faults
        Clauses on the marks that could not be taken as they were.
    """

    times: Floats
    features: Floats
    margins: Floats
    facts: Facts
    pauses: Pauses
    faults: Sequence[str] = ()

    @property
    def seconds(self) -> float:
        return self.facts.seconds


@dataclass(frozen=True)
class Rejection:
    """Why a recording gave no unit. `reason` is worded to follow the file's name.

    `seconds` is its length if it is sound and merely holds no cry, and otherwise 0.
    """

    cause: Cause
    reason: str
    seconds: float = 0.0


class _Unit(NamedTuple):
    span: Span
    features: Floats
    margin: float = np.inf


def analyse_file(
    file: Path | bytes,
    settings: CrySettings = DEFAULT_SETTINGS,
    stop: Event | None = None,
    marks: Sequence[Span] | None = None,
) -> Units | Rejection:
    """Analyse a file or its contents. Nothing is written or shared, so any machine may run it.

    Setting `stop` abandons a long recording, with `CancelledError`. `marks` replace detection.
    """
    try:
        with open_sound(file) as sound:
            if stop:
                sound.frames = _until(stop, sound.frames)
            return _analyse(sound, settings, marks)
    except UnusableRecording as error:
        return Rejection(error.cause, str(error))


def analyse_samples(
    samples: ArrayLike, sample_rate: int, settings: CrySettings = DEFAULT_SETTINGS
) -> Units | Rejection:
    """Analyse one channel of samples, at a full scale of 1, as if it were a file."""
    try:
        return _analyse(sound_in_memory(samples, sample_rate), settings, None)
    except UnusableRecording as error:
        return Rejection(error.cause, str(error))


def read_excerpts(path: Path, spans: Iterable[Span]) -> Iterator[Samples]:
    """Give the samples of each span, in order of time, from one pass over the recording."""
    with open_sound(path) as sound, _BLAS.limit(limits=1):
        yield from (each.samples for each in marked_segments(tracked(sound.blocks()), spans))


def _until(stop: Event, frames: Iterable[AudioFrame]) -> Iterator[AudioFrame]:
    for frame in frames:
        if stop.is_set():
            raise CancelledError
        yield frame


def _analyse(
    sound: Sound, settings: CrySettings, marks: Sequence[Span] | None
) -> Units | Rejection:
    if sound.sample_rate < 2 * settings.high_hz:
        raise UnusableRecording(
            Cause.TOO_NARROW,
            f"it holds nothing above {sound.sample_rate // 2} Hz, and --band reaches "
            f"{settings.high_hz} Hz",
        )
    meter, pauses, faults = LevelMeter(), _PauseMeter(), list[str]()
    blocks = meter.watch(sound.blocks())
    # The matrix products are small: on a busy machine, BLAS threads would cost far more.
    with _BLAS.limit(limits=1):
        if settings.already_cut:
            found = [_Unit(s.span, unit_features(s, settings)) for s in whole_segment(blocks)]
        elif marks is None:
            found = _detected(pauses.watch(tracked(blocks)), settings)
        else:
            found, faults = _marked(pauses.watch(tracked(blocks)), settings, marks, meter)
    _check_sound(meter)
    if not found:
        nothing = "no cry was found in it" if marks is None else "no cry is marked in it"
        return Rejection(Cause.NO_CRY, "; ".join(faults) or nothing, meter.seconds)
    times, features, margins = map(np.array, zip(*found, strict=True))
    return Units(times, features, margins, meter.facts(sound), pauses.between(times), faults)


def _detected(stretches: Iterable[Stretch], settings: CrySettings) -> list[_Unit]:
    candidates, units = [], []
    for segment in voiced_segments(stretches):
        if candidate := as_candidate(segment):
            # Measured now, since the samples will be gone when its neighbours are known.
            candidates.append(candidate)
            units.append((segment.span, unit_features(segment, settings)))
    margins = cry_margins(candidates, shipped_rivals() if settings.has_rivals else ())
    return [_Unit(*unit, by) for unit, by in zip(units, margins, strict=True) if by >= 0]


def _marked(
    stretches: Iterable[Stretch], settings: CrySettings, marks: Sequence[Span], meter: LevelMeter
) -> tuple[list[_Unit], list[str]]:
    """Give the marks' units, and a clause for each fault that some marks have."""
    usable = (mark for mark in marks if not _fault_of(mark, np.inf))
    measured = {
        segment.span: unit_features(segment, settings)
        for segment in marked_segments(stretches, usable)
        if len(segment.track.f0) > 1 and np.ptp(segment.samples)
    }
    units, left_out = [], defaultdict(list)
    for start, end in marks:
        if (fault := _fault_of((start, end), meter.seconds)) or (start, end) not in measured:
            left_out[fault or "holding no sound"].append((start, end))
        else:
            units.append(_Unit((max(start, 0), min(end, meter.seconds)), measured[start, end]))
    faults = [f"{_its(spans)} cannot be used, {fault}" for fault, spans in left_out.items()]
    if brief := [unit.span for unit in units if np.ptp(unit.span) < _SHORTEST_MARK]:
        faults.append(f"{_its(brief)} had to be lengthened to {_SHORTEST_MARK} s")
    return units, faults


def _its(marks: Sequence[Span]) -> str:
    times = listed(f"{start:.2f}–{end:.2f} s" for start, end in marks)
    return f"its {'marks' if marks[1:] else 'mark'} at {times}"


def _fault_of(mark: Span, seconds: float) -> str:
    start, end = mark
    if start == end:
        return "having no length"
    if not (-_OVERHANG <= start < seconds and 0 < end <= seconds + _OVERHANG):
        return f"lying outside the recording's {seconds:.2f} s"
    return f"lasting over {LONGEST_SECONDS} s" if end - start > LONGEST_SECONDS else ""


def _check_sound(meter: LevelMeter) -> None:
    if not meter.seconds:
        raise UnusableRecording(Cause.EMPTY, "its sound track is empty")
    if meter.seconds < SHORTEST_SECONDS:
        raise UnusableRecording(
            Cause.TOO_SHORT,
            f"it is too short: {meter.seconds:.3g} s, where a cry needs {SHORTEST_SECONDS} s",
        )
    if meter.loudest < _SILENCE:
        raise UnusableRecording(Cause.SILENT, "it is silent")


class _PauseMeter:
    """Keeps three values a frame, since the cries are known only at the end."""

    def __init__(self) -> None:
        self._frames = [np.empty((3, 0), np.float32)]

    def watch(self, stretches: Iterable[Stretch]) -> Iterator[Stretch]:
        for stretch in stretches:
            track = stretch.track[stretch.settled]
            self._frames.append(np.array([track.power, has_voice(track), track.centroid], "f"))
            yield stretch

    def between(self, cries: Floats) -> Pauses:
        frames = np.hstack(self._frames)
        is_pause = np.ones(frames.shape[1], bool)
        for on, off in map(frames_in, cries):
            is_pause[max(on - _ECHO_FRAMES, 0) : off + _ECHO_FRAMES] = False
        if not is_pause.any():
            return Pauses()
        power, is_voiced, centroid = frames[:, is_pause].astype(float)
        level = 10 * np.log10(max(power.mean(), 1e-12))
        return Pauses(float(level), float(is_voiced.mean()), float(np.median(centroid)))
