import re
from dataclasses import replace

import numpy as np
import pytest

from asdscreen.audit import Severity, run_audit
from asdscreen.core import Column, Exclusion, ItemSum, Role, policy


def numbers(finding, *names):
    return tuple(finding.evidence[name] for name in names)


def test_a_cutoff_on_the_sum_comes_first_and_is_put_in_words(simulate, rng):
    answers = simulate.answers(rng, 120)
    audit = run_audit(simulate.cohort(answers, answers.sum(axis=1) >= 7, cutoff=6))
    assert audit.findings[0] is audit.circular
    assert audit.circular.severity is Severity.CRITICAL
    assert "the sum of the 10 items is 7 or more" in audit.circular.message
    assert "all 120 rows" in audit.circular.message
    assert "not the published cut-off, which is 6 or more" in audit.circular.message
    assert numbers(audit.circular, "at_least", "published_cutoff", "rows") == (7, 6, 120)


def test_the_published_cutoff_is_recognised(simulate, rng):
    answers = simulate.answers(rng, 200)
    found = simulate.findings(answers, answers.sum(axis=1) >= 6, cutoff=6)
    assert "That is the published cut-off." in found["circular-outcome"].message


def test_changed_labels_are_counted(simulate, rng):
    answers = simulate.answers(rng, 400)
    found = simulate.findings(answers, simulate.rule(rng, answers.sum(axis=1), changed=0.04))
    assert numbers(found["circular-outcome"], "rows", "of_rows", "share") == (384, 400, 0.96)
    assert found["circular-outcome"].evidence["log_likelihood_ratio"] > policy.CIRCULAR_CERTAIN


@pytest.mark.parametrize(
    ("weights", "words"),
    [
        ([0, 1, 0, 1, 1, 0, 0, 1, 0, 1], "the sum of 'q2', 'q4', 'q5', 'q8' and 'q10' is"),
        ([3, 1, 1, 2, 1, 1, 1, 2, 1, 1], "3 × 'q1', 2 × 'q4', 2 × 'q8'"),
        ([1, 1, -1, 1, 1, 1, -1, 1, 1, 1], "-1 × 'q3'"),
        ([0.31, 1.7, 0.9, 1.23, 0.55, 2.1, 0.77, 1.41, 0.4, 1.05], "× 'q6'"),
    ],
)
def test_weights_are_recovered(simulate, rng, weights, words):
    answers = simulate.answers(rng, 1000)
    found = simulate.findings(answers, simulate.rule(rng, answers @ weights))
    assert words in found["circular-outcome"].message


@pytest.mark.parametrize("top", [1, 4])
@pytest.mark.parametrize("changed", [0, 0.03])
@pytest.mark.parametrize("weights", [[3, 1, 2, 2, 1, 3, 1, 2, 1, 3], [1, 0, 0, 1, 1] * 2])
def test_fitted_rules_are_caught_in_250_people(simulate, rng, top, changed, weights):
    n_caught = 0
    for answers in (simulate.answers(rng, 250, 10, top) for _ in range(4)):
        is_case = simulate.rule(rng, answers @ weights, changed)
        n_caught += "circular-outcome" in simulate.findings(answers, is_case)
    assert n_caught >= (3 if changed else 4)


@pytest.mark.parametrize("by_site", [True, False])
def test_a_weighted_rule_in_one_block(simulate, rng, by_site):
    answers, is_case = simulate.clean(rng, 900, auc=0.8)
    inside = np.arange(900) % 3 == 1 if by_site else np.arange(900) // 300 == 1
    is_case[inside] = simulate.rule(rng, answers[inside] @ [3, 0, 0, 1, 0, 2, 0, 3, 0, 1])
    covariates = {"site": np.where(inside, "b", "a")} if by_site else {}
    finding = simulate.findings(answers, is_case, **covariates)["circular-outcome"]
    assert finding.evidence["blocks"] == 1
    assert "× 'q1'" in finding.message


