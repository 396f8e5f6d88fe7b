"""Pitch, periodicity and level, frame by frame, by autocorrelation (Boersma 1993)."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import numba
import numpy as np

from asdscreen.audio._settings import FRAME, RATE, TELEPHONE_BAND
from asdscreen.audio._spectra import Reals, band_gain, frames_of, weighted_power
from asdscreen.core import Ints

# From a man's voice, so that it can be told from a child's, to above the shrillest cry.
_LOWEST_HZ, _HIGHEST_HZ = 80, 3000
_SHORTEST_LAG, _LONGEST_LAG = RATE // _HIGHEST_HZ, RATE // _LOWEST_HZ
_LASTING_LAG = RATE * 4 // 1000
_SIZE = 768
_WINDOW = np.pad(np.hanning(FRAME + 2)[1:-1], (0, _SIZE - FRAME))
_N_CANDIDATES = 6
# Every multiple of a period is a period too, so each octave lower costs a little.
_OCTAVE_COST = 0.02
_JUMP_COST = 0.35
_FAINTEST_PEAK = 0.3


@dataclass(frozen=True)
class PitchTrack:
    """One value a frame.

    Attributes
    ----------
    periodicity
        The normalised autocorrelation at one period, from 0 to 1.
    clarity
        The same, at as many periods as make 4 ms. A true pitch lasts that long, and noise
        that only rings in a resonance does not.
    purity
        Minus the normalised autocorrelation at half a period. It is 1 without even
        harmonics, as in a whistle or a buzzer.
    power
        The mean square.
    centroid
        In Hz: near the spectrum's centre of gravity, from the autocorrelation at one sample.
    """

    f0: Reals
    periodicity: Reals
    clarity: Reals
    purity: Reals
    power: Reals
    centroid: Reals

    def __getitem__(self, frames: slice) -> "PitchTrack":
        return PitchTrack(*(values[frames] for values in vars(self).values()))

    def __add__(self, later: "PitchTrack") -> "PitchTrack":
        pairs = zip(vars(self).values(), vars(later).values(), strict=True)
        return PitchTrack(*map(np.concatenate, pairs))


def track_pitch(samples: Reals) -> PitchTrack:
    """Track the telephone band alone, so that every device gives the same answer."""
    frames = frames_of(samples)
    autocorrelation = weighted_power(frames, _WINDOW, _to_autocorrelation())
    octaves, heights = _candidates(autocorrelation)
    rows, path = np.arange(len(frames)), _best_path(octaves, heights)
    period, power = np.exp2(octaves[rows, path]), autocorrelation[:, 0].copy()
    lags = np.rint([np.ceil(_LASTING_LAG / period) * period, period / 2]).astype(int)
    clarity, halfway = autocorrelation[rows, lags] / (power + 1e-20)
    centroid = np.arccos((autocorrelation[:, 1] / (power + 1e-20)).clip(-1, 1)) * (RATE / 2 / np.pi)
    return PitchTrack(RATE / period, heights[rows, path], clarity, -halfway, power, centroid)


@cache
def _to_autocorrelation() -> Reals:
    """Give the inverse transform of the band's bins alone, corrected for the window's taper."""
    lags, bins = np.arange(_LONGEST_LAG + 2), np.arange(_SIZE // 2 + 1)[:, None]
    taper = np.correlate(_WINDOW, _WINDOW, "full")[_SIZE - 1 + lags]
    waves = 2 / _SIZE * np.cos(2 * np.pi / _SIZE * bins * lags)
    return (band_gain(_SIZE, *TELEPHONE_BAND)[:, None] * waves / taper).astype(np.float32)


@numba.njit(nogil=True, error_model="numpy")
def _candidates(autocorrelation: Reals) -> tuple[Reals, Reals]:
    """Give the log2 lag and the height of each frame's best peaks. Unused slots have height 0."""
    octaves = np.full((len(autocorrelation), _N_CANDIDATES), np.log2(_LONGEST_LAG), np.float32)
    heights = np.zeros_like(octaves)
    merits = np.empty(_N_CANDIDATES)
    for frame, match in enumerate(autocorrelation):
        merits[:] = -1
        for lag in range(_SHORTEST_LAG, _LONGEST_LAG + 1):
            before, here, after = match[lag - 1], match[lag], match[lag + 1]
            if not (here > _FAINTEST_PEAK * match[0] > 0 and before < here >= after):
                continue
            shift = (after - before) / (2 * (2 * here - before - after))
            height = (here + (after - before) * shift / 4) / match[0]
            height = min(height, 1 / height)
            octave = np.log2(lag + shift)
            merit, worst = height - _OCTAVE_COST * octave, merits.argmin()
            if merit > merits[worst]:
                merits[worst], octaves[frame, worst], heights[frame, worst] = merit, octave, height
    return octaves, heights


@numba.njit(nogil=True, error_model="numpy")
def _best_path(octaves: Reals, heights: Reals) -> Ints:
    """Choose a candidate a frame by Viterbi's algorithm, for high peaks and few jumps."""
    totals = np.zeros((len(octaves) + 1, _N_CANDIDATES))
    came_from = np.zeros(octaves.shape, np.int64)
    for frame in range(len(octaves)):
        for now in range(_N_CANDIDATES):
            best = -np.inf
            for then in range(_N_CANDIDATES):
                # Pitch starts afresh after a frame without one.
                both_voiced = min(heights[frame, now], heights[frame - 1, then]) * frame > 0
                jump = abs(octaves[frame, now] - octaves[frame - 1, then]) if both_voiced else 0
                total = totals[frame, then] - _JUMP_COST * jump
                if total > best:
                    best, came_from[frame, now] = total, then
            merit = heights[frame, now] - _OCTAVE_COST * octaves[frame, now]
            totals[frame + 1, now] = best + merit
    path = np.empty(len(octaves), np.int64)
    now = int(totals[-1].argmax())
    for frame in range(len(octaves) - 1, -1, -1):
        path[frame], now = now, came_from[frame, now]
    return path


# Raised where there is no folder to keep compiled code in.
with suppress(RuntimeError):
    _candidates.enable_caching()
    _best_path.enable_caching()
