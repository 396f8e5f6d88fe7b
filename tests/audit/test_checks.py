import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asdscreen.audit import Finding, Severity, run_audit
from asdscreen.core import (
    WITHOUT_OUTCOME,
    Column,
    Copies,
    Exclusion,
    Instrument,
    InvalidCells,
    LeftOut,
    Role,
    TotalCheck,
)


@pytest.fixture
def clean(simulate, rng):
    return simulate.clean(rng, 600)


def only(cohort, code):
    (finding,) = (found for found in run_audit(cohort).findings if found.code == code)
    return finding


def with_column(cohort, column):
    columns = tuple(column if old.name == column.name else old for old in cohort.columns)
    return replace(cohort, columns=columns)


def test_a_clean_cohort_has_no_findings(simulate, clean):
    assert simulate.findings(*clean) == {}


@pytest.mark.parametrize(
    "exclusion", [Exclusion.TOTAL, Exclusion.IDENTIFIER, Exclusion.OUTCOME_PROXY]
)
@pytest.mark.parametrize("kept", [True, False])
def test_only_keeping_a_leak_is_critical(simulate, clean, exclusion, kept):
    column = Column("x", Role.EXCLUDED, exclusion, "it leaks", kept)
    finding = only(with_column(simulate.cohort(*clean, x=np.arange(600)), column), exclusion.value)
    assert (finding.severity is Severity.CRITICAL) == kept
    assert ("--keep" in finding.message) == kept
    assert "because it leaks." in finding.message


