"""Pitch, periodicity and level, frame by frame, by autocorrelation (Boersma 1993)."""

from dataclasses import dataclass

import numpy as np
from scipy import fft

from asdscreen.audio._settings import FRAME, RATE, TELEPHONE_BAND
from asdscreen.audio._spectra import Reals, band_gain, frames_of, power_spectra

# From a man's voice, so that it can be told from a child's, to above the shrillest cry.
_LOWEST_HZ, _HIGHEST_HZ = 80, 3000
_LAGS = np.arange(RATE // _HIGHEST_HZ - 1, RATE // _LOWEST_HZ + 2)
_SIZE = 768
_WINDOW = np.hanning(FRAME + 2)[1:-1]
_TAPER = np.correlate(_WINDOW, _WINDOW, "full")[FRAME - 1 :] / (_WINDOW @ _WINDOW)
_IN_BAND = band_gain(_SIZE, *TELEPHONE_BAND)
# Every multiple of a period is a period too, so the shortest gets a small start.
_OCTAVE_COST = (0.04 * np.log2(_LAGS[1:-1])).astype(np.float32)
_FRAMES_AT_ONCE = 256


@dataclass(frozen=True)
class Track:
    """One value a frame. `periodicity` runs from 0 for noise to 1, and `power` is a mean square."""

    f0: Reals
    periodicity: Reals
    power: Reals

    def __getitem__(self, frames: slice) -> "Track":
        return Track(self.f0[frames], self.periodicity[frames], self.power[frames])


def track_pitch(samples: Reals) -> Track:
    """Track the telephone band alone, so that every device gives the same answer."""
    frames = frames_of(samples)
    values = np.empty((3, len(frames)), np.float32)
    for at in range(0, len(frames), _FRAMES_AT_ONCE):
        values[:, at : at + _FRAMES_AT_ONCE] = _track(frames[at : at + _FRAMES_AT_ONCE])
    return Track(*values)


def _track(frames: Reals) -> tuple[Reals, Reals, Reals]:
    lagged = fft.irfft(power_spectra(frames, _WINDOW, _SIZE) * _IN_BAND)
    energy = np.maximum(lagged[:, 0], 1e-20)
    match = lagged[:, _LAGS[0] : _LAGS[-1] + 1] / _TAPER[_LAGS].astype(np.float32) / energy[:, None]
    before, here, after = match[:, :-2], match[:, 1:-1], match[:, 2:]
    rise = after - before
    shift = rise / np.maximum(2 * (2 * here - before - after), 1e-9)
    height = np.minimum(here + rise * shift / 4, 1) * ((here > before) & (here >= after))
    best = np.arange(len(frames)), np.argmax(height - _OCTAVE_COST, axis=1)
    period = _LAGS[1:-1][best[1]] + np.clip(shift[best], -0.5, 0.5)
    return RATE / period, np.maximum(height[best], 0), energy / (_WINDOW @ _WINDOW)
