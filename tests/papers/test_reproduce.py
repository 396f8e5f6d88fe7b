"""The command, from the data to every view."""

import json
import shutil

import pandas as pd
import pytest

from asdscreen.api import _papers
from asdscreen.cli import main
from asdscreen.papers import PAPERS, _catalogue

pytestmark = pytest.mark.usefixtures("few_repeats")


@pytest.fixture
def folder_with(shared, tmp_path):
    def folder_with(*files):
        (tmp_path / "data").mkdir()
        for file in files:
            shutil.copy(shared / "data" / file, tmp_path / "data")
        return str(tmp_path / "data")

    return folder_with


def test_all_writes_every_view_and_names_what_is_missing(
    folder_with, tmp_path, capsys, monkeypatch
):
    two = {name: PAPERS[name] for name in ("elshoky2021", "nayak2025")}
    monkeypatch.setattr(_catalogue, "PAPERS", two)
    data, out = folder_with("toddler-2018.csv", "polish-qchat.sav"), tmp_path / "out"
    assert main(["reproduce", "all", "--data", data, "--out", str(out)]) == 0
    shown = capsys.readouterr().out
    assert "Circular outcome" in shown
    assert "published 0.933649, ours 0.924349" in shown
    assert "has no Autism-Child-Data.arff" in shown

    results = json.loads((out / "results.json").read_text(encoding="utf-8"))
    cells = pd.DataFrame(results["cells"])
    assert {"paper", "table", "row", "column", "published", "ours", "reason"} < set(cells)
    assert set(cells.query("paper == 'elshoky2021'")["status"]) == {"unavailable"}
    assert ((cells["status"] == "reproduced") == (cells["reason"] == "")).all()
    assert pd.read_csv(out / "tables/cells.csv")["status"].tolist() == cells["status"].tolist()
    nayak = results["papers"][1]
    assert nayak["honest"]["circular"]
    assert not nayak["diagnosed"]["circular"]
    assert 0.8 < nayak["headline"]["accuracy_on_diagnoses"]["value"] < 0.9

    assert 'href="nayak2025/report.html"' in (out / "report.html").read_text(encoding="utf-8")
    page = (out / "nayak2025/report.html").read_text(encoding="utf-8")
    assert page.count("<svg") == len(list(out.glob("nayak2025/figures/*.svg"))) == 5
    assert page.count('<td class="differs">') == (cells["status"] == "differs").sum()
    assert str(tmp_path) not in page + json.dumps(results)


@pytest.mark.parametrize(
    ("paper", "folder", "message"),
    [
        ("nayak2025", "", "has no toddler-2018.csv"),
        ("nayak2025", "absent", "is not a folder"),
        ("nayak2024", "", "Did you mean 'nayak2025'?"),
    ],
)
def test_one_error_when_nothing_can_run(tmp_path, capsys, paper, folder, message):
    assert main(["reproduce", paper, "--data", str(tmp_path / folder)]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


def test_a_broken_file_is_named(tmp_path):
    (tmp_path / "toddler-2018.csv").write_text("")
    with pytest.raises(ValueError, match=r"toddler-2018\.csv"):
        _papers.reproduce_paper("nayak2025", data=tmp_path)
