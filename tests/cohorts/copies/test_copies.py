import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

import asdscreen
from asdscreen.cohorts._columns import ColumnIndex
from asdscreen.cohorts._copies import find_copies


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def audit(data, **options):
    """Give the cohort, and the severity of each finding about copies."""
    result = asdscreen.audit_cohort(data, **options)
    found = [f for f in result.findings if f.code in ("resampled-rows", "duplicate-rows")]
    return result.cohort, {finding.code: finding.severity for finding in found}


def n_groups(cohort, side=slice(None)):
    return len(np.unique(cohort.group[side]))


@pytest.mark.parametrize("form", ["10 yes/no", "25 of 0-4", "4 measures", "3 totals"])
@pytest.mark.parametrize("cases_are_fewer", [True, False])
def test_oversampled_people_count_once(cohorts, rng, form, cases_are_fewer):
    sizes = (60, 400) if cases_are_fewer else (400, 60)
    frame = cohorts.resampled(rng, cohorts.honest(rng, *sizes, form), "oversampled")
    cohort, found = audit(frame.assign(id=[f"P{n}" for n in range(800)]))
    assert found == {"resampled-rows": "warning"}
    assert cohort.copies.resampled_cases is cases_are_fewer
    assert np.sum(cohort.is_case == cases_are_fewer) == pytest.approx(60, abs=10)
    assert np.sum(cohort.is_case != cases_are_fewer) == 400
    assert n_groups(cohort) == cohort.n_people == 800 - cohort.left_out[0].n_people


@pytest.mark.parametrize("form", ["20 yes/no", "25 of 0-4", "6 totals"])
def test_one_row_pasted_many_times_counts_once(cohorts, rng, form):
    frame = cohorts.honest(rng, 80, 200, form)
    cohort, found = audit(pd.concat([frame, *[frame[:1]] * 40], ignore_index=True))
    assert found == {"resampled-rows": "warning"}
    assert 78 <= cohort.n_cases <= 80


def test_oversampled_noise_is_at_chance(cohorts, rng):
    frame = cohorts.resampled(rng, cohorts.honest(rng, 80, 500, "20 yes/no"), "oversampled")
    result = asdscreen.compare_models(frame, models=["knn"], folds=5, repeats=1, jobs=1)
    for model in result.comparison.models:
        assert model.metrics["auc"].low < 0.5 < model.metrics["auc"].high


@pytest.mark.parametrize("form", ["10 of 0-3", "25 of 0-4", "4 measures", "6 totals"])
def test_made_up_rows_are_critical(cohorts, rng, form):
    for method in cohorts.METHODS[1:]:
        shift, covariates = rng.choice([0, 2]), rng.random() < 0.5
        frame = cohorts.honest(rng, 50, 300, form, shift, covariates=covariates)
        found = audit(cohorts.resampled(rng, frame, method))[1]
        assert found == {"resampled-rows": "critical"}, method


@pytest.mark.parametrize("method", ["SMOTE", "jittered"])
def test_fractions_made_from_yes_and_no_are_critical(cohorts, rng, method):
    frame = cohorts.resampled(rng, cohorts.honest(rng, 60, 300, "10 yes/no"), method)
    assert audit(frame)[1] == {"resampled-rows": "critical"}


def test_made_up_rows_are_found_among_many(cohorts, rng):
    frame = cohorts.resampled(rng, cohorts.honest(rng, 1000, 8000, "25 of 0-4"), "SMOTE, rounded")
    assert asdscreen.read_cohort(frame).copies.untraced


@pytest.mark.parametrize("form", ["10 yes/no", "25 of 0-4", "6 totals"])
def test_honest_clumps_are_not_resampling(cohorts, rng, form):
    for clump in cohorts.CLUMPS:
        copies = asdscreen.read_cohort(cohorts.honest(rng, 150, 250, form, 1, clump)).copies
        assert not copies.untraced or clump in ("families", "visits"), clump
        assert not copies.grouped or clump == "families", clump


def test_weka_splits_oversampled_rows_so_they_are_critical(cohorts, rng):
    frame = cohorts.resampled(rng, cohorts.honest(rng, 40, 200, "25 of 0-4"), "oversampled")
    frame["diagnosis"] = frame["diagnosis"].map({0: "no", 1: "yes"})
    result = asdscreen.compare_models(frame, models=["weka-nb"], weka=True, repeats=1, jobs=1)
    severities = {finding.code: finding.severity for finding in result.findings}
    assert severities["resampled-rows"] == "critical"


