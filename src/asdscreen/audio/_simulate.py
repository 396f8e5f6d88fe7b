"""Simulated cries. They exercise the method, and say nothing about how any real child sounds."""

from pathlib import Path

import numpy as np
import pandas as pd

from asdscreen.audio._decode import write_samples
from asdscreen.audio._listing import Recordings
from asdscreen.audio._settings import RATE
from asdscreen.core import Floats, Source

_HARMONICS = np.arange(1, 11)[:, None]
_N_CRIES = (6, 15)
_MARKED_SHARE = 0.25
_FLUTTER_HZ, _FLUTTER_DB = 25, 6
_FLUTTERING_BANDS = ((1000, 2000), (2000, 3400))
_NOISE = 0.001


def simulate_recordings(children: pd.DataFrame, marked: pd.Series, folder: Path) -> Recordings:
    """Write a recording for each row of `children`, whose columns go with it.

    In about a quarter of a `marked` child's cries, one of two bands flutters. That sign is
    invented.
    """
    names = [f"simulated-{number}" for number in range(1, len(children) + 1)]
    table = children.assign(file=[f"{name}.wav" for name in names], child=names)
    paths = tuple(folder / file for file in table["file"])
    for seed, (path, is_marked) in enumerate(zip(paths, marked, strict=True)):
        write_samples(path, simulate_crying(seed, is_marked=is_marked))
    return Recordings(table, paths, Source("simulated recordings", simulated=True))


def simulate_crying(seed: int, *, is_marked: bool = False) -> Floats:
    """Give some cries in one voice, with pauses and a little noise, at the analysis rate."""
    random = np.random.default_rng(seed)
    pitch, formants = random.uniform(370, 500), random.normal((1200, 2800), (100, 150))
    n_cries = random.integers(*_N_CRIES)
    flutters = is_marked & (random.permutation(n_cries) < _MARKED_SHARE * n_cries)
    pieces = [np.zeros(RATE // 4)]
    for flutter in flutters:
        band = _FLUTTERING_BANDS[random.integers(2)] if flutter else (0, 0)
        pause = np.zeros(int(RATE * random.uniform(0.25, 0.6)))
        pieces += [_cry(random, pitch * random.uniform(0.9, 1.1), formants, band), pause]
    samples = np.concatenate(pieces) * random.uniform(0.2, 0.6)
    return samples + random.normal(0, _NOISE, len(samples))


def _cry(
    random: np.random.Generator, pitch: float, formants: Floats, band: tuple[int, int]
) -> Floats:
    """Make the harmonics of a pitch that rises, wavers and falls."""
    time = np.arange(int(RATE * random.uniform(0.7, 1.4))) / RATE
    arch = np.sin(np.pi * time / time[-1]).clip(min=0)
    knots = np.arange(0, time[-1] + 0.04, 0.04)
    waver = np.interp(time, knots, random.normal(0, 0.012, len(knots)))
    f0 = pitch * (0.85 + random.uniform(0.15, 0.3) * arch + waver)
    hz = _HARMONICS * f0
    peaks = formants * random.uniform(0.92, 1.08, 2)
    gain = (0.3 + sum(1 / (1 + ((hz - peak) / 300) ** 2) for peak in peaks)) / _HARMONICS
    flutter = 10 ** (_FLUTTER_DB / 20 * np.sin(2 * np.pi * _FLUTTER_HZ * time))
    gain *= np.where((band[0] < hz) & (hz < band[1]), flutter, 1)
    voice = (gain * np.sin(_HARMONICS * (2 * np.pi * f0.cumsum() / RATE))).sum(axis=0)
    voice += random.normal(0, 0.03, len(voice))
    return voice / np.abs(voice).max() * arch**0.3
