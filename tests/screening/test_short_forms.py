from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import asdscreen
from asdscreen.learners import Features
from asdscreen.screening.short_forms._early_stopping import stop_early
from asdscreen.screening.short_forms._shorten import search_forms


def answers(seed, n_people=120, n_items=6, most=4, strength=0.25):
    random = np.random.default_rng(seed)
    is_case = np.arange(n_people) % 2 == 0
    chance = 0.3 + strength * is_case[:, None] * random.random(n_items)
    names = [f"Q{number}" for number in range(1, n_items + 1)]
    return pd.DataFrame(random.binomial(most, chance), columns=names), is_case


def test_the_search_finds_the_best_subset_of_each_length():
    frame, is_case = answers(0)
    forms = search_forms(Features.of(frame), is_case, seed=0).forms
    for length, members in enumerate(forms, start=1):
        subsets = map(list, combinations(frame, length))
        best = max(roc_auc_score(is_case, frame[subset].sum(axis=1)) for subset in subsets)
        assert members.sum() == length
        assert roc_auc_score(is_case, frame.loc[:, members].sum(axis=1)) == pytest.approx(best)


@given(st.integers(0, 1000), st.integers(1, 4), st.integers(1, 6))
def test_stopping_early_changes_no_result(make_cohort, seed, most, cutoff):
    frame, is_case = answers(seed, 30, most=most)
    cohort = make_cohort(frame, is_case, items=list(frame), cutoff=cutoff)
    found = stop_early(cohort, cohort.sums[0])
    running = frame.cumsum(axis=1).to_numpy()
    refer, below = (
        running >= found.rule["refer_from"].values,
        running <= found.rule["stop_up_to"].values,
    )
    stop = (refer | below).argmax(axis=1)
    assert (refer[np.arange(30), stop] == (running[:, -1] >= cutoff)).all()
    assert found.mean_asked == pytest.approx(stop.mean() + 1)


def test_forms_chosen_on_noise_score_chance():
    aucs = []
    for seed in range(8):
        frame, is_case = answers(seed, n_items=15, strength=0)
        result = asdscreen.shorten_form(frame.assign(outcome=is_case), folds=5, repeats=1)
        aucs.append(result.forms["auc"].iloc[2:6].mean())
    assert np.mean(aucs) == pytest.approx(0.5, abs=0.05)


def test_the_polish_children_need_few_questions(shared, tmp_path):
    result = asdscreen.shorten_form(shared / "data/polish-qchat.sav", repeats=3)
    assert result.forms["auc"].head(4).max() >= 0.90
    assert result.forms["items"][2] == ("qchat1recode", "qchat2recode", "qchat5recode")
    short = result.to_dict()["early_stopping"][1]
    assert (short["form"], short["mean_asked"]) == ("Q-CHAT-10", pytest.approx(1705 / 252))
    assert "Stopping early" in result.save(tmp_path).read_text(encoding="utf-8")
    assert (tmp_path / "figures/form-length.svg").exists()


def test_fractions_of_a_point_are_refused():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(3, size=(40, 5)) / 2).add_prefix("x")
    with pytest.raises(asdscreen.InputError, match="'x0' holds fractions"):
        asdscreen.shorten_form(frame.assign(diagnosis=random.random(40) < 0.5))


def test_reversing_items_of_an_unknown_form_changes_no_short_form():
    random = np.random.default_rng(0)
    is_case = np.arange(400) % 3 == 0
    trait = random.normal(size=(400, 1)) + 1.5 * is_case[:, None]
    points = (trait + random.normal(size=(400, 8)) + 1.5).round().clip(0, 4)
    frame = pd.DataFrame(points).rename(columns=lambda n: f"Q{n + 1}").assign(outcome=is_case)
    as_given = frame.assign(Q2=4 - frame["Q2"], Q5=4 - frame["Q5"])
    plain, turned = (asdscreen.shorten_form(each, repeats=1) for each in (frame, as_given))
    pd.testing.assert_frame_equal(*(r.forms.drop(columns="fit_seconds") for r in (plain, turned)))
    rules = [each.to_dict()["early_stopping"] for each in (plain, turned)]
    assert rules[0] == rules[1]
    assert "'Q2' and 'Q5' reversed" in str(turned.to_dict()["summary"])