@pytest.mark.parametrize("n_people", [30, 60, 300, 3000])
@pytest.mark.parametrize(
    "columns",
    [["raw", "t", "band"], ["raw", "t", "percentile"], ["raw", "t", "sex"], ["raw", "age", "sex"]],
)
def test_few_or_derived_columns_make_no_copies(rng, n_people, columns):
    is_case, sex = rng.random((2, n_people)) < 0.5
    raw = rng.normal(18 + 6 * is_case, 6).round()
    t = (20 + 1.4 * raw + 3 * sex * ("sex" in columns)).round()
    frame = pd.DataFrame(
        {
            "raw": raw,
            "t": t,
            "band": pd.cut(t, [-99, 50, 58, 65, 999], labels=["none", "mild", "more", "most"]),
            "percentile": (100 * norm.cdf(t, 50, 10)).round(),
            "age": rng.integers(3, 7, n_people),
            "sex": np.where(sex, "f", "m"),
        }
    )
    frame = frame[columns].assign(id=[f"P{n}" for n in range(n_people)], diagnosis=1 * is_case)
    cohort, found = audit(frame)
    assert (found, n_groups(cohort)) == ({}, n_people)


@pytest.mark.parametrize("form", ["25 of 0-4", "6 totals"])
@pytest.mark.parametrize("covariates", [False, True])
@pytest.mark.parametrize("filler", [np.nan, 0])
def test_empty_forms_are_not_copies(cohorts, rng, form, covariates, filler):
    frame = cohorts.honest(rng, 200, 200, form, 1, covariates=covariates)
    frame.loc[rng.random(400) < 0.4, frame.columns.str.match("Q|m_")] = filler
    cohort, found = audit(frame)
    assert (found, n_groups(cohort)) == ({}, cohort.n_people)


def test_pasted_rows_are_grouped_but_not_the_empty_ones_beside_them(cohorts, rng):
    frame = cohorts.honest(rng, 150, 150, "6 totals").sample(frac=1, random_state=rng)
    empty = frame[["diagnosis"]][:50]
    cohort, found = audit(pd.concat([frame, empty, frame[:60]], ignore_index=True))
    assert found == {"duplicate-rows": "warning"}
    np.testing.assert_equal(cohort.group, np.r_[np.arange(300), np.arange(60)])


@given(st.data())
def test_groups_hold_whole_people_with_one_outcome(data):
    n_columns = data.draw(st.integers(0, 6))
    cell = st.sampled_from([0, 1, 2, 0.5, -3, 1e12, np.nan])
    row = st.lists(cell, min_size=n_columns, max_size=n_columns)
    distinct = data.draw(st.lists(row, min_size=1, max_size=60))
    rng = np.random.default_rng(data.draw(st.integers(0, 1000)))
    chosen = rng.integers(len(distinct), size=data.draw(st.integers(1, 200)))
    frame = pd.DataFrame(np.array(distinct, float)[chosen]).add_prefix("c")
    person = np.arange(len(frame)) // data.draw(st.integers(1, 3))
    is_case = (rng.random(len(frame)) < data.draw(st.sampled_from([0, 0.5])))[person]
    items, others = np.split(frame.columns.to_numpy(), [data.draw(st.integers(0, n_columns))])
    index = ColumnIndex("table", frame, {})
    copies, group = find_copies(index, list(items), [], list(others), is_case, person)
    assert 0 <= copies.n_by_chance <= copies.n_found < len(frame)
    assert (pd.Series(group).groupby(person).nunique() == 1).all()
    assert (pd.Series(is_case).groupby(group).nunique() == 1).all()
    assert copies.grouped or np.array_equal(group, person)


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("cases/cohorts/smote.csv", {"resampled-rows": "critical"}),
        ("cases/cohorts/oversampled.csv", {"resampled-rows": "warning"}),
        ("cases/cohorts/siblings.csv", {}),
        ("cases/cohorts/visit-suffixes.csv", {}),
        ("data/polish-qchat.sav", {}),
    ],
)
def test_reference_files(shared, file, expected):
    assert audit(shared / file)[1] == expected


def test_real_tables_of_totals_have_no_copies(shared):
    assert audit(shared / "cases/forms/totals-only.csv", outcome="none")[1] == {}
    abide = pd.read_csv(shared / "data/abide1.csv")
    for totals in (["SCQ_TOTAL"], ["SRS_RAW_TOTAL", "SCQ_TOTAL"], ["AQ_TOTAL", "FIQ"]):
        frame = abide[["SUB_ID", "DX_GROUP", *totals]]
        assert audit(frame, outcome="DX_GROUP", positive="1")[1] == {}
    scores, groups = (pd.read_csv(shared / f"data/bang-{name}.csv") for name in ("scq", "groups"))
    assert audit(scores.merge(groups), outcome="group", positive="ASD")[1] == {}


@pytest.mark.parametrize("form", ["10 yes/no", "20 yes/no"])
def test_rounded_smote_with_ages_of_its_own_is_critical(cohorts, rng, form):
    frame = cohorts.honest(rng, 120, 380, form).assign(age=rng.integers(18, 70, 500))
    found = audit(cohorts.resampled(rng, frame, "SMOTE, rounded"))[1]
    assert found == {"resampled-rows": "critical"}


def test_copies_in_a_second_file_count_once(cohorts, rng):
    first, second = (cohorts.honest(rng, 40, 200, "25 of 0-4", 2) for _ in range(2))
    model = asdscreen.run_study(first, models="lr", repeats=1, prepare="none").model
    assert model.validate(cohorts.resampled(rng, second, "oversampled")).validation.n_cases == 40
