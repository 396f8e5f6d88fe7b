"""Totals, sites, families and weights, against R's pROC, metafor and survey where they apply."""

import json
import zipfile

import docx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import roc_auc_score

import asdscreen
from asdscreen import InputError

QUICK = {"models": "lr", "repeats": 2, "prepare": "none", "jobs": 1}


def golden(shared, name):
    return json.loads((shared / f"golden/validation/{name}.json").read_text())


def study(data, **options):
    return asdscreen.run_study(data, **QUICK | options)


def severities(result):
    return {each.code: each.severity for each in result.findings}


def ends(estimate):
    return [estimate["low"], estimate["high"]]


def totals(n=400, seed=0, shift=15):
    random = np.random.default_rng(seed)
    is_case = random.random(n) < 0.4
    score = random.normal(50 + shift * is_case, 10).round()
    ids = [f"c{number:04}" for number in range(n)]
    return pd.DataFrame({"id": ids, "srs_total": score, "outcome": is_case.astype(int)})


@pytest.fixture(scope="module")
def abide(shared):
    return study(shared / "data/abide1.csv", positive=1)


def test_each_total_is_judged_on_those_who_have_it(abide, shared):
    data, expected = abide.to_dict(), golden(shared, "auc")
    found = {each["column"]: each for each in data["totals"]}
    counts = {name: (each["people"], each["positives"]) for name, each in found.items()}
    assert counts == {"SRS_RAW_TOTAL": (365, 190), "SCQ_TOTAL": (124, 70), "AQ_TOTAL": (56, 28)}
    srs = expected["abide1_srs"]["pooled"]
    auc = found["SRS_RAW_TOTAL"]["auc"]
    assert_allclose([auc["value"], *ends(auc)], [srs["auc"], *srs["ci95"]], 0, 1e-7)
    test, paired = data["total_tests"][0], expected["abide1_srs_v_scq"]
    assert test["people"] == 123
    ours = [test["z"], test["p"], *ends(test["difference"])]
    assert_allclose(ours, [paired["z"], paired["p"], *paired["ci95"]], 0, 1e-7)
    by_sex = next(each for each in data["subgroup_tests"] if each["metric"] == "auc")
    assert by_sex["p"] == pytest.approx(expected["abide1_srs"]["boys_v_girls"]["p_t"], abs=1e-7)
    kinds = [each.severity for each in abide.findings]
    assert "critical" not in kinds
    assert kinds.count("warning") < 10


@pytest.mark.parametrize(("name", "column"), [("srs", "SRS_RAW_TOTAL"), ("scq", "SCQ_TOTAL")])
def test_every_cut_off_is_rs(abide, shared, name, column):
    expected = pd.read_csv(shared / f"golden/validation/abide1_{name}_cutoffs.csv", index_col=0)
    rows = [each for each in abide.to_dict()["cutoffs"] if each["model"] == f"total:{column}"]
    found = pd.json_normalize(rows, sep="_").rename(columns=lambda c: c.removesuffix("_value"))
    found = found.set_index("at_least")
    assert len(found) >= len(expected) - 1
    expected = expected.loc[found.index]
    for figure in expected:
        is_known = expected[figure].notna()
        ours = found[figure].astype(float)[is_known.to_numpy()]
        assert_allclose(ours, expected[figure][is_known], 0, 1e-7, err_msg=figure)


def test_sites_are_pooled_as_by_metafor(abide, shared):
    sites, expected = abide.to_dict()["sites"], golden(shared, "abide1_sites")["srs"]
    pool, within = expected["random_effects"], expected["within_site_by_pairs"]
    assert_allclose(
        [sites["pooled"]["value"], *ends(sites["pooled"]), *ends(sites["prediction"])],
        [pool["auc"], *pool["ci95"], *pool["prediction95_k_minus_1"]],
        atol=1e-5,
    )
    assert sites["tau2"] == pytest.approx(pool["tau2"], abs=1e-5)
    assert_allclose(ends(sites["within"]), within["ci95"], 0, 1e-7)
    assert "SITE_ID" not in abide.cohort.features


