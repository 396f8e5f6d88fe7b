"""Answers in a lab's own words or codes, and long files whose questions were shuffled."""

import shlex

import numpy as np
import pandas as pd
import pytest

from asdscreen import InputError, read_cohort, score_answers

AQ, MCHAT = {"instrument": "aq10-adult"}, {"instrument": "mchat-r"}
GERMAN = ["stimme zu", "stimme eher zu", "stimme eher nicht zu", "stimme nicht zu"]
ENGLISH = ["definitely agree", "slightly agree", "slightly disagree", "definitely disagree"]
N = 80

random = np.random.default_rng(1)
RANKS = (random.normal(size=(N, 1)) + random.normal(1.5, 0.9, (N, 10))).round().clip(0, 3)
PLACES = np.where(np.isin(np.arange(1, 11), [1, 7, 8, 10]), 3 - RANKS, RANKS).astype(int)
TOTALS = (RANKS >= 2).sum(axis=1).tolist()
FAILS = random.random((N, 20)) < random.beta(0.6, 2.4, (N, 1))
YESES = np.isin(np.arange(1, 21), [2, 5, 12]) == FAILS


def forms(cells, stem="aq"):
    return pd.DataFrame(cells, columns=[f"{stem}{n + 1}" for n in range(cells.shape[1])])


def scores(frame, **options):
    return score_answers(frame, **options).scores["score_min"].tolist()


@pytest.mark.parametrize("values", [GERMAN, [11, 12, 13, 14], [4, 1, 5, 2]])
def test_a_total_gives_the_order_of_any_values(values):
    assert scores(forms(np.array(values)[PLACES]).assign(Summe=TOTALS), **AQ) == TOTALS


@pytest.mark.parametrize("order", [[3, 2, 1, 0], [0, 2, 1, 3]])
def test_words_in_the_wrong_order_stop_with_a_remedy_that_can_be_pasted(order):
    frame = forms(np.array(GERMAN)[PLACES]).assign(Summe=TOTALS)
    with pytest.raises(InputError, match="do not add up") as raised:
        scores(frame, answers=[GERMAN[place] for place in order], **AQ)
    remedy = shlex.split(str(raised.value).split("Give --answers")[1])[0]
    assert scores(frame, answers=remedy, **AQ) == TOTALS


def test_unknown_words_are_asked_about_and_found_under_any_stem():
    frame = forms(np.array(GERMAN)[PLACES], "問")
    with pytest.raises(InputError, match="give them to --answers"):
        scores(frame, **AQ)
    assert scores(frame, answers=GERMAN, **AQ) == TOTALS


def test_a_study_does_not_pass_over_a_form_in_unknown_words():
    frame = forms(np.where(YESES, "Ano", "Ne"), "mchat_").assign(dx=[0, 1] * (N // 2))
    with pytest.raises(InputError, match="give them to --answers"):
        read_cohort(frame)
    cohort = read_cohort(frame, answers="Ano,Ne")
    assert cohort.score(cohort.sums[0]).tolist() == FAILS.sum(axis=1).tolist()


def test_words_that_are_already_scored_are_not_keyed_again():
    with pytest.raises(InputError, match="write them as pass and fail"):
        scores(forms(np.where(FAILS, "Falla", "Pasa"), "m"), answers="Pasa,Falla", **MCHAT)


def test_a_mirror_image_is_questioned_by_the_scores_or_a_total_on_another_scale():
    def said(frame, **options):
        return " ".join(score_answers(frame, **options).messages)

    ones = forms(YESES.astype(int), "m")
    assert "wrong way round" in said(ones, coding="positions0", **MCHAT)
    assert "wrong way round" not in said(ones, answers="1,0", **MCHAT)
    frame = forms(4 - PLACES).assign(aq_total=(RANKS + 1).sum(axis=1))
    assert "wrong way round" in said(frame, coding="positions", **AQ)
    assert "wrong way round" not in said(frame, answers="4,3,2,1", **AQ)


@pytest.fixture
def shuffled():
    random = np.random.default_rng(0)
    rows = [
        (f"p{person}", turn + 1, item + 1, ENGLISH[PLACES[person, item]])
        for person in range(N)
        for turn, item in enumerate(random.permutation(10))
    ]
    return pd.DataFrame(rows, columns=["participant", "question_number", "item", "response"])


def test_a_column_of_numbers_may_be_called_item(shuffled):
    assert scores(shuffled.drop(columns="question_number"), **AQ) == TOTALS


def test_the_order_of_asking_is_not_taken_for_the_forms(shuffled):
    with pytest.raises(InputError, match="disagree on its item"):
        scores(shuffled, **AQ)
    assert scores(shuffled, long="item,response", **AQ) == TOTALS
    shuffled["item"] = [f"a made-up question on {'abcdefghij'[n - 1]}" for n in shuffled["item"]]
    with pytest.raises(InputError, match="in different orders"):
        scores(shuffled.drop(columns="question_number"), items="2..11", **AQ)


def test_only_forms_that_have_the_files_answers_are_offered():
    answers = ["Definitely agree", "Slightly disagree"] * 5
    frame = pd.DataFrame([answers, answers[::-1]], columns=[f"A{n}" for n in range(1, 11)])
    with pytest.raises(InputError, match="aq10-child or FILE") as raised:
        score_answers(frame)
    assert "qchat" not in str(raised.value)
