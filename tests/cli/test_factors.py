from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import asdscreen

QUICK = ("--models", "lr,nb", "--folds", "3", "--repeats", "1")


def test_factors_writes_every_view(run, simulated_file):
    ran = run("factors", simulated_file, "--rotation", "promax", "--out", "out", "--json")
    factors = ran.data["factors"]
    assert (ran.status, factors["status"]) == (0, "ok")
    assert list(factors["loadings"]) == ran.data["cohort"]["items"]
    assert sum(factors["eigenvalues"]) == pytest.approx(10)
    assert ran.data["run"]["command"].endswith("--rotation promax")
    saved = pd.read_csv("out/tables/loadings.csv", index_col=0)
    assert saved["Factor 1"].tolist() == pytest.approx([f[0] for f in factors["loadings"].values()])
    assert len(pd.read_csv("out/tables/factor-scores.csv")) == 120
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("Scree plot", "Loadings figure", "Horn JL"))
    assert f"KMO {factors['kmo']:.3f}" in run("factors", simulated_file).out


def test_an_improper_solution_shows_no_loadings_in_any_view(tmp_path):
    correlations = [[1, 0.8, 0.8], [0.8, 1, 0.45], [0.8, 0.45, 1]]
    values = np.random.default_rng(0).multivariate_normal([0] * 3, correlations, 300)
    frame = pd.DataFrame(values, columns=["<b>x", "y", "z"]).assign(outcome=[0, 1] * 150)
    result = asdscreen.analyse_factors(frame)
    factors, page = (
        result.to_dict()["factors"],
        result.save(tmp_path / "out").read_text(encoding="utf-8"),
    )
    assert (factors["status"], factors["loadings"]) == ("heywood", {})
    assert not (tmp_path / "out/tables/loadings.csv").exists()
    for view in (repr(result), page):
        assert "Heywood" in view
        assert "Loadings" not in view
    assert "<b>x" not in page


def test_a_study_compares_factors_and_outlives_a_singular_matrix(run, simulated):
    items = asdscreen.simulate_cohort(120).items
    twinned = simulated.assign(**{items[1]: simulated[items[0]]}).drop(columns="qchat_total")
    twinned.to_csv("twinned.csv", index=False)
    data = run("study", "twinned.csv", *QUICK, "--coding", "points", "--json").data
    assert data["factors"]["status"] == "singular"
    assert {(row["model"], row["prepare"]) for row in data["preparations"]} == {
        ("lr", "factors"),
        ("nb", "factors"),
    }


def test_the_with_and_without_table_is_in_every_view(run, simulated_file):
    ran = run("compare", simulated_file, *QUICK, "--prepare", "top-3,impute", "--out", "out")
    table = pd.read_csv("out/tables/preparations.csv")
    on_auc = table[table["metric"] == "auc"]
    assert len(table) == 8
    assert (on_auc["with"] - on_auc["without"]).tolist() == pytest.approx(on_auc["difference"])
    assert "With and without top-3: AUC" in ran.out
    assert Path("out/figures/preparation-2.svg").exists()
    assert "keeping the 3 features ranked highest" in Path("out/report.html").read_text(
        encoding="utf-8"
    )


def test_too_many_factors_is_one_message(run, simulated_file):
    ran = run("factors", simulated_file, "--factors", "7")
    assert (ran.status, ran.out) == (2, "")
    assert "--factors must be from 1 to 6" in ran.err


def test_on_the_toddlers_factors_help_trees_and_neighbours_and_hurt_lr_and_svm(shared):
    table = asdscreen.compare_models(
        shared / "data/toddler-2018.csv",
        models="rf,cart,knn,nb,lr,svm",
        prepare="factors",
        factors=2,
    ).preparations
    assert dict(table.loc[table["metric"] == "accuracy", ["model", "verdict"]].to_numpy()) == {
        **dict.fromkeys(("rf", "cart", "knn"), "better"),
        **dict.fromkeys(("lr", "svm"), "worse"),
        "nb": "no clear difference",
    }
