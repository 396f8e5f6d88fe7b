"""Cutting a stream of samples into segments: where a voice sounds, or where the user marked.

Both kinds are cut from the same pitch track, so a mark on a voiced segment gives just its features.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np

from asdscreen.audio._decode import Cause, Samples, UnusableRecording
from asdscreen.audio._pitch import PitchTrack, track_pitch
from asdscreen.audio._settings import FRAME, FRAME_RATE, HOP, RATE
from asdscreen.core import Bools, Ints

SHORTEST_SECONDS, LONGEST_SECONDS = 0.3, 30
FADED = 10 ** (-25 / 10)
"""A sound with less than this share of its neighbour's power is an echo, or is far away."""
_PERIODIC, _CLEAR = 0.6, 0.4
_LOWEST_HZ = 250
_INAUDIBLE = 1e-12
# In frames.
_LONGEST_GAP = 5
_FEWEST_FRAMES = 3
_TOO_BRIEF_FOR_A_PAUSE = 3 * FRAME_RATE

Span = tuple[float, float]
"""A start and an end, in seconds."""


@dataclass(frozen=True)
class Segment:
    """Some samples of a recording, with the track of their frames."""

    span: Span
    samples: Samples
    track: PitchTrack


@dataclass(frozen=True)
class VoicedSegment(Segment):
    """One run of voice, with the track of up to a second on either side.

    `background` is the least power in all of that, or 0 in a recording too brief to hold a pause.
    """

    before: PitchTrack
    after: PitchTrack
    background: float


@dataclass(frozen=True)
class Stretch:
    """Tracked samples from frame `first` of a recording, from which the other frames count.

    The `settled` frames of successive stretches tile the recording, and hold whole `runs` of voice.
    """

    first: int
    samples: Samples
    track: PitchTrack
    settled: slice
    runs: list[slice]
    is_brief: bool


def has_pitch(track: PitchTrack) -> Bools:
    """Mark the frames whose F0 can be trusted."""
    return _is_voiced(track) & (track.clarity >= _CLEAR)


def has_voice(track: PitchTrack) -> Bools:
    """Mark the periodic frames at any pitch, an adult's too."""
    return (track.periodicity >= _PERIODIC) & (track.power > _INAUDIBLE)


def tracked(blocks: Iterable[Samples]) -> Iterator[Stretch]:
    """Track the pitch, holding little more than an unfinished run of voice in memory."""
    buffer, n_dropped, n_settled = np.empty(0, np.float32), 0, 0
    for block, following in pairwise(chain(blocks, [None])):
        buffer = np.concatenate([buffer, np.asarray(block)])
        track = track_pitch(buffer)
        n_frames = len(track.f0)
        is_brief = n_dropped + n_frames <= _TOO_BRIEF_FOR_A_PAUSE
        if is_brief and following is not None:
            continue
        n_earlier, whole_runs = n_settled, []
        n_settled = n_frames if following is None else max(n_frames - FRAME_RATE, n_settled)
        for start, stop in (_runs(_is_voiced(track)[n_earlier:]) + n_earlier).tolist():
            if stop > n_settled and stop - start < LONGEST_SECONDS * FRAME_RATE:
                n_settled = min(start, n_settled)
                break
            n_settled = max(stop, n_settled)
            whole_runs.append(slice(start, stop))
        yield Stretch(n_dropped, buffer, track, slice(n_earlier, n_settled), whole_runs, is_brief)
        n_done = max(n_settled - FRAME_RATE, 0)
        buffer, n_dropped, n_settled = (
            buffer[n_done * HOP :],
            n_dropped + n_done,
            n_settled - n_done,
        )


def voiced_segments(stretches: Iterable[Stretch]) -> Iterator[VoicedSegment]:
    for stretch in stretches:
        track, first = stretch.track, stretch.first
        for run in stretch.runs:
            for on, off in (_loud_parts(track[run]) + run.start).tolist():
                earliest, latest = max(on - FRAME_RATE, 0), off + FRAME_RATE
                yield VoicedSegment(
                    span=((first + on) / FRAME_RATE, _end_of(first + off) / RATE),
                    samples=stretch.samples[on * HOP : _end_of(off)],
                    track=track[on:off],
                    before=track[earliest:on],
                    after=track[off:latest],
                    background=0 if stretch.is_brief else float(track.power[earliest:latest].min()),
                )


def marked_segments(stretches: Iterable[Stretch], spans: Iterable[Span]) -> Iterator[Segment]:
    """Give the frames nearest to each span, or as many of them as the recording holds."""
    waiting = deque(sorted(spans))
    first, samples = 0, np.empty(0, np.float32)
    track = track_pitch(samples)
    for stretch in chain(stretches, [None]):
        if stretch:
            added = stretch.samples[stretch.settled.start * HOP :]
            samples = np.concatenate([samples[: len(track.f0) * HOP], added])
            track += stretch.track[stretch.settled]
        while waiting:
            on, off = (frame - first for frame in frames_in(waiting[0]))
            if stretch and off > len(track.f0):
                break
            off = min(off, len(track.f0))
            yield Segment(waiting.popleft(), samples[on * HOP : _end_of(off)], track[on:off])
        n_done = min(on, len(track.f0)) if waiting else len(track.f0)
        first, samples, track = first + n_done, samples[n_done * HOP :], track[n_done:]


def frames_in(span: Span) -> tuple[int, int]:
    """Give the start and the stop of the frames that best fill a span, however brief."""
    start, end = span
    on = max(round(start * FRAME_RATE), 0)
    return on, max(round((end * RATE - FRAME) / HOP) + 1, on + _FEWEST_FRAMES)


def _end_of(n_frames: int) -> int:
    """Give the number of samples that so many frames take."""
    return (n_frames - 1) * HOP + FRAME


def whole_segment(blocks: Iterable[Samples]) -> Iterator[Segment]:
    """Give a recording that is already one unit, if it has any voice."""
    samples = np.empty(0, np.float32)
    for block in blocks:
        samples = np.concatenate([samples, block])
        if len(samples) > LONGEST_SECONDS * RATE:
            raise UnusableRecording(
                Cause.TOO_LONG,
                f"at over {LONGEST_SECONDS} s it is not one cry; leave out --already-cut",
            )
    track = track_pitch(samples)
    if has_pitch(track).sum() > _LONGEST_GAP:
        yield Segment((0.0, len(samples) / RATE), samples, track)


def _is_voiced(track: PitchTrack) -> Bools:
    return has_voice(track) & (track.f0 >= _LOWEST_HZ)


def _loud_parts(run: PitchTrack) -> Ints:
    """Split a run where it fades, since a room's echo joins one sound to the next."""
    shortest = SHORTEST_SECONDS * FRAME_RATE
    if len(run.f0) < shortest:
        return np.empty((0, 2), np.int64)
    parts = _runs(_is_voiced(run) & (run.power >= run.power.max() * FADED))
    return parts[parts[:, 1] - parts[:, 0] >= shortest]


def _runs(is_on: Bools) -> Ints:
    """Give the start and stop of each run, with short gaps bridged."""
    on = np.flatnonzero(is_on)
    gaps = np.flatnonzero(np.diff(on) > _LONGEST_GAP + 1)
    return np.column_stack([np.append(on[:1], on[gaps + 1]), np.append(on[gaps], on[-1:]) + 1])