def test_items_stored_backwards(simulate, rng):
    answers = simulate.answers(rng, 200)
    is_case = answers.sum(axis=1) >= 6
    answers[:, [1, 4]] = 1 - answers[:, [1, 4]]
    found = simulate.findings(answers, is_case)
    assert "with 'q2' and 'q5' reversed, is 6 or more" in found["circular-outcome"].message


def test_dichotomised_answers(simulate, rng):
    answers = simulate.answers(rng, 150, 25, 4)
    found = simulate.findings(answers, (answers >= 2).sum(axis=1) >= 14)
    assert "items scoring 2 or more is 14 or more" in found["circular-outcome"].message


def test_a_short_form_inside_a_long_one(simulate, rng):
    answers = simulate.answers(rng, 120, 25, 4)
    cohort = simulate.cohort(answers, (answers[:, ::3] >= 2).sum(axis=1) >= 5)
    short = ItemSum("Short", cohort.items[::3], 3, "short", 2)
    finding = run_audit(replace(cohort, sums=(*cohort.sums, short))).circular
    assert "Short short-form sum" in finding.message
    assert numbers(finding, "at_least", "published_cutoff") == (5, 3)


@pytest.mark.parametrize("blanks_count_zero", [True, False])
def test_blank_answers(simulate, rng, blanks_count_zero):
    answers = simulate.answers(rng, 300)
    blanked = np.where(rng.random(answers.shape) < 0.08, np.nan, answers)
    is_case = np.nansum(blanked if blanks_count_zero else answers, axis=1) >= 6
    message = simulate.findings(blanked, is_case)["circular-outcome"].message
    assert ("a blank counting 0" in message) == blanks_count_zero


def test_a_total_that_is_not_the_sum(simulate, rng):
    total = rng.normal(50, 10, 200).round()
    cohort = simulate.cohort(simulate.answers(rng, 200), total >= 55, total=total)
    columns = tuple(
        Column("total", Role.TOTAL, Exclusion.TOTAL) if column.name == "total" else column
        for column in cohort.columns
    )
    audit = run_audit(replace(cohort, columns=columns, features=cohort.items))
    assert "the total 'total' is 55 or more" in audit.circular.message


def test_one_feature_in_a_table_without_items(make_cohort, rng):
    frame = {name: rng.normal(100, 15, 150).round() for name in "abcd"}
    circular = run_audit(make_cohort(frame, frame["c"] <= 95)).circular
    assert circular.evidence["at_most"] == 95
    assert circular.columns == ("outcome", "c")


def test_one_block_of_a_stacked_file(simulate, rng):
    answers, is_case = simulate.clean(rng, 900, auc=0.8)
    is_case[300:600] = answers[300:600].sum(axis=1) >= 6
    finding = simulate.findings(answers, is_case)["circular-outcome"]
    first, last = numbers(finding, "first_row", "last_row")
    assert f"rows {first} to {last}" in finding.message
    assert (first, last) == pytest.approx((301, 600), abs=25)


def test_each_site_with_its_own_cutoff(simulate, rng):
    answers, site = simulate.answers(rng, 600), rng.choice(["north", "south"], 600)
    is_case = answers.sum(axis=1) >= np.where(site == "north", 7, 6)
    message = simulate.findings(answers, is_case, site=site)["circular-outcome"].message
    assert re.search(r"'site' is 'north'[^.]*7 or more", message)
    assert re.search(r"'site' is 'south'[^.]*6 or more", message)


def with_sums(counts):
    """Give ten yes/no answers for `counts[k]` people with a sum of k."""
    sums = np.repeat(np.arange(11), counts)
    return np.random.default_rng(0).permuted(np.arange(10) < sums[:, None], axis=1)


def test_a_flawless_sum_in_two_humps_is_circular_in_careful_words(simulate):
    answers = with_sums([38, 22, 10, 4, 3, 3, 5, 9, 12, 9, 5])
    found = simulate.findings(answers, answers.sum(axis=1) >= 4)
    assert "very probably circular" in found["circular-outcome"].message


