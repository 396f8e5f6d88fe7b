"""Studies on a real scheduler and two worker processes, all on loopback."""

import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from types import SimpleNamespace

import pandas as pd
import pytest
from distributed import Client

import asdscreen
from asdscreen import audio
from asdscreen.core import connect

OPTIONS = {"models": "lr,knn,svm,rf", "prepare": "top-4", "folds": 5, "repeats": 6}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1"]
            command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        while scheduler.poll() is None and not (text := _read(folder / "scheduler.json")):
            time.sleep(0.1)
        address = json.loads(text)["address"]
        workers = [start("worker", address, "--no-nanny", "--nthreads", "1") for _ in range(2)]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield SimpleNamespace(address=address, workers=workers)


def _read(path):
    text = path.read_text() if path.exists() else ""
    return text if text.rstrip().endswith("}") else ""


def test_a_cry_study_equals_a_local_one(cluster, tmp_path):
    children = pd.DataFrame({"outcome": ["ASD", "TD"] * 2})
    made = audio.simulate_recordings(children, children["outcome"] == "ASD", tmp_path)
    listed = made.table.assign(file=list(map(str, made.paths)))
    options = {
        "sets": "vftd",
        "models": "wsi-majority",
        "folds": 2,
        "repeats": 1,
        "permutations": 0,
    }
    local = asdscreen.run_cry_study(listed, **options)
    remote = asdscreen.run_cry_study(listed, scheduler=cluster.address, **options)
    pd.testing.assert_frame_equal(remote.predictions, local.predictions, check_exact=True)


def test_a_files_bytes_travel_as_data_and_again_if_they_are_lost(cluster):
    contents = bytes(20_000_000)  # Inside a graph, Dask would warn of so many.
    with connect(cluster.address) as remote, Client(cluster.address, set_as_default=False) as other:
        results = remote.map(len, [contents])
        other.cancel([key for key in other.who_has() if key.startswith("bytes")], force=True)
        assert list(results) == [len(contents)]


def test_figures_equal_a_local_runs_also_when_a_worker_is_killed(cluster):
    cohort = asdscreen.simulate_cohort(200)
    local = asdscreen.compare_models(cohort, **OPTIONS).predictions

    def kill_midway(stage, done, total):
        if done == 3:
            cluster.workers[0].kill()

    for progress in (lambda *_: None, kill_midway):
        remote = asdscreen.compare_models(
            cohort, scheduler=cluster.address, progress=progress, **OPTIONS
        )
        pd.testing.assert_frame_equal(remote.predictions, local, check_exact=True)
    assert cluster.workers[0].poll() is not None
    assert cluster.address not in remote.run.command


def test_an_unreachable_scheduler_is_a_clear_error():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(asdscreen.InputError, match=f"No Dask scheduler answers at '{address}'"):
            asdscreen.compare_models(asdscreen.simulate_cohort(100), scheduler=address)
