"""Telling cries from other voiced sounds. No rule here counts high pitch against a sound.

A stretch must first sound like one breath of a child's voice. It is then kept if it belongs to a
bout: it or its neighbours have the gliding melody of a cry. So a flat, rough or shrill cry among
others is kept. docs/recordings.md says how the thresholds were chosen.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asdscreen.audio._units import FADED, Stretch, has_pitch
from asdscreen.core import Bools

_LONGEST_BREATH_SECONDS = 10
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
class Breath:
    """A stretch that may be a cry. `n_melody` counts its frames of cry-like melody."""

    start: float
    end: float
    power: float
    n_melody: int


def as_breath(stretch: Stretch) -> Breath | None:
    """Sum up a stretch, unless it is an adult's voice or a sound that never pauses."""
    track, is_clear = stretch.track, has_pitch(stretch.track)
    if (
        stretch.end - stretch.start > _LONGEST_BREATH_SECONDS
        or is_clear.sum() < _FEWEST_CLEAR_FRAMES
        or np.median(track.f0[is_clear]) < _ABOVE_SPEECH_HZ
        or np.median(track.power) < _ABOVE_BACKGROUND * stretch.background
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
    return Breath(stretch.start, stretch.end, float(track.power.max()), n_melody)


def in_bouts(breaths: Sequence[Breath]) -> Bools:
    """Mark the breaths, given in order, that have enough melody nearby and are not far fainter."""
    starts, ends = np.array([b.start for b in breaths]), np.array([b.end for b in breaths])
    firsts = np.searchsorted(ends, starts - _BOUT_SECONDS)
    lasts = np.searchsorted(starts, ends + _BOUT_SECONDS)
    is_cry = np.zeros(len(breaths), bool)
    for at, breath in enumerate(breaths):
        near = breaths[firsts[at] : lasts[at]]
        faintest = FADED * max(other.power for other in near)
        n_melody = sum(other.n_melody for other in near if other.power >= faintest)
        is_cry[at] = breath.power >= faintest and n_melody >= _MELODY_FRAMES_IN_BOUT
    return is_cry
