"""What the audit finds once a simulated table's columns have been given their roles."""

import numpy as np
import pandas as pd
import pytest

from asdscreen.audit import run_audit
from asdscreen.cohorts import OutcomeNeed, build_cohort
from asdscreen.core import Exclusion, InputError, Reading
from asdscreen.tables import load_table

WORDS = np.array(["hiç", "bazen", "daima"])


def table(is_case, **sets):
    parts = [
        pd.DataFrame(answers, columns=[f"{stem}{i + 1}" for i in range(answers.shape[1])])
        for stem, answers in sets.items()
    ]
    return pd.concat(parts, axis=1).assign(diagnosis=np.where(is_case, "ASD", "control"))


def audit(frame, **choices):
    return run_audit(build_cohort(load_table(frame), Reading(**choices)))


def messages(result):
    return {finding.code: finding.message for finding in result.findings}


@pytest.mark.parametrize(
    ("weights", "words"),
    [([1] * 12, "sum of the 12 items is 6 or more"), ([1, 0] * 6, "sum of 'scq1', 'scq3'")],
)
def test_a_rule_on_a_second_questionnaire(simulate, rng, weights, words):
    first, second = np.hsplit(simulate.answers(rng, 400, 22), [10])
    result = audit(table(second @ weights >= sum(weights) / 2, Q=first, scq=second))
    assert f"in scq1..scq12 the {words}" in result.circular.message
    assert any("not taken as items: scq1..scq12" in note for note in result.cohort.notes)


@pytest.mark.parametrize("scale", [np.arange(3), np.array(["never", "sometimes", "always"])])
@pytest.mark.parametrize(
    "choices", [{"drop": ("Q3",)}, {"items": ("Q1..Q5",)}, {"items": ("none",)}]
)
def test_a_rule_is_found_whichever_items_are_studied(simulate, rng, scale, choices):
    answers = simulate.answers(rng, 200, top=2)
    result = audit(table(answers.sum(axis=1) >= 11, Q=scale[answers]), **choices)
    assert "the sum of the 10 items is 11 or more" in result.circular.message


def test_a_rule_is_found_with_an_unnumbered_item_dropped(simulate, rng):
    answers = simulate.answers(rng, 200)
    frame = table(answers.sum(axis=1) >= 6, Q=answers).set_axis([*"abcdefghij", "dx"], axis=1)
    assert audit(frame, items=("a..j",), drop=("c",)).circular.evidence["rows"] == 200


def test_unknown_words_are_put_in_order(simulate, rng):
    answers, is_case = simulate.clean(rng, 300, auc=0.95, top=2)
    assert not audit(table(is_case, Q=WORDS[answers])).circular
    found = audit(table(answers.sum(axis=1) >= 11, Q=WORDS[answers])).circular
    assert "'bazen' and 'daima') the sum of the 10 items is 11 or more" in found.message


def test_a_strong_item_is_a_rule_only_if_its_exceptions_fall_anywhere(rng):
    is_case = rng.random(600) < 0.5
    slips = rng.random((600, 10)) < [0.02, *[0.2] * 9]
    answers = (is_case[:, None] ^ slips).astype(int)
    assert not audit(table(is_case, Q=answers)).circular
    changed = (answers[:, 0] == 1) ^ (rng.random(600) < 0.02)
    circular = audit(table(changed, Q=answers)).circular
    assert (circular.columns, circular.evidence["at_least"]) == (("diagnosis", "Q1"), 1)


def test_a_second_questionnaire_and_its_total_make_no_copies(simulate, rng):
    answers, is_case = simulate.clean(rng, 1000, 18, auc=0.9)
    frame = table(is_case, Q=answers[:, :10], B=answers[:, 10:])
    frame = frame.assign(second=answers[:, 10:].sum(axis=1), age=rng.integers(18, 25, 1000))
    assert not audit(frame).cohort.copies.grouped
    assert audit(pd.concat([frame, frame[:300]], ignore_index=True)).cohort.copies.grouped


def test_stray_text_and_rare_categories_are_counted_but_not_quoted(simulate, rng):
    answers, is_case = simulate.clean(rng, 120)
    frame = table(is_case, Q=answers).assign(age=rng.integers(18, 60, 120), who="parent")
    frame = frame.astype(object)
    frame.loc[3, ["Q4", "who", "diagnosis"]] = "Anna Nowak"
    frame.loc[4, "who"] = "anna nowak"
    frame.loc[5:7, "age"] = ["ZK1035", 5550037, 383]
    result = audit(frame, features="all", positive=("ASD",))
    said = " ".join([*map(repr, result.findings), *result.cohort.notes]).lower()
    assert not any(private in said for private in ("nowak", "zk1035", "5550037"))
    assert "those in rows 4 and 5" in said
    assert "383) in rows 6, 7 and 8" in said
    assert "fewer than 5 people share: 'who' (2)" in messages(result)["rare-category"]
    assert "rare-category" not in messages(audit(frame, positive=("ASD",)))


def test_a_name_in_each_of_a_persons_rows_is_an_identifier(simulate, rng):
    answers, is_case = simulate.clean(rng, 60)
    names = ["".join(rng.choice([*"abcdefgh"], 8)) for _ in is_case]
    frame = table(is_case, Q=answers).assign(child_id=range(60), mother=names, site=[*"abc"] * 20)
    cohort = audit(pd.concat([frame] * 4, ignore_index=True), features="all").cohort
    assert {c.name: c.exclusion for c in cohort.excluded} == {"mother": Exclusion.IDENTIFIER}


def test_all_features_need_no_outcome_unless_one_may_be_among_them(simulate, rng):
    answers, is_case = simulate.clean(rng, 60)
    frame = table(is_case, Q=answers).assign(age=rng.integers(18, 60, 60))
    reading = Reading(features="all"), OutcomeNeed.OPTIONAL
    assert "age" in build_cohort(load_table(frame.drop(columns="diagnosis")), *reading).features
    with pytest.raises(InputError, match="could be"):
        build_cohort(load_table(frame.assign(label=is_case)), *reading)
