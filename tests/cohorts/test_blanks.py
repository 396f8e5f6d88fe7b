import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import asdscreen

QUICK = {"models": "adaboost,rf,svm", "repeats": 1, "folds": 5}


def answers(seed, n_people, n_items=20, lead=0.0):
    random = np.random.default_rng(seed)
    is_case = random.random(n_people) < 0.45
    chance = random.uniform(0.1, 0.5, n_people) + lead * is_case
    cells = random.binomial(4, chance[:, None], (n_people, n_items)).astype(float)
    frame = pd.DataFrame(cells, columns=[f"Q{item}" for item in range(1, n_items + 1)])
    return frame, is_case, random


def found(result):
    return {finding.code: finding for finding in result.findings}


def test_people_with_too_little_to_score_are_left_out_and_counted():
    frame, is_case, _ = answers(0, 200, lead=0.1)
    frame.iloc[:30] = np.nan
    frame.iloc[30:40, :5] = np.nan
    frame.iloc[40:50, :4] = np.nan
    outcome = np.where(np.arange(200) < 197, is_case, np.nan)
    data = asdscreen.compare_models(frame.assign(outcome=outcome), **QUICK).to_dict()
    flow = data["flow"]
    assert (flow["rows"], flow["analysed"]) == (200, 157)
    counts = [(each["people"], each["positives"]) for each in flow["left_out"]]
    assert counts == [(3, None), (30, is_case[:30].sum()), (10, is_case[30:40].sum())]
    assert (
        f"left out 3 rows for having no outcome; 30 people ({is_case[:30].sum()} cases"
        in (data["summary"][0]["text"])
    )


@pytest.mark.parametrize("name", ["SCQ", "clinic_total"])
@pytest.mark.parametrize("others", [[], ["age", "sex"], ["age", "sex", *"abcde"]])
def test_a_total_is_judged_on_those_who_have_it(others, name):
    _, is_case, random = answers(1, 600)
    frame = pd.DataFrame(random.normal(50, 9, (600, 5)).round(1), columns=[*"abcde"])
    frame = frame.assign(age=random.uniform(6, 17, 600), sex=random.choice(["f", "m"], 600))[others]
    total = np.where(np.arange(600) < 120, random.normal(10 + 8 * is_case, 3).round(), np.nan)
    frame = frame.assign(**{name: total}, outcome=is_case)
    result = asdscreen.compare_models(frame, models="lr", repeats=2)
    assert result.cohort.n_people == 120
    truth = roc_auc_score(is_case[:120], total[:120])
    assert result.selected.auc.value == pytest.approx(truth, abs=0.03)


def test_abides_scq_is_judged_on_its_124_people(shared):
    frame = pd.read_csv(shared / "data/abide1.csv")[["SUB_ID", "DX_GROUP", "SCQ_TOTAL"]]
    result = asdscreen.compare_models(frame, outcome="DX_GROUP", positive=1, models="lr")
    assert (result.cohort.n_people, result.cohort.n_cases) == (124, 70)
    assert result.selected.auc.value == pytest.approx(0.977, abs=0.005)
    assert "informative-blanks" not in found(result)


def two_totals(seed):
    _, is_case, random = answers(seed, 600)
    totals = random.normal(50 + 20 * is_case[:, None], 10, (600, 2)).round()
    return pd.DataFrame(totals, columns=["srs", "scq"]).assign(outcome=is_case), is_case, random


def test_where_each_has_one_of_two_totals_the_model_scores_those_who_were_studied():
    frame, is_case, random = two_totals(5)
    has_scq = random.random(600) < np.where(is_case, 0.6, 0.3)
    frame.loc[has_scq, "srs"] = frame.loc[~has_scq, "scq"] = np.nan
    study = asdscreen.run_study(frame, models="lr", repeats=2)
    truth = roc_auc_score(is_case[~has_scq], frame["srs"].dropna())
    assert study.selected.auc.value == pytest.approx(truth, abs=0.02)
    assert [(t["column"], t["people"]) for t in study.to_dict()["totals"]] == [
        ("srs", np.sum(~has_scq)),
        ("scq", np.sum(has_scq)),
    ]
    assert (study.model.predict(frame).results["score"].notna() == ~has_scq).all()


def test_a_rare_column_goes_and_not_the_people_who_lack_it_unless_it_is_kept():
    frame = two_totals(6)[0].rename(columns={"srs": "gars", "scq": "iq"})
    frame.loc[100:, "iq"] = np.nan
    cohort = asdscreen.read_cohort(frame)
    assert (cohort.n_people, cohort.features) == (600, ("gars",))
    cohort = asdscreen.read_cohort(frame, keep="iq")
    assert (cohort.n_people, cohort.features) == (100, ("gars", "iq"))


@pytest.mark.parametrize("n_blank", [2, 4, 8])
def test_noise_with_blanks_in_the_cases_is_at_chance_and_not_recommended(n_blank, tmp_path):
    frame, is_case, _ = answers(n_blank, 400)
    frame.iloc[is_case, -n_blank:] = np.nan
    study = asdscreen.run_study(frame.assign(outcome=is_case), prepare="none", **QUICK)
    assert found(study)["informative-blanks"].severity == "critical"
    assert study.leaderboard["auc"].max() < 0.6
    assert study.recommended.model is None
    assert study.to_dict()["recommended"] is None
    study.save(tmp_path / "out")
    assert not (tmp_path / "out/model.asdmodel").exists()


def test_blanks_in_other_items_for_each_group_are_found_though_equally_many():
    frame, is_case, _ = answers(2, 200)
    frame.loc[is_case, "Q3"] = frame.loc[~is_case, "Q7"] = np.nan
    finding = found(asdscreen.audit_cohort(frame.assign(outcome=is_case)))["informative-blanks"]
    assert finding.columns in (("Q3",), ("Q7",))


def test_leaving_people_out_does_not_hide_that_their_blanks_tell_the_outcome():
    frame, is_case, random = answers(3, 400, lead=0.15)
    frame[~is_case & (random.random(400) < 0.7)] = np.nan
    result = asdscreen.compare_models(frame.assign(outcome=is_case), **QUICK)
    assert found(result)["informative-blanks"].severity == "warning"
    assert result.recommended.model == "sum"


def test_blanks_at_random_are_seldom_called_informative():
    def is_called(seed):
        frame, is_case, random = answers(seed, 60 + 5 * seed, n_items=10)
        frame = frame.mask(random.random(frame.shape) < 0.06).assign(outcome=is_case)
        return asdscreen.read_cohort(frame).informative_blanks is not None

    assert sum(map(is_called, range(60))) <= 1


def test_wekas_way_leaves_nobody_out():
    frame, is_case, _ = answers(4, 100)
    frame.iloc[:20, :10] = np.nan
    frame = frame.assign(outcome=np.where(is_case, "yes", "no"))
    result = asdscreen.compare_models(frame, weka=True, models="weka-nb", repeats=1)
    assert result.cohort.n_people == 100
