from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asdscreen.audit import Severity, run_audit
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
    ("recorded", "code", "words"),
    [
        ({"totals": (TotalCheck("q1", 600, (4, 9)),)}, "total-mismatch", "rows 4 and 9"),
        (
            {"invalid": (InvalidCells("q1", (7,), ("11",), "0 or 1"),)},
            "impossible-value",
            "(11) in row 7; expected 0 or 1",
        ),
        ({"copies": Copies(200, 12.4, True)}, "duplicate-rows", "about 12. That is far too many"),
        ({"person": np.arange(600) // 3}, "repeated-people", "up to 3 rows each"),
        ({"left_out": (LeftOut(WITHOUT_OUTCOME, 200, 200),)}, "missing", "200 of 800 rows (25%)"),
    ],
)
def test_what_the_cohort_records_is_reported(simulate, clean, recorded, code, words):
    finding = only(replace(simulate.cohort(*clean), **recorded), code)
    assert words in finding.message
    assert finding.severity is Severity.WARNING


@pytest.mark.parametrize("backward", [[2], [0, 3, 6, 8]])
def test_backward_items_are_named(simulate, clean, backward):
    answers, is_case = clean
    answers[:, backward] = 1 - answers[:, backward]
    finding = simulate.findings(answers, is_case)["reversed-item"]
    assert finding.columns == tuple(f"q{i + 1}" for i in backward)


def test_unrelated_items_are_not_called_backward(simulate, rng):
    for n in (30, 60, 100, 300) * 5:
        found = simulate.findings(rng.integers(0, 2, (n, 20)), np.arange(n) % 2)
        assert "reversed-item" not in found


def test_a_planted_pattern(simulate, rng, clean):
    answers, is_case = clean
    answers[rng.permutation(600)[:90]] = [1, 0] * 5
    assert (
        "just 1 answer pattern" in simulate.findings(answers, is_case)["frequent-pattern"].message
    )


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
    assert "rows 401 to 600" in simulate.findings(answers, is_case)["one-label-block"].message


def test_ages_count_in_completed_years(simulate, clean):
    ages = np.r_[3, 12, 11.9, 4, np.nan, np.full(595, 8)]
    cohort = with_column(
        simulate.cohort(*clean, age=ages), Column("age", Role.COVARIATE, meaning="age-years")
    )
    child_form = Instrument("child", "Child form", 10, 1, 6, (48, 143), ())
    message = only(replace(cohort, instrument=child_form), "age-out-of-range").message
    assert "4 to 11 years" in message
    assert "rows 1 and 2." in message


def test_doubtful_categories(simulate, clean):
    found = simulate.findings(*clean, who=["Self", "self", "?"] * 200)
    assert "'Self' and 'self'" in found["case-variants"].message
    assert "200 rows" in found["question-mark-category"].message


def test_blanks_and_few_cases(simulate, rng):
    answers, is_case = simulate.clean(rng, 40, auc=0.7)
    answers = answers.astype(float)
    answers[:8, 2] = np.nan
    found = simulate.findings(answers, is_case)
    assert "8 of 40 rows (20%): 'q3' (8)" in found["missing"].message
    assert f"for {is_case.sum()} people" in found["small-sample"].message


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
