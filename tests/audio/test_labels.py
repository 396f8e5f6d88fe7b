"""Label files in and out."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import asdscreen
from asdscreen import audio
from asdscreen.audio._label_files import read_tiers
from asdscreen.audio._segments import frames_in, marked_segments, tracked
from asdscreen.core import Reading

QUICK = {"sets": "vftd", "jobs": 1}


@pytest.fixture
def folder(tmp_path, crying):
    """Holds `a.wav`, of some seconds of simulated crying."""
    audio.write_samples(tmp_path / "a.wav", crying[: 6 * audio.RATE])
    return tmp_path


def marked(folder, text, name="a.txt", encoding="utf-8", **options):
    (folder / name).write_bytes(text.encode(encoding))
    return asdscreen.extract_cry_features(folder, labels=folder, **QUICK | options)


def spans(found):
    return found.units[["start", "end"]].to_numpy().tolist()


def short_grid(*marks, start=0):
    head = f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n{start}\n6\n<exists>\n1\n'
    rows = "\n".join(f'{on}\n{off}\n"{label}"' for on, off, label in marks)
    return f'{head}"IntervalTier"\n"cries"\n0\n6\n{len(marks)}\n{rows}'


def elan(slots, header=""):
    return (
        f"<ANNOTATION_DOCUMENT><HEADER>{header}</HEADER><TIME_ORDER>{slots}</TIME_ORDER>"
        '<TIER TIER_ID="default"><ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a1" '
        'TIME_SLOT_REF1="a" TIME_SLOT_REF2="b"><ANNOTATION_VALUE/></ALIGNABLE_ANNOTATION>'
        "</ANNOTATION></TIER></ANNOTATION_DOCUMENT>"
    )


@pytest.mark.parametrize("label_format", ["textgrid", "audacity"])
def test_labels_that_we_wrote_give_the_features_of_detection(tmp_path, save, label_format):
    """The recordings share one name, span several blocks, and one has no cry."""
    for seed, child in enumerate(["ASD/a", "ASD/b", "TD/a"]):
        samples = np.concatenate([audio.simulate_crying(seed + n) for n in (0, 5)])
        save(tmp_path / "cries" / child / "1.wav", samples, 44_100)
    save(tmp_path / "cries/TD/a/hiss.wav", np.random.default_rng(0).normal(0, 0.1, audio.RATE))
    source, labels = tmp_path / "cries", tmp_path / "labels"
    found = asdscreen.extract_cry_features(source, write_labels=labels, label_format=label_format)
    again = asdscreen.extract_cry_features(source, labels=labels)
    assert len(list(labels.rglob("*.*"))) == 4
    assert (found.settings.units, again.settings.units) == ("detected", "marked")
    assert audio.settings_in(again.units) == again.settings
    tables = (each.units.drop(columns=audio.SETTINGS_COLUMN) for each in (found, again))
    pd.testing.assert_frame_equal(*tables, check_exact=True)
    assert again.rejected["reason"].tolist() == ["no cry is marked in it"]


def test_every_sample_gives_its_count_or_asks_for_the_tier(shared, folder):
    samples = shared / "audio/labels"
    [manifest] = samples.glob("*.tsv")
    for name, count in pd.read_table(manifest)[["file", "non_empty_intervals"]].to_numpy():
        file = folder / f"a.{name.split('.')[1]}"
        file.write_bytes((samples / name).read_bytes())
        recordings, tiers = audio.list_recordings(folder / "a.wav"), [None]
        if file.suffix != ".txt":
            with pytest.raises(asdscreen.InputError, match="marks the cries with --tier") as asked:
                audio.with_labels(recordings, Reading(labels=file))
            tiers = asked.value.choices
        read = (audio.with_labels(recordings, Reading(labels=file, tier=tier)) for tier in tiers)
        assert sum(len(each.labels.spans[0]) for each in read) == count
    assert read_tiers(samples / "audacity_comma.txt", "")[None][0].start == 43352.824046


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.txt", "\ufeff2,5\t3,25\tpłacz\r\n\\\t100\t900\r\n\r\n0,5\t1,5\r\n", "utf-8"),
        ("A.TXT", "0.5 1.5 cry\n2.5 3.25 a loud cry", "utf-16"),
        ("a.wav.textgrid", short_grid((0.5, 1.5, "é"), (1.5, 2.5, ""), (2.5, 3.25, "c")), "utf-16"),
    ],
)
def test_files_as_people_save_them_give_the_same_marks(folder, name, text, encoding):
    assert spans(marked(folder, text, name, encoding)) == [[0.5, 1.5], [2.5, 3.25]]


def test_elans_times_count_from_its_offset_into_the_recording(folder):
    slots = (
        '<TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="0"/><TIME_SLOT TIME_SLOT_ID="b" TIME_VALUE="750"/>'
    )
    media = (
        '<MEDIA_DESCRIPTOR MEDIA_URL="file:///a.mp4" TIME_ORIGIN="9"/>'
        '<MEDIA_DESCRIPTOR MEDIA_URL="file:///a.wav" TIME_ORIGIN="500"/>'
    )
    assert spans(marked(folder, elan(slots, media), "a.eaf")) == [[0.5, 1.25]]


def test_only_the_labels_named_are_cries(folder):
    text = "0.5\t1.5\tCry\n2\t3\tlaugh\n4\t5\tcry"
    assert spans(marked(folder, text, cry_label="cry")) == [[0.5, 1.5], [4, 5]]
    assert "'Cry', 'laugh' or 'cry'" in marked(folder, text).recordings.notes[-1]
    with pytest.raises(asdscreen.InputError, match="Did you mean 'cry'"):
        marked(folder, text, cry_label="crry")


def test_marks_and_recordings_that_give_nothing_are_named(folder, crying):
    audio.write_samples(folder / "b.wav", crying)
    found = marked(folder, "0.5\t1.5\n1\t2\n3\t3\n4\t4.01\n5.5\t6.05\n5.9\t8\n40\t41\n-1\t1")
    assert spans(found) == [[0.5, 1.5], [1, 2], [4, 4.01], [5.5, 6]]
    assert found.file_faults == (
        "Left out b.wav: it has no label file.",
        "Used a.wav, though its marks at -1.00–1.00 s, 5.90–8.00 s and 40.00–41.00 s cannot be "
        "used, lying outside the recording's 6.00 s.",
        "Used a.wav, though its mark at 3.00–3.00 s cannot be used, having no length.",
        "Used a.wav, though its mark at 4.00–4.01 s had to be lengthened to 0.05 s.",
    )


def test_a_hoarse_mark_lacks_only_its_pitch_and_a_silent_one_is_named(tmp_path):
    hiss = np.random.default_rng(0).normal(0, 0.1, audio.RATE)
    audio.write_samples(tmp_path / "a.wav", np.r_[hiss, 0 * hiss])
    found = marked(tmp_path, "0.1\t0.9\n1.1\t1.9", sets="is09,sone,vftd")
    [row] = found.units[list(found.feature_names)].to_numpy()
    assert np.isnan(row).tolist() == [name.startswith("f0_") for name in found.feature_names]
    assert "1.10–1.90 s cannot be used, holding no sound" in found.file_faults[0]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "1\t2\nShe cried here.", "a.txt: line 2 is not one of Audacity's"),
        ("a.txt", "2\t1", "line 1 is not"),
        ("a.txt", "1\tinf", "line 1 is not"),
        ("a.txt", "1\t2\tcafé", "not Unicode text"),
        ("a.TextGrid", "", "is not a TextGrid"),
        ("a.TextGrid", short_grid((-1, 1, "cry"), start=-1), "begin below zero"),
        ("a.eaf", "<ANNOTATION_DOCUMENT>", "is not ELAN's"),
        ("a.eaf", elan('<TIME_SLOT TIME_SLOT_ID="a"/><TIME_SLOT TIME_SLOT_ID="b"/>'), "no time"),
        ("b.txt", "1\t2", "no label file here has a recording's name"),
    ],
)
def test_a_bad_label_file_is_one_clear_error(folder, name, text, message):
    with pytest.raises(asdscreen.InputError, match=message):
        marked(folder, text, name, "cp1252")


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["x/1.txt", "y/1.txt", "z/1.txt"], {0: "x/1.txt", 1: "y/1.txt"}),
        (["ASD/y/1.eaf", "TD/y/1.eaf", "Anna/2.txt"], {1: "ASD/y/1.eaf", 2: "Anna/2.txt"}),
        (["1.txt"], "could be for 'x/1.wav' or 'y/1.wav'"),
        (["2.txt", "2.eaf"], "could each be for 'y/2.wav'"),
    ],
)
def test_namesakes_are_told_apart_by_their_folders_or_refused(tmp_path, labels, expected):
    recordings = [tmp_path / "ASD" / name for name in ("x/1.wav", "y/1.wav", "y/2.wav")]
    for file in (tmp_path / "labels" / name for name in labels):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    if isinstance(expected, str):
        with pytest.raises(asdscreen.InputError, match=expected):
            audio.match_label_files(recordings, tmp_path / "labels")
    else:
        found = audio.match_label_files(recordings, tmp_path / "labels")
        assert found == {row: tmp_path / "labels" / name for row, name in expected.items()}


def test_no_label_file_is_ever_replaced(folder, crying):
    def write():
        return asdscreen.extract_cry_features(folder, write_labels=folder, **QUICK).saved_labels

    assert write() == write() == [f"Labels: 1 file in {folder}"]
    (folder / "a.TextGrid").write_text("corrected")
    for name in "bc":
        audio.write_samples(folder / f"{name}.wav", crying)
    (folder / "b.eaf").write_text("my own")
    *kept, _ = write()
    assert [said.split()[1] for said in kept] == [f"{folder / n}," for n in ("a.TextGrid", "b.eaf")]
    assert (folder / "a.TextGrid").read_text() == "corrected"
    labels = sorted(path.name for path in folder.iterdir() if path.suffix != ".wav")
    assert labels == ["a.TextGrid", "b.eaf", "c.TextGrid"]
    with pytest.raises(asdscreen.OutputError, match="Name another folder with --write-labels"):
        asdscreen.extract_cry_features(folder, write_labels=folder / "a.wav")


def test_marks_that_overlap_are_written_whole(folder):
    marked(folder, "0.5\t1.5\n1\t2", write_labels=folder / "new")
    assert read_tiers(folder / "new/a.txt", "")[None] == [(0.5, 1.5, "cry"), (1, 2, "cry")]


def test_a_stopped_run_is_not_resumed_with_other_marks(folder):
    recordings, counts = audio.list_recordings(folder), []
    for text in ("1\t2\n9\t10", "1\t2\n9\t10", "1\t3"):
        (folder / "a.txt").write_text(text)
        labelled = audio.with_labels(recordings, Reading(labels=folder))
        found = audio.extract_features(labelled, resume_folder=folder / "kept")
        counts.append((found.n_resumed, len(found.file_faults)))
    assert counts == [(0, 1), (1, 1), (0, 0)]


@given(
    marks=st.lists(st.tuples(st.floats(0, 3.8), st.floats(0.05, 2)), max_size=4),
    size=st.integers(9_000, 70_000),
)
def test_marks_get_their_own_samples_wherever_blocks_end(crying, marks, size):
    samples, wanted = crying[: 4 * audio.RATE], sorted((on, on + length) for on, length in marks)
    stretches = tracked(np.split(samples, range(size, len(samples), size)))
    segments = list(marked_segments(stretches, wanted))
    assert [each.span for each in segments] == wanted
    for each in segments:
        on, off = frames_in(each.span)
        assert len(each.track.f0) == min(off, 397) - on
        np.testing.assert_array_equal(each.samples, samples[on * 160 :][: len(each.samples)])