@pytest.mark.parametrize(
    ("recorded", "code", "words", "evidence"),
    [
        (
            {"totals": (TotalCheck("q1", 500, (4, 9)),)},
            "total-mismatch",
            "rows 4 and 9",
            {"rows": 2, "of_rows": 500, "share": 0.004},
        ),
        (
            {"invalid": (InvalidCells("q1", (7,), ("11",), "0 or 1"),)},
            "impossible-value",
            "(11) in row 7; expected 0 or 1",
            {"cells": 1, "rows": 1},
        ),
        (
            {"copies": Copies(150, 12.4, True)},
            "duplicate-rows",
            "about 12. That is far too many",
            {"rows": 150, "of_rows": 600, "share": 0.25, "rows_by_chance": 12.4},
        ),
        (
            {"person": np.arange(600) // 3},
            "repeated-people",
            "up to 3 rows each",
            {"people": 200, "of_people": 200, "share": 1, "most_rows": 3},
        ),
        (
            {"left_out": (LeftOut(WITHOUT_OUTCOME, 200, 200),)},
            "missing",
            "200 of 800 rows (25%)",
            {"rows": 200, "of_rows": 800, "share": 0.25},
        ),
    ],
)
def test_what_the_cohort_records_is_reported(simulate, clean, recorded, code, words, evidence):
    finding = only(replace(simulate.cohort(*clean), **recorded), code)
    assert words in finding.message
    assert finding.evidence == evidence
    assert finding.severity is Severity.WARNING


@pytest.mark.parametrize("backward", [[2], [0, 3, 6, 8]])
def test_backward_items_are_named(simulate, clean, backward):
    answers, is_case = clean
    answers[:, backward] = 1 - answers[:, backward]
    finding = simulate.findings(answers, is_case)["reversed-item"]
    assert finding.columns == tuple(f"q{i + 1}" for i in backward)
    assert f"({finding.evidence['lowest_correlation']:.2f})" in finding.message


def test_unrelated_items_are_not_called_backward(simulate, rng):
    for n in (30, 60, 100, 300) * 5:
        found = simulate.findings(rng.integers(0, 2, (n, 20)), np.arange(n) % 2)
        assert "reversed-item" not in found


def test_a_planted_pattern(simulate, rng, clean):
    answers, is_case = clean
    answers[rng.permutation(600)[:90]] = [1, 0] * 5
    evidence = simulate.findings(answers, is_case)["frequent-pattern"].evidence
    assert (evidence["patterns"], evidence["people"]) == (1, np.all(answers == [1, 0] * 5, 1).sum())


def test_many_natural_all_zero_rows_are_not_flagged(simulate, rng):
    trait = rng.normal(-2, 3, 2000)
    answers = trait[:, None] + rng.logistic(size=(2000, 10)) > 0
    assert np.mean(~answers.any(axis=1)) > 0.25
    assert "frequent-pattern" not in simulate.findings(answers, trait + rng.normal(size=2000) > 0)


def test_a_block_with_one_label_is_not_a_sorted_file(simulate, clean):
    answers, is_case = clean
    order = np.argsort(is_case + 2 * (np.arange(600) >= 300))
    assert "one-label-block" not in simulate.findings(answers[order], is_case[order])
    is_case[399], is_case[400:] = True, False
    evidence = simulate.findings(answers, is_case)["one-label-block"].evidence
    assert (evidence["first_row"], evidence["last_row"], evidence["of_people"]) == (401, 600, 200)


def test_ages_count_in_completed_years(simulate, clean):
    ages = np.r_[3, 12, 11.9, 4, np.nan, np.full(595, 8)]
    cohort = with_column(
        simulate.cohort(*clean, age=ages), Column("age", Role.COVARIATE, meaning="age-years")
    )
    child_form = Instrument("child", "Child form", 10, 1, 6, (48, 143), ())
    finding = only(replace(cohort, instrument=child_form), "age-out-of-range")
    assert "4 to 11 years" in finding.message
    assert "rows 1 and 2." in finding.message
    assert finding.evidence == {
        "rows": 2,
        "of_rows": 599,
        "share": 2 / 599,
        "younger": 1,
        "older": 1,
    }


def test_doubtful_categories(simulate, clean):
    found = simulate.findings(*clean, who=["Self", "self", "?"] * 200)
    assert "'Self' and 'self'" in found["case-variants"].message
    assert found["question-mark-category"].evidence == {"rows": 200}


def test_blanks_and_few_cases(simulate, rng):
    answers, is_case = simulate.clean(rng, 40, auc=0.7)
    answers = answers.astype(float)
    answers[:8, 2] = np.nan
    found = simulate.findings(answers, is_case)
    assert found["missing"].columns == ("q3",)
    assert found["missing"].evidence == {
        "rows": 8,
        "of_rows": 40,
        "share": 0.2,
        "cells": 8,
        "share_in_features": 0.2,
    }
    assert found["small-sample"].evidence == {
        "cases": is_case.sum(),
        "others": 40 - is_case.sum(),
        "features": 10,
    }


@given(st.integers(2, 80), st.integers(1, 8), st.sampled_from([0, 0.3, 1]), st.integers(0, 99))
def test_any_cohort_gives_the_same_ordered_findings_twice(simulate, n, n_items, blank, seed):
    rng = np.random.default_rng(seed)
    answers = rng.integers(0, rng.integers(1, 4), (n, n_items)).astype(float)
    answers[rng.random(answers.shape) < blank] = np.nan
    cohort = simulate.cohort(answers, np.arange(n) < rng.integers(1, n))
    findings = run_audit(cohort).findings
    assert findings == run_audit(cohort).findings
    ranks = [list(Severity).index(finding.severity) for finding in findings]
    assert ranks == sorted(ranks)
    for evidence in (dict(finding.evidence) for finding in findings):
        assert evidence
        assert json.loads(json.dumps(evidence, allow_nan=False)) == evidence


def test_evidence_is_plain_and_read_only_and_leaves_a_finding_hashable():
    finding = Finding("missing", Severity.NOTE, (), "", {"rows": np.int64(3)})
    assert type(finding.evidence["rows"]) is int
    assert {finding, pickle.loads(pickle.dumps(finding))} == {finding}
    with pytest.raises(TypeError):
        finding.evidence["rows"] = 4
