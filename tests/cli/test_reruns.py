"""Only a rerun of the same command on the same data replaces a folder's results."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB

import asdscreen
from asdscreen import audio

QUICK = ("--models", "lr", "--folds", 3, "--repeats", 1, "--prepare", "none")
PLAN = {"models": "lr", "folds": 3, "repeats": 1, "prepare": "none"}


def contents(folder="."):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


@pytest.fixture(autouse=True)
def files(run, monkeypatch):
    monkeypatch.setattr("asdscreen.report.study.html_report", lambda _: ("page", {}))
    Path("elsewhere").mkdir()
    for seed, name in enumerate(["a.csv", "b.csv", "elsewhere/a.csv"]):
        asdscreen.simulate_cohort(80, seed=seed).frame.to_csv(name, index=False)


@pytest.fixture
def refused(run, monkeypatch):
    """Give the error of a command that must stop before any analysis, and change nothing."""

    def refused(*command):
        before = contents()
        with monkeypatch.context() as patch:
            for work in (
                "api._analyses.conduct",
                "audio.extract_features",
                "screening.validation.validate",
                "papers.reproduce",
            ):
                patch.setattr(f"asdscreen.{work}", lambda *_, **__: pytest.fail("work began"))
            ran = run(*command, "--out", "out")
        assert (ran.status, contents()) == (2, before)
        return ran.err

    return refused


def as_first_release(folder):
    """Leave in the manifest only what version 0.1.0 wrote."""
    manifest = Path(folder, ".asdscreen.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text(encoding="utf-8"))["files"]))


@pytest.fixture(params=[as_first_release, Path], ids=["0.1.0", "today"])
def written(request, run):
    def written(*command, out="out"):
        assert run(*command, "--out", out).status == 0
        request.param(out)

    return written


def test_a_study_is_replaced_only_by_its_rerun(run, written, refused):
    written("study", "a.csv", *QUICK)
    assert "results of 'study', and this is 'audit'" in refused("audit", "b.csv")
    for command in ("audit", "rank", "factors", "compare", "shorten"):
        assert f"this is '{command}'" in refused(command, "a.csv")
    assert "this is 'audit'" in refused("audit", "a.csv", "b.csv")
    assert "this is 'demo'" in refused("demo")
    assert "this is 'validate'" in refused("validate", "out", "b.csv")
    assert "this is 'reproduce'" in refused("reproduce", "nayak2025", "--data", "elsewhere")
    assert "on other data" in refused("study", "elsewhere/a.csv")
    Path("a.csv").rename("renamed.csv")
    pd.read_csv("renamed.csv")[1:].to_csv("a.csv", index=False)
    assert "before they were changed" in refused("study", "a.csv")
    assert run("study", "renamed.csv", *QUICK, "--seed", 7, "--out", "out").status == 0
    assert asdscreen.load_model("out").card.seed == 7


def test_an_external_file_may_be_added_but_not_dropped_or_changed(run, written, refused):
    written("study", "a.csv", *QUICK)
    written("study", "a.csv", *QUICK, "--external", "b.csv")
    assert "a further file" in refused("study", "a.csv")
    assert "a further file" in refused("study", "a.csv", "--external", "elsewhere/a.csv")


def test_a_validation_is_of_one_model_on_one_file(written, refused):
    for model in ("lr", "nb"):
        asdscreen.run_study("a.csv", save_model=model, **PLAN).model.save(model)
    written("validate", "lr", "b.csv")
    assert "another model or other data" in refused("validate", "nb", "b.csv")
    assert "another model or other data" in refused("validate", "lr", "elsewhere/a.csv")
    written("validate", "lr", "b.csv", "--seed", 1)


def test_each_sheet_of_a_workbook_is_other_data(written, refused):
    with pd.ExcelWriter("book.xlsx") as book:
        for name in "ab":
            pd.read_csv(f"{name}.csv").to_excel(book, sheet_name=f"site {name}", index=False)
    written("audit", "book.xlsx", "--sheet", "site a")
    assert "other data" in refused("audit", "book.xlsx", "--sheet", "site b")
    written("audit", "book.xlsx", "--sheet", "site a", "--features", "all")


def test_a_comparison_of_several_files(written, refused):
    written("compare", "a.csv", "b.csv", *QUICK)
    assert "other data" in refused("compare", "a.csv")
    assert "other data" in refused("compare", "elsewhere/a.csv", "b.csv")
    written("compare", "a.csv", "b.csv", *QUICK, "--seed", 1)


@pytest.mark.parametrize("is_of_first_release", [True, False])
def test_an_audit_of_several_files(run, refused, is_of_first_release):
    if is_of_first_release:
        for part in ("1-a", "2-b"):
            asdscreen.audit_cohort(f"{part[-1]}.csv").save(f"out/{part}")
            as_first_release(f"out/{part}")
    else:
        run("audit", "a.csv", "b.csv", "--out", "out")
    assert "other data" in refused("audit", "elsewhere/a.csv", "b.csv")
    assert "this is 'compare'" in refused("compare", "a.csv", "b.csv")
    assert run("audit", "a.csv", "b.csv", "--out", "out").err.count("report.html") == 2
    assert list(Path("out").rglob(".*")) == [Path("out/.asdscreen.json")]


def test_an_edited_table_or_a_users_model_is_found_before_the_work(run, refused):
    Path("out").mkdir()
    Path("out/model.asdmodel").write_text("mine")
    assert "'model.asdmodel'" in refused("study", "a.csv")
    run("audit", "a.csv", "--out", "out")
    Path("out/tables/findings.csv").write_text("edited")
    assert "'tables/findings.csv'" in refused("audit", "a.csv")


def test_a_dataframe_is_known_by_its_cells():
    frame = pd.read_csv("a.csv")
    asdscreen.audit_cohort(frame).save("out")
    asdscreen.audit_cohort(asdscreen.read_cohort(frame.copy(), outcome="none")).save("out")
    before = contents()
    frame.loc[0, "qchat1"] = 1 - frame.loc[0, "qchat1"]
    with pytest.raises(asdscreen.OutputError, match="other data"):
        asdscreen.audit_cohort(frame).save("out")
    assert contents() == before
    asdscreen.audit_cohort(asdscreen.simulate_cohort(80)).save("simulated")
    with pytest.raises(asdscreen.OutputError, match="other data"):
        asdscreen.audit_cohort(asdscreen.simulate_cohort(80, seed=1)).save("simulated")


def test_an_old_folder_that_does_not_tell_its_data_is_kept():
    result = asdscreen.audit_cohort(pd.read_csv("a.csv"))
    as_first_release(result.save("out").parent)
    with pytest.raises(asdscreen.OutputError, match="do not say what they were made from"):
        result.save("out")


def test_a_rerun_that_saves_no_model_does_not_take_one_away():
    asdscreen.run_study("a.csv", **PLAN).save("out")
    before = contents()
    own = asdscreen.run_study("a.csv", **PLAN | {"models": {"own": GaussianNB()}}, save_model="own")
    with pytest.raises(asdscreen.OutputError, match="saves no model"):
        own.save("out")
    assert contents() == before


def test_a_reproduction_is_not_replaced_by_one_with_less_data(
    shared, written, refused, monkeypatch
):
    monkeypatch.setattr("asdscreen.papers._nayak.Nayak.plots", lambda _: {})
    monkeypatch.setattr("asdscreen.papers._nayak.Nayak.reruns", lambda _: {})
    monkeypatch.setattr("asdscreen.report.reproduction.html_report", lambda _: ("page", {}))
    for _ in range(2):
        written("reproduce", "nayak2025", "--data", shared / "data")
    assert "a further file" in refused("reproduce", "nayak2025", "--data", "elsewhere")
    assert "choice of papers" in refused("reproduce", "all", "--data", shared / "data")


def test_recordings_are_known_by_their_contents(run, refused):
    children = pd.DataFrame({"outcome": ["ASD", "TD"] * 2})
    made = audio.simulate_recordings(children, children["outcome"] == "ASD", Path())
    made.table.to_csv("list.csv", index=False)
    study = ("cry", "study", "list.csv", "--sets", "vftd", "--models", "ssi", "--folds", 2)
    study += ("--repeats", 1, "--permutations", 0)
    assert [run(*study, "--out", "out").status for _ in range(2)] == [0, 0]
    shutil.copy(made.paths[0], made.paths[2])
    assert "other data" in refused(*study)
