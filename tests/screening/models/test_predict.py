import zipfile
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from sklearn.linear_model import LogisticRegression

import asdscreen
from asdscreen.api import ScreeningModel
from asdscreen.audit import Finding, Severity
from asdscreen.cli import main
from asdscreen.cohorts import simulate_table
from asdscreen.instruments import FORMS

ITEMS = [f"qchat{number}" for number in range(1, 11)]
QUICK = {"folds": 3, "repeats": 1, "prepare": "none"}


@pytest.fixture(scope="module")
def model(people, fit):
    return ScreeningModel(fit(people, "lr")[0])


@pytest.fixture(scope="module")
def with_covariates(people, fit):
    rare = people.assign(region=people["region"].mask(people.index < 2, "Little Wick"))
    return ScreeningModel(fit(asdscreen.read_cohort(rare, features="all"), "lr")[0])


def score_of(model, answers, **options):
    return model.predict(answers, **options).results["score"].iloc[0]


def test_one_person_in_any_spelling(model):
    keys, places = FORMS["qchat10"].keys, [4, 0, 3, 1, 2, 0, 4, 1, 2, 0]
    points = [key.points[place] for key, place in zip(keys, places, strict=True)]
    words = [key.answers[place] for key, place in zip(keys, places, strict=True)]
    expected = score_of(model, dict(zip(ITEMS, points, strict=True)))
    assert score_of(model, words) == expected
    assert score_of(model, {f"A{n}": "ABCDE"[p] for n, p in enumerate(places, 1)}) == expected
    assert score_of(model, places, coding="positions0") == expected
    with pytest.raises(asdscreen.InputError, match="--coding"):
        model.predict([place + 1 for place in places])


def test_a_long_form_with_the_same_names_gives_its_short_form(model):
    keys = FORMS["qchat25"].keys
    long = {f"qchat{n}": key.answers[n % 5] for n, key in enumerate(keys, 1)}
    short = [long[f"qchat{n}"] for n in FORMS["qchat10"].long_items]
    assert score_of(model, long) == score_of(model, short)


def test_a_missing_column_is_named(model, with_covariates, people):
    with pytest.raises(asdscreen.InputError, match="needs the column 'qchat4'"):
        model.predict(people.drop(columns="qchat4"))
    with pytest.raises(asdscreen.InputError, match="columns 'weight' and 'region'"):
        with_covariates.predict(people.drop(columns=["weight", "region"]))


def test_gaps_and_invalid_answers_are_named_and_too_many_give_no_result(model):
    rows = [[None, "perhaps", *"EEEEEEEE"], [None, None, None, *"EEEEEEE"]]
    results = model.predict(pd.DataFrame(rows, columns=ITEMS)).results
    assert results["result"].tolist() == ["refer", "incomplete"]
    assert (
        results["result_note"][0]
        == "Not a possible answer, so counted as blank: qchat2. Blank: qchat1."
    )
    assert np.isnan(results["score"][1])
    assert results["reasons"][1] == ""


def test_reasons_are_a_linear_models_largest_terms(people, fit):
    fitted, _ = fit(people, "lr")
    weights = fitted.predictor.form.weights / fitted.predictor.encoding.spread
    reasons = ScreeningModel(fitted).predict([1] * 10).results["reasons"][0]
    named = [reason.split()[0] for reason in reasons.removeprefix("Raised by ").split("; ")]
    assert named == [ITEMS[at] for at in np.argsort(-weights)[:3]]


def test_odd_covariates_are_scored_and_named(with_covariates, people):
    rows = pd.concat([people.iloc[[1]]] * 5, ignore_index=True).assign(
        region=["north", "NORTH", "Mars", "north", "north"], weight=[11, 11, 11, 999, 70]
    )
    found = with_covariates.predict(rows)
    scores, notes = found.results["score"], found.results["result_note"]
    assert scores.notna().all()
    assert scores[0] == scores[1]
    assert notes[2] == "A category that the model does not know: region."
    assert notes[3] == "Not a possible answer, so counted as blank: weight."
    assert notes[4].startswith("Far outside")
    assert "'Mars' in data row 3" in repr(found)


