import hashlib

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


def test_an_input_is_not_replaced_under_another_name(tmp_path):
    write(tmp_path / "in.csv", "input")
    (tmp_path / "link.csv").symlink_to(tmp_path / "in.csv")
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
