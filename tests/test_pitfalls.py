"""Faults that people have reported in similar tools, where no single package's tests show them."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_info

import asdscreen

QUICK = {"folds": 3, "repeats": 1}


@pytest.fixture(scope="module")
def people():
    random = np.random.default_rng(0)
    is_case = random.random(120) < 0.4
    return pd.DataFrame(
        {
            "height": random.normal(is_case),
            "reach": random.normal(is_case / 2),
            "region": np.where(random.random(120) < 0.3 + 0.3 * is_case, "north", "south"),
            "diagnosis": np.where(is_case, "yes", "no"),
        }
    )


@pytest.fixture(scope="module")
def model(people):
    return asdscreen.run_study(people, models="lr", prepare="none", **QUICK).model


def test_utf8_is_read_whatever_the_platforms_encoding(tmp_path):
    (path := tmp_path / "a.arff").write_bytes("@attribute âge real\n@data\n1".encode())
    code = "import sys, asdscreen; print(ascii(*asdscreen.read_table(sys.argv[1])))"
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    said = subprocess.check_output([sys.executable, "-c", code, path], env=plain, text=True)
    assert said.strip() == ascii("âge")


def test_byte_labels_are_decoded_and_the_positive_class_is_said(people):
    compared = asdscreen.compare_models(
        people.assign(diagnosis=people["diagnosis"].map(str.encode)), models="lr", **QUICK
    )
    assert compared.to_dict()["cohort"]["positive"] == "yes"
    assert "'diagnosis' is 'yes'" in repr(compared)


def test_an_empty_column_keeps_its_declared_type(tmp_path):
    (path := tmp_path / "a.arff").write_text(
        "@attribute n numeric\n@attribute c {a,A}\n@attribute class {n,y}\n@data\n?,a,n\n?,A,y"
    )
    table = asdscreen.read_table(path)
    assert table["n"].dtype == float
    assert table["c"].tolist() == ["a", "A"]


def test_columns_are_taken_by_name_at_predict_time(people, model):
    expected = model.predict(people).results["score"]
    other = people.iloc[:, ::-1].assign(extra=1)
    assert model.predict(other).results["score"].equals(expected)
    with pytest.raises(asdscreen.InputError, match="'reach'"):
        model.predict(people.rename(columns={"reach": "span"}))


def test_a_test_file_may_order_its_categories_otherwise(people, model, tmp_path):
    header = "@attribute height real\n@attribute reach real\n@attribute region {south,north}\n"
    rows = people.to_csv(index=False, header=False)
    (path := tmp_path / "test.arff").write_text(
        f"{header}@attribute diagnosis {{yes,no}}\n@data\n{rows}"
    )
    scores = model.predict(people).results["score"].to_numpy()
    assert model.predict(path).results["score"].to_numpy() == pytest.approx(scores)
    assert model.validate(path).cohort.is_case.tolist() == (people["diagnosis"] == "yes").tolist()


def test_groups_that_cannot_give_each_fold_both_classes_are_refused():
    frame = pd.DataFrame(
        {"child": np.repeat(list("abcd"), 8), "x": np.sin(range(32)), "class": np.arange(32) < 8}
    )
    with pytest.raises(asdscreen.InputError, match="has 1 person"):
        asdscreen.compare_models(frame, person="child", models="lr", folds=2)


def test_chi_squared_ranks_negative_numbers(people):
    frame = people.assign(height=-np.sign(people["height"]) - 5)
    ranking = asdscreen.rank_features(frame).to_dict()["ranking"]
    expected = chi2_contingency(pd.crosstab(frame["height"], frame["diagnosis"]), correction=False)
    assert (ranking[0]["feature"], ranking[0]["chi2"]) == (
        "height",
        pytest.approx(expected.statistic),
    )


def test_a_copied_column_is_found_by_its_contents(people):
    cohort = asdscreen.read_cohort(people.assign(stature=people["height"]))
    assert cohort.features == ("height", "reach", "region")


def test_a_model_without_probabilities_gets_its_auc_from_its_margins(people):
    compared = asdscreen.compare_models(people, models={"margin": LinearSVC()}, **QUICK)
    rows = compared.predictions.query("model == 'margin'")
    by_fold = [roc_auc_score(fold["outcome"], fold["score"]) for _, fold in rows.groupby("fold")]
    assert rows["score"].nunique() == len(people)
    assert compared.to_dict()["leaderboard"][0]["auc"]["value"] == pytest.approx(np.mean(by_fold))


def test_workers_start_no_threads_of_their_own(people):
    seen = set()

    class Watched(LogisticRegression):
        def fit(self, features, outcome):
            seen.update(pool["num_threads"] for pool in threadpool_info())
            return super().fit(features, outcome)

    asdscreen.compare_models(people, models={"watched": Watched()}, jobs=2, **QUICK)
    assert seen == {1}


def test_copied_rows_do_not_make_columns_copies(people):
    cohort = asdscreen.read_cohort(pd.concat([people.head(20)] * 4))
    assert {"height", "reach"} <= set(cohort.features)