def test_a_number_in_another_unit_decides_no_result(people, fit):
    by_weight = people.assign(weight=people["weight"] + 2 * (people["diagnosis"] == "autistic"))
    model = ScreeningModel(fit(asdscreen.read_cohort(by_weight, features="all"), "lr")[0])
    lightest = by_weight.dropna().nsmallest(1, "weight")
    assert model.predict(lightest).results["result"].item() == "below-cutoff"
    in_pounds = lightest.assign(weight=lightest["weight"] * 4)
    assert model.predict(in_pounds).results["result"].item() == "incomplete"


def test_codes_labels_and_other_spellings_give_one_result(people, fit, tmp_path):
    is_male, is_yes = np.random.default_rng(0).random((2, len(people))) < 0.5
    coded = people[ITEMS].assign(
        sex=2 - is_male,
        jaundice=np.where(is_yes, "yes", "no"),
        twin=1 * is_yes[::-1],
        diagnosis=people["diagnosis"].astype(str),
    )
    labels = {"sex": {1: "Male", 2: "Female"}}
    pyreadstat.write_sav(coded, tmp_path / "a.sav", variable_value_labels=labels)
    model = ScreeningModel(fit(asdscreen.read_cohort(tmp_path / "a.sav", features="all"), "lr")[0])
    spelt = coded.assign(
        sex=np.where(is_male, "M", "f"), jaundice=is_yes, twin=np.where(is_yes[::-1], "Y", "no")
    )
    pd.testing.assert_frame_equal(model.predict(spelt).results, model.predict(coded).results)
    with pytest.raises(asdscreen.InputError, match=r"'sex' holds 0 and 1, .* 1 and 2"):
        model.predict(coded.assign(sex=coded["sex"] - 1))


def test_the_training_files_coding_is_not_taken_where_another_fits_better(people, fit):
    keys = dict(zip(ITEMS, FORMS["qchat10"].keys, strict=True))
    first = {item: [key.points.index(n) + 1 for n in (0, 1)] for item, key in keys.items()}
    places = people.assign(**{i: people[i].map(dict(enumerate(first[i]))) for i in ITEMS})
    model = ScreeningModel(fit(asdscreen.read_cohort(places, coding="positions"), "lr")[0])
    assert score_of(model, [2] * 9 + [5]) == score_of(model, list("BBBBBBBBBE"))
    with pytest.raises(asdscreen.InputError, match="--coding"):
        model.predict([2] * 9 + [0])


def test_another_questionnaire_is_refused_and_another_age_noted(model):
    with pytest.raises(asdscreen.InputError, match="another questionnaire"):
        model.predict({f"aq_{n}": "A" for n in range(1, 11)})
    older = model.predict(dict.fromkeys(ITEMS, "A") | {"age_years": 9})
    assert "outside the form's range" in older.results["result_note"].item()


@pytest.mark.parametrize("label", ["sum", "points", "lr+factors", "weka-nb", "rf", "c45", "svm"])
def test_a_result_is_given_just_when_no_answer_could_change_it(label, people, fit):
    model = ScreeningModel(fit(people, label)[0])
    random = np.random.default_rng(0)
    answers = (random.random((150, 10)) < 0.35).astype(float)
    blanks = np.arange(150)[:, None], random.integers(10, size=(150, 2))

    def results(filling):
        answers[blanks] = filling
        return model.predict(pd.DataFrame(answers, columns=ITEMS)).results["result"].astype(str)

    filled = pd.concat(map(results, product((0, 1), repeat=2)), axis=1)
    expected = filled.iloc[:, 0].where(filled.nunique(axis=1) == 1, "incomplete")
    assert set(expected) >= {"refer", "incomplete"}
    assert results(np.nan).tolist() == expected.tolist()


