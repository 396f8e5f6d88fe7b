"""What a file leaves open is a question that any interface can word."""

import json
from dataclasses import asdict

import pandas as pd
import pytest

from asdscreen import InputError, read_cohort, run_study, score_answers
from asdscreen.cohorts import simulate_table
from asdscreen.core import Question

PEOPLE = simulate_table(60).frame.drop(columns="qchat_total")
ITEMS = PEOPLE.filter(regex=r"qchat\d")
PLACES = PEOPLE.assign(**(2 * ITEMS + 2))


def question_of(call, *arguments, **options):
    with pytest.raises(InputError) as raised:
        call(*arguments, **options)
    error = raised.value
    assert (str(error), error.choices) == (error.question.message, error.question.choices)
    assert error.option == error.question.option
    return error.question


@pytest.mark.parametrize(
    ("option", "frame", "options"),
    [
        ("items", PEOPLE, {"items": "qchat1..qchat11"}),
        ("items", PEOPLE, {"items": "qchat1"}),
        ("items", PEOPLE, {"items": "qchat1,diagnosis"}),
        ("items", pd.concat([PEOPLE, ITEMS.add_prefix("old_")], axis=1), {}),
        ("instrument", PEOPLE, {"instrument": "aq50"}),
        ("coding", PLACES, {}),
        ("coding", PLACES, {"coding": "points"}),
        ("outcome", PEOPLE.drop(columns="diagnosis"), {}),
        ("outcome", PEOPLE, {"outcome": "verdict"}),
        ("positive", PEOPLE.assign(diagnosis=[1, 2] * 30), {}),
        ("positive", PEOPLE, {"positive": "maybe"}),
        ("positive", PEOPLE, {"outcome": "none", "positive": "autistic"}),
        ("person", PEOPLE, {"person": "diagnosis"}),
        ("person", PEOPLE, {"person": "sex"}),
    ],
)
def test_a_question_names_no_option_and_survives_json(option, frame, options):
    question = question_of(read_cohort, frame, **options)
    assert question.option == option
    assert f"--{option}" in question.message
    assert question.asks
    assert "--" not in question.problem + question.asks
    assert Question(**json.loads(json.dumps(asdict(question)))) == question


def test_each_coding_is_offered_with_its_meaning():
    question = question_of(score_answers, PLACES)
    assert question.choices == ("points", "positions", "positions0", "keyed", "keyed0")
    for choice, meaning in zip(question.choices, question.meanings, strict=True):
        assert f"--coding {choice} if {meaning}" in question.message


def test_a_second_file_is_asked_the_same_question_under_its_own_option():
    question = question_of(run_study, PEOPLE, external=PLACES)
    assert question.option == "external_coding"
    assert question.asks == question_of(score_answers, PLACES).asks
    assert question.message.count("--external-coding") == 5
    assert "--coding" not in question.message
