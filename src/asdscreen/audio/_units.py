"""Cutting a stream of samples into stretches of voice at a child's pitch."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from asdscreen.audio._decode import Cause, Samples, UnusableRecording
from asdscreen.audio._pitch import Track, track_pitch
from asdscreen.audio._settings import FRAME, HOP, RATE
from asdscreen.core import Bools, Ints

SHORTEST_SECONDS = 0.3
FADED = 10 ** (-25 / 10)
"""A sound with less than this share of its neighbour's power is an echo, or is far away."""
_LONGEST_SECONDS = 30
_PERIODIC, _CLEAR = 0.6, 0.4
_LOWEST_HZ = 250
_INAUDIBLE = 1e-12
# In frames.
_SECOND = RATE // HOP
_LONGEST_GAP = 5
_TOO_BRIEF_FOR_A_PAUSE = 3 * _SECOND


@dataclass(frozen=True)
class Stretch:
    """Samples from `start` seconds into a recording, with the track of their frames.

    `background` is the least power within a second of them, or 0 if that is not known.
    """

    start: float
    samples: Samples
    track: Track
    background: float = 0.0

    @property
    def end(self) -> float:
        return (round(self.start * RATE) + len(self.samples)) / RATE


def has_pitch(track: Track) -> Bools:
    """Mark the frames whose F0 can be trusted."""
    return _is_voiced(track) & (track.clarity >= _CLEAR)


def voiced_stretches(blocks: Iterable[Samples]) -> Iterator[Stretch]:
    """Give each run of voice, holding little more than the unfinished one in memory."""
    held, n_dropped, n_settled = np.empty(0, np.float32), 0, 0
    for block, following in pairwise(chain(blocks, [None])):
        held = np.concatenate([held, np.asarray(block)])
        track = track_pitch(held)
        n_frames = len(track.f0)
        is_brief = n_dropped + n_frames <= _TOO_BRIEF_FOR_A_PAUSE
        if is_brief and following is not None:
            continue
        runs = _runs(_is_voiced(track)[n_settled:]) + n_settled
        n_settled = n_frames if following is None else max(n_frames - _SECOND, n_settled)
        for start, stop in runs.tolist():
            if stop > n_settled and stop - start < _LONGEST_SECONDS * _SECOND:
                n_settled = min(start, n_settled)
                break
            n_settled = max(stop, n_settled)
            for on, off in (_loud_parts(track[start:stop]) + start).tolist():
                around = track.power[max(on - _SECOND, 0) : off + _SECOND]
                yield Stretch(
                    start=(n_dropped + on) / _SECOND,
                    samples=held[on * HOP : (off - 1) * HOP + FRAME],
                    track=track[on:off],
                    background=0.0 if is_brief else float(around.min()),
                )
        spent = max(n_settled - _SECOND, 0)
        held, n_dropped, n_settled = held[spent * HOP :], n_dropped + spent, n_settled - spent


def whole_stretch(blocks: Iterable[Samples]) -> Iterator[Stretch]:
    """Give a recording that is already one unit, if it has any voice."""
    samples = np.empty(0, np.float32)
    for block in blocks:
        samples = np.concatenate([samples, block])
        if len(samples) > _LONGEST_SECONDS * RATE:
            raise UnusableRecording(
                Cause.TOO_LONG,
                f"at over {_LONGEST_SECONDS} s it is not one cry; leave out --already-cut",
            )
    track = track_pitch(samples)
    if has_pitch(track).sum() > _LONGEST_GAP:
        yield Stretch(0.0, samples, track)


def _is_voiced(track: Track) -> Bools:
    return (track.periodicity >= _PERIODIC) & (track.f0 >= _LOWEST_HZ) & (track.power > _INAUDIBLE)


def _loud_parts(run: Track) -> Ints:
    """Split a run where it fades, since a room's echo joins one sound to the next."""
    shortest = SHORTEST_SECONDS * _SECOND
    if len(run.f0) < shortest:
        return np.empty((0, 2), np.int64)
    parts = _runs(_is_voiced(run) & (run.power >= run.power.max() * FADED))
    return parts[parts[:, 1] - parts[:, 0] >= shortest]


def _runs(is_on: Bools) -> Ints:
    """Give the start and stop of each run, with short gaps bridged."""
    on = np.flatnonzero(is_on)
    gaps = np.flatnonzero(np.diff(on) > _LONGEST_GAP + 1)
    return np.column_stack([np.append(on[:1], on[gaps + 1]), np.append(on[gaps], on[-1:]) + 1])
