"""The keys are written out here from the published sheets, apart from the product's own."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asdscreen import score_answers

AGREE = ["Definitely agree", "Slightly agree", "Slightly disagree", "Definitely disagree"]
USUAL = ["always", "usually", "sometimes", "rarely", "never"]
EASY = ["very easy", "quite easy", "quite difficult", "very difficult", "impossible"]
OFTEN = ["many times a day", "a few times a day", "a few times a week", "less than once a week"]
OFTEN += ["never"]
TYPICAL = ["very typical", "quite typical", "slightly unusual", "very unusual", "not speaking"]
AQ50 = "2 4 5 6 7 9 12 13 16 18 19 20 21 22 23 26 33 35 39 41 42 43 45 46"
RISING = (1, 2, 4, 5, 6, 9, 10, 14, 15, 17, 19, 21)
QCHAT25_WORDS = {
    **dict.fromkeys((1, 3, 4, 13, 15, 21, 24), USUAL),
    **dict.fromkeys((2, 14), EASY),
    **dict.fromkeys((5, 6, 9, 10, 11, 12, 16, 18, 19, 20, 23, 25), OFTEN),
    17: TYPICAL,
}


def aq(n_items, agree):
    scoring = set(map(int, agree.split()))
    return [[1, 1, 0, 0] if n in scoring else [0, 0, 1, 1] for n in range(1, n_items + 1)]


KEYS = {
    "aq10-adult": (6, aq(10, "1 7 8 10"), [AGREE] * 10),
    "aq10-adolescent": (6, aq(10, "1 5 8 10"), [AGREE] * 10),
    "aq10-child": (6, aq(10, "1 5 7 10"), [AGREE] * 10),
    "aq50": (32, aq(50, AQ50), [AGREE] * 50),
    "qchat10": (
        3,
        [[0, 0, 1, 1, 1]] * 9 + [[1, 1, 1, 0, 0]],
        [USUAL, EASY, OFTEN, OFTEN, OFTEN, OFTEN, USUAL, TYPICAL, OFTEN, OFTEN],
    ),
    "qchat25": (
        39,
        [[0, 1, 2, 3, 4] if n in RISING else [4, 3, 2, 1, 0] for n in range(1, 26)],
        [QCHAT25_WORDS.get(n, "ABCDE") for n in range(1, 26)],
    ),
}


@pytest.fixture(scope="module")
def named(tmp_path_factory):
    """Give each instrument's option. The Q-CHAT-25 takes places only once its order is verified."""
    file = tmp_path_factory.mktemp("forms") / "verified.toml"
    file.write_text('id = "mine"\nextends = "qchat25"\nunverified_order = []')
    return {name: name for name in KEYS} | {"qchat25": file}


def spelt(instrument, forms, spelling):
    _, points, words = KEYS[instrument]
    spell = {
        "words": lambda item, place: words[item][place],
        "letters": lambda _, place: "ABCDE"[place],
        "positions": lambda _, place: place + 1,
        "positions0": lambda _, place: place,
        "points": lambda item, place: points[item][place],
    }[spelling]
    rows = [[None if p is None else spell(i, p) for i, p in enumerate(form)] for form in forms]
    return pd.DataFrame(rows, columns=[f"Q{n + 1}" for n in range(len(points))])


def total(instrument, form):
    return sum(points[place] for points, place in zip(KEYS[instrument][1], form, strict=True))


def form_scoring(instrument, wanted):
    form = []
    for points in KEYS[instrument][1]:
        form.append(points.index(min(wanted, max(points))))
        wanted -= points[form[-1]]
    return form


@pytest.mark.parametrize("spelling", ["words", "letters", "positions", "positions0", "points"])
@pytest.mark.parametrize("instrument", KEYS)
def test_every_answer_and_both_sides_of_the_cutoff(named, instrument, spelling):
    cutoff, points, _ = KEYS[instrument]
    forms = [form_scoring(instrument, cutoff + step) for step in (-1, 0, 1)]
    forms += [[place] * len(points) for place in range(len(points[0]))]
    coding = None if spelling in ("words", "letters") else spelling
    found = score_answers(
        spelt(instrument, forms, spelling), instrument=named[instrument], coding=coding
    )
    assert found.scores["result"][:3].tolist() == ["below-cutoff", "refer", "refer"]
    assert found.scores["score_min"].tolist() == [total(instrument, form) for form in forms]
    assert found.scores["score_max"].equals(found.scores["score_min"])
    assert found.points[3:].to_numpy().T.tolist() == points


@given(st.sampled_from(list(KEYS)), st.integers(0, 10_000), st.floats(0, 1))
def test_however_the_blanks_are_filled_the_score_is_within_the_bounds(
    named, instrument, seed, share
):
    cutoff, points, _ = KEYS[instrument]
    random = np.random.default_rng(seed)
    given, *fillings = random.integers(len(points[0]), size=(20, len(points)))
    is_blank = random.random(len(points)) < share
    partial = spelt(instrument, [np.where(is_blank, None, given)], "letters")
    found = score_answers(partial, instrument=named[instrument]).scores.iloc[0]
    fillings += [np.argmin(points, axis=1), np.argmax(points, axis=1)]
    totals = np.array([total(instrument, np.where(is_blank, f, given)) for f in fillings])
    assert (totals.min(), totals.max()) == (found["score_min"], found["score_max"])
    possible = set(np.where(totals >= cutoff, "refer", "below-cutoff"))
    assert found["result"] == (possible.pop() if len(possible) == 1 else "incomplete")


def test_the_sixth_answer_of_the_long_forms_fourth_item_scores_four():
    answers = [None] * 3 + ["My child does not speak"] + [None] * 21
    assert score_answers(answers, instrument="qchat25").scores["score_min"][0] == 4


def test_the_short_form_inside_the_polish_childrens_answers(shared):
    found = score_answers(shared / "data/polish-qchat.sav", instrument="qchat10")
    assert (found.table["result"][found.table["group"] == 1] == "refer").sum() == 123
    assert not found.invalid


def test_the_invalid_polish_answer_is_named_and_counts_as_blank(shared):
    found = score_answers(shared / "data/polish-qchat.csv")
    assert "Column 'qchat4recode' holds '11' in data row 61" in repr(found)
    assert found.scores.iloc[60, :3].tolist() == [32, 36, "below-cutoff"]
    assert "referral" not in found.scores["result_text"][60]
    assert "no official cut-off" in found.scores["result_note"][0]


@given(st.sampled_from(list(KEYS)), st.integers(0, 10_000))
def test_a_form_scores_alike_alone_or_among_others_in_any_column_order(named, instrument, seed):
    points = KEYS[instrument][1]
    random = np.random.default_rng(seed)
    places = random.integers(len(points[0]), size=(4, len(points)))
    forms = spelt(instrument, np.where(random.random(places.shape) < 0.2, None, places), "letters")
    together = score_answers(forms, instrument=named[instrument]).scores
    alone = score_answers(
        forms.iloc[[2], random.permutation(len(points))], instrument=named[instrument]
    )
    assert alone.scores.iloc[0].tolist() == together.iloc[2].tolist()
