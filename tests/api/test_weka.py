"""`weka=True` against the outputs of WEKA 3.9.7."""

from functools import cache

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import asdscreen
from asdscreen import InputError
from asdscreen.study import tabulate

WEKA_NAMES = {
    "weka-nb": "NaiveBayes",
    "weka-logistic": "Logistic",
    "weka-ibk": "IBk",
    "c45": "J48",
    "weka-smo": "SMO",
}
AUTISM = ("child", "child_noresult", "adolescent", "adult")
OTHERS = ("breast-cancer", "credit-g", "diabetes", "labor", "vote")
SETS = (*AUTISM, *OTHERS, "weather.nominal", "weather.numeric")
each_set = pytest.mark.parametrize("name", SETS)


@cache
def compared(shared, name, repeats=1, models=tuple(WEKA_NAMES)):
    path, keep = shared / f"data/arff/{name}.arff", None
    if name in AUTISM:
        path = shared / f"data/Autism-{name.split('_')[0].title()}-Data.arff"
        keep = None if name.endswith("noresult") else "result"
    return asdscreen.compare_models(path, weka=True, keep=keep, repeats=repeats, models=models)


def golden(shared, name, file):
    return (shared / "golden/weka" / name / file).read_text(encoding="utf-8")


def few(n_rows=40):
    random = np.random.default_rng(0)
    height = random.normal(size=n_rows).round(1)
    kind = np.where(height + random.normal(size=n_rows) > 0, "oak", "elm")
    return pd.DataFrame(
        {"height": height, "soil": random.choice(["clay", "sand"], n_rows), "kind": kind}
    )


@each_set
def test_the_folds_are_wekas(shared, name):
    folds = compared(shared, name).comparison.trials.folds
    wanted = pd.read_csv(shared / "golden/weka" / name / "oof.csv").sort_values(["fold", "pos"])
    assert_array_equal(np.concatenate([fold.test for fold in folds]), wanted.row)
    lines = golden(shared, name, "train_order.txt").replace(",", " ").splitlines()
    assert [fold.train.tolist() for fold in folds] == [list(map(int, x.split())) for x in lines]


@each_set
def test_the_predictions_are_wekas(shared, name):
    result = compared(shared, name)
    wanted = pd.read_csv(shared / "golden/weka" / name / "oof.csv")
    positive = wanted.actual[result.cohort.is_case].iloc[0]
    for model, theirs in WEKA_NAMES.items():
        ours = result.predictions.set_index("model").loc[model].sort_values("row")
        agreement = np.mean(ours.flagged.to_numpy() == (wanted[f"{theirs}_pred"] == positive))
        if theirs in ("Logistic", "SMO"):
            assert agreement >= 0.99
        else:
            assert agreement == 1
            assert_allclose(ours.score, wanted[f"{theirs}_p{positive}"], rtol=0, atol=1e-6)


@each_set
def test_the_tree_is_printed_as_weka_prints_it(shared, name):
    tree = compared(shared, name).tree
    _, body, leaves, nodes = golden(shared, name, "J48_tree.txt").strip().split("\n\n")
    assert list(tree.lines) == body.splitlines()
    assert [tree.n_leaves, tree.n_nodes] == [int(line.split()[-1]) for line in (leaves, nodes)]


def test_the_explorers_figures_in_radzi_2022(shared):
    result = compared(shared, "child", models=None)
    accuracy = (100 * result.leaderboard.set_index("model").accuracy).round(4)
    assert accuracy[[*WEKA_NAMES, "rf"]].tolist() == [98.9726, 95.2055, 88.3562, 100, 100, 100]
    auc = result.experiment.cells.query("metric == 'auc'").set_index("model").value
    assert auc[["weka-nb", "weka-logistic", "weka-ibk"]].round(4).tolist() == [
        0.9996,
        0.9893,
        0.8939,
    ]
    assert "differs-from-weka" not in [finding.code for finding in result.findings]


def test_the_explorers_figure_for_ibk_once_gaps_are_filled(shared):
    written = compared(shared, "child").cohort.written
    filled = written.fillna(
        written.mode().iloc[0].to_dict() | {"age": round(written.age.mean(), 6)}
    )
    result = asdscreen.compare_models(
        filled, weka=True, keep="result", repeats=1, models="weka-ibk"
    )
    assert round(100 * result.leaderboard.set_index("model").accuracy["weka-ibk"], 4) == 89.3836


