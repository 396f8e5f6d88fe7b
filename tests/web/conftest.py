import io
import json
import os
import shutil
import socket
import subprocess
import sys
import time
import zipfile
from contextlib import closing, contextmanager
from functools import partial
from itertools import takewhile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import asdscreen
from asdscreen import audio
from asdscreen.instruments import FORMS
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


@pytest.fixture(scope="session")
def completed():
    """Twelve Q-CHAT-10 forms: each answer's place from 0, the same in words, and their scores."""
    keys = FORMS["qchat10"].keys
    places = pd.DataFrame(np.random.default_rng(0).integers(0, 5, (12, 10)))
    words = places.apply(lambda item: item.map(dict(enumerate(keys[item.name].answers))))
    scores = (places.iloc[:, :9] >= 2).sum(axis=1) + (places[9] <= 2)
    return SimpleNamespace(places=places, words=words, scores=scores.tolist())


@pytest.fixture(scope="session")
def exports(completed, tmp_path_factory):
    """Those forms as each service lays out its export. The questions are made up."""
    folder, ids = tmp_path_factory.mktemp("exports"), [f"kid-{n:02}" for n in range(12)]
    questions = [f"At home, does your child do the thing about {x}?" for x in "ABCDEFGHIJ"]
    google = pd.DataFrame({"Timestamp": "1/4/2027 10:00:11", "Child's name": ids})
    google[questions] = completed.words
    google.to_csv(folder / "google.csv", index=False)

    redcap = pd.DataFrame({"record_id": ids, "redcap_survey_identifier": ""})
    redcap[[f"qchat_{n}" for n in range(1, 11)]] = completed.places
    redcap.assign(qchat_complete=2).to_csv(folder / "redcap.csv", index=False)

    own = {"StartDate": "2027-01-04 10:00:00", "Status": "IP Address", "Finished": "True"}
    qualtrics = pd.DataFrame(own | {"ResponseId": [f"R_{each}" for each in ids]})
    qualtrics[[f"Q{n}" for n in range(1, 11)]] = completed.words
    labels = ["Start Date", "Response Type", "Finished", "Response ID", *questions]
    imports = [json.dumps({"ImportId": name}, separators=(",", ":")) for name in qualtrics]
    above = pd.DataFrame([labels, imports], columns=qualtrics.columns)
    rows = pd.concat([above, qualtrics, qualtrics.head(1).assign(Status="Survey Preview")])
    rows.to_csv(folder / "qualtrics.tsv", sep="\t", index=False, encoding="utf-16")
    return folder


def _program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {names[0]} on PATH")
    return found


@pytest.fixture
def libreoffice(tmp_path):
    """Open a file in LibreOffice, and save it as another kind."""
    command = [_program("soffice"), f"-env:UserInstallation={(tmp_path / 'office').as_uri()}"]

    def convert(file, kind):
        saving = ["--headless", "--convert-to", kind, "--outdir", tmp_path / "converted", file]
        subprocess.run([*command, *saving], check=True, capture_output=True)
        return tmp_path / "converted" / f"{file.stem}.{kind}"

    return convert


class Firefox:
    """Playwright drives only its own build, so this speaks Marionette to the usual Firefox."""

    def __init__(self, connection):
        self._stream = connection.makefile("rwb")
        self._receive()
        self.send("NewSession", capabilities={})

    def send(self, command, **parameters):
        error, answer = self._exchange(command, parameters)
        assert error is None
        return (answer or {}).get("value")

    def on(self, xpath, command, **parameters):
        """Wait for an element, and send it a command. Firefox's own wait misses a reloaded page."""
        for _ in range(1200):
            error, answer = self._exchange("FindElement", {"using": "xpath", "value": xpath})
            if not error:
                (element,) = answer["value"].values()
                return self.send(command, id=element, **parameters)
            time.sleep(0.1)
        raise AssertionError(error)

    def _exchange(self, command, parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        return self._receive()[2:]

    def _receive(self):
        length = b"".join(takewhile(bytes.isdigit, iter(partial(self._stream.read, 1), b"")))
        return json.loads(self._stream.read(int(length)))


@pytest.fixture
def firefox(tmp_path):
    profile = tmp_path / "firefox"
    profile.mkdir()
    (profile / "user.js").write_text('user_pref("marionette.port", 0);')
    command = [
        _program("firefox-esr", "firefox"),
        "--headless",
        "--marionette",
        "--profile",
        profile,
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            port = profile / "MarionetteActivePort"
            while not (port.exists() and port.read_text()):
                assert process.poll() is None
                time.sleep(0.1)
            with socket.create_connection(("127.0.0.1", int(port.read_text()))) as connection:
                yield Firefox(connection)
        finally:
            process.terminate()


# Playwright holds an event loop while it is open, which other tests must not meet.
@pytest.fixture(scope="module")
def browser():
    found = _program("chromium", "chromium-browser", "google-chrome")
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
