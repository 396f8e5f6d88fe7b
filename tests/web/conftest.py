import io
import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import closing, contextmanager
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

import asdscreen
from asdscreen import audio
from asdscreen.web._app import create_app
from asdscreen.web._workspace import Workspace

# Without these Chromium makes connections of its own.
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@contextmanager
def _serving(scratch):
    command = [sys.executable, "-m", "asdscreen", "serve", "--port", "0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}, **pipes) as process:
        try:
            address = process.stdout.readline().strip()
            assert address, process.stderr.read()
            yield SimpleNamespace(address=address, process=process, scratch=scratch)
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """`asdscreen serve`, as a user starts it."""
    with _serving(tmp_path_factory.mktemp("served")) as running:
        yield running


@pytest.fixture
def own_server(tmp_path_factory):
    with _serving(tmp_path_factory.mktemp("served")) as running:
        yield running


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    return tmp_path_factory.mktemp("private")


@pytest.fixture(scope="module")
def client(private):
    """The pages without a server or a browser."""
    with closing(Workspace(private)) as workspace:
        yield create_app(workspace).test_client()


@pytest.fixture(scope="module")
def upload(client):
    def upload(path, name, contents, field="file", **more):
        data = {field: (io.BytesIO(contents), name), **more}
        return client.post(path, data=data, follow_redirects=True)

    return upload


@pytest.fixture(scope="session")
def simulated():
    return asdscreen.simulate_cohort(120).frame


@pytest.fixture(scope="session")
def cries(tmp_path_factory):
    """Simulated recordings of twelve children, and a zip of them as group/child/recording."""
    folder = tmp_path_factory.mktemp("cries")
    children = pd.DataFrame({"outcome": ["ASD", "control"] * 6})
    recordings = audio.simulate_recordings(children, children["outcome"] == "ASD", folder)
    with zipfile.ZipFile(folder / "simulated-cries.zip", "w") as archive:
        for row, path in zip(recordings.table.itertuples(), recordings.paths, strict=True):
            archive.write(path, f"simulated-cries/{row.outcome}/{row.child}/{row.file}")
    return SimpleNamespace(zip=Path(archive.filename), paths=recordings.paths)


# Playwright holds an event loop while it is open, which other tests must not meet.
@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=QUIET)


@pytest.fixture
def page(browser, server):
    """The first page. A console error or a request to anywhere else fails the test."""
    faults = []
    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        context.on("console", lambda said: said.type == "error" and faults.append(said.text))
        context.on("weberror", lambda error: faults.append(error.error))
        ours = (server.address, "data:")
        context.on("request", lambda sent: sent.url.startswith(ours) or faults.append(sent.url))
        page = context.new_page()
        page.goto(server.address)
        yield page
    assert faults == []