@pytest.mark.parametrize("name", ["child", "child_noresult"])
def test_the_experimenters_means_and_verdicts(shared, name):
    result = compared(shared, name, repeats=10)
    tests = pd.read_csv(shared / f"golden/weka/experimenter/{name}_ttest.csv")
    tests = tests.query("metric == 'accuracy'").set_index(["base", "other"])
    accuracy = result.leaderboard.set_index("model").accuracy
    for baseline, base in WEKA_NAMES.items():
        cells = tabulate({name: result.comparison}, baseline).cells.set_index(["metric", "model"])
        for model in WEKA_NAMES.keys() - {baseline}:
            ours, theirs = cells.loc["accuracy", model], tests.loc[base, WEKA_NAMES[model]]
            assert ours.verdict == theirs.verdict.replace("same", "no clear difference")
            slack = 0.05 if model == "weka-smo" else 1e-5
            assert 100 * accuracy[model] == pytest.approx(theirs.mean_other, abs=slack)
            assert ours.value == accuracy[model]


def test_the_audit_names_the_option_that_restores_wekas_figure(shared):
    result = compared(shared, "child_noresult")
    assert "To get its figures, add --keep result." in repr(result).replace("\n", "")
    assert result.leaderboard.set_index("model").accuracy["c45"] == pytest.approx(0.9110, abs=5e-5)


def test_the_shared_report_does_not_spell_out_small_branches(shared):
    result = compared(shared, "child_noresult")
    assert "A3_Score = 0: NO (2.0)" in result.to_dict()["tree"]["text"]
    page = result.to_html()
    assert "A7_Score = 1: YES (79.0/1.0)" in page
    assert "(2.0)" not in page


def test_a_large_tree_is_cut_off_at_a_depth():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(0, 9, (8000, 4)), columns=list("wxyz"))
    frame["class"] = np.sin(frame.w * frame.x) + np.cos(frame.y * frame.z) > 0
    tree = asdscreen.compare_models(frame, models="c45", folds=2, repeats=1).tree
    assert tree.n_leaves > 200
    assert len(tree.shared_lines) < len(tree.lines) <= 200
    assert any(": ... (" in line for line in tree.lines)


@pytest.mark.parametrize("positive", ["oak", "elm"])
def test_accuracy_does_not_depend_on_which_class_is_positive(positive):
    frame = few().assign(height=lambda frame: frame.height.round())
    options = {"weka": True, "repeats": 2, "models": "weka-ibk,c45"}
    chosen, first = (
        asdscreen.compare_models(frame, positive=each, **options) for each in (positive, None)
    )
    assert first.cohort.outcome.positive == frame.kind[0]
    assert (first.predictions.score == 0.5).any()
    assert_allclose(*(each.leaderboard.sort_values("model").accuracy for each in (chosen, first)))


def test_rows_without_a_class_are_dealt_but_never_used():
    frame = few()
    frame.loc[[3, 17], "kind"] = None
    result = asdscreen.compare_models(frame, weka=True, repeats=1, models="weka-nb")
    assert sorted(result.predictions.row) == [row for row in range(1, 41) if row not in (4, 18)]


def test_splitting_one_persons_rows_is_called_out():
    frame = pd.concat([few()] * 2, ignore_index=True)
    frame.insert(0, "child_id", [f"c{number}" for number in range(40)] * 2)
    result = asdscreen.compare_models(frame, weka=True, repeats=1, models="weka-ibk")
    findings = {finding.code: finding for finding in result.findings}
    assert findings["repeated-people"].severity == "critical"
    assert "--person none --keep child_id" in findings["differs-from-weka"].message
    assert "stay on one side" not in repr(result)


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"folds": 40}, "Use --folds"),
        ({"holdout": 0.3}, "cannot go with --holdout"),
        ({"baseline": "c46"}, "not among the models"),
    ],
)
def test_what_cannot_be_done_is_refused(options, remedy):
    with pytest.raises(InputError, match=remedy):
        asdscreen.compare_models(few(), weka=True, **options)