def test_a_flawless_sum_with_nobody_beside_the_cutoff_is_a_warning(simulate):
    answers = with_sums([38, 22, 10, 2, 0, 0, 2, 9, 18, 14, 5])
    found = simulate.findings(answers, answers.sum(axis=1) >= 6, cutoff=6)
    assert "circular-outcome" not in found
    assert found["near-rule"].severity is Severity.WARNING


@pytest.mark.parametrize(
    ("cutoff", "is_circular"), [(None, False), (3, False), (5, True), (6, True)]
)
def test_the_published_cutoff_or_one_above_it_counts_for_more(simulate, cutoff, is_circular):
    answers = with_sums([14, 14, 12, 8, 5, 1, 3, 6, 10, 10, 7])
    found = simulate.findings(answers, answers.sum(axis=1) >= 6, cutoff=cutoff)
    assert ("circular-outcome" in found) == is_circular


def test_a_sum_on_which_cases_score_lower(simulate, rng):
    answers = simulate.answers(rng, 80)
    found = simulate.findings(answers, answers.sum(axis=1) <= 4, cutoff=6)
    assert "the sum of the 10 items is 4 or less" in found["circular-outcome"].message
    assert "published" not in found["circular-outcome"].message


def test_a_flawless_subset_in_100_people(simulate, rng):
    answers = simulate.answers(rng, 100)
    found = simulate.findings(answers, answers[:, [0, 3, 4, 8]].sum(axis=1) >= 2)
    assert "'q1', 'q4', 'q5' and 'q9' is 2 or more" in found["circular-outcome"].message


def test_nearly_blank_forms_are_not_judged(simulate, rng):
    answers = simulate.answers(rng, 300).astype(float)
    answers[rng.random(answers.shape) < 0.02] = np.nan
    is_case = np.nansum(answers, axis=1) >= 6
    answers[np.flatnonzero(is_case)[:10]] = np.nan
    finding = simulate.findings(answers, is_case)["circular-outcome"]
    assert numbers(finding, "rows", "of_rows") == (290, 290)
    assert "rows that have enough answers" in finding.message


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_a_cut_on_numbers_of_any_size(make_cohort, rng, unit):
    frame = {name: unit * rng.normal(size=200) for name in "abc"}
    circular = run_audit(make_cohort(frame, frame["b"] > 0)).circular
    assert circular.columns == ("outcome", "b")
    assert (
        float(re.search(r"is (\S+) or more", circular.message)[1]) == circular.evidence["at_least"]
    )
    assert not run_audit(make_cohort(frame, rng.random(200) < 0.5)).circular


def test_copies_of_a_few_people_are_not_more_evidence(simulate, rng):
    answers = np.tile(simulate.answers(rng, 20), (20, 1))
    cohort = simulate.cohort(answers, answers.sum(axis=1) >= 6)
    assert run_audit(replace(cohort, group=np.arange(400) % 20)).circular is None


@pytest.mark.parametrize("kind", ["case-control", "continuum", "independent"])
@pytest.mark.parametrize(("n", "n_items"), [(30, 25), (252, 10), (252, 25), (3000, 10)])
def test_a_strong_true_signal_is_not_critical_however_sorted(simulate, rng, kind, n, n_items):
    answers, is_case = simulate.clean(rng, n, n_items, 0.99, kind)
    sums = answers.sum(axis=1)
    for keys in [(np.arange(n),), (sums, is_case), (~is_case, sums)]:
        order = np.lexsort(keys)
        assert not run_audit(simulate.cohort(answers[order], is_case[order])).is_critical


def test_groups_far_apart_are_not_a_rule(simulate, rng):
    is_case = rng.random(1000) < 0.5
    answers = rng.random((1000, 20)) < np.where(is_case, 0.9, 0.1)[:, None]
    assert "circular-outcome" not in simulate.findings(answers, is_case)