def test_a_pool_is_never_narrower_than_the_fixed_effect_one(shared):
    result = study(shared / "data/abide1.csv", positive=1, only="AGE_AT_SCAN=..17.999")
    pooled = result.to_dict()["sites"]["pooled"]
    expected = golden(shared, "abide1_sites")["srs_under_18"]["random_effects"]
    assert pooled["value"] == pytest.approx(expected["auc"], abs=1e-5)
    fixed = expected["logit"] - 1.9599 * expected["se_without_hartung_knapp"]
    assert pooled["low"] <= 1 / (1 + np.exp(-fixed)) < expected["ci95"][0]


def test_partial_verification_is_corrected(shared):
    result = study(shared / "golden/validation/two_stage.csv")
    data, expected = result.to_dict(), golden(shared, "two_stage")
    assert severities(result)["partial-verification"] == "warning"
    auc = data["sums"][0]["auc"]["value"]
    assert auc == pytest.approx(expected["inverse_probability"]["auc"], abs=1e-7)
    [row] = [each for each in data["cutoffs"] if each["at_least"] == 3]
    for name, theirs in expected["begg_greenes_at_3"].items():
        assert row[name]["value"] == pytest.approx(theirs["estimate"], abs=1e-7)


def test_with_no_negative_assessed_accuracy_is_not_given():
    frame = totals(3000)
    result = study(frame.assign(outcome=frame["outcome"].where(frame["srs_total"] >= 60)))
    assert severities(result)["partial-verification"] == "critical"
    data = result.to_dict()
    assert data["recommended"] is None
    assert all(row["sensitivity"]["value"] is None for row in data["cutoffs"])


def test_weights_are_in_the_figures_and_never_a_feature():
    frame = totals()
    frame["survey_weight"] = np.where(frame["srs_total"] < 55, 5.0, 1.0) + frame["outcome"]
    result = study(frame, features="all")
    expected = roc_auc_score(frame["outcome"], frame["srs_total"], sample_weight=frame.iloc[:, -1])
    assert result.to_dict()["totals"][0]["auc"]["value"] == pytest.approx(expected, abs=1e-9)
    assert result.cohort.features == ("srs_total",)
    with pytest.raises(InputError, match="cannot be a feature"):
        study(frame, keep="survey_weight")
    with pytest.raises(InputError, match="negative or no number in data row 1"):
        study(frame.assign(survey_weight=-frame["survey_weight"]))


@pytest.mark.parametrize("name", ["siblings", "visit-suffixes"])
def test_related_noise_is_at_chance(shared, name):
    result = study(shared / f"cases/cohorts/{name}.csv", models="knn,rf")
    assert result.to_dict()["recommended"] is None
    assert all(model.metrics["auc"].low < 0.5 for model in result.comparison.models)


@pytest.mark.parametrize("name", ["site-is-outcome", "site-confounded", "age-confounded"])
def test_confounded_noise_is_critical(shared, name):
    result = study(shared / f"cases/cohorts/{name}.csv")
    assert severities(result)["confounding"] == "critical"
    assert result.to_dict()["recommended"] is None
    assert result.to_dict()["verdict"]["tone"] == "critical"


def test_each_comparison_group_has_its_own_figures():
    frame = totals(600)
    is_delayed = (frame["outcome"] == 0) & (np.arange(600) % 2 == 0)
    frame.loc[is_delayed, "srs_total"] += 10
    frame["outcome"] = np.select([frame["outcome"] == 1, is_delayed], ["ASD", "delay"], "typical")
    groups = study(frame, positive="ASD").to_dict()["comparison_groups"]
    for row in groups:
        some = frame[frame["outcome"].isin(["ASD", row["group"]])]
        expected = roc_auc_score(some["outcome"] == "ASD", some["srs_total"])
        assert row["auc"]["value"] == pytest.approx(expected)
    assert {row["group"] for row in groups} == {"delay", "typical"}


def test_bangs_two_files_give_73_people(shared):
    data = shared / "data"
    assert (
        asdscreen.read_cohort(data / "bang-scq.csv", join=data / "bang-groups.csv").n_people == 73
    )


