"""Honest simulated cohorts, however strong, beside the rules that they resemble."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import asdscreen
from asdscreen.audit import Severity, run_audit
from asdscreen.cohorts import build_cohort
from asdscreen.core import Reading
from asdscreen.tables import load_table


def audit(is_case, answers=None, choices=None, **columns):
    frame = pd.DataFrame(answers).rename(columns=lambda i: f"Q{i + 1}").assign(**columns)
    frame["diagnosis"] = np.where(is_case, "ASD", "control")
    return run_audit(build_cohort(load_table(frame), Reading(**choices or {})))


def stand_ins(result):
    return {c.name for c in result.cohort.excluded if c.exclusion == "outcome-proxy"}


def two_groups(rng, n, gap):
    is_case = rng.permutation(n) < 0.45 * n
    return is_case, (45 + 11 * (rng.normal(size=n) + gap * is_case)).round()


RESTATEMENTS = {
    "subtype": lambda rng, y: rng.integers(1, 5, len(y)) * (y & (rng.random(len(y)) > 0.04)),
    "number": lambda rng, y: np.where(y, 1, rng.integers(2, 8, len(y))),
    "nominal": lambda rng, y: np.where(
        y, rng.choice([2, 5], len(y)), rng.choice([1, 3, 4, 6], len(y))
    ),
    "severity": lambda rng, y: np.where(y, rng.integers(4, 11, len(y)), rng.integers(1, 4, len(y))),
    "hours": lambda rng, y: y * rng.uniform(1, 30, len(y)),
    "service": lambda rng, y: np.where(y ^ (rng.permutation(len(y)) < 0.04 * len(y)), "yes", "no"),
    "far apart": lambda rng, y: y + rng.normal(0, 0.02, len(y)),
}


@pytest.mark.parametrize("with_items", [True, False])
@pytest.mark.parametrize("name", RESTATEMENTS)
def test_what_restates_the_diagnosis_is_a_stand_in_and_no_rule(simulate, rng, name, with_items):
    answers, is_case = simulate.clean(rng, 400, prevalence=0.4)
    columns = {"total": answers.sum(axis=1), name: RESTATEMENTS[name](rng, is_case)}
    result = audit(is_case, answers if with_items else None, **columns)
    assert stand_ins(result) == {name}
    assert not result.is_critical


def test_a_service_that_most_cases_get_makes_no_rule_of_a_total(rng):
    for _ in range(15):
        is_case, total = two_groups(rng, 250, 2.9)
        service = rng.random(250) < np.where(is_case, 0.9, 0.04)
        assert not audit(is_case, total=total, service=service).is_critical


def test_a_strong_total_stays_even_with_nobody_between_the_groups(rng):
    for _ in range(10):
        is_case, total = two_groups(rng, 400, 4)
        clear = np.where(is_case, total > 69, total < 65)
        result = audit(is_case[clear], None, {"outcome_source": "clinic"}, total=total[clear])
        assert result.cohort.features == ("total",)
        assert [found.code for found in result.findings] == ["too-good"]


def test_a_strong_total_on_a_long_scale_is_no_persons_id(rng):
    is_case = np.arange(120) % 2 == 1
    for _ in range(20):
        total = (100 + 25 * (rng.normal(size=120) + 4 * is_case)).round()
        assert audit(is_case, total=total).cohort.n_people == 120


@pytest.mark.parametrize("with_items", [True, False])
@pytest.mark.parametrize("digits", [0, 3])
def test_a_cutoff_among_many_people_on_a_total_is_circular(simulate, rng, digits, with_items):
    total = rng.normal(60, 15, 150).round(digits)
    result = audit(total > 65, simulate.answers(rng, 150) if with_items else None, srs=total)
    assert result.circular.columns == ("diagnosis", "srs")
    assert not result.find("too-good")


@pytest.mark.parametrize("prevalence", [0.03, 0.45])
def test_strong_items_are_not_critical(simulate, rng, prevalence):
    answers, is_case = simulate.clean(rng, 8000, 25, 0.975, "continuum", 4, prevalence)
    for rows in np.split(np.arange(8000), 20):
        assert not audit(is_case[rows], answers[rows]).is_critical


def test_a_site_where_nearly_nobody_endorses_anything_is_not_made_up(simulate, rng):
    trait = rng.normal(size=2000) + np.repeat([-6, 0], 1000)
    answers = trait[:, None] + rng.logistic(size=(2000, 5)) > 0
    assert not audit(trait + rng.normal(size=2000) > 0.5, 1 * answers).is_critical
    answers[:1000] = np.outer(rng.random(1000) < 0.3, [0, 0, 0, 0, 1])
    found = audit(trait + rng.normal(size=2000) > 0.5, 1 * answers).find("frequent-pattern")
    assert found.severity is Severity.CRITICAL


@pytest.mark.parametrize(
    ("n_cases", "n_others", "is_stand_in"),
    [(8, 0, True), (0, 8, True), (3, 0, False), (40, 1, True), (12, 8, False)],
)
def test_a_column_that_few_people_have(rng, n_cases, n_others, is_stand_in):
    row = np.arange(2000)
    is_filled = (row < n_cases) | (row >= 2000 - n_others)
    interview = np.where(is_filled, rng.integers(5, 30, 2000), np.nan)
    result = audit(row < 1000, total=rng.normal(size=2000), interview=interview)
    assert bool(stand_ins(result)) == is_stand_in


@pytest.mark.parametrize(
    ("stem", "name", "is_mismatch"),
    [("Q", "AQ", False), ("AQ", "AQ_total", False), ("Q", "total", True)],
)
def test_another_questionnaires_total(simulate, rng, stem, name, is_mismatch):
    answers, is_case = simulate.clean(rng, 100)
    items = {f"{stem}{i + 1}": column for i, column in enumerate(answers.T)}
    result = audit(is_case, **items, **{name: rng.integers(10, 45, 100)})
    assert bool(result.find("total-mismatch")) == is_mismatch
    assert (name in result.cohort.covariates) != is_mismatch


@pytest.mark.parametrize("sign", [1, -1])
def test_too_good_starts_at_an_auc_of_99_with_no_source(rng, sign):
    is_case, total = two_groups(rng, 2000, 3.6)
    found = audit(is_case, total=sign * total).find("too-good")
    assert found.severity is Severity.WARNING
    assert found.evidence == {"auc": pytest.approx(roc_auc_score(is_case, total)), "people": 2000}
    assert not audit(is_case, None, {"outcome_source": "clinic"}, total=total).find("too-good")
    is_case, total = two_groups(rng, 2000, 3)
    assert not audit(is_case, total=total).find("too-good")


def test_a_column_that_six_people_have_is_not_too_good(rng):
    is_case, total = two_groups(rng, 100, 1)
    few = np.where(np.isin(np.arange(100), np.argsort(is_case)[[0, 1, 2, -3, -2, -1]]), 1, np.nan)
    assert not audit(is_case, total=total, few=few * (total + 100 * is_case)).find("too-good")


@pytest.mark.parametrize(
    ("gap", "source", "subject"), [(2, None, "Logistic"), (4, None, "'"), (2, "clinic", None)]
)
def test_too_good_is_said_once_on_a_comparisons_first_screen(rng, gap, source, subject):
    is_case = np.arange(400) % 2
    frame = pd.DataFrame(rng.normal(size=(400, 4)) + gap * is_case[:, None], columns=[*"wxyz"])
    result = asdscreen.compare_models(
        frame.assign(label=is_case), models="lr", repeats=1, outcome_source=source
    )
    found = [each.message for each in result.findings if each.code == "too-good"]
    assert [message.startswith(subject) for message in found] == [True] * bool(subject)
    assert [
        each["text"] for each in result.to_dict()["summary"] if each["tone"] == "warning"
    ] == found
