"""One cry unit to one row of features."""

from functools import cache

import numpy as np

from asdscreen.audio import _spectra as spectra
from asdscreen.audio._pitch import PitchTrack
from asdscreen.audio._segments import Segment, has_pitch
from asdscreen.audio._settings import HOP, CrySettings
from asdscreen.core import Floats, Ints

FUNCTIONALS = (
    *("mean", "sd", "skewness", "kurtosis", "min", "max", "range"),
    *("min_at", "max_at", "slope", "offset", "line_error"),
)
_IS09 = ("energy", "zcr", "voicing", "f0", *(f"mfcc{n}" for n in range(1, spectra.N_CEPSTRA)))
_UNIT_RMS = 0.1
_JUMP_OCTAVES, _FAR_OCTAVES = 0.4, 0.5
_SHORTEST_SHIFT_FRAMES = 15


@cache
def feature_names(settings: CrySettings) -> tuple[str, ...]:
    """Name the features that these settings give, in order."""
    sets = settings.feature_sets
    sones = tuple(f"sone{n}" for n in spectra.bark_bands(settings.low_hz, settings.high_hz))
    summarised = _IS09 * ("is09" in sets) + sones * ("sone" in sets)
    return (
        "f0_median",
        *(f"{contour}_vftd" for contour in (_IS09 + sones) * ("vftd" in sets)),
        *(
            f"{contour}{order}_{functional}"
            for order in ("", "_delta")
            for contour in summarised
            for functional in FUNCTIONALS
        ),
    )


def unit_features(unit: Segment, settings: CrySettings) -> Floats:
    """Give the values of `feature_names`, from the unit in the settings' band at one level."""
    sets, band = settings.feature_sets, (settings.low_hz, settings.high_hz)
    samples = spectra.band_passed(unit.samples, *band)
    frames = spectra.frames_of(samples * (_UNIT_RMS / np.sqrt(np.mean(samples**2))))
    voiced = trusted_frames(unit.track)
    if is_hoarse := not len(voiced):  # Only a marked unit can be.
        voiced = np.arange(len(frames))
    f0 = unit.track.f0[voiced].astype(float)
    is09 = np.vstack(
        [
            np.sqrt(np.einsum("ij,ij->i", *[spectra.central_windows(frames)] * 2) / spectra.WINDOW),
            _crossing_rate(samples),
            unit.track.periodicity,
            # A zero for each unvoiced frame would swamp every statistic of the pitch.
            np.interp(np.arange(len(frames)), voiced, f0),
            spectra.mfcc(frames, *band).T[1:],
        ]
    )
    nothing = is09[:0]
    sones = nothing if sets == ("is09",) else spectra.sone(frames, *band).T
    smooth = smoothed(
        np.vstack([is09 if "is09" in sets else nothing, sones if "sone" in sets else nothing])
    )
    features = np.concatenate(
        [
            [np.median(f0)],
            vftd(np.vstack([is09, sones])) if "vftd" in sets else [],
            functionals(np.vstack([smooth, deltas(smooth)])).ravel(),
        ]
    )
    if is_hoarse:
        features[[name.startswith("f0_") for name in feature_names(settings)]] = np.nan
    return features


def vftd(contours: Floats) -> Floats:
    """Give each row's variance of the frame-wise temporal derivative (Khozaei et al. 2020)."""
    return np.diff(contours).var(axis=1)


def smoothed(contours: Floats) -> Floats:
    """Average each row over three frames."""
    wide = _edge_padded(contours, 1)
    return (wide[:, :-2] + contours + wide[:, 2:]) / 3


def deltas(contours: Floats) -> Floats:
    """Give each row's regression slope over two frames on each side."""
    wide = _edge_padded(contours, 2)
    return (wide[:, 3:-1] - wide[:, 1:-3] + 2 * (wide[:, 4:] - wide[:, :-4])) / 10


def functionals(contours: Floats) -> Floats:
    """Give the `FUNCTIONALS` of each row (Schuller, Steidl and Batliner 2009).

    Positions are shares of the unit's length, and slopes are per frame. A flat row has a
    skewness and a kurtosis of 0.
    """
    n = contours.shape[1]
    mean, low, high = contours.mean(axis=1), contours.min(axis=1), contours.max(axis=1)
    centred = contours - mean[:, None]
    squared = centred * centred
    variance = squared.mean(axis=1)
    spread = np.where(high > low, variance, np.inf)
    time = np.arange(n) - (n - 1) / 2
    slope = centred @ time / (time @ time)
    return np.column_stack(
        [
            *(mean, np.sqrt(variance)),
            np.vecdot(squared, centred) / n / spread**1.5,
            np.vecdot(squared, squared) / n / spread**2,
            *(low, high, high - low),
            *(contours.argmin(axis=1) / (n - 1), contours.argmax(axis=1) / (n - 1)),
            *(slope, mean + slope * time[0]),
            np.maximum(variance - slope**2 * (time @ time) / n, 0),
        ]
    )


def trusted_frames(track: PitchTrack) -> Ints:
    """Give the frames with a pitch, but for brief leaps away from the unit's usual one.

    In a quick glide or a rough patch the tracker takes a loud overtone for the pitch.
    """
    if not len(voiced := np.flatnonzero(has_pitch(track))):
        return voiced
    octaves = np.log2(track.f0[voiced])
    piece = np.append(0, np.cumsum(np.abs(np.diff(octaves)) > _JUMP_OCTAVES))
    is_lasting = np.bincount(piece)[piece] >= _SHORTEST_SHIFT_FRAMES
    is_near = np.abs(octaves - np.sort(octaves)[len(octaves) // 2]) <= _FAR_OCTAVES
    return voiced[is_lasting | is_near]


def _crossing_rate(samples: spectra.Reals) -> Floats:
    """Give the share of each frame's samples at which the sign changes."""
    is_negative = samples < 0
    crossings = np.flatnonzero(is_negative[1:] != is_negative[:-1])
    starts = np.arange(len(spectra.frames_of(samples))) * HOP + spectra.MARGIN
    before, by_the_end = np.searchsorted(crossings, [starts, starts + spectra.WINDOW])
    return (by_the_end - before) / spectra.WINDOW


def _edge_padded(contours: Floats, n_frames: int) -> Floats:
    return np.hstack([*[contours[:, :1]] * n_frames, contours, *[contours[:, -1:]] * n_frames])
