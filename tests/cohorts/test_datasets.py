"""The public data sets. Downloads come from a server of our own on loopback."""

import csv
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import pytest

import asdscreen
from asdscreen.cli import main
from asdscreen.cohorts import DATASETS, _datasets

POLISH = DATASETS["polish-qchat"]


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def host(tmp_path, monkeypatch):
    served = tmp_path / "served" / POLISH.pinned
    served.parent.mkdir(parents=True)
    server = HTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=tmp_path / "served"))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(_datasets, "_HOST", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("ASDSCREEN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def stop():
        server.shutdown()
        server.server_close()

    yield SimpleNamespace(file=served, cached=tmp_path / "cache" / POLISH.file, stop=stop)
    stop()


def test_the_entries_agree_with_the_manifest(shared):
    with (shared / "data/MANIFEST.tsv").open(encoding="utf-8") as file:
        manifest = {row["file"]: row for row in csv.DictReader(file, delimiter="\t")}
    assert len(DATASETS) == 7
    for each in DATASETS.values():
        row = manifest[each.file]
        assert each.pinned == f"{row['source repo']}/{row['commit']}/{row['path']}"
        assert each.sha256 in (row["notes"] if "before that" in row["notes"] else row["sha256"])
        assert (each.rows, each.positives) == (int(row["rows"]), int(row["positives"]))
        assert (each.licence == "CC BY 4.0") == row["licence/credit"].startswith("CC BY 4.0")


def test_a_file_is_downloaded_once_with_its_credit(host, shared, capsys):
    host.file.write_bytes((shared / "data" / POLISH.file).read_bytes())
    assert main(["datasets", "fetch", "polish-qchat"]) == 0
    out, err = capsys.readouterr()
    assert out == f"{host.cached}\n"
    assert "Niedzwiecka" in err
    host.stop()
    assert asdscreen.fetch_dataset("Polish-QCHAT").read_bytes() == host.file.read_bytes()
    assert asdscreen.list_datasets().query("cached")["name"].tolist() == ["polish-qchat"]


def test_a_damaged_cache_is_mended(host, shared):
    host.file.write_bytes((shared / "data" / POLISH.file).read_bytes())
    host.cached.parent.mkdir()
    host.cached.write_text("half a file")
    assert asdscreen.fetch_dataset("polish-qchat").read_bytes() == host.file.read_bytes()


@pytest.mark.parametrize(
    ("arrange", "cause"),
    [
        (lambda host: host.file.write_text("another file"), "pinned SHA-256"),
        (lambda host: None, "answered 404"),
        (lambda host: host.stop(), "could not be reached"),
    ],
)
def test_a_failed_download_says_where_to_put_the_file(host, capsys, arrange, cause):
    arrange(host)
    assert main(["datasets", "fetch", "polish-qchat"]) == 2
    message = capsys.readouterr().err
    assert cause in message
    assert f"save it as '{host.cached}'" in message
    assert not list(host.cached.parent.iterdir())


def test_reproduce_offline_is_one_error(host, capsys):
    host.stop()
    assert main(["reproduce", "nayak2025"]) == 2
    assert str(host.cached.with_name("toddler-2018.csv")) in capsys.readouterr().err


def test_a_cache_that_cannot_be_made_names_the_remedy(host):
    host.cached.parent.write_text("a file")
    with pytest.raises(asdscreen.InputError, match="ASDSCREEN_CACHE"):
        asdscreen.fetch_dataset("polish-qchat")


def test_the_list_gives_credit_licence_and_labels(capsys):
    assert main(["datasets", "list"]) == 0
    shown = capsys.readouterr().out
    assert shown.count("not a diagnosis") == 6
    assert shown.count("Licence:") == shown.count("Credit:") == 7
    assert main(["datasets", "list", "--json"]) == 0
    assert [each["name"] for each in json.loads(capsys.readouterr().out)["datasets"]] == [*DATASETS]


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(asdscreen.InputError, match="Did you mean 'toddler-2018'"):
        asdscreen.fetch_dataset("toddler2018")
