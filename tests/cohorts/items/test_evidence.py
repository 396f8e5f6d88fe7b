"""A stated key is checked against the file's total and its correlations."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from asdscreen import InputError, audit_cohort, read_cohort, run_study, score_answers
from asdscreen.instruments import FORMS

SPELLINGS = {
    "words": lambda key, place: key.answers[place],
    "points": lambda key, place: key.points[place],
    "positions": lambda key, place: place + 1,
    "positions0": lambda key, place: place,
    "keyed": lambda key, place: ranks(key)[place] + 1,
    "keyed0": lambda key, place: ranks(key)[place],
}


def ranks(key):
    rising = list(range(len(key.points)))
    return rising[::-1] if key.points[0] > key.points[-1] else rising


def simulated(name, spelling, n, seed):
    """Give forms whose items share one trait, and their true sums."""
    random = np.random.default_rng(seed)
    trait, columns, sums = random.normal(size=n), {}, np.zeros(n, int)
    for number, key in enumerate(FORMS[name].keys, 1):
        steps = np.linspace(-1.5, 1.5, len(key.points) + 1)[1:-1]
        rank = np.digitize(0.6 * trait + 0.8 * random.normal(size=n), steps)
        places = np.array(ranks(key))[rank]
        columns[f"q{number}"] = [SPELLINGS[spelling](key, place) for place in places]
        sums += np.array(key.points)[places]
    return pd.DataFrame(columns), sums


def in_pages(frame, _):
    names = [f"part{n // 4 + 1}_{n % 4 + 1}" for n in range(frame.shape[1] - 1)]
    return frame.set_axis([*names, "total"], axis=1)


def in_groups(frame, _):
    return frame.rename(
        columns=lambda name: f"{'ab'[len(name) % 2]}/{name}" if "q" in name else name
    )


def moved(frame, random):
    """The file's order is the form's, and the numbers are not."""
    return frame.set_axis([*random.permutation(frame.columns[:-1]), "total"], axis=1)


LAYOUTS = {
    "plain": lambda frame, _: frame,
    "shuffled": lambda frame, random: frame[random.permutation(frame.columns)],
    "moved": moved,
    "pages": in_pages,
    "groups": in_groups,
    "long": lambda frame, random: (
        frame.assign(participant=range(len(frame)))
        .melt(["participant", "total"], var_name="item", value_name="response")
        .sample(frac=1, random_state=random)
        .sort_values("participant", kind="stable")
    ),
}


@given(
    st.sampled_from(sorted(FORMS)),
    st.sampled_from(sorted(SPELLINGS)),
    st.sampled_from([None, *sorted(SPELLINGS.keys() - {"words"})]),
    st.sampled_from(sorted(LAYOUTS)),
    st.integers(0, 999),
)
@example("qchat25", "keyed", None, "moved", 0)
@example("qchat25", "keyed0", None, "groups", 0)
@example("qchat25", "keyed0", "points", "plain", 0)
@example("aq10-adolescent", "positions", "keyed", "long", 0)
def test_with_a_true_total_no_coding_order_or_layout_is_silently_wrong(
    name, spelling, stated, layout, seed
):
    frame, sums = simulated(name, spelling, 30, seed)
    table = LAYOUTS[layout](frame.assign(total=sums), np.random.default_rng(seed))
    try:
        points = score_answers(table, instrument=name, coding=stated).points
    except InputError:
        assert stated not in (None, spelling) or layout in ("moved", "shuffled")
    else:
        assert points.sum(axis=1).tolist() == sums.tolist()


@pytest.mark.parametrize("name", ["aq10-adult", "aq50", "cat-q", "qchat10", "qchat25"])
@pytest.mark.parametrize(("spelling", "wrong"), [("keyed", "positions"), ("positions", "keyed")])
def test_without_a_total_a_key_applied_twice_or_never_is_caught(name, spelling, wrong):
    frame, sums = simulated(name, spelling, 100, 0)
    with pytest.raises(InputError, match="backward items run against the rest"):
        score_answers(frame, instrument=name, coding=wrong)
    assert score_answers(frame, instrument=name, coding=spelling).scores["score_min"].tolist() == [
        *sums
    ]


def test_a_total_that_was_never_keyed_does_not_overrule_the_key():
    frame, sums = simulated("cat-q", "positions", 100, 0)
    frame["total"] = frame.sum(axis=1)
    with pytest.raises(InputError, match="--coding positions"):
        score_answers(frame, instrument="cat-q")
    scores = score_answers(frame, instrument="cat-q", coding="positions").scores
    assert scores["score_min"].tolist() == [*sums]
    assert set(scores["result"]) == {"no-cutoff"}


def test_the_files_own_answers_can_be_stated_or_shown_by_its_total():
    frame, sums = simulated("aq10-adult", "positions", 12, 0)
    words = frame.map(["jaa", "vähän", "ei juuri", "ei", ""][::-1].__getitem__)
    for table, answers in (
        (5 - frame, "4,3,2,1"),
        ((5 - frame).assign(total=sums), ()),
        (words, "Ei,ei juuri,vähän,jaa"),
    ):
        scores = score_answers(table, instrument="aq10-adult", answers=answers).scores
        assert scores["score_min"].tolist() == [*sums]
    with pytest.raises(InputError, match="--answers 4,3,2,1"):
        score_answers((5 - frame).assign(total=sums), instrument="aq10-adult", coding="positions")
    with pytest.raises(InputError, match="have 4 answers"):
        score_answers(frame, instrument="aq10-adult", answers="1,2,3")


def test_zeros_and_ones_are_not_taken_for_points_where_they_could_be_yes_and_no():
    frame, sums = simulated("mchat-r", "positions0", 60, 0)
    frame = (1 - frame).assign(diagnosis=[0, 1] * 30)
    with pytest.raises(InputError, match="--answers 1,0"):
        read_cohort(frame, instrument="mchat-r")
    cohort = read_cohort(frame, instrument="mchat-r", answers="1,0")
    assert cohort.frame[list(cohort.items)].sum(axis=1).tolist() == [*sums]


def test_places_that_never_pass_the_second_are_questioned():
    frame, _ = simulated("qchat10", "points", 12, 0)
    with pytest.raises(InputError, match="--coding points"):
        score_answers(frame, instrument="qchat10", coding="positions0")


def test_a_form_with_several_orders_gives_only_what_holds_in_all_of_them():
    frame, _ = simulated("aq28", "points", 12, 0)
    assert "score_routine" not in score_answers(frame, instrument="aq28", coding="points").scores
    frame, _ = simulated("aq28", "words", 12, 0)
    with pytest.raises(InputError, match="more than one way"):
        score_answers(frame, instrument="aq28")
    assert "score_routine" in score_answers(frame, instrument="aq28", items="q1..q28").scores


def test_a_model_remembers_its_files_answers_and_a_second_file_may_have_others():
    first, second = (
        (5 - frame).assign(diagnosis=1 * (sums + np.random.default_rng(0).normal(0, 3, 80) > 5))
        for frame, sums in (simulated("aq10-adult", "positions", 80, seed) for seed in (1, 2))
    )
    options = {"instrument": "aq10-adult", "answers": "4,3,2,1", "external": second}
    options |= {"models": "lr", "folds": 3, "repeats": 1, "prepare": "none"}
    study = run_study(first, **options)
    assert (auc := study.to_dict()["validation"]["auc"]["value"]) > 0.7
    options["external"] = second.assign(**(second.drop(columns="diagnosis") * 10))
    with pytest.raises(InputError, match="--external-coding"):
        run_study(first, **options)
    study = run_study(first, external_answers="40,30,20,10", **options)
    assert study.to_dict()["validation"]["auc"]["value"] == auc


def test_correlations_offer_a_scale_and_its_mirror_image():
    frame, _ = simulated("mchat-r", "positions0", 200, 0)
    with pytest.raises(InputError, match=r"--coding positions0 .*--answers 1,0"):
        score_answers(1 - frame, instrument="mchat-r", coding="points")


def test_pass_and_fail_are_already_keyed_and_recognition_can_be_turned_off():
    frame, sums = simulated("mchat-r", "points", 60, 0)
    frame = frame.rename(columns=lambda name: f"mchat_{name[1:]}")
    scores = score_answers(frame.map(["Pass", "Fail"].__getitem__)).scores
    assert scores["score_min"].tolist() == [*sums]
    assert read_cohort(frame.assign(diagnosis=[0, 1] * 30), instrument="none").instrument is None


def test_without_a_total_an_order_in_doubt_is_asked_about_and_each_remedy_works():
    frame, sums = simulated("aq10-adult", "words", 12, 0)
    table = moved(frame.assign(total=0), np.random.default_rng(0)).drop(columns="total")
    with pytest.raises(InputError, match="the file's order is not that of the numbers") as raised:
        score_answers(table, instrument="aq10-adult")
    in_file, by_number = (
        score_answers(table, instrument="aq10-adult", items=choice)
        for choice in raised.value.choices
    )
    assert in_file.scores["score_min"].tolist() == [*sums]
    assert list(by_number.points) == list(frame)


@pytest.mark.parametrize("n", [12, 200])
@pytest.mark.parametrize(
    ("how", "change"), [("reversed", lambda x: 1 - 2 * x), ("left out", np.negative)]
)
def test_a_total_that_no_reading_gives_is_traced_to_its_item(n, how, change):
    points, sums = simulated("aq10-adult", "points", n, 1)
    frame = simulated("aq10-adult", "words", n, 1)[0].assign(aq=sums + change(points["q4"]))
    scored = score_answers(frame, instrument="aq10-adult")
    assert scored.scores["score_min"].tolist() == [*sums]
    assert f"With 'q4' {how}, the items would match in them all" in repr(scored)
    assert scored.scores["result_note"].str.contains("total differs").equals(frame["aq"] != sums)
    audit = audit_cohort(frame, instrument="aq10-adult", outcome="none").audit
    assert audit.find("key-mismatch").columns == ("aq", "q4")


def test_a_subscale_or_a_typing_error_is_not_put_down_to_the_key():
    frame, sums = simulated("aq10-adult", "points", 100, 1)
    options = {"instrument": "aq10-adult", "coding": "points"}
    assert "mismatch" not in repr(
        score_answers(frame.assign(social=frame.iloc[:, :6].sum(axis=1)), **options)
    )
    frame["total"] = sums + (np.arange(100) == 6)
    assert "(data row 7). No single item" in repr(score_answers(frame, **options))
    assert not audit_cohort(frame, outcome="none", **options).audit.find("key-mismatch")


def test_an_item_against_the_rest_is_named_though_the_total_agrees():
    frame, _ = simulated("aq10-adult", "points", 300, 1)
    frame["q3"] = 1 - frame["q3"]
    scored = score_answers(frame.assign(total=frame.sum(axis=1)), instrument="aq10-adult")
    assert "the answers to 'q3' run against" in repr(scored)


def test_places_in_an_unverified_order_need_the_files_evidence():
    frame, sums = simulated("qchat25", "positions", 150, 0)
    options = {"instrument": "qchat25", "coding": "positions"}
    assert score_answers(frame, **options).scores["score_min"].tolist() == [*sums]
    assert len(score_answers(frame[:4].assign(total=sums[:4]), **options).scores) == 4
    for table in (frame[:4], frame.assign(q18=6 - frame["q18"])):
        with pytest.raises(InputError, match="not been verified"):
            score_answers(table, **options)
