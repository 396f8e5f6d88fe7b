import pandas as pd
import pytest

from asdscreen import audio
from asdscreen.core import InputError


def listed(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return audio.list_recordings(folder).table.fillna("").to_numpy().tolist()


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


def test_a_link_back_up_is_not_followed(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a/up").symlink_to(tmp_path)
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