@pytest.mark.parametrize("step", [1, 7])
def test_a_join_tells_apart_sites_that_each_number_from_one(step):
    frame = totals()[:200].assign(id=[*range(100)] * 2, site=["A"] * 100 + ["B"] * 100)
    scores, outcomes = frame[["id", "site", "srs_total"]], frame[["id", "site", "outcome"]][::step]
    cohort = asdscreen.read_cohort(scores, join=outcomes[::-1], person="none")
    assert cohort.is_case.tolist() == outcomes["outcome"].astype(bool).tolist()


def test_a_join_matches_by_id_counts_the_rest_and_never_multiplies_rows():
    frame = totals()
    scores, outcomes = frame[["id", "srs_total"]], frame[["id", "outcome"]][:29:-1]
    cohort = asdscreen.read_cohort(scores, join=outcomes)
    assert cohort.is_case.tolist() == frame["outcome"][30:].astype(bool).tolist()
    assert any("30" in note for note in cohort.notes)
    twice = pd.concat([outcomes, outcomes[:5].assign(outcome=lambda rows: 1 - rows["outcome"])])
    with pytest.raises(InputError) as raised:
        asdscreen.read_cohort(scores, join=twice)
    assert raised.value.option == "join"


def test_rows_and_columns_can_be_chosen():
    frame = totals().assign(age=np.arange(400) % 20, sex=["f", "m"] * 200, iq=np.arange(400) % 37)
    cohort = asdscreen.read_cohort(frame, only=["age=..9", "sex=f"], features="srs_total,iq")
    assert cohort.n_people == len(frame.query("age <= 9 and sex == 'f'"))
    assert set(cohort.features) == {"srs_total", "iq"}
    with pytest.raises(InputError, match="sex"):
        asdscreen.read_cohort(frame, only="sex=x")


def test_leaving_a_site_out_tests_each_site_once_even_with_one_group():
    frame = totals().assign(site=np.repeat([*"ABCD"], 100))
    frame = frame[(frame["site"] != "D") | (frame["outcome"] == 0)].reset_index(drop=True)
    result = study(frame, split="site", repeats=None)
    tested = result.comparison.models[0].predictions.to_frame()
    sites = frame["site"].to_numpy()[tested["row"] - 1]
    assert len(tested) == len(frame)
    assert (pd.crosstab(tested["fold"], sites) > 0).sum(axis=1).tolist() == [1] * 4


def test_a_total_is_saved_with_a_cut_off_on_its_own_scale(tmp_path):
    study(totals()).save(tmp_path / "out")
    model, new = asdscreen.load_model(tmp_path / "out"), totals(seed=1)
    results = model.predict(new).results
    assert results["score"].tolist() == new["srs_total"].tolist()
    least = results.query("result == 'refer'")["score"].min()
    assert f"{least:g} or more" in str(model)
    validated = model.validate(new).to_dict()["validation"]
    assert validated["auc"]["value"] == pytest.approx(
        roc_auc_score(new["outcome"], new["srs_total"])
    )


def test_the_word_file_has_real_tables_and_figures_and_no_ids(tmp_path):
    study(totals().assign(site=[*"AB", "<w:p>&", "D"] * 100)).save(tmp_path / "out")
    document = docx.Document(tmp_path / "out/report.docx")
    assert "site: <w:p>&" in [
        cell.text for table in document.tables for cell in table.column_cells(0)
    ]
    assert len(document.inline_shapes) == 2
    headings = [each.text for each in document.paragraphs if each.style.name == "Heading 1"]
    assert headings[1] == "Who took part"
    assert headings[-2:] == ["Methods", "References"]
    with zipfile.ZipFile(tmp_path / "out/report.docx") as archive:
        assert b"c00" not in archive.read("word/document.xml")


def test_saved_settings_repeat_the_study(tmp_path):
    totals().rename(columns={"srs_total": "mine"}).to_csv(tmp_path / "a.csv", index=False)
    first = study(tmp_path / "a.csv", totals="mine", cutoff=60, seed=7, folds=4)
    first.save(tmp_path / "out")
    again = asdscreen.run_study(tmp_path / "a.csv", settings=tmp_path / "out/settings.toml")
    for key in ("totals", "cutoffs"):
        assert again.to_dict()[key] == first.to_dict()[key]


