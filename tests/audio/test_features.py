import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from asdscreen import audio
from asdscreen.audio import _spectra as spectra
from asdscreen.audio._features import FUNCTIONALS, deltas, functionals, smoothed, vftd
from asdscreen.core import CRIES, InputError

CUT = audio.CrySettings(already_cut=True)
NAMES = audio.feature_names(CUT)
GOLDEN = ["16k_s16", "2-50666-A_16k", "3-152007-A_16k", "4-167077-A_16k", "4-185575-A_16k"]


def table(result):
    return pd.DataFrame(result.features, columns=NAMES)


@pytest.fixture(params=GOLDEN)
def golden(shared, request):
    values = json.loads((shared / f"golden/audio/cry_{request.param}.json").read_text())
    return values, shared / "audio" / values["file"]


@pytest.mark.parametrize(("precision", "slack"), [(np.float64, 1), (np.float32, 100)])
def test_mfcc_and_vftd_match_librosa(golden, precision, slack):
    values, path = golden
    mfcc = spectra.mfcc(spectra.frames_of(audio.read_samples(path).astype(precision)), 0, 8000)
    assert len(mfcc) == values["n_frames"]
    ours = [*mfcc[:5], mfcc[values["loudest_frame_index"]], mfcc.mean(axis=0)]
    theirs = [*values["mfcc_first_frames"], values["mfcc_loudest_frame"], values["mfcc_mean"]]
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-4 * slack)
    np.testing.assert_allclose(vftd(mfcc.T), values["mfcc_vftd"], rtol=1e-6 * slack)


def test_median_pitch_is_within_five_percent_of_praat(golden):
    values, path = golden
    ours = table(audio.analyse_file(path, CUT))["f0_median"].item()
    assert ours == pytest.approx(values["f0_median_hz"], rel=0.05)


def test_loudness_of_a_sine():
    sine = 0.1 * np.sin(2 * np.pi * 1000 * np.arange(2000) / audio.RATE)
    sones = spectra.sone(spectra.frames_of(sine), 0, 8000)
    np.testing.assert_allclose(
        sones[0, 5:11], [0.252, 1.607, 6.274, 10.854, 8.054, 4.617], atol=1e-3
    )


def test_contours_of_a_sine():
    sine = 0.3 * np.sin(2 * np.pi * 510 * np.arange(audio.RATE) / audio.RATE)
    row = table(audio.analyse_samples(sine, audio.RATE, CUT)).iloc[0]
    expected = {"energy_mean": 0.1, "zcr_mean": 1020 / 16000, "voicing_mean": 1, "f0_mean": 510}
    assert row[list(expected)].to_dict() == pytest.approx(expected, rel=0.01)


@given(st.integers(0, 2**32 - 1), st.integers(5, 300))
def test_functionals_match_scipy(seed, n):
    x = np.random.default_rng(seed).gamma(2, size=n)
    line = stats.linregress(np.arange(n), x)
    error = np.mean((x - line.intercept - line.slope * np.arange(n)) ** 2)
    expected = [
        *(x.mean(), x.std(), stats.skew(x), stats.kurtosis(x, fisher=False)),
        *(x.min(), x.max(), np.ptp(x), x.argmin() / (n - 1), x.argmax() / (n - 1)),
        *(line.slope, line.intercept, error),
    ]
    np.testing.assert_allclose(functionals(x[None])[0], expected, atol=1e-9)


def test_a_ramp_keeps_its_slope_and_a_flat_contour_has_no_shape():
    ramp = 3.0 * np.arange(12)[None]
    np.testing.assert_allclose(deltas(smoothed(ramp))[0, 3:-3], 3)
    flat = dict(zip(FUNCTIONALS, functionals(np.full((1, 9), 0.1))[0], strict=True))
    assert flat["skewness"] == flat["kurtosis"] == 0


@pytest.mark.parametrize("gain", [0.01, 0.3, 1.6])
def test_gain_changes_no_unit_and_no_feature(crying, gain):
    plain, scaled = (audio.analyse_samples(crying * g, audio.RATE) for g in (1, gain))
    np.testing.assert_array_equal(scaled.times, plain.times)
    np.testing.assert_allclose(scaled.features, plain.features, rtol=1e-3, atol=2e-3)
    assert scaled.facts.level - plain.facts.level == pytest.approx(20 * np.log10(gain), abs=1e-3)


def test_sound_outside_the_band_changes_nothing(crying):
    time = np.arange(len(crying)) / audio.RATE
    outside = 0.003 * (np.sin(2 * np.pi * 50 * time) + np.sin(2 * np.pi * 5500 * time))
    plain, mixed = (audio.analyse_samples(crying + more, audio.RATE) for more in (0, outside))
    np.testing.assert_allclose(*(table(r).filter(like="vftd") for r in (mixed, plain)), rtol=0.05)


@pytest.mark.parametrize(("sets", "count"), [(("is09",), 385), (("vftd",), 32), (("sone",), 361)])
def test_a_set_alone_gives_the_same_values(crying, sets, count):
    settings = audio.CrySettings(feature_sets=sets)
    names = list(audio.feature_names(settings))
    assert len(names) == count
    whole = table(audio.analyse_samples(crying, audio.RATE))
    part = audio.analyse_samples(crying, audio.RATE, settings).features
    np.testing.assert_allclose(part, whole[names], atol=1e-9)


def test_names_tell_features_from_facts():
    assert all(map(CRIES.measures, NAMES))
    assert not any(map(CRIES.measures, audio.FACT_NAMES))
    assert all(map(CRIES.describes, audio.FACT_NAMES))


def test_settings_survive_being_saved():
    settings = audio.CrySettings(already_cut=True, high_hz=7000, feature_sets=("vftd", "is09"))
    assert audio.CrySettings(**json.loads(json.dumps(asdict(settings)))) == settings
    assert audio.settings_in(pd.DataFrame({"recording_analysis": [str(settings)] * 2})) == settings
    assert audio.settings_in(pd.DataFrame({"child": ["a"]})) is None
    with pytest.raises(InputError, match="may not be comparable"):
        audio.settings_in(pd.DataFrame({"recording_analysis": [str(settings), str(CUT)]}))
    with pytest.raises(InputError, match="version 0"):
        audio.CrySettings(method=0)
