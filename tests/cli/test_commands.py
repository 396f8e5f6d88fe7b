import hashlib
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import asdscreen

QUICK = ("--models", "lr,cart", "--folds", 3, "--repeats", 2)


def figures(result):
    return [{**row, "fit_seconds": None} for row in result.data["leaderboard"]]


def test_the_demo_writes_a_whole_folder_and_is_called_simulated(run):
    result = run("demo", *QUICK)
    folder = Path("demo-study")
    assert result.status == 0
    assert "simulated" in result.out
    assert "simulated" in (folder / "report.html").read_text(encoding="utf-8")
    assert str(folder / "report.html") in result.err
    assert list(folder.glob("figures/*.svg"))
    leaderboard = pd.read_csv(folder / "tables/leaderboard.csv")
    assert leaderboard["prepare"].value_counts().to_dict() == {"none": 3, "factors": 2}
    findings = json.loads((folder / "results.json").read_text(encoding="utf-8"))["findings"]
    assert {"identifier", "total-score", "missing"} <= {found["code"] for found in findings}
    assert "critical" not in {found["severity"] for found in findings}
    assert [*pd.read_csv(folder / "tables/findings.csv"), "evidence"] == list(findings[0])


def test_predictions_hold_each_person_once_a_repeat(run, simulated_file):
    result = run("study", simulated_file, "--json", *QUICK)
    rows = pd.read_csv("simulated-study/predictions.csv")
    assert ",".join(rows) == "model,prepare,repeat,fold,row,person,outcome,score,flagged"
    for _, repeat in rows.groupby(["model", "prepare", "repeat"]):
        assert sorted(repeat["row"]) == list(range(1, 121))
        assert repeat["outcome"].sum() == result.data["cohort"]["positives"]
    assert (
        json.loads(Path("simulated-study/results.json").read_text(encoding="utf-8")) == result.data
    )


def test_the_command_in_the_results_gives_the_same_figures(run, simulated_file):
    options = ("--seed", 4, "--features", "all", "--outcome-source", "a team's view", *QUICK)
    first = run("compare", simulated_file, "--json", "--jobs", 2, *options)
    rerun = first.data["run"]
    assert rerun["sha256"] == hashlib.sha256(simulated_file.read_bytes()).hexdigest()
    second = run(*shlex.split(rerun["command"])[1:], "--json", "--jobs", 1)
    assert figures(second) == figures(first)
    assert second.data["cohort"]["outcome_source"] == "a team's view"


@pytest.mark.parametrize("command", [("audit",), ("rank",), ("compare", *QUICK)])
def test_a_part_alone_writes_only_when_asked(run, simulated_file, command):
    assert run(*command, simulated_file).status == 0
    assert list(Path().iterdir()) == [Path(simulated_file.name)]
    assert run(*command, simulated_file, "--out", "part").status == 0
    assert Path("part/report.html").exists()


def test_users_text_stays_text_and_shared_files_name_nobody(run, simulated):
    hostile = "=1+[red]<script>\x1b[2J"
    simulated[hostile] = ["@SUM(A1)", "<b>", "plain"] * 40
    simulated["child_id"] = [f"child-{number}x" for number in range(120)]
    simulated.to_csv("cohort.csv", index=False)
    assert "\x1b" not in run("rank", "cohort.csv").out
    run("study", "cohort.csv", "--out", "out", *QUICK)
    for name in ("report.html", "results.json"):
        text = Path("out", name).read_text(encoding="utf-8")
        assert "child-7x" not in text
        assert str(Path.cwd()) not in text
    assert "<script>" not in Path("out/report.html").read_text(encoding="utf-8")
    for table in Path("out/tables").iterdir():
        cells = pd.read_csv(table, header=None, dtype=str).stack().dropna()
        assert not cells.str.startswith(("=", "@")).any()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.csv"], "absent.csv"),
        (["empty.csv"], "empty.csv"),
        (["no-outcome.csv"], "--outcome"),
        (["one-class.csv"], "one-class.csv"),
        (["simulated.csv", "--folds", 100], "too few for 100 folds"),
        (["simulated.csv", "--folds", "many"], "--folds"),
        (["simulated.csv", "--holdout", 30], "such as 0.3"),
        (["simulated.csv", "--holdout", 0.3, "--folds", 5], "cannot go with"),
        (["simulated.csv", "--models", "forest"], "no model 'forest'"),
        (["simulated.csv", "--seed", -1], "--seed"),
        (["simulated.csv", "--out", "simulated.csv"], "is a file"),
        (["simulated.csv", "--colour"], "--colour"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(
    run, simulated, simulated_file, arguments, message
):
    outcome = run("audit", simulated_file, "--json").data["cohort"]["outcome"]
    Path("empty.csv").touch()
    simulated.drop(columns=outcome).to_csv("no-outcome.csv", index=False)
    simulated.assign(**{outcome: "yes"}).to_csv("one-class.csv", index=False)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run("study", *arguments)
    assert (result.status, result.out) == (2, "")
    assert len(result.err.splitlines()) == 1
    assert message in result.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["--help"], "pandas"), (["audit", "simulated.csv"], "sklearn|numba|matplotlib")],
)
def test_light_commands_load_no_heavy_library(simulated_file, arguments, unwanted):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "asdscreen", *arguments],
        cwd=simulated_file.parent,
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "cyclopts" in loaded
    assert not loaded & set(unwanted.split("|"))


def test_a_tilde_is_the_home_folder_in_what_is_written_too(run, simulated_file, monkeypatch):
    home = simulated_file.parent / "home"
    home.mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    assert run("audit", simulated_file, "--out", "~/audit").status == 0
    assert run("score", simulated_file, "--out", "~/scores.csv").status == 0
    asdscreen.audit_cohort(simulated_file).save("~/library")
    asdscreen.score_answers(simulated_file).save("~/library.csv")
    written = {path.name for path in home.glob("[!.]*")}
    assert written == {"audit", "scores.csv", "library", "library.csv"}
    assert not (simulated_file.parent / "~").exists()


@pytest.mark.parametrize("command", [("cry", "study"), ("reproduce", "all", "--data")])
def test_a_name_that_only_starts_with_a_tilde_is_a_name(run, command):
    result = run(*command, "~$lock.xlsx")
    assert result.status == 2
    assert "~$lock.xlsx" in result.err
