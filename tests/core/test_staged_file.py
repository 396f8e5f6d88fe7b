import hashlib
import os
import sys
from unittest.mock import patch

import pytest

from asdscreen.core import OutputError, staged_file


def write(path, text, inputs=(), command=""):
    with staged_file(path, inputs, command) as staged:
        staged.write_text(text)


def test_only_an_untouched_earlier_result_is_replaced(tmp_path):
    path = tmp_path / "new" / "out.csv"
    write(path, "first")
    write(path, "second")
    assert path.read_text() == "second"
    path.write_text("edited")
    with pytest.raises(OutputError, match="not an untouched result"):
        write(path, "third")
    assert path.read_text() == "edited"


def test_another_commands_result_is_not_replaced(tmp_path):
    write(tmp_path / "out.csv", "features", command="cry features")
    with pytest.raises(OutputError, match="results of 'cry features'"):
        write(tmp_path / "out.csv", "scores", command="score")
    assert (tmp_path / "out.csv").read_text() == "features"


def test_a_receipt_that_holds_only_a_hash_still_counts(tmp_path):
    (tmp_path / "out.csv").write_text("first")
    (tmp_path / ".out.csv.asdscreen").write_text(hashlib.sha256(b"first").hexdigest())
    write(tmp_path / "out.csv", "second")
    assert (tmp_path / "out.csv").read_text() == "second"


def test_an_input_is_not_replaced_under_another_name(tmp_path, symlink):
    write(tmp_path / "in.csv", "input")
    symlink(tmp_path / "link.csv", tmp_path / "in.csv")
    with pytest.raises(OutputError, match="being read"):
        write(tmp_path / "link.csv", "result", [tmp_path / "in.csv"])


def test_an_interruption_leaves_everything_as_it_was(tmp_path):
    write(tmp_path / "out.csv", "first")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    def interrupted():
        with staged_file(tmp_path / "out.csv") as staged:
            staged.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes")
def test_a_private_result_is_never_more_readable_while_it_is_replaced(tmp_path):
    write(path := tmp_path / "out.csv", "first")
    path.chmod(0o600)
    with staged_file(path) as staged:
        staged.write_text("second")
        assert staged.parent.stat().st_mode & 0o077 == 0
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.skipif(sys.platform != "win32", reason="needs access lists")
def test_on_windows_no_folder_asks_for_an_owner_only_access_list(tmp_path):
    with patch("os.mkdir", wraps=os.mkdir) as mkdir:
        write(tmp_path / "out.csv", "first")
    assert {call.args[1] for call in mkdir.call_args_list} == {0o777}
