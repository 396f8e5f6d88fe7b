"""Studies of totals, sites and two stages, in files as other labs lay them out."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from sklearn.metrics import roc_auc_score

import asdscreen
from asdscreen import InputError, audit_cohort, read_cohort


def study(data, **options):
    return asdscreen.run_study(data, models="lr", repeats=1, prepare="none", jobs=1, **options)


def screened(n=400, share=0.4, seed=0):
    random = np.random.default_rng(seed)
    is_case = random.random(n) < share
    score = random.normal(10 + 8 * is_case, 6).round().clip(0, 39)
    return pd.DataFrame({"scq": score, "dx": is_case.astype(float)})


def in_turn(values, n=400):
    return np.resize(values, n)


@pytest.mark.parametrize(
    ("sites", "shown"),
    [
        (["Ada Okafor", "Bo Lindqvist", "Leeds"], ["site 1", "site 2", "site 3"]),
        (["Dr Okafor", "Hull", "Leeds"], ["site 1", "Hull", "Leeds"]),
        (["Leeds", "New York", "San Diego"], ["Leeds", "New York", "San Diego"]),
    ],
)
def test_sites_that_could_be_people_are_numbered(sites, shown):
    cohort = read_cohort(screened().assign(site=in_turn(sites)))
    assert cohort.frame["site"][:3].tolist() == shown


def test_no_name_in_labels_or_sources_and_no_tiny_site_is_written(tmp_path):
    frame = screened().assign(site=in_turn([1, 2, 3]), clinician=in_turn([1, 1, 2, 2]))
    frame["source"] = in_turn(["Ada Okafor"] * 3 + ["Bo Okafor"] * 2)
    frame.loc[:1, "site"] = 4
    labels = {
        "site": {1: "Dr Okafor", 2: "Leeds", 3: "York", 4: "Okafor"},
        "clinician": {1: "Okafor", 2: "Lindqvist"},
    }
    pyreadstat.write_sav(frame, tmp_path / "a.sav", variable_value_labels=labels)
    study(tmp_path / "a.sav").save(tmp_path / "out")
    files = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert not [path.name for path in files if b"Okafor" in path.read_bytes()]


@pytest.mark.parametrize("name", ["siteid", "recruiting_site", "redcap_data_access_group"])
def test_a_site_is_found_by_other_names(name):
    assert read_cohort(screened().assign(**{name: in_turn([*"abc"])})).design.site == name


@pytest.mark.parametrize(
    ("name", "cutoff"),
    [("SCQ_Gesamt", 15), ("scq_total_t1", 15), ("assq_mother", 19), ("assq_teacher", 22)],
)
def test_a_totals_name_gives_its_cut_off(name, cutoff):
    [test] = read_cohort(screened().rename(columns={"scq": name})).tests
    assert (test.name, test.cutoff) == (name, cutoff)


def test_totals_that_the_screen_cannot_give_are_blank():
    frame = screened()
    frame.loc[:21, "scq"] = [151, 55, *[99] * 20]
    assert read_cohort(frame).frame["scq"].tolist() == frame["scq"][22:].tolist()


def test_a_total_on_another_scale_is_kept_and_has_no_cut_off():
    cohort = read_cohort(screened().rename(columns={"scq": "aq10_total"}))
    assert (cohort.n_people, cohort.tests[0].cutoff) == (400, None)


@pytest.mark.parametrize(("mean", "sd", "most"), [(70, 35, 195), (60, 11, 90)])
def test_a_code_that_piles_up_among_a_totals_scores_is_blank(mean, sd, most):
    srs = np.random.default_rng(1).normal(mean, sd, 400).round().clip(0, most)
    frame = screened().drop(columns="scq").assign(srs=srs)
    assert read_cohort(frame).n_people == 400
    frame.loc[:29, "srs"] = 99
    assert read_cohort(frame).n_people == np.sum(frame["srs"] != 99)


def test_percentiles_may_pile_up_at_99():
    frame = screened().assign(rank=np.minimum(np.arange(400) % 120 + 1, 99))
    assert read_cohort(frame, totals="rank").n_people == 400


def test_a_total_of_skills_gets_a_rule_of_or_less_and_a_fair_comparison():
    frame = screened().assign(itc=lambda rows: 45 - rows["scq"] + np.arange(400) % 9)
    result = study(frame, totals="scq,itc")
    data, is_case = result.to_dict(), frame["dx"] == 1
    low = data["totals"][1]["low_scores"]
    youden = {
        at: (frame["itc"][is_case] <= at).mean() + (frame["itc"][~is_case] > at).mean()
        for at in frame["itc"].unique()
    }
    assert low["at_most"] == max(youden, key=youden.get)
    assert low["sensitivity"]["value"] + low["specificity"]["value"] == pytest.approx(
        max(youden.values())
    )
    gap = roc_auc_score(is_case, frame["scq"]) - roc_auc_score(is_case, -frame["itc"])
    assert data["total_tests"][0]["difference"]["value"] == pytest.approx(gap)
    assert f"at {low['at_most']:g} or less" in " ".join(str(result).split())


@pytest.fixture
def stages():
    """Everyone screened, who was assessed, and the weight that each of those should get."""
    frame = screened(3000, 0.1).assign(child=[f"k{n}" for n in range(3000)])
    is_referred = frame["scq"] >= 15
    is_seen = is_referred | (frame.index % 8 == 0)
    return frame, is_seen, 1 / is_seen.groupby(is_referred).transform("mean")


def assert_corrected(cohort, stages):
    _, is_seen, weights = stages
    found, expected = cohort.design.weights, weights[is_seen].to_numpy()
    assert found / found.mean() == pytest.approx(expected / expected.mean())


@pytest.mark.parametrize(
    "word", ["Not evaluated", "lost to follow-up", "not referred", "nicht untersucht"]
)
def test_a_word_for_not_assessed_makes_no_control(stages, word):
    frame, is_seen, _ = stages
    frame["dx"] = frame["dx"].map({1: "ASD", 0: "no ASD"}).where(is_seen, word)
    assert_corrected(read_cohort(frame, positive="ASD"), stages)


def test_not_referred_is_a_group_beside_referred():
    frame = screened().replace({"dx": {1: "referred", 0: "not referred"}})
    assert read_cohort(frame, positive="referred").n_people == 400


def test_a_default_no_is_not_an_outcome_where_a_column_says_unassessed(stages):
    frame, is_seen, _ = stages
    frame = frame.assign(dx=frame["dx"] * is_seen, assessed=is_seen.astype(int))
    assert_corrected(read_cohort(frame), stages)
    assert read_cohort(frame, drop="assessed").n_people == len(frame)


@pytest.mark.parametrize("name", ["sampling_weight", "weight"])
def test_the_labs_own_correction_is_not_applied_twice(stages, name):
    frame, is_seen, weights = stages
    cohort = read_cohort(frame.assign(dx=frame["dx"].where(is_seen), **{name: weights}))
    assert cohort.design.weight == name
    assert_corrected(cohort, stages)


def test_a_surveys_weights_are_corrected_too(stages):
    frame, is_seen, weights = stages
    frame = frame.assign(dx=frame["dx"].where(is_seen), survey_weight=1 + frame.index % 3)
    assert_corrected(read_cohort(frame), (frame, is_seen, weights * frame["survey_weight"]))


def test_a_childs_weight_is_no_surveys():
    cohort = read_cohort(screened().assign(weight=in_turn([11.5, 12.2, 14, 13.1])))
    assert cohort.design.weight is None
    assert any("--weight" in note for note in cohort.notes)


def test_an_unknown_screens_total_shows_who_was_assessed(stages):
    frame, is_seen, _ = stages
    frame = frame.assign(dx=frame["dx"].where(is_seen)).rename(columns={"scq": "screen_score"})
    assert_corrected(read_cohort(frame), stages)


def test_diagnoses_may_come_first_and_call_the_id_something_else(stages):
    frame, is_seen, _ = stages
    diagnoses, scores = frame.loc[is_seen, ["child", "dx"]], frame[["child", "scq"]]
    assert_corrected(read_cohort(diagnoses, join=scores), stages)
    diagnoses = diagnoses.rename(columns={"child": "Participant ID"})
    with pytest.raises(InputError, match="the id of either with --person"):
        read_cohort(scores, join=diagnoses)
    assert_corrected(read_cohort(scores, join=diagnoses, person="child"), stages)


@pytest.mark.parametrize("name", ["age_at_screening", "Alter", "interview_age"])
def test_an_age_confounds_whatever_its_unit_or_language(name):
    random = np.random.default_rng(0)
    age = random.integers(16, 36, 600)
    frame = pd.DataFrame({name: age, "scq": (age + random.normal(-8, 3, 600)).round()})
    frame["dx"] = random.random(600) < (age - 15.5) / 20
    assert "confounding" in [each.code for each in audit_cohort(frame).findings]


def rare_signs(n=900):
    random = np.random.default_rng(3)
    is_case = random.random(n) < 0.1
    points = random.normal(1.8 * is_case)[:, None] + random.normal(-2, 1, (n, 20)) > 0
    return pd.DataFrame(points.astype(int), columns=[f"q{n + 1}" for n in range(20)]), is_case


def test_a_total_that_is_mostly_0_does_not_make_equal_forms_copies():
    points, is_case = rare_signs(3000)
    frame = points.replace({1: "Ano", 0: "Ne"}).assign(celkem=points.sum(axis=1), dx=is_case)
    frame = frame[(frame["celkem"] >= 3) | (frame.index % 10 == 0)]
    assert read_cohort(frame).n_people == len(frame)


def test_the_item_analysis_says_that_it_is_unweighted():
    points, is_case = rare_signs()
    frame = points.assign(dx=is_case, survey_weight=in_turn([1, 2, 5], len(points)))
    assert "is unweighted" in " ".join(str(asdscreen.analyse_items(frame)).split())


def test_a_total_of_unknown_words_does_not_make_equal_forms_copies():
    random = np.random.default_rng(0)
    is_case = random.random(400) < 0.4
    trait = random.normal(1.4 - 0.7 * is_case, 0.4)[:, None]
    points = random.normal(trait, 0.7, (400, 8)).round().clip(0, 2).astype(int)
    frame = pd.DataFrame(np.array(["nunca", "a veces", "a menudo"])[points]).add_prefix("p")
    assert not read_cohort(frame.assign(suma=points.sum(axis=1), dx=is_case)).copies.grouped


@pytest.mark.parametrize("impossible", [151, 45, -3])
def test_a_saved_total_gives_no_result_for_a_score_that_cannot_be(impossible):
    model = study(screened()).model
    results = model.predict(pd.DataFrame({"scq": [2, impossible, 35]})).table["result"]
    assert results.tolist() == ["below-cutoff", "incomplete", "refer"]


@pytest.mark.parametrize("spelling", ["{0}{1}", "{0}0{1}", "AU{0:05}0{1}"])
def test_relatives_are_known_by_a_members_number_with_no_mark_before_it(spelling):
    family = np.arange(400) // 3
    ids = [spelling.format(100 + n // 3, 1 + n % 3) for n in range(400)]
    assert read_cohort(screened().assign(id=ids)).design.families.tolist() == family.tolist()


@pytest.mark.parametrize("step", [1, 2, 5, 10])
def test_serial_numbers_make_no_relatives(step):
    assert read_cohort(screened().assign(id=1000 + step * np.arange(400))).design.family is None


def test_groups_from_different_countries_are_confounded():
    frame = screened(share=0.5)
    abroad = (frame["dx"] == 1) ^ (np.arange(400) % 10 == 0)
    scq = np.random.default_rng(1).normal(8 + 12 * abroad, 4).round().clip(0, 39)
    found = audit_cohort(frame.assign(scq=scq, country=np.where(abroad, "PL", "UK")))
    assert [each.columns for each in found.findings if each.code == "confounding"] == [("country",)]
