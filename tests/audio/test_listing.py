from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asdscreen import audio
from asdscreen.audio._listing import read_folders
from asdscreen.core import InputError


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def listed(folder, *names, **options):
    touch(folder, *names)
    return audio.list_recordings(folder, **options).table.fillna("").to_numpy().tolist()


def from_text(tmp_path, text, **options):
    (tmp_path / "list.csv").write_text(text, encoding="utf-8")
    return audio.list_recordings(tmp_path / "list.csv", **options)


def test_folders_give_outcomes_and_children(tmp_path):
    clutter = ["notes.txt", "LICENSE", "asd/a/._1.wav", "td/Thumbs.db", "__MACOSX/asd/a/1.wav"]
    assert listed(tmp_path, "td/b/day 1/1.M4A", "asd/a/1.wav", "asd/a/memo", *clutter) == [
        ["asd/a/1.wav", "a", "asd"],
        ["asd/a/memo", "a", "asd"],
        ["td/b/day 1/1.M4A", "b", "td"],
    ]


def test_groups_that_number_their_children_alike_keep_them_apart(tmp_path):
    assert [row[1] for row in listed(tmp_path, "asd/1/a.wav", "td/1/a.wav")] == ["asd/1", "td/1"]


def test_a_stray_recording_has_no_outcome(tmp_path):
    assert listed(tmp_path, "asd/a/1.wav", "td/b/1.wav", "td/x.wav")[1:] == [
        ["td/b/1.wav", "b", "td"],
        ["td/x.wav", "td/x.wav", ""],
    ]


def test_shallower_folders_give_no_outcome(tmp_path):
    assert listed(tmp_path, "a/1.wav", "a/2.wav") == [["a/1.wav", "a"], ["a/2.wav", "a"]]
    assert listed(tmp_path / "a") == [["1.wav", "1.wav"], ["2.wav", "2.wav"]]


@pytest.mark.parametrize(
    ("layout", "columns"),
    [
        ("My study/audio/{outcome}/{child}/1.wav", ["outcome"]),
        ("ASD study/{outcome}/{child}/day 1/1.wav", ["outcome"]),
        ("{split}/{outcome}/{child}/1.wav", ["outcome", "split"]),
        ("{outcome}/{sex}/{child}/1.wav", ["outcome", "sex"]),
        ("{site}/{outcome}/{split}/{child}/1.wav", ["outcome", "site", "split"]),
        ("{outcome}/{site}/{child}/1.wav", ["outcome", "site"]),
        ("{child}/{site}/1.wav", []),
        ("audio/{child}/{site}/1.wav", []),
    ],
)
def test_each_level_of_folder_is_told_by_its_names(tmp_path, layout, columns):
    children = pd.DataFrame(
        {
            "child": [f"ASD{number}" for number in range(8)],
            "outcome": ["Autistic", "Typical"] * 4,
            "split": ["Train", "Train", "test", "test"] * 2,
            "sex": ["boys"] * 3 + ["girls"] * 5,
            "site": ["Leeds"] * 4 + ["Oslo"] * 4,
        }
    )
    touch(tmp_path, *(layout.format(**child) for child in children.to_dict("records")))
    table = audio.list_recordings(tmp_path).table.drop(columns="file").sort_values("child")
    assert table.to_dict("list") == children[["child", *columns]].to_dict("list")


@pytest.mark.parametrize("layout", ["{}/{}.wav", "all/{}/{}.wav", "{}/{}/a.wav"])
def test_a_group_is_never_taken_for_one_child(tmp_path, layout):
    touch(tmp_path, *(layout.format(g, sex) for g in ("ASD", "TD") for sex in ("boy", "girl")))
    with pytest.raises(InputError, match=r"no folder for each child.*--person none"):
        audio.list_recordings(tmp_path)
    table = audio.list_recordings(tmp_path, person="none").table
    assert table["outcome"].tolist() == ["ASD", "ASD", "TD", "TD"]
    assert table["child"].is_unique


@pytest.mark.parametrize(
    "visits", [("Monday", "tuesday"), ("2024-01-05", "20240212"), ("visit 1", "Day2")]
)
def test_two_childrens_visits_are_not_taken_for_children(tmp_path, visits):
    files = [f"{child}/{visit}/1.wav" for child in ("Anna", "Ben") for visit in visits]
    assert [row[1:] for row in listed(tmp_path, *files)] == [["Anna"]] * 2 + [["Ben"]] * 2


