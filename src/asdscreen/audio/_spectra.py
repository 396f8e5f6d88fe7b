"""Frames and their spectra, mel cepstra and loudness. Each keeps the precision of its input."""

from functools import cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from asdscreen.audio._settings import FRAME, HOP, RATE
from asdscreen.core import Floats

Reals = NDArray[np.floating[Any]]

N_CEPSTRA = 13
WINDOW = 400
MARGIN = (FRAME - WINDOW) // 2
_N_MELS = 26
_HAMMING = np.pad(np.hamming(WINDOW + 1)[:-1], MARGIN)
_HANN = np.hanning(WINDOW)
_FULL_SCALE_DB = 96
_BARK_EDGES = np.array(
    [
        *(0, 100, 200, 300, 400, 510, 630, 770, 920, 1080, 1270, 1480),
        *(1720, 2000, 2320, 2700, 3150, 3700, 4400, 5300, 6400, 7700, 9500),
    ]
)
_TRANSITION_HZ = 100
# Few enough to stay in the processor's cache.
_FRAMES_AT_ONCE = 64


def frames_of(samples: Reals) -> Reals:
    """Give a row for each whole frame, without copying."""
    if len(samples) < FRAME:
        return np.empty((0, FRAME), samples.dtype)
    return sliding_window_view(samples, FRAME)[::HOP]


def central_windows(frames: Reals) -> Reals:
    """Give the 25 ms in the middle of each frame, which is what the features describe."""
    return frames[:, MARGIN:-MARGIN]


def weighted_power(frames: Reals, window: Floats, weights: Reals) -> Reals:
    """Multiply each frame's power spectrum by a matrix that has a row for each bin.

    The window is the transform's length, and may be longer than a frame.
    """
    n_bins = np.flatnonzero(weights.any(axis=1))[-1] + 1
    matrix, taper = weights[:n_bins].astype(frames.dtype), window.astype(frames.dtype)
    width = frames.shape[1]
    windowed = np.zeros((_FRAMES_AT_ONCE, len(window)), frames.dtype)
    result = np.empty((len(frames), matrix.shape[1]), frames.dtype)
    for at in range(0, len(frames), _FRAMES_AT_ONCE):
        some = frames[at : at + _FRAMES_AT_ONCE]
        np.multiply(some, taper[:width], out=windowed[: len(some), :width])
        sizes = np.abs(fft.rfft(windowed[: len(some)])[:, :n_bins])
        np.matmul(sizes * sizes, matrix, out=result[at : at + len(some)])
    return result


def band_gain(size: int, low_hz: float, high_hz: float) -> Reals:
    """Give each bin's gain in a band whose edges slope inwards, so that nothing outside passes."""
    hz = np.arange(size // 2 + 1, dtype=np.float32) * (RATE / size)
    return np.clip(np.minimum(hz - low_hz, high_hz - hz) / _TRANSITION_HZ, 0, 1)


def band_passed(samples: Reals, low_hz: float, high_hz: float) -> Reals:
    size = fft.next_fast_len(len(samples) + FRAME, real=True)
    spectrum = fft.rfft(samples, size) * band_gain(size, low_hz, high_hz)
    return fft.irfft(spectrum, size)[: len(samples)]


def mfcc(frames: Reals, low_hz: float, high_hz: float) -> Reals:
    """Give c0 to c12 of each frame (Davis and Mermelstein 1980, on HTK's mel scale, in dB)."""
    mels = weighted_power(frames, _HAMMING, _mel_triangles(low_hz, high_hz))
    return fft.dct(10 * np.log10(np.maximum(mels, 1e-10)), norm="ortho")[:, :N_CEPSTRA]


def bark_bands(low_hz: float, high_hz: float) -> list[int]:
    """Number from 1 the Bark bands that reach into a range."""
    reaches = (_BARK_EDGES[1:] > low_hz) & (_BARK_EDGES[:-1] < high_hz)
    return (np.flatnonzero(reaches) + 1).tolist()


def sone(frames: Reals, low_hz: float, high_hz: float) -> Reals:
    """Give each frame's loudness in the `bark_bands` (Pampalk, Rauber and Merkl 2002)."""
    weights = _excitation()[:, np.subtract(bark_bands(low_hz, high_hz), 1)]
    phon = 10 * np.log10(np.maximum(weighted_power(central_windows(frames), _HANN, weights), 1))
    return np.where(phon >= 40, np.exp2((phon - 40) / 10), (phon / 40) ** 2.642)


@cache
def _mel_triangles(low_hz: float, high_hz: float) -> Floats:
    corners = np.geomspace(700 + low_hz, 700 + high_hz, _N_MELS + 2) - 700
    hz = fft.rfftfreq(FRAME, 1 / RATE)
    return np.stack([np.interp(hz, corners[at : at + 3], [0, 1, 0]) for at in range(_N_MELS)], 1)


@cache
def _excitation() -> Floats:
    """Map power to bands through the outer ear (Terhardt 1979) and masking (Schroeder 1979)."""
    hz = fft.rfftfreq(WINDOW, 1 / RATE)[1:, None]
    khz = hz / 1000
    ear_db = -3.64 * khz**-0.8 + 6.5 * np.exp(-0.6 * (khz - 3.3) ** 2) - 0.001 * khz**4
    in_band = (hz > _BARK_EDGES[:-1]) & (hz <= _BARK_EDGES[1:])
    bands = np.arange(in_band.shape[1])
    z = bands - bands[:, None] + 0.474
    spread_db = 15.81 + 7.5 * z - 17.5 * np.hypot(1, z)
    gain = 10 ** ((ear_db + _FULL_SCALE_DB) / 10) * (2 / _HANN.sum()) ** 2
    # Far below hearing, and products of smaller weights would be slow subnormal numbers.
    weights = np.maximum((gain * in_band) @ 10 ** (spread_db / 10), 1e-12)
    return np.pad(weights, ((1, 0), (0, 0)))
