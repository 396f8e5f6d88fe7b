"""What tells a cry from the sounds that resemble one: a few cues, and a linear model a rival.

`benchmarks/cry_training.py` fits the models and writes `rivals.json`. Every cue is measured in the
telephone band and owes nothing to the level, so that the device matters little.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple

import msgspec
import numpy as np
from scipy.ndimage import uniform_filter1d

from asdscreen.audio import _spectra as spectra
from asdscreen.audio._segments import VoicedSegment, has_pitch, has_voice
from asdscreen.audio._settings import TELEPHONE_BAND
from asdscreen.core import Floats

_ABOVE_ANY_SPEECH_HZ = 550
_LOUD, _FLOOR = 10 ** (-20 / 10), 10 ** (-25 / 10)
_JUMP, _SWEEP = 2, 0.7
"""In semitones: from frame to frame, and over `_SWEEP_FRAMES`."""
_SWEEP_FRAMES = 8
_SYLLABLE_FRAMES = 25


class Cues(NamedTuple):
    """Most are logarithms. Those marked 'nearby' take in the loud sound within a second."""

    length: float
    pitch: float
    """The voice's higher pitches nearby, up to a ceiling that no speech reaches."""
    brightness: float
    """The spectral centroid at its dullest. A cry is pressed, and has no nasal or closed vowel."""
    articulation: float
    """How fast the spectral envelope moves."""
    colour_change: float
    """How fast the centroid moves."""
    colour_range: float
    """How far the centroid ranges nearby."""
    level_range: float
    onset: float
    """The steepest rise in level nearby, as of a bark or a stop consonant."""
    pulsing: float
    """How much the level nearby beats at the rate of syllables, barks or laughter."""
    decay: float
    """How much of the segment follows its loudest moment."""
    breaks: float
    """The share of frames at which the pitch jumps."""
    sweep: float
    """How far the pitch glides in 80 ms."""
    sweeping: float
    """The share of frames in a wide glide."""
    noise: float
    """How far from periodic even the clearest frames are."""


def measure_cues(segment: VoicedSegment) -> Cues:
    track, nearby = segment.track, segment.before + segment.track + segment.after
    usual = np.median(track.power)
    is_loud = nearby.power > _LOUD * usual
    level = 10 * np.log10(np.maximum(nearby.power, _FLOOR * usual))
    beat = uniform_filter1d(level, 5) - uniform_filter1d(level, _SYLLABLE_FRAMES)
    colour = np.log2(track.centroid + 1)
    frames = spectra.frames_of(segment.samples)[::2] / np.sqrt(usual)
    envelope = spectra.mfcc(frames, *TELEPHONE_BAND)[:, 1:5]
    semitones, is_clear = 12 * np.log2(track.f0), has_pitch(track)
    jumps = np.abs(np.diff(semitones)) > _JUMP
    piece = np.append(0, np.cumsum(jumps | ~is_clear[1:] | ~is_clear[:-1]))
    sweeps = _change(semitones, _SWEEP_FRAMES)[_change(piece, _SWEEP_FRAMES) == 0]
    high = np.quantile(nearby.f0[is_loud & has_voice(nearby)], 0.8)
    return Cues(
        length=np.log(len(colour)),
        pitch=np.log(np.minimum(high, _ABOVE_ANY_SPEECH_HZ)),
        brightness=np.quantile(colour, 0.1),
        articulation=np.log(1 + np.linalg.norm(_change(envelope, 3), axis=1).mean()),
        colour_change=np.log(0.01 + _change(colour, 4).mean()),
        colour_range=np.log(0.03 + np.log2(nearby.centroid[is_loud] + 1).std()),
        level_range=np.log(1 + 10 * np.log10(track.power + _FLOOR * usual).std()),
        onset=np.log1p((level[3:] - level[:-3]).max(initial=0)),
        pulsing=np.log(0.1 + beat[is_loud].std()),
        decay=1 - track.power.argmax() / len(colour),
        breaks=jumps.mean(),
        sweep=np.log(0.1 + sweeps.sum() / max(len(sweeps), 1)),
        sweeping=np.sum(sweeps > _SWEEP) / len(colour),
        noise=np.log(1.01 - np.quantile(track.periodicity, 0.9)),
    )


def _change(values: np.ndarray, n_frames: int) -> Floats:
    return np.abs(values[n_frames:] - values[:-n_frames])


@dataclass(frozen=True)
class Rival:
    """A kind of sound that is mistaken for crying, and the logistic model that tells them apart.

    Attributes
    ----------
    is_one_call
        It lasts a second or two without a breath, so no other kind of bout is taken for it.
    """

    weights: dict[str, float]
    intercept: float
    is_one_call: bool = False

    def margin(self, cues: Cues) -> float:
        """Give the log odds of a cry, from a threshold. Below 0, it is this rival."""
        return self.intercept + sum(w * getattr(cues, name) for name, w in self.weights.items())


@dataclass(frozen=True)
class RivalsFile:
    credit: str
    rivals: dict[str, Rival]


@cache
def shipped_rivals() -> tuple[Rival, ...]:
    contents = (files(__package__) / "rivals.json").read_bytes()
    return tuple(msgspec.json.decode(contents, type=RivalsFile).rivals.values())
