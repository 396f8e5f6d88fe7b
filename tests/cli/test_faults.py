"""Each fault ends in one message, and leaves earlier results whole."""

import ctypes
import errno
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import asdscreen
from asdscreen.__main__ import run as run_process

QUICK = ("--models", "lr", "--folds", 3, "--repeats", 1)


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def in_a_process(*arguments, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-m", "asdscreen", *map(str, arguments)]
    return subprocess.run(
        command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment, check=False
    )


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        (KeyboardInterrupt(), 130, "Stopped"),
        (MemoryError(), 2, "the memory ran out"),
        (OSError(errno.ENOSPC, "No space left on device"), 2, "No space left"),
    ],
)
def test_a_fault_while_writing(run, simulated_file, monkeypatch, fault, status, words):
    def fail(*_):
        raise fault

    assert run("audit", simulated_file, "--out", "results").status == 0
    before = contents(".")
    monkeypatch.setattr(Path, "write_text", lambda *_, **__: fail())
    ran = run("audit", simulated_file, "--out", "results", "--outcome-source", "a clinic")
    assert (ran.status, ran.err.count("\n")) == (status, 1)
    assert words in ran.err
    assert contents(".") == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_standard_output_on_a_full_disk(simulated_file):
    with Path("/dev/full").open("w") as full:
        ran = in_a_process("audit", simulated_file, stdout=full)
    assert (ran.returncode, ran.stderr.count(b"\n")) == (2, 1)
    assert b"No space left" in ran.stderr


def test_an_ascii_terminal_gets_every_line(run, simulated_file):
    ran = in_a_process("factors", simulated_file, PYTHONIOENCODING="ascii")
    assert (ran.returncode, ran.stderr) == (0, b"")
    assert ran.stdout.count(b"\n") == run("factors", simulated_file).out.count("\n")


def test_an_interruption_while_the_program_loads(monkeypatch, capsys):
    def interrupted():
        raise KeyboardInterrupt

    monkeypatch.setattr("asdscreen.cli.main", interrupted)
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    assert (run_process(), capsys.readouterr().err) == (130, "Stopped.\n")


def test_validation_names_a_circular_model_first_and_spares_its_study(run, simulated):
    labels = np.where(simulated["qchat_total"] >= 3, "yes", "no")
    simulated.assign(diagnosis=labels).to_csv("circular.csv", index=False)
    asdscreen.simulate_cohort(120, seed=1).frame.to_csv("other.csv", index=False)
    assert run("study", "circular.csv", *QUICK, "--out", "study").status == 0
    assert run("validate", "study", "other.csv").out.startswith("Circular model: ")
    before = contents("study")
    ran = run("validate", "study", "other.csv", "--out", "study")
    assert (ran.status, contents("study")) == (2, before)


def test_an_option_that_would_change_nothing_is_refused(run, simulated_file):
    assert "--prepare factors" in run("compare", simulated_file, "--factors", 2).err
    assert "--models" in run("compare", simulated_file, "--models=sum", "--prepare=top-3").err
    assert "--features" in run("shorten", simulated_file, "--features", "all").err
    assert run("score", "--template", "--instrument", "qchat10", "--cutoff", 4).status == 2
    with pytest.raises(asdscreen.InputError, match="external"):
        asdscreen.run_cry_study("cries", external="other")


def test_an_interruption_inside_a_callback_is_not_lost(run, simulated_file, monkeypatch):
    def interrupted():
        raise KeyboardInterrupt

    def compile_at_length(*_, **__):
        ctypes.CFUNCTYPE(None)(interrupted)()
        for _ in range(1000):
            time.sleep(0.01)

    monkeypatch.setattr(asdscreen, "compare_models", compile_at_length)
    ran = run("compare", simulated_file)
    assert (ran.status, ran.err.count("\n")) == (130, 1)


def test_the_mark_that_only_powershell_acts_on_is_passed_over(run, simulated_file):
    assert run("audit", "--%", simulated_file).out == run("audit", simulated_file).out != ""
