"""Who gets an answer from `asdscreen serve`, and what it leaves behind."""

import os
import shutil
import signal
import socket
import stat
import sys
import tempfile
import time
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
import requests
from werkzeug.test import Client
from werkzeug.wrappers import Response

from asdscreen.cli import main
from asdscreen.web._guard import Guard
from asdscreen.web._private_folder import private_folder


def status(server, path=None, method="GET", **headers):
    """Headers are only text here: every request goes to our own server."""
    address = urlsplit(server.address)
    named = {k.replace("_", "-"): v.format(port=address.port) for k, v in headers.items()}
    with closing(HTTPConnection(address.hostname, address.port)) as connection:
        connection.request(method, path or address.path, headers=named)
        return connection.getresponse().status


def start_a_study(server, simulated):
    file = {"file": ("private-name.csv", simulated.to_csv(index=False))}
    preview = requests.post(f"{server.address}study/", files=file)
    assert "Cancel" in requests.post(preview.url, data={"repeats": "200"}).text
    (folder,) = server.scratch.iterdir()
    assert sys.platform == "win32" or stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert list(folder.rglob("private-name.csv"))


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({}, 200),
        ({"Host": "localhost:{port}"}, 200),
        ({"Origin": "http://127.0.0.1:{port}", "Sec_Fetch_Site": "same-origin"}, 200),
        ({"Host": "other.invalid:{port}"}, 403),
        ({"Host": "127.0.0.1.other.invalid:{port}"}, 403),
        ({"Origin": "http://other.invalid"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec_Fetch_Site": "cross-site"}, 403),
        ({"Sec_Fetch_Site": "same-site"}, 403),
    ],
)
def test_only_our_own_page_is_answered(server, headers, expected):
    assert status(server, **headers) == expected


@pytest.mark.parametrize("path", ["/", "/study/", "/static/page.js", f"/{'0' * 40}/", "/%ff/"])
def test_nothing_is_served_without_the_token(server, path):
    assert status(server, path) == 403


def test_the_address_works_without_its_last_slash(server):
    assert requests.get(server.address.rstrip("/")).url == server.address


def test_the_browsers_ticket_works_once():
    guard = Guard(Response("home"))
    client, ticket = Client(guard), guard.ticket
    assert client.get(f"/{ticket}/").location == f"/{guard.token}/"
    assert client.get(f"/{ticket}/").status_code == 403


def test_a_large_upload_is_refused_by_its_header(server):
    path = f"{urlsplit(server.address).path}study/"
    assert status(server, path, "POST", Content_Length="1000000001") == 413


@pytest.mark.skipif(sys.platform == "win32", reason="needs to send Ctrl-C to one process")
def test_stopping_in_mid_study_leaves_nothing(own_server, simulated):
    start_a_study(own_server, simulated)
    own_server.process.send_signal(signal.SIGINT)
    out, err = own_server.process.communicate()
    assert (own_server.process.returncode, out) == (0, "")
    assert [line.split()[0] for line in err.splitlines()] == ["Open", "Stopped."]
    assert list(own_server.scratch.iterdir()) == []


def test_a_server_that_is_killed_leaves_no_upload(own_server, simulated):
    start_a_study(own_server, simulated)
    own_server.process.kill()
    for _ in range(600):
        if not any(own_server.scratch.iterdir()):
            break
        time.sleep(0.1)
    assert list(own_server.scratch.iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs user ids and links")
def test_only_our_own_abandoned_uploads_are_cleared(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "asdscreen-results").mkdir()
    with private_folder() as running:
        (running / "upload.csv").write_text("a")
        # A copy is what a killed server leaves: the same files, and no lock.
        left = shutil.copytree(running, tmp_path / "asdscreen-left")
        (tmp_path / "asdscreen-link").symlink_to(shutil.copytree(running, tmp_path / "elsewhere"))
        with monkeypatch.context() as as_another_user:
            as_another_user.setattr(os, "getuid", lambda: left.stat().st_uid + 1)
            with private_folder():
                assert left.exists()
        with private_folder():
            assert not left.exists()
        assert (running / "upload.csv").exists()
    assert (tmp_path / "asdscreen-link" / "upload.csv").exists()
    assert (tmp_path / "asdscreen-results").exists()


def test_a_busy_port_is_one_error(capsys):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert main(["serve", "--no-browser", "--port", str(busy.getsockname()[1])]) == 2
    out, err = capsys.readouterr()
    assert out == ""
    assert "is in use" in err
    assert err.count("\n") == 1
