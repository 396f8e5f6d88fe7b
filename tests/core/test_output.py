import errno
from pathlib import Path

import pytest

from asdscreen.core import Origin, OutputError, new_folder_name, staged_folder

STUDY = Origin("study", ("data",))


def write(folder, files, origin=STUDY, error=None):
    with staged_folder(folder, origin) as stage:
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


def test_an_unrelated_or_edited_file_is_not_replaced(tmp_path):
    write(tmp_path, {"edited": "ours"})
    for name in ("unrelated", "edited"):
        (tmp_path / name).write_text("mine")
        before = contents(tmp_path)
        with pytest.raises(OutputError, match=f"already holds '{name}'"):
            write(tmp_path, {name: "new"})
        assert contents(tmp_path) == before


def test_nothing_is_written_through_a_users_link(tmp_path, symlink):
    for name in ("out", "elsewhere"):
        (tmp_path / name).mkdir()
    symlink(tmp_path / "out/tables", tmp_path / "elsewhere")
    with pytest.raises(OutputError, match="already holds 'tables'"):
        write(tmp_path / "out", {"tables/a": "new"})


def test_a_folder_emptied_of_its_results_takes_any(tmp_path):
    write(tmp_path, {"report": "old"})
    (tmp_path / "report").unlink()
    write(tmp_path, {"report": "new"}, Origin("audit", ("other",)))
    assert contents(tmp_path) == {"report": "new"}


@pytest.mark.parametrize("folder", [".", "new"])
def test_two_runs_do_not_write_at_once(tmp_path, folder):
    with staged_folder(tmp_path / folder, STUDY) as stage:
        (stage / "report").write_text("first")
        with pytest.raises(OutputError, match="another run is writing"):
            write(tmp_path / folder, {"report": "second"})
    assert contents(tmp_path / folder) == {"report": "first"}


def test_a_full_disk_or_an_interruption_leaves_what_was_there(tmp_path):
    write(tmp_path / "out", {"report": "old"})
    before = contents(tmp_path)
    for folder in (tmp_path / "out", tmp_path / "new" / "out"):
        with pytest.raises(OutputError, match="No space left"):
            write(folder, {"report": "new"}, error=OSError(errno.ENOSPC, "No space left"))
        with pytest.raises(KeyboardInterrupt):
            write(folder, {"report": "new"}, error=KeyboardInterrupt())
        assert contents(tmp_path) == before


def test_a_file_is_not_a_folder(tmp_path):
    (tmp_path / "data.csv").write_text("mine")
    with pytest.raises(OutputError, match="is a file"):
        write(tmp_path / "data.csv", {"report": "new"})


def test_a_default_folder_is_always_new(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    new_folder_name("study").mkdir()
    assert new_folder_name("study") == Path("study-2")