@pytest.mark.parametrize("tree", ["cart", "c45", "et", "gbm"])
def test_a_recommended_tree_is_saved_with_no_small_leaf(tree):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(90, 3)), columns=["height", "weight", "reach"])
    frame["diagnosis"] = frame["height"] + random.normal(size=90) > 0
    final = asdscreen.run_study(frame, models=tree, **QUICK).final
    trees, values = final.model.predictor.form, frame.to_numpy(float)[:, :3]
    values = final.model.predictor.encoding.transform(values)
    numbered = replace(trees, link="mean", value=np.arange(len(trees.value), dtype=float))
    for root in trees.roots:
        leaves = replace(numbered, roots=np.array([root])).score(values)
        assert np.unique(leaves, return_counts=True)[1].min() >= 10
    assert not final.withheld
    assert final.model.card.name.endswith("with large leaves")


def test_recommended_stumps_are_saved_as_they_were_compared():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"height": random.normal(size=90)})
    frame["diagnosis"] = frame["height"] + random.normal(size=90) > 0
    final = asdscreen.run_study(frame, models="adaboost", **QUICK).final
    assert (final.model.card.name, final.withheld) == ("AdaBoost", "")


def test_a_tree_saved_by_name_and_a_near_rule_say_so(people, fit):
    assert "one person's answers" in ScreeningModel(fit(people, "cart")[0]).about["holds"][1]
    near_rule = Finding("near-rule", Severity.WARNING, (), "")
    found = ScreeningModel(fit(people, "sum", near_rule)[0]).predict([1] * 10)
    assert "may only repeat that rule" in found.results["result_text"].item()


def test_a_file_names_no_rare_category(with_covariates, tmp_path):
    with_covariates.save(tmp_path / "m.asdmodel")
    text = zipfile.ZipFile(tmp_path / "m.asdmodel").read("model.json").decode()
    assert "north" in text
    assert "Little Wick" not in text


def test_an_unknown_instruments_words_keep_their_points(fit):
    random = np.random.default_rng(0)
    words = np.array(["never", "sometimes", "often", "always"])
    points = random.integers(0, 4, (80, 6))
    frame = pd.DataFrame(words[points]).add_prefix("x")
    frame["diagnosis"] = points.sum(axis=1) + random.normal(0, 3, 80) > 9
    assert score_of(ScreeningModel(fit(frame, "sum")[0]), ["Always"] * 5 + ["often"]) == 17


def test_two_targets_give_a_band(people, fit):
    fitted, _ = fit(people, "lr", target_sensitivity=0.99, target_specificity=0.99)
    assert "indeterminate" in set(ScreeningModel(fitted).predict(people).results["result"])


def test_a_model_that_holds_rows_is_saved_only_by_name(tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(90, 3)), columns=["height", "weight", "reach"])
    frame["diagnosis"] = frame["height"] + random.normal(size=90) > 0
    study = asdscreen.run_study(frame, models="knn", **QUICK)
    assert "--save-model knn" in repr(study)
    study.final.save_in(tmp_path)
    assert not list(tmp_path.iterdir())
    with pytest.raises(asdscreen.OutputError, match="people's rows"):
        study.model.save(tmp_path / "m")
    named = asdscreen.run_study(frame, models="lr", save_model="svm", **QUICK)
    assert named.to_dict()["model"]["saved"]
    own = asdscreen.run_study(frame, models={"lr": LogisticRegression()}, **QUICK)
    assert "your own estimator" in own.final.withheld
    assert own.model.predict(frame).results["score"].between(0, 1).all()


def test_an_unknown_model_to_save_is_refused(people):
    with pytest.raises(asdscreen.InputError, match="--save-model lrr: There is no model"):
        asdscreen.run_study(people, save_model="lrr")


