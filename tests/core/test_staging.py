"""A process is stopped at each of its steps on the file system in turn."""

import errno
import os
import shutil
import signal
import sys
from itertools import count
from pathlib import Path

import pytest

from asdscreen.core import Origin, OutputError, check_folder, staged_file, staged_folder

if not hasattr(os, "fork"):
    pytest.skip("needs fork and SIGKILL", allow_module_level=True)

pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")

STEPS = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.link", "os.symlink"}
STUDY = Origin("study", ("data",))
OLD = {"report.html": "old", "tables/both": "old", "gone/table": "old"}
NEW = {"report.html": "new", "tables/both": "new", "added/table": "new"}
MINE = {"notes": "mine", "tables/mine": "mine"}
FINISHED, WITHSTOOD, REFUSED = 0, 1, 2


def put(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def write(folder, files=NEW):
    with staged_folder(folder, STUDY) as stage:
        put(stage, files)


def shown(folder):
    """Give what someone who opens the folder can read."""
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {n: path.read_text() for n, path in files.items() if path.is_file() and n[0] != "."}


def is_tidy(folder):
    paths = list(folder.rglob("*"))
    return not any("stage" in path.name or path.is_symlink() for path in paths)


def stopped_at(step, stop, work):
    """Work in another process, which gets a signal or an error at this step. Give its status."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    steps, status = count(), 99

    def watch(event, _):
        if event in STEPS and next(steps) == step:
            if stop is OSError:
                raise OSError(errno.EIO, "Input/output error")
            signal.raise_signal(stop)

    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        sys.addaudithook(watch)
        work()
        status = FINISHED if next(steps) <= step else WITHSTOOD
    except OutputError:
        status = REFUSED
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    except SystemExit as error:
        status = error.code
    finally:
        os._exit(status)


def each_stop(tmp_path, stop, prepare, work):
    """Give a folder and a status for each step at which the work can be stopped."""
    for step in count():
        (root := tmp_path / str(step)).mkdir()
        prepare(root)
        status = stopped_at(step, stop, lambda root=root: work(root))
        if status == FINISHED:
            assert step > 5
            return
        assert status in ((WITHSTOOD, REFUSED) if stop is OSError else (-stop, 128 + stop))
        yield root, status


def with_results(root):
    write(root / "out", OLD)
    put(root / "out", MINE)


def unsupported(*_, **__):
    raise OSError(errno.EPERM, "Operation not permitted")


@pytest.mark.parametrize(
    ("stop", "has_hard_links"),
    [(signal.SIGKILL, True), (signal.SIGTERM, True), (signal.SIGINT, False), (OSError, True)],
)
def test_a_rerun_leaves_the_old_results_or_the_new(tmp_path, monkeypatch, stop, has_hard_links):
    if not has_hard_links:
        monkeypatch.setattr(Path, "hardlink_to", unsupported)
    seen = []
    for root, _ in each_stop(tmp_path, stop, with_results, lambda root: write(root / "out")):
        seen.append(shown(root / "out"))
        assert seen[-1] in (OLD | MINE, NEW | MINE)
        assert is_tidy(root) or stop in (signal.SIGKILL, OSError)
        write(root / "out")
        assert shown(root / "out") == NEW | MINE
        assert is_tidy(root)
        assert stop is OSError or not (root / "out/gone").exists()
    assert (seen[0], seen[-1]) == (OLD | MINE, NEW | MINE)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_first_run_leaves_no_folder_or_a_whole_one(tmp_path, stop):
    for root, _ in each_stop(tmp_path, stop, Path.exists, lambda root: write(root / "deep/out")):
        assert not (root / "deep/out").exists() or shown(root / "deep/out") == NEW
        assert is_tidy(root) or stop == signal.SIGKILL
        write(root / "deep/out")
        assert shown(root / "deep/out") == NEW
        assert is_tidy(root)


def test_without_links_results_are_never_mixed_and_the_next_run_restores_them(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(Path, "symlink_to", unsupported)
    stops = each_stop(tmp_path, signal.SIGKILL, with_results, lambda root: write(root / "out"))
    for root, _ in stops:
        left = shown(root / "out")
        assert any(MINE.items() <= left.items() <= (side | MINE).items() for side in (OLD, NEW))
        assert "report.html" not in left or left in (OLD | MINE, NEW | MINE)
        with pytest.raises(OutputError, match="holds the results of 'study'"):
            check_folder(root / "out", Origin("audit", ("data",)), ["report.html"])
        assert shown(root / "out") in (OLD | MINE, NEW | MINE)
        assert is_tidy(root)


def killed_halfway(tmp_path):
    """Give the first folder that a kill leaves with a link for its last file."""
    stops = each_stop(tmp_path, signal.SIGKILL, with_results, lambda root: write(root / "out"))
    return next(root / "out" for root, _ in stops if (root / "out/added/table").is_symlink())


def test_the_run_after_a_kill_can_be_killed_too(tmp_path):
    left = killed_halfway(tmp_path)

    def prepare(root):
        shutil.copytree(left, root / "out", symlinks=True)

    (tmp_path / "again").mkdir()
    stops = each_stop(tmp_path / "again", signal.SIGKILL, prepare, lambda root: write(root / "out"))
    for root, _ in stops:
        assert shown(root / "out") in (OLD | MINE, NEW | MINE)


@pytest.mark.parametrize("is_saved_anew", [True, False])
def test_a_result_that_is_edited_after_a_kill_is_kept(tmp_path, is_saved_anew):
    left = killed_halfway(tmp_path)
    if is_saved_anew:
        (left / "report.html").unlink()
    (left / "report.html").write_text("edited")
    with pytest.raises(OutputError, match="not an untouched result"):
        write(left)
    assert shown(left) == OLD | MINE | {"report.html": "edited"}


def test_the_working_folder_stays_itself_and_its_parent_is_not_written_to(tmp_path, monkeypatch):
    with_results(tmp_path)
    monkeypatch.chdir(tmp_path / "out")
    os.utime(tmp_path, (0, 0))
    write(Path())
    assert shown(Path()) == NEW | MINE
    assert Path().samefile(tmp_path / "out")
    assert tmp_path.stat().st_mtime == 0


@pytest.mark.parametrize("before", [{}, {"out.csv": "old"}])
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM])
def test_a_single_file_is_the_old_or_the_new_and_is_replaced_by_the_rerun(tmp_path, stop, before):
    def write_files(root, files):
        for name, text in files.items():
            with staged_file(root / name, command="score") as staged:
                staged.write_text(text)

    for root, _ in each_stop(
        tmp_path,
        stop,
        lambda root: write_files(root, before),
        lambda root: write_files(root, {"out.csv": "new"}),
    ):
        assert shown(root) in (before, {"out.csv": "new"})
        assert is_tidy(root) or stop == signal.SIGKILL
        write_files(root, {"out.csv": "again"})
        assert shown(root) == {"out.csv": "again"}
        assert is_tidy(root)
