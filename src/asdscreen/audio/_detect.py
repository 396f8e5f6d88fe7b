"""Finding cries: cutting a stream of samples into voiced segments, and telling which are cries.

A segment must first sound like one expiration in a child's voice. It is then kept if it belongs to
a bout: it or its neighbours have the gliding melody of a cry. So a flat, rough or shrill cry among
others is kept, and no rule counts high pitch against a sound. docs/recordings.md says how the
thresholds were chosen.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from asdscreen.audio._decode import Cause, Samples, UnusableRecording
from asdscreen.audio._pitch import PitchTrack, track_pitch
from asdscreen.audio._settings import FRAME, HOP, RATE
from asdscreen.core import Bools, Ints

SHORTEST_SECONDS = 0.3
_FADED = 10 ** (-25 / 10)
"""A sound with less than this share of its neighbour's power is an echo, or is far away."""
_LONGEST_SECONDS = 30
_PERIODIC, _CLEAR = 0.6, 0.4
_LOWEST_HZ = 250
_INAUDIBLE = 1e-12
# In frames.
_FRAME_RATE = RATE // HOP
_LONGEST_GAP = 5
_TOO_BRIEF_FOR_A_PAUSE = 3 * _FRAME_RATE


@dataclass(frozen=True)
class Segment:
    """Samples from `start` seconds into a recording, with the track of their frames.

    `background` is the least power within a second of them, or 0 if that is not known.
    """

    start: float
    samples: Samples
    track: PitchTrack
    background: float = 0.0

    @property
    def end(self) -> float:
        return (round(self.start * RATE) + len(self.samples)) / RATE


def has_pitch(track: PitchTrack) -> Bools:
    """Mark the frames whose F0 can be trusted."""
    return _is_voiced(track) & (track.clarity >= _CLEAR)


def voiced_segments(blocks: Iterable[Samples]) -> Iterator[Segment]:
    """Give each run of voice, holding little more than the unfinished one in memory."""
    buffer, n_dropped, n_settled = np.empty(0, np.float32), 0, 0
    for block, following in pairwise(chain(blocks, [None])):
        buffer = np.concatenate([buffer, np.asarray(block)])
        track = track_pitch(buffer)
        n_frames = len(track.f0)
        is_brief = n_dropped + n_frames <= _TOO_BRIEF_FOR_A_PAUSE
        if is_brief and following is not None:
            continue
        runs = _runs(_is_voiced(track)[n_settled:]) + n_settled
        n_settled = n_frames if following is None else max(n_frames - _FRAME_RATE, n_settled)
        for start, stop in runs.tolist():
            if stop > n_settled and stop - start < _LONGEST_SECONDS * _FRAME_RATE:
                n_settled = min(start, n_settled)
                break
            n_settled = max(stop, n_settled)
            for on, off in (_loud_parts(track[start:stop]) + start).tolist():
                around = track.power[max(on - _FRAME_RATE, 0) : off + _FRAME_RATE]
                yield Segment(
                    start=(n_dropped + on) / _FRAME_RATE,
                    samples=buffer[on * HOP : (off - 1) * HOP + FRAME],
                    track=track[on:off],
                    background=0.0 if is_brief else float(around.min()),
                )
        n_done = max(n_settled - _FRAME_RATE, 0)
        buffer, n_dropped, n_settled = (
            buffer[n_done * HOP :],
            n_dropped + n_done,
            n_settled - n_done,
        )


def whole_segment(blocks: Iterable[Samples]) -> Iterator[Segment]:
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
        yield Segment(0.0, samples, track)


def _is_voiced(track: PitchTrack) -> Bools:
    return (track.periodicity >= _PERIODIC) & (track.f0 >= _LOWEST_HZ) & (track.power > _INAUDIBLE)


def _loud_parts(run: PitchTrack) -> Ints:
    """Split a run where it fades, since a room's echo joins one sound to the next."""
    shortest = SHORTEST_SECONDS * _FRAME_RATE
    if len(run.f0) < shortest:
        return np.empty((0, 2), np.int64)
    parts = _runs(_is_voiced(run) & (run.power >= run.power.max() * _FADED))
    return parts[parts[:, 1] - parts[:, 0] >= shortest]


def _runs(is_on: Bools) -> Ints:
    """Give the start and stop of each run, with short gaps bridged."""
    on = np.flatnonzero(is_on)
    gaps = np.flatnonzero(np.diff(on) > _LONGEST_GAP + 1)
    return np.column_stack([np.append(on[:1], on[gaps + 1]), np.append(on[gaps], on[-1:]) + 1])


# Telling cries from other voiced sounds


_LONGEST_CRY_SECONDS = 10
_ABOVE_SPEECH_HZ = 300
_ABOVE_BACKGROUND = 10 ** (10 / 10)
_FEWEST_CLEAR_FRAMES = 5
# In semitones: a glide moves by the first in three frames, and by less than the second in each.
_GLIDE, _JUMP = 0.15, 2
_LEAST_GLIDING_SHARE = 0.3
_PURE = 0.8
_SHRILL_HZ = 1000
_BOUT_SECONDS = 5
_MELODY_FRAMES_IN_BOUT = 10


@dataclass(frozen=True)
class CandidateCry:
    """A segment that may be a cry. `n_melody` counts its frames of cry-like melody."""

    start: float
    end: float
    power: float
    n_melody: int


def as_candidate(segment: Segment) -> CandidateCry | None:
    """Summarise a segment, unless it is an adult's voice or a sound that never pauses."""
    track, is_clear = segment.track, has_pitch(segment.track)
    if (
        segment.end - segment.start > _LONGEST_CRY_SECONDS
        or is_clear.sum() < _FEWEST_CLEAR_FRAMES
        or np.median(track.f0[is_clear]) < _ABOVE_SPEECH_HZ
        or np.median(track.power) < _ABOVE_BACKGROUND * segment.background
    ):
        return None
    semitones = 12 * np.log2(track.f0)
    follows = is_clear[1:] & is_clear[:-1] & (np.abs(np.diff(semitones)) < _JUMP)
    is_smooth = follows[2:] & follows[1:-1] & follows[:-2]
    glides = is_smooth & (np.abs(semitones[3:] - semitones[:-3]) > _GLIDE)
    # Crows, notes and tones hold their pitch.
    is_held = glides.sum() < _LEAST_GLIDING_SHARE * is_smooth.sum()
    # Whistles, sirens and soft speech lack overtones, but so may a shrill cry in this band.
    is_voice = (track.purity < _PURE) | (track.f0 > _SHRILL_HZ)
    n_melody = 0 if is_held else int((glides & is_voice[3:]).sum())
    return CandidateCry(segment.start, segment.end, float(track.power.max()), n_melody)


def in_bouts(candidates: Sequence[CandidateCry]) -> Bools:
    """Mark the candidates, in order, that have enough melody nearby and are not far fainter."""
    starts, ends = np.array([b.start for b in candidates]), np.array([b.end for b in candidates])
    firsts = np.searchsorted(ends, starts - _BOUT_SECONDS)
    lasts = np.searchsorted(starts, ends + _BOUT_SECONDS)
    is_cry = np.zeros(len(candidates), bool)
    for at, candidate in enumerate(candidates):
        near = candidates[firsts[at] : lasts[at]]
        faintest = _FADED * max(other.power for other in near)
        n_melody = sum(other.n_melody for other in near if other.power >= faintest)
        is_cry[at] = candidate.power >= faintest and n_melody >= _MELODY_FRAMES_IN_BOUT
    return is_cry
