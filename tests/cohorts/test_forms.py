"""Exports with one row an answer, and REDCap's, come to one row a form."""

import json

import numpy as np
import pandas as pd
import pytest

from asdscreen import InputError, read_cohort, score_answers

N = 24
ITEMS = [f"aq{n}" for n in range(1, 11)]
AQ = {"instrument": "aq10-adult", "coding": "points"}


@pytest.fixture
def wide():
    random = np.random.default_rng(0)
    points = random.normal(size=(N, 1)) + random.normal(size=(N, 10)) > 0
    people = {"participant": [f"{n:03}" for n in range(N)], "diagnosis": ["yes", "no"] * (N // 2)}
    return pd.DataFrame(people).join(pd.DataFrame(points.astype(int), columns=ITEMS))


@pytest.fixture
def long(wide):
    rows = wide.melt(["participant", "diagnosis"], var_name="question", value_name="response")
    return rows.assign(rt=np.arange(len(rows)) / 7)


def sums(frame):
    return frame[ITEMS].sum(axis=1).tolist()


def scored(table, **options):
    return score_answers(table, **AQ | options).scores["score_min"].tolist()


def test_single_answers_are_reshaped_and_written_back_as_typed(wide, long, tmp_path):
    long.to_csv(file := tmp_path / "long.csv", index=False)
    result = score_answers(file, **AQ)
    assert result.table.iloc[:, :12].astype(str).equals(wide.astype(str))
    assert result.scores["score_min"].tolist() == sums(wide)
    assert read_cohort(file, features="all").features == tuple(ITEMS)


def test_columns_that_no_name_gives_away_can_be_stated(wide, long):
    table = long.set_axis(["kto", "dx", "pytanie", "odp", "rt"], axis=1)
    with pytest.raises(InputError, match="--person"):
        scored(table, long="pytanie,odp")
    assert scored(table, long="pytanie,odp", person="kto") == sums(wide)


def test_two_columns_of_answers_are_asked_about(wide, long):
    table = long.assign(**{"slider.response": 1 - long["response"]})
    with pytest.raises(InputError, match="could be in") as raised:
        scored(table)
    assert scored(table, long=raised.value.choices[0]) == sums(wide)


def test_a_second_answer_needs_a_visit_or_another_questionnaire(wide, long):
    again = long.assign(response=1 - long["response"])
    with pytest.raises(InputError, match="rows 1 and 241 give different answers"):
        scored(pd.concat([long, again]))
    visits = pd.concat([long.assign(visit=1), again.assign(visit=2)])
    assert scored(visits) == sums(wide) + [10 - each for each in sums(wide)]
    tasks = pd.concat([again.assign(task="mood"), long.assign(task="AQ")])
    assert scored(tasks.assign(question=tasks["question"].str[2:])) == sums(wide)


def test_jspsychs_pages(wide):
    rows = [
        (
            person["participant"],
            page,
            "survey-likert",
            json.dumps({f"Q{n}": person[item] for n, item in enumerate(items)}),
        )
        for person in wide.to_dict("records")
        for page, items in enumerate([ITEMS[:5], ITEMS[5:]], 1)
    ]
    table = pd.DataFrame(rows, columns=["subject_id", "trial_index", "trial_type", "response"])
    assert scored(table) == sums(wide)


def test_a_label_export_has_missing_codes_and_unticked_boxes_of_its_own(wide, tmp_path):
    ticks = np.where(wide["diagnosis"] == "yes", "Checked", "Unchecked")
    table = wide[ITEMS].astype(object).assign(**{"Dx (choice=ASD)": ticks, "Complete?": "Complete"})
    table.insert(0, "Record ID", range(N))
    table.loc[:5, ["Dx (choice=ASD)", "Complete?"]] = ["Unchecked", "Incomplete"]
    table.loc[7, "aq2"] = "No information (NI)"
    table.to_csv(file := tmp_path / "labels.csv", index=False)
    cohort = read_cohort(file, outcome="Dx (choice=ASD)", positive="Checked")
    assert (cohort.n_people, cohort.frame["aq2"].isna().sum(), cohort.invalid) == (N - 6, 1, ())


def test_no_information_is_no_control_beside_other_abbreviations(wide):
    table = wide.assign(diagnosis=["ASD", "TD", "NI"] * 8, aq_complete=2)
    assert read_cohort(table, positive="ASD").n_people == 16


def test_zeros_stand_where_a_team_does_not_keep_the_status(wide):
    table = wide.assign(aq_complete=[0, 2] * (N // 2))
    table.loc[:5, ITEMS] = 0
    assert "incomplete" not in score_answers(table, **AQ).scores["result"].tolist()


def test_events_without_the_form_are_not_scored(wide):
    others = wide[["participant"]].assign(redcap_event_name="clinic", weight=9)
    table = pd.concat([others, wide.assign(redcap_event_name="screen"), others.assign(weight=10)])
    result = score_answers(table, **AQ)
    assert result.scores["score_min"].tolist() == sums(wide)
    assert set(result.table["redcap_event_name"]) == {"screen"}
