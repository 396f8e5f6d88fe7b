"""Cutting a stream into voiced stretches, and choosing those that are cries."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from asdscreen.audio._decode import Cause, Samples, UnusableRecording
from asdscreen.audio._pitch import Track, track_pitch
from asdscreen.audio._settings import FRAME, HOP, RATE
from asdscreen.core import Bools, Ints

SHORTEST_SECONDS = 0.3
LONGEST_SECONDS = 30
_PERIODIC = 0.6
_LOWEST_CRY_HZ = 250
_LONGEST_GAP = 5
_FRAMES_A_SECOND = RATE // HOP


@dataclass(frozen=True)
class Stretch:
    """Samples from `start` seconds into a recording, with the track of their frames."""

    start: float
    samples: Samples
    track: Track

    @property
    def end(self) -> float:
        return self.start + len(self.samples) / RATE


def is_voiced(track: Track) -> Bools:
    return (track.periodicity >= _PERIODIC) & (track.f0 >= _LOWEST_CRY_HZ) & (track.power > 1e-10)


def voiced_stretches(blocks: Iterable[Samples]) -> Iterator[Stretch]:
    """Give each run of voice at a child's pitch, holding only the unfinished one in memory."""
    held, first_frame = np.empty(0, np.float32), 0
    blocks = iter(blocks)
    block = next(blocks, None)
    while block is not None:
        held, block = np.concatenate([held, block]), next(blocks, None)
        track = track_pitch(held)
        done = len(track.f0)
        for start, stop in _runs(is_voiced(track)).tolist():
            may_go_on = block is not None and stop + _LONGEST_GAP >= len(track.f0)
            if may_go_on and stop - start < LONGEST_SECONDS * _FRAMES_A_SECOND:
                done = start
            elif stop - start >= SHORTEST_SECONDS * _FRAMES_A_SECOND:
                samples = held[start * HOP : (stop - 1) * HOP + FRAME]
                yield Stretch((first_frame + start) / _FRAMES_A_SECOND, samples, track[start:stop])
        held, first_frame = held[done * HOP :], first_frame + done


def whole_stretch(blocks: Iterable[Samples]) -> Iterator[Stretch]:
    """Give a recording that is already one unit, if it has any voice."""
    samples = np.empty(0, np.float32)
    for block in blocks:
        samples = np.concatenate([samples, block])
        if len(samples) > LONGEST_SECONDS * RATE:
            raise UnusableRecording(
                Cause.TOO_LONG,
                f"it lasts over {LONGEST_SECONDS} s, so it is not one cry. Leave out --already-cut",
            )
    track = track_pitch(samples)
    if is_voiced(track).sum() > _LONGEST_GAP:
        yield Stretch(0.0, samples, track)


def _runs(is_on: Bools) -> Ints:
    """Give the start and stop of each run, with short gaps bridged."""
    on = np.flatnonzero(is_on)
    opens = np.diff(on, prepend=-np.inf) > _LONGEST_GAP + 1
    return np.column_stack([on[opens], on[np.roll(opens, -1)] + 1])
