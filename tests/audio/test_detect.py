import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_limits

from asdscreen import audio
from asdscreen.audio._cues import shipped_rivals
from asdscreen.audio._segments import tracked, voiced_segments

PAUSE = np.zeros(audio.RATE // 2)


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with threadpool_limits(1):
        yield


def voice(f0, n_harmonics=6):
    hz = np.arange(1, n_harmonics + 1)[:, None] * f0
    waves = np.sin(2 * np.pi * hz.cumsum(axis=1) / audio.RATE) * (hz < 7000) * f0 / hz
    return 0.2 * waves.sum(axis=0)


def arch(pitch):
    return pitch * (0.9 + 0.15 * np.sin(np.linspace(0, np.pi, audio.RATE)))


def heard(*sounds):
    samples = np.concatenate([PAUSE, *(part for sound in sounds for part in (sound, PAUSE))])
    noise = np.random.default_rng(0).normal(0, 1e-3, len(samples))
    return audio.analyse_samples(samples + noise, audio.RATE)


def test_every_public_recording_decodes_and_cries_are_told_from_the_rest(shared):
    found = audio.extract_features(audio.list_recordings(shared / "audio/MANIFEST.csv"))
    files = found.recordings.table["file"]
    assert len(files) == 565
    assert set(found.rejected["cause"]) == {"no-cry", "copy"}
    has_cry = files.isin(found.units["file"])
    is_cry = files.str.startswith("esc10/crying")
    assert has_cry[is_cry].sum() >= 38
    assert has_cry[files.str.startswith("esc10/") & ~is_cry].sum() <= 5
    assert has_cry[files.str.startswith("donateacry/")].mean() >= 0.83
    assert np.isfinite(found.units[list(found.feature_names)]).all(axis=None)


def test_childrens_sentences_are_refused_but_by_the_released_analysis(shared):
    """Most of these were trained on, so this guards the code and measures nothing."""
    listed = pd.read_csv(shared / "audio/detection/MANIFEST.csv").query("kind == 'child speech'")
    files = [shared / "audio/detection" / file for file in listed["file"][::3]]
    n_found = {
        method: sum(
            isinstance(audio.analyse_file(file, audio.CrySettings(method=method)), audio.Units)
            for file in files
        )
        for method in (2, 3)
    }
    assert n_found[2] == 57
    assert n_found[3] <= 4


def test_no_rival_counts_a_higher_or_brighter_voice_against_a_cry():
    for rival in shipped_rivals():
        assert min(rival.weights.get(cue, 0) for cue in ("pitch", "brightness")) >= 0


def test_a_voice_in_quick_pulses_is_laughter_and_no_cry():
    pulses = 10 ** (0.55 * (np.cos(2 * np.pi * 5 * np.arange(audio.RATE) / audio.RATE) - 1))
    assert heard(*[voice(arch(450)) * pulses] * 2).cause == "no-cry"


@pytest.mark.parametrize("pitch", [330, 450, 700, 1000, 1400, 1900, 2600])
def test_cries_are_found_and_measured_at_any_pitch(pitch):
    result = heard(voice(arch(pitch)), voice(arch(pitch)))
    np.testing.assert_allclose(result.times, [[0.5, 1.5], [2, 3]], atol=0.04)
    np.testing.assert_allclose(result.features[:, 0], np.median(arch(pitch)), rtol=0.02)


def test_a_flat_shrill_cry_among_others_is_kept():
    result = heard(voice(arch(450)), voice(np.full(audio.RATE, 1800), 1), voice(arch(450)))
    assert result.features[1, 0] == pytest.approx(1800, rel=0.02)


@pytest.mark.parametrize(("seconds", "highest"), [(0.1, 470), (0.3, 1350)])
def test_a_leap_in_pitch_counts_only_if_it_lasts(seconds, highest):
    leap = voice(np.full(int(seconds * audio.RATE), 1350))
    [features] = heard(np.concatenate([leap, voice(arch(450))])).features
    at = audio.feature_names(audio.CrySettings()).index("f0_max")
    assert features[at] == pytest.approx(highest, rel=0.03)


@pytest.mark.parametrize(
    "sound",
    [
        pytest.param(voice(arch(120), 25), id="man"),
        pytest.param(voice(arch(230), 12), id="woman"),
        pytest.param(voice(np.full(audio.RATE, 440)), id="note"),
        pytest.param(voice(np.full(audio.RATE, 2000), 1), id="beep"),
        pytest.param(voice(arch(700), 1), id="whistle"),
        pytest.param(voice(700 + 200 * np.sin(np.arange(12 * audio.RATE) / 5000)), id="siren"),
        pytest.param(np.random.default_rng(1).normal(0, 0.1, audio.RATE), id="hiss"),
    ],
)
def test_other_sounds_are_no_cry(sound):
    assert heard(sound, sound).cause == "no-cry"


def test_a_faint_cry_beside_a_loud_one_is_left_out():
    assert len(heard(voice(arch(450)), 0.03 * voice(arch(400))).times) == 1


@pytest.mark.parametrize("size", [7001, 50_000])
def test_units_do_not_depend_on_where_blocks_end(crying, size):
    samples = crying[: 5 * audio.RATE]
    blocks = np.split(samples, range(size, len(samples), size))
    whole, streamed = (list(voiced_segments(tracked(each))) for each in ([samples], blocks))
    assert [s.span for s in streamed] == [s.span for s in whole]
    assert [s.background for s in streamed] == pytest.approx([s.background for s in whole], 1e-3)
    for ours, expected in zip(streamed, whole, strict=True):
        np.testing.assert_array_equal(ours.samples, expected.samples)


def test_an_endless_voice_is_not_held_in_memory():
    blocks = [voice(np.full(10 * audio.RATE, 400)).astype(np.float32)] * 7
    assert 30 <= max(np.ptp(each.span) for each in voiced_segments(tracked(blocks))) < 45