def test_an_unknown_form_is_keyed_and_its_suggested_file_gives_the_same_sum(tmp_path):
    random = np.random.default_rng(0)
    is_case = random.random(300) < 0.4
    trait = random.normal(1.5 * is_case)[:, None]
    points = (trait + random.normal(1, 1, (300, 8))).round().clip(0, 3).astype(int)
    expected = roc_auc_score(is_case, points.sum(axis=1))
    points[:, [1, 4, 6]] = 3 - points[:, [1, 4, 6]]
    frame = pd.DataFrame(points).add_prefix("item").assign(outcome=is_case)
    result = study(frame)
    assert result.to_dict()["sums"][0]["auc"]["value"] == pytest.approx(expected, abs=0.01)
    result.save(tmp_path / "out")
    keyed = study(frame, instrument=tmp_path / "out/suggested-instrument.toml", answers="0,1,2,3")
    assert keyed.to_dict()["sums"][0]["auc"]["value"] == pytest.approx(expected)


def two_stage(n=4000):
    frame = totals(n).assign(srs_total=lambda rows: rows["srs_total"] - 36)
    frame["srs_total"] = frame["srs_total"].clip(0)
    is_seen = (frame["srs_total"] >= 24) | (np.arange(n) % 6 == 0)
    return frame.assign(outcome=frame["outcome"].where(is_seen))


def figures_at(result, cutoff):
    [row] = [each for each in result.to_dict()["cutoffs"] if each["at_least"] == cutoff]
    return row["sensitivity"]["value"], row["specificity"]["value"]


def test_choosing_groups_or_coding_the_unassessed_as_9_keeps_the_correction():
    frame = two_stage()
    expected = figures_at(study(frame), 24)
    assert figures_at(study(frame.fillna(9)), 24) == expected
    is_third = (frame["outcome"] == 0) & (frame["srs_total"] >= 24) & (frame.index % 2 == 0)
    three = frame.assign(outcome=frame["outcome"].mask(is_third, 2))
    assert figures_at(study(three, only="outcome=0,1"), 24)[0] == pytest.approx(expected[0])


def test_a_second_files_design_is_not_passed_over(shared):
    first = totals()
    second = totals(3000, seed=1).drop(columns="id")
    unverified = second.assign(outcome=second["outcome"].where(second["srs_total"] >= 60))
    with pytest.raises(InputError, match="cannot be known"):
        study(first, external=unverified)
    confounded = second.assign(site=second["outcome"].map({0: "school", 1: "clinic"}))
    assert "hardly overlap in 'site'" in " ".join(str(study(first, external=confounded)).split())


def test_the_saved_rule_is_the_given_one_or_the_verdict_says_otherwise():
    frame = totals()
    results = study(frame, cutoff=70).model.predict(frame).results
    assert ((results["result"] == "refer") == (frame["srs_total"] >= 70)).all()
    scq = frame.assign(scq=(frame.pop("srs_total") / 3).round())
    assert "The saved model refers at 19 or more" in study(scq).to_dict()["verdict"]["text"]


def test_a_total_that_runs_backwards_gets_no_cut_off_in_the_verdict():
    result = study(totals(shift=-15))
    assert result.to_dict()["verdict"]["tone"] == "warning"
    assert "or more" not in result.to_html().split('id="verdict"')[1].split("</section>")[0]


def test_a_bound_at_the_top_of_a_scale_keeps_its_people():
    frame = totals()
    capped = frame["srs_total"].astype(int).astype(str).mask(frame["srs_total"] > 75, ">75")
    assert asdscreen.read_cohort(frame.assign(srs_total=capped)).n_people == len(frame)


def test_sites_are_categories_in_any_case_and_unlike_ones_are_said_first():
    frame = pd.concat([totals(shift=30), totals(seed=1, shift=0)]).drop(columns="id")
    result = study(frame.assign(site=["Leeds", "leeds"] * 200 + ["York"] * 400))
    assert [each["site"] for each in result.to_dict()["sites"]["each"]] == ["Leeds", "York"]
    assert "Sites differ" in str(result)
    assert asdscreen.read_cohort(frame.assign(site=[3, 7] * 400)).frame["site"].dtype == "category"


def test_one_huge_weight_is_named():
    frame = totals().assign(survey_weight=[5000, *[1] * 399])
    assert severities(asdscreen.audit_cohort(frame))["uneven-weights"] == "warning"
