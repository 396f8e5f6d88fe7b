import errno
from pathlib import Path

import pytest

from asdscreen.core import OutputError, new_folder_name, staged_folder


def write(folder, files, inputs=(), error=None):
    with staged_folder(folder, inputs) as stage:
        for name, text in files.items():
            (stage / name).parent.mkdir(exist_ok=True)
            (stage / name).write_text(text)
        if error:
            raise error


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_dir() or path.read_text()
        for path in folder.rglob("*")
        if path.name != ".asdscreen.json"
    }


def test_a_rerun_replaces_earlier_results_and_nothing_else(tmp_path):
    out = tmp_path / "deep" / "out"
    write(out, {"report": "old", "tables/stale": "old"})
    (out / "notes").write_text("mine")
    write(out, {"report": "new"})
    assert contents(out) == {"report": "new", "notes": "mine"}


def test_an_unrelated_edited_or_input_file_is_not_replaced(tmp_path):
    write(tmp_path, {"edited": "ours", "input": "ours"})
    (tmp_path / "edited").write_text("mine")
    (tmp_path / "unrelated").write_text("mine")
    before = contents(tmp_path)
    for name in before:
        with pytest.raises(OutputError, match=f"already holds '{name}'"):
            write(tmp_path, {name: "new"}, inputs=[tmp_path / "input"])
        assert contents(tmp_path) == before


def test_a_full_disk_or_an_interruption_leaves_what_was_there(tmp_path):
    write(tmp_path / "out", {"report": "old"})
    before = contents(tmp_path)
    for folder in (tmp_path / "out", tmp_path / "new" / "out"):
        with pytest.raises(OutputError, match="No space left"):
            write(folder, {"report": "new"}, error=OSError(errno.ENOSPC, "No space left"))
        with pytest.raises(KeyboardInterrupt):
            write(folder, {"report": "new"}, error=KeyboardInterrupt())
        assert contents(tmp_path) == before


def test_an_interruption_while_files_are_moved_is_undone(tmp_path, monkeypatch):
    write(tmp_path, {"a": "old", "b": "old"})
    rename = Path.rename

    def interrupted(source, target):
        if source.parent.name == "new" and source.name == "b":
            raise KeyboardInterrupt
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, {"a": "new", "b": "new"})
    assert contents(tmp_path) == {"a": "old", "b": "old"}


def test_a_file_is_not_a_folder(tmp_path):
    (tmp_path / "data.csv").write_text("mine")
    with pytest.raises(OutputError, match="is a file"):
        write(tmp_path / "data.csv", {"report": "new"})


def test_a_default_folder_is_always_new(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    new_folder_name("study").mkdir()
    assert new_folder_name("study") == Path("study-2")