def test_one_name_on_both_sides_of_a_split_is_refused(tmp_path):
    with pytest.raises(InputError, match="'test/asd/1' and 'train/asd/1' may be one child"):
        listed(tmp_path, "train/asd/1/a.wav", "train/td/2/a.wav", "test/asd/1/b.wav")


def test_a_link_back_up_is_not_followed(tmp_path, symlink):
    (tmp_path / "a").mkdir()
    symlink(tmp_path / "a/up", tmp_path)
    assert listed(tmp_path, "a/1.wav") == [["a/1.wav", "a"]]


def test_a_table_may_have_its_own_headers_and_columns(tmp_path):
    text = "\ufeffDiagnosis;File Name;Child_ID;start;sex\n1;cries\\a.wav;007;x;m\n0;b.wav;7;y;f\n"
    recordings = from_text(tmp_path, text)
    assert recordings.paths == (tmp_path / "cries/a.wav", tmp_path / "b.wav")
    assert recordings.table.drop(columns="file").to_dict("list") == {
        "child": ["007", "7"],
        "outcome": ["1", "0"],
        "input_start": ["x", "y"],
        "sex": ["m", "f"],
    }


@pytest.mark.parametrize(
    "written",
    [
        r"Audio\Zoë\Take 1.WAV",
        "audio/ZOË/take 1.wav",
        r"C:\Users\Ann\Study\Audio\Zoë\Take 1.wav",
        r"\\server\share\Audio\Zoë\Take 1.wav",
        "/Volumes/Gone/Audio/Zoë/Take 1.wav",
        "Zoë/Take 1",
        "Take 1.wav",
    ],
)
def test_a_path_typed_elsewhere_finds_its_file(tmp_path, written):
    file = "Audio/Zoe\u0308/Take 1.WAV"
    touch(tmp_path, file, "Audio/Bo/Take 1.WAV")
    assert from_text(tmp_path, f"file,child\n{written},Zoë\n").paths[0].samefile(tmp_path / file)


@pytest.mark.parametrize("written", ["c/1.wav", "1.wav", "a/1", r"C:\c\1.wav"])
def test_no_other_file_stands_in_for_a_missing_one(tmp_path, written):
    touch(tmp_path, "a/1.wav", "a/1.mp3", "b/1.wav")
    found = audio.extract_features(from_text(tmp_path, f"file,child\n{written},c\n"))
    with pytest.raises(InputError, match="none of its files was found"):
        found.require_cries()


def test_an_outcome_written_once_holds_for_all_of_a_childs_recordings(tmp_path):
    table = from_text(tmp_path, "file,child,outcome\n1.wav,a,ASD\n2.wav,A,\n3.wav,b,\n").table
    assert table["outcome"].fillna("").tolist() == ["ASD", "ASD", ""]


def test_options_name_the_columns():
    frame = pd.DataFrame({"file": ["a.wav"], "kid": [3], "child": ["yes"], "dx": ["TD"]})
    table = audio.list_recordings(frame, person="Kid", outcome="dx").table
    assert table.iloc[0].to_dict() == {
        "file": "a.wav",
        "child": "3",
        "outcome": "TD",
        "input_child": "yes",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("child,outcome\na,1\n", "column called 'file'"),
        ("file,child\na.wav,\nb.wav,b\n", "data row 1 has no child"),
        ("file,child\na.wav,a\n./a.wav,b\n", "data row 2 names the same file"),
        ("file,kid,outcome\na.wav,a,1\n", "--person none"),
        ("file,child,group,label\na.wav,a,1,0\n", "--outcome"),
    ],
)
def test_an_unclear_table_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=f"list.csv: .*{message}"):
        from_text(tmp_path, text)


def test_a_source_without_recordings_is_refused(tmp_path):
    with pytest.raises(InputError, match="no recording in this folder"):
        audio.list_recordings(tmp_path)
    with pytest.raises(InputError, match="no such file or folder"):
        audio.list_recordings(tmp_path / "gone")


FOLDERS = st.sampled_from(["ASD", "TD", "train", "test", "boys", "girls", "a", "b", "1"])


@given(st.sets(st.lists(FOLDERS, max_size=4).map(tuple), min_size=1), st.booleans())
def test_any_folders_keep_every_recording_and_give_a_child_one_outcome(folders, has_child_folders):
    files = pd.Series(sorted("/".join([*parts, "1.wav"]) for parts in folders))
    with suppress(InputError):
        table, _ = read_folders(files, files.notna(), has_child_folders=has_child_folders)
        assert table["file"].tolist() == files.tolist()
        assert table["child"].notna().all()
        assert table.filter(["child", "outcome"]).drop_duplicates()["child"].is_unique
