"""The commands on the field's public files."""

import pytest


def board(result):
    return {row["model"]: row for row in result.data["leaderboard"]}


@pytest.mark.parametrize(
    ("name", "rows", "positives", "instrument", "lost"),
    [
        ("Autism-Child-Data.arff", 292, 141, "aq10-child", {"result"}),
        ("Autism-Adolescent-Data.arff", 104, 63, "aq10-adolescent", {"result"}),
        ("Autism-Adult-Data.arff", 704, 189, "aq10-adult", {"result"}),
        ("child-2018.csv", 509, 257, "aq10-child", {"Score", "Case No"}),
        ("adult-2018.csv", 1118, 358, "aq10-adult", {"Score", "Case No"}),
        ("toddler-2018.csv", 1054, 728, "qchat10", {"Qchat-10-Score", "Case_No"}),
    ],
)
def test_the_app_sets_are_circular(run, shared, name, rows, positives, instrument, lost):
    result = run("compare", shared / "data" / name, "--json", "--models", "lr", "--repeats", 1)
    cohort = result.data["cohort"]
    assert (cohort["rows"], cohort["positives"]) == (rows, positives)
    assert cohort["instrument"] == instrument
    assert len(cohort["features"]) == 10
    assert lost <= {excluded["column"] for excluded in cohort["excluded"]}
    assert result.data["findings"][0]["code"] == "circular-outcome"
    assert result.data["findings"][0]["evidence"]["share"] == 1
    assert board(result)["sum"]["accuracy"]["value"] == 1
    assert result.data["recommended"] is None


def test_the_polish_children_need_no_options(run, shared):
    result = run("study", shared / "data/polish-qchat.sav", "--json", "--repeats", 1)
    assert not result.data["circular"]
    assert len(result.data["cohort"]["features"]) == 25
    assert board(result)["sum"]["auc"]["value"] == pytest.approx(0.85, abs=0.015)
    assert board(result)["sum-qchat10"]["auc"]["value"] == pytest.approx(0.937, abs=0.01)


def test_nothing_beats_the_polish_short_forms_sum(run, shared):
    result = run("compare", shared / "data/polish-qchat.sav", "--instrument", "qchat10", "--json")
    cutoff = board(result)["cutoff"]
    assert board(result)["sum"]["auc"]["value"] == pytest.approx(0.937, abs=0.003)
    assert list(cutoff["sensitivity"].values()) == pytest.approx([0.911, 0.851, 0.948], abs=5e-4)
    assert list(cutoff["specificity"].values()) == pytest.approx([0.821, 0.741, 0.880], abs=5e-4)
    assert result.data["recommended"]["model"] == "sum"


def test_the_polish_leaks_stay_out_of_all_features(run, shared):
    result = run("audit", shared / "data/polish-qchat.sav", "--features", "all", "--json")
    features = set(result.data["cohort"]["features"])
    assert "birthweight" in features
    assert not features & {"child_id", "sibling_withASD", "Sum_QCHAT"}
    named = [(found["code"], found["columns"]) for found in result.data["findings"]]
    assert ("outcome-proxy", ["sibling_withASD"]) in named


def test_circularity_is_said_first_and_fails_a_strict_audit(run, shared):
    result = run("audit", shared / "data/toddler-2018.csv", "--strict")
    assert result.status == 1
    assert "circular" in result.out.splitlines()[0].lower()
    assert run("audit", shared / "data/polish-qchat.sav", "--strict").status == 0


def test_several_files_are_audited_for_overlap(run, shared):
    files = (shared / "data" / name for name in ("Autism-Child-Data.arff", "child-2018.csv"))
    first, second = run("audit", *files, "--json").data["files"]
    assert "overlap" not in {found["code"] for found in first["findings"]}
    assert "overlap" in {found["code"] for found in second["findings"]}
