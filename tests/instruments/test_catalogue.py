import numpy as np
import pytest

from asdscreen.core import InputError
from asdscreen.instruments import FORMS, find_form, to_points


@pytest.mark.parametrize(
    ("form", "agree"),
    [
        ("aq10-adult", [1, 7, 8, 10]),
        ("aq10-adolescent", [1, 5, 8, 10]),
        ("aq10-child", [1, 5, 7, 10]),
    ],
)
def test_agreeing_scores_on_the_published_items(form, agree):
    keys = enumerate(FORMS[form].keys, 1)
    assert [n for n, key in keys if key.score("Slightly AGREE", None)] == agree


@pytest.mark.parametrize("form", [FORMS["aq10-adult"], FORMS["qchat10"]])
def test_a_short_form_agrees_with_its_long_form(form):
    for key, number in zip(form.keys, form.long_items, strict=True):
        long = FORMS[form.long_form].keys[number - 1]
        assert key.points == tuple(int(n >= (form.point_from or 1)) for n in long.points)


def test_words_letters_and_positions_agree():
    key = FORMS["qchat10"].keys[9]
    points = to_points(["c", "D", "C. A few times a week", 3.0, 6.0, "maybe"], key, "positions")
    np.testing.assert_equal(points, [1, 0, 1, 1, np.nan, np.nan])


def test_an_id_matches_loosely_and_a_wrong_one_gets_a_suggestion():
    assert find_form("Q-CHAT-25").instrument.cutoff == 39
    with pytest.raises(InputError, match="Did you mean 'aq10-adult'"):
        find_form("aq10-adlt")


@pytest.mark.parametrize(
    ("name", "span", "n_backward"),
    [
        ("mchat-r", (0, 20), 3),
        ("aq28", (28, 112), 13),
        ("assq", (0, 54), 0),
        ("bapq", (1, 6), 15),
        ("cat-q", (25, 175), 5),
        ("raads-r", (0, 240), 63),
    ],
)
def test_the_published_range_and_subscales_that_share_out_the_items(name, span, n_backward):
    form = FORMS[name]
    assert form.score_range == span
    assert sum(key.points[0] > key.points[-1] for key in form.keys) == n_backward
    assert sorted(sum(form.subscales.values(), ())) in ([], [*range(len(form.keys))])
