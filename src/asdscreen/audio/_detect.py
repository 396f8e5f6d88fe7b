"""Telling which voiced segments are cries.

A segment must first sound like one expiration in a child's voice. It must then belong to a bout:
it or its neighbours have the gliding melody of a cry. Last, the bout must sound more like crying
than like any rival, such as speech. So a flat, rough or shrill cry among others is kept, and
nothing counts high pitch against a sound. docs/recordings.md says how the thresholds were chosen.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from asdscreen.audio._cues import Cues, Rival, measure_cues
from asdscreen.audio._segments import FADED, VoicedSegment, has_pitch
from asdscreen.core import Floats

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
_BREATH_SECONDS = 0.25
_SHORTEST_CALL, _LONGEST_CALL = 1.2, 3
_OWN_SHARE = 0.3
"""Of a candidate's margin. The rest is its bout's, since half a second says little by itself."""
_MOST_LENT = 2.0
"""In log odds: what a bout can add at most, so that plain speech between cries is still refused."""


@dataclass(frozen=True)
class CandidateCry:
    """A segment that may be a cry. `n_melody` counts its frames of cry-like melody."""

    start: float
    end: float
    power: float
    n_melody: int
    cues: Cues


def as_candidate(segment: VoicedSegment) -> CandidateCry | None:
    """Summarise a segment, unless it is an adult's voice or a sound that never pauses."""
    track, is_clear = segment.track, has_pitch(segment.track)
    if (
        segment.span[1] - segment.span[0] > _LONGEST_CRY_SECONDS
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
    return CandidateCry(*segment.span, float(track.power.max()), n_melody, measure_cues(segment))


def cry_margins(candidates: Sequence[CandidateCry], rivals: Sequence[Rival]) -> Floats:
    """Give how far each candidate is from the nearest rival. From 0 up, it is a cry.

    One in no bout has minus infinity.
    """
    starts, ends = np.array([(each.start, each.end) for each in candidates]).reshape(-1, 2).T
    own = np.array([[rival.margin(each.cues) for rival in rivals] for each in candidates])
    needs_call = np.array([rival.is_one_call for rival in rivals], bool)
    margins = np.full(len(candidates), -np.inf)
    for at, bout in _bouts(candidates, starts, ends):
        lengths = ends[bout] - starts[bout]
        blended = _OWN_SHARE * own[at] + (1 - _OWN_SHARE) * lengths @ own[bout] / lengths.sum()
        applies = ~needs_call | _is_one_call(starts[bout], ends[bout])
        margins[at] = np.minimum(blended, own[at] + _MOST_LENT)[applies].min(initial=np.inf)
    return margins


def _is_one_call(starts: Floats, ends: Floats) -> bool:
    breathes = (starts[1:] - ends[:-1] > _BREATH_SECONDS).any()
    return not breathes and _SHORTEST_CALL <= ends[-1] - starts[0] <= _LONGEST_CALL


def _bouts(
    candidates: Sequence[CandidateCry], starts: Floats, ends: Floats
) -> Iterator[tuple[int, list[int]]]:
    """Give each candidate that has enough melody nearby, with its bout. The faint have no part."""
    firsts = np.searchsorted(ends, starts - _BOUT_SECONDS)
    lasts = np.searchsorted(starts, ends + _BOUT_SECONDS)
    for at, near in enumerate(map(range, firsts, lasts)):
        faintest = FADED * max(candidates[other].power for other in near)
        bout = [other for other in near if candidates[other].power >= faintest]
        if at in bout and sum(candidates[one].n_melody for one in bout) >= _MELODY_FRAMES_IN_BOUT:
            yield at, bout
