import struct

import av
import numpy as np
import pytest

from asdscreen import audio

CUT = audio.CrySettings(already_cut=True)
PAPERS_TWO = [audio.feature_names(CUT).index(name) for name in ("mfcc7_vftd", "sone6_vftd")]


def test_every_format_of_one_cry_gives_the_same_units(shared):
    folder = shared / "audio/formats"
    expected = audio.analyse_file(folder / "cry_16k_s16.wav")
    for path in folder.iterdir():
        result = audio.analyse_file(path)
        is_lossless = path.suffix in (".wav", ".flac")
        np.testing.assert_allclose(result.times, expected.times, atol=0.04, err_msg=path.name)
        np.testing.assert_allclose(
            result.features[:, PAPERS_TWO],
            expected.features[:, PAPERS_TWO],
            rtol=0.01 if is_lossless else 0.15,
            err_msg=path.name,
        )


@pytest.mark.parametrize(
    ("name", "codec", "rate", "channels"),
    [
        ("12:30 take #1.wav", "pcm_s24le", 96_000, 8),
        ("memo.m4a", "alac", 48_000, 2),
        ("memo.aac", "aac", 22_050, 1),
        ("memo.aiff", "pcm_s16be", 11_025, 2),
        ("call.wav", "pcm_mulaw", 8000, 1),
        ("camera.mts", "ac3", 48_000, 2),
    ],
)
def test_other_rates_channels_and_codecs(tmp_path, save, crying, name, codec, rate, channels):
    path = save(tmp_path / name, [crying] * channels, rate, codec)
    result, expected = audio.analyse_file(path), audio.analyse_samples(crying, audio.RATE)
    np.testing.assert_allclose(result.times, expected.times, atol=0.1)
    assert (result.facts.codec, result.facts.sample_rate) == (codec, rate)
    assert result.facts.channels == channels


def test_format_is_told_by_content(tmp_path, save, crying):
    path = save(tmp_path / "a.flac", crying, codec="flac").rename(tmp_path / "a.mp3")
    by_name, by_bytes = audio.analyse_file(path), audio.analyse_file(path.read_bytes())
    assert by_name.facts.container == "flac"
    np.testing.assert_array_equal(by_name.features, by_bytes.features)


@pytest.mark.parametrize("codec", ["aac", "mp3"])
def test_joined_files_may_differ_in_rate(tmp_path, save, crying, codec):
    parts = [save(tmp_path / f"{rate}.{codec}", crying, rate, codec) for rate in (16_000, 44_100)]
    seconds = audio.analyse_file(b"".join(part.read_bytes() for part in parts)).facts.seconds
    assert seconds == pytest.approx(2 * len(crying) / audio.RATE, abs=0.3)


def test_a_stretch_is_read_across_blocks(tmp_path, save, crying):
    samples = np.tile(crying, 3)
    stretch = audio.read_samples(save(tmp_path / "a.wav", samples), 15.5, 18)
    np.testing.assert_array_equal(stretch, samples[248_000:288_000])


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (None, "missing"),
        (b"", "empty"),
        (b"not a recording" * 50, "broken"),
        (b"RIFF\x24\0\0\0WAVEfmt ", "broken"),
        (b"ffconcat version 1.0\nfile good.wav\n", "broken"),
    ],
)
def test_files_that_are_no_recording(tmp_path, save, crying, contents, cause):
    save(tmp_path / "good.wav", crying)
    if contents is not None:
        (tmp_path / "a.wav").write_bytes(contents)
    assert audio.analyse_file(tmp_path / "a.wav").cause == cause


def test_damage_inside_the_sound_is_not_skipped(tmp_path, save, crying):
    path = save(tmp_path / "a.mp3", crying, codec="mp3")
    contents = bytearray(path.read_bytes())
    contents[10_000:14_000] = b"\x01" * 4000
    assert audio.analyse_file(bytes(contents)).cause == "broken"


@pytest.mark.parametrize(
    ("samples", "rate", "cause"),
    [
        (np.zeros(0), 16_000, "empty"),
        (np.ones(3), 44_100, "empty"),
        (np.ones(300), 16_000, "too-short"),
        (np.zeros(16_000), 16_000, "silent"),
        (np.full(16_000, 0.5), 16_000, "silent"),
        (np.full(16_000, np.nan), 16_000, "broken"),
        (np.ones(16_000), 4000, "too-narrow"),
    ],
)
@pytest.mark.parametrize("settings", [audio.CrySettings(), CUT])
def test_sound_that_cannot_be_used(samples, rate, cause, settings):
    assert audio.analyse_samples(samples, rate, settings).cause == cause


def test_a_long_recording_is_not_one_cut_cry(crying):
    assert audio.analyse_samples(np.tile(crying, 4), audio.RATE, CUT).cause == "too-long"


def test_clipping_and_noise_are_reported(crying):
    hiss = np.random.default_rng(0).normal(0, 0.04, len(crying))
    clean, clipped, noisy = (
        list(audio.analyse_samples(samples, audio.RATE).facts.faults())
        for samples in (crying, (crying * 8).clip(-1, 1), crying + hiss)
    )
    assert clean == []
    assert "clipped" in clipped[0]
    assert "noisy" in noisy[0]


def test_a_tag_in_another_encoding_does_no_harm(tmp_path):
    def chunk(name, body):
        return name + struct.pack("<I", len(body)) + body

    layout = chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, 16_000, 32_000, 2, 16))
    title = chunk(b"LIST", b"INFO" + chunk(b"INAM", "bébé\0\0".encode("cp1252")))
    path = tmp_path / "tagged.wav"
    path.write_bytes(chunk(b"RIFF", b"WAVE" + layout + title + chunk(b"data", bytes(32_000))))
    assert len(audio.read_samples(path)) == 16_000


@pytest.mark.parametrize("suffix", ["mkv", "mp4"])
def test_the_default_sound_track_is_taken_and_not_the_first(tmp_path, crying, suffix):
    with av.open(tmp_path / f"two.{suffix}", "w") as file:
        tracks = [file.add_stream("aac", rate=audio.RATE, layout="mono") for _ in range(2)]
        tracks[1].disposition = av.stream.Disposition.default.value
        for track, samples in zip(tracks, (0 * crying, crying), strict=True):
            frame = av.AudioFrame.from_ndarray(samples[None, : 3 * audio.RATE], "flt", "mono")
            frame.rate = audio.RATE
            file.mux([*track.encode(frame), *track.encode(None)])
    assert len(audio.analyse_file(tmp_path / f"two.{suffix}").times) == 2
