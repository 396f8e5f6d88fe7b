"""A result that another program has open, which on Windows cannot be replaced."""

import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from asdscreen.core import Origin, OutputError, check_file, check_folder, staged_file, staged_folder


@pytest.fixture
def hold(monkeypatch):
    """Open a file, and elsewhere than on Windows act as Windows then would."""
    rename = Path.rename

    def hold(held):
        def refuse(path, target):
            if path.samefile(held):
                raise PermissionError
            return rename(path, target)

        stack.enter_context(held.open("rb"))
        if sys.platform != "win32":
            monkeypatch.setattr(Path, "rename", refuse)

    with ExitStack() as stack:
        yield hold


def test_an_open_table_of_a_folder_is_refused_before_the_run(tmp_path, hold):
    origin = Origin("study", ("data",))
    with staged_folder(tmp_path, origin) as stage:
        (stage / "leaderboard.csv").write_text("old")
    check_folder(tmp_path, origin, ["report.html"])
    hold(tmp_path / "leaderboard.csv")
    with pytest.raises(OutputError, match=r"'leaderboard\.csv' cannot be replaced while Excel"):
        check_folder(tmp_path, origin, ["report.html"])


def test_an_open_file_is_refused_before_the_run(tmp_path, hold):
    with staged_file(path := tmp_path / "scores.csv") as staged:
        staged.write_text("old")
    check_file(path)
    hold(path)
    with pytest.raises(OutputError, match="cannot be replaced while Excel"):
        check_file(path)