def test_the_commands_and_a_circular_outcome(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    people = simulate_table(600).frame.drop(columns="qchat_total")
    people.assign(diagnosis=people[ITEMS].sum(axis=1) >= 4, score=1).to_csv("a.csv", index=False)
    assert main(["study", "a.csv", "--models", "lr", "--folds", "3", "--repeats", "1"]) == 0
    assert main(["predict", "a-study/model.asdmodel", "a.csv", "--out", "b.csv"]) == 0
    table = pd.read_csv("b.csv")
    assert {"child_id", "input_score", "score", "result", "reasons"} <= set(table)
    assert table["result_text"].str.contains("only repeats the questionnaire's rule").all()
    assert main(["validate", "a-study", "a.csv"]) == 0
    assert "the file that the model learnt from" in capsys.readouterr().out
    assert main(["predict", "a.csv", "a.csv"]) == 2


def test_a_short_form_from_a_long_one_takes_just_its_own_answers(shared):
    study = asdscreen.run_study(shared / "data/polish-qchat.sav", models="sum", repeats=1)
    model = study.model
    middle_answers = [each.answers[2] for each in model.inputs]
    assert len(middle_answers) == 10
    assert model.predict(middle_answers).table["score"].tolist() == [10]
    assert score_of(model, [1] * 10, coding="points") == 10
    own_points = pd.DataFrame(np.tri(10), columns=[each.name for each in model.inputs])
    assert model.predict(own_points).results["score"].tolist() == list(range(1, 11))


@pytest.fixture(scope="module")
def graded():
    """An unknown questionnaire answered from 1 to 5, with a number and a category."""
    random = np.random.default_rng(0)
    trait = random.normal(size=200)
    answers = (3 + trait[:, None] + random.normal(size=(200, 10))).round().clip(1, 5)
    frame = pd.DataFrame(answers, columns=[f"x{n}" for n in range(1, 11)])
    region = random.choice(["north", "south", "west"], 200)
    is_case = trait + (region == "west") + random.normal(size=200) > 0.3
    return frame.assign(weight=(11 + trait).round(1), region=region, diagnosis=is_case)


def test_a_shifted_scale_is_refused_until_coding_says_so(graded, fit):
    model, items = ScreeningModel(fit(graded, "sum")[0]), graded.filter(regex=r"x\d")
    one_slip = pd.DataFrame([[0, *[2] * 9]], columns=items.columns)
    for other in (items - 1, items + 1, one_slip, items.assign(x3=items["x3"] - 1), items * 10):
        with pytest.raises(asdscreen.InputError, match=r"answers 1 to 5.*--coding positions0"):
            model.predict(other)
    assert "counted as blank: x1" in model.predict(one_slip.assign(x2=5)).results["result_note"][0]
    expected = model.predict(items).results
    pd.testing.assert_frame_equal(model.predict(items - 1, coding="positions0").results, expected)
    from_zero = graded.assign(**(items - 1))
    with pytest.raises(asdscreen.InputError, match="--coding"):
        model.validate(from_zero)
    found = model.validate(from_zero, coding="positions0")
    assert (
        found.to_dict()["validation"]["auc"]
        == model.validate(graded).to_dict()["validation"]["auc"]
    )
    assert "--outcome says" not in repr(found)


def test_numbers_for_an_unknown_instruments_words(graded, fit):
    items = graded.filter(regex=r"x\d")
    yes_no = graded.assign(**items.gt(3).apply(lambda cells: np.where(cells, "Y", "N")))
    model = ScreeningModel(fit(yes_no, "sum")[0])
    pd.testing.assert_frame_equal(
        model.predict(items.gt(3) * 1).results, model.predict(yes_no).results
    )
    words = dict(enumerate(["never", "rarely", "sometimes", "often", "always"], 1))
    model = ScreeningModel(fit(graded.assign(**items.map(words.get)), "sum")[0])
    with pytest.raises(asdscreen.InputError, match="'never' to 'always'"):
        model.predict([2] * 10)
    assert score_of(model, [2] * 10, coding="positions") == score_of(model, ["rarely"] * 10)


def test_coding_is_refused_by_a_model_with_no_items(graded, fit):
    model = ScreeningModel(fit(graded[["weight", "diagnosis"]], "lr")[0])
    with pytest.raises(asdscreen.InputError, match="this model has none"):
        model.predict(graded, coding="points")


def test_a_file_that_settles_another_questionnaire_needs_items(model, shared):
    adults = shared / "data/adult-2018.csv"
    for use in (model.predict, model.validate):
        with pytest.raises(asdscreen.InputError, match=r"holds the AQ-10 adult.*--items"):
            use(adults)
    assert len(model.predict(adults, items="A1..A10").results) == 1118
    with pytest.raises(asdscreen.InputError, match="holds the AQ-10 adult"):
        asdscreen.run_study(shared / "data/toddler-2018.csv", items="A1..A10", external=adults)


def test_another_ages_aq10_is_keyed_as_its_own_form_and_noted(fit, shared):
    model = ScreeningModel(fit(asdscreen.read_cohort(shared / "data/adult-2018.csv"), "sum")[0])
    keys = enumerate(FORMS["aq10-child"].keys, 1)
    child = {f"A{n}": key.answers[key.points.index(1)] for n, key in keys} | {"age_years": 6}
    assert score_of(model, child) == 10
    assert "holds the AQ-10 child" in repr(model.validate(shared / "data/child-2018.csv"))


@pytest.mark.parametrize("label", ["rf", "et", "gbm", "adaboost", "c45"])
def test_trees_are_in_doubt_just_when_some_filling_changes_the_result(label, graded, fit):
    fitted = fit(asdscreen.read_cohort(graded, features="all"), label)[0]
    rows, model = graded[:40], ScreeningModel(fitted)
    weight = next(each for each in model.inputs if each.name == "weight")
    ways = {"x1": range(1, 6), "region": ["north", "south", "west"]}
    # The thresholds of extra trees lie anywhere, and so between any steps that might be tried.
    if label != "et":
        ways = {
            "region": ways["region"],
            "weight": np.arange(weight.low, weight.high, 0.025) + 0.01,
        }
    fillings = pd.DataFrame(product(*ways.values()), columns=list(ways))
    filled = rows.drop(columns=list(ways)).merge(fillings, how="cross")
    results = model.predict(filled).results["result"].to_numpy().reshape(len(rows), -1)
    expected = np.where((results == results[:, :1]).all(axis=1), results[:, 0], "incomplete")
    found = model.predict(rows.assign(**dict.fromkeys(ways, np.nan))).results
    assert found["result"].tolist() == expected.tolist()
    assert not found["result_text"].str.contains("too many ways").any()


def test_too_many_fillings_to_try_are_not_said_to_change_the_result(graded, fit, monkeypatch):
    monkeypatch.setattr("asdscreen.screening.models._blanks._MOST_FILLINGS", 24)
    model, blank = ScreeningModel(fit(graded, "svm")[0]), graded.assign(x1=np.nan, x2=np.nan)
    texts = model.predict(blank).results["result_text"]
    found = model.validate(blank).validation
    assert found.n_unchecked == texts.str.contains("too many ways").sum() > 0
    assert found.n_undecided == texts.str.contains("could change").sum() == 200 - found.n_unchecked


@pytest.mark.parametrize("label", ["cutoff", "points"])
def test_points_give_a_settled_result_however_many_blanks_there_are(label, people, fit):
    model, random = ScreeningModel(fit(people, label)[0]), np.random.default_rng(0)
    answers = pd.DataFrame(random.integers(2, size=(100, 10)), columns=ITEMS)
    fillings = pd.DataFrame(product((0, 1), repeat=4), columns=ITEMS[:4])
    filled = answers[ITEMS[4:]].merge(fillings, how="cross")
    results = model.predict(filled).results["result"].to_numpy().reshape(100, -1)
    expected = np.where((results == results[:, :1]).all(axis=1), results[:, 0], "incomplete")
    found = model.predict(answers.assign(**dict.fromkeys(ITEMS[:4], np.nan))).results
    assert found["result"].tolist() == expected.tolist()
    assert "refer" in expected
