"""The item analysis of simulated files: what it finds, what it says, and what it withholds."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

import asdscreen
from asdscreen.cli import main
from asdscreen.core import Sampling
from asdscreen.features.irt import _dif, _estimation
from asdscreen.stats import delong_interval, placements

ITEMS = [f"q{n}" for n in range(1, 9)]


def said(result, label):
    return " ".join(each["text"] for each in result.summary if each["label"] == label)


def codes(result):
    return {problem.code for problem in result.items.problems}


def test_a_planted_shift_is_found_with_its_effect_on_totals_and_referrals(simulate, form):
    key = form(8, 'bands = [{at_least = 16, result = "refer"}]')
    shifts = np.array([0, 0.9, 0, 0, 0.9, 0, 0, 0])
    # With one seed, the boys differ between the two files by the shifts alone.
    with_dif, without = simulate(6_000, shifts=shifts), simulate(6_000)
    result = asdscreen.analyse_items(with_dif, instrument=key, coding="points")
    [dif] = result.items.dif_by
    assert set(dif.flagged["item"]) == {"q2", "q5"}
    assert len(dif.table.query("p_adjusted < 0.05 and shift > 0.35")) > 2  # By their anchors.
    [impact] = dif.impact.itertuples()
    own, other = (each.query("sex == 'male'")[ITEMS].sum(axis=1) for each in (with_dif, without))
    assert impact.points_low < (own - other).mean() < impact.points_high
    assert impact.referred == pytest.approx((own >= 16).mean(), abs=0.015)
    extra = (own >= 16).mean() - (other >= 16).mean()
    assert impact.referred - impact.referred_as_reference == pytest.approx(extra, abs=0.01)
    assert "2 of 8 items are flagged" in said(result, "Items by group")
    assert "At the cut-off of 16" in said(result, "Items by group")
    model = result.items.model
    at = np.interp(model.cutoffs["trait"], model.curve["trait"], model.curve["expected_total"])
    assert at == pytest.approx(16, abs=0.02)


def test_groups_that_differ_only_on_the_trait_have_no_flag(simulate):
    result = asdscreen.analyse_items(simulate(1_000))
    [dif] = result.items.dif_by
    assert dif.flagged.empty
    assert dif.groups["trait_mean"].tolist() == pytest.approx([0, 0.5], abs=0.1)
    assert result.items.model.fits


def test_three_sites_make_one_test_that_names_the_odd_one(simulate):
    table = simulate(900, shifts=np.eye(8)[3])
    table["site"] = np.where(table.index < 1_200, "south", "north")
    table.loc[table["sex"] == "male", "site"] = ["west"] * 400 + ["tiny"] * 15 + [None] * 485
    [dif] = asdscreen.analyse_items(table, dif="SITE").items.dif_by
    assert dif.groups["group"].tolist() == ["south", "north", "west"]
    assert dif.n_left_out == 500
    assert dif.flagged[["item", "group", "df"]].to_numpy().tolist() == [["q4", "west", 8]]


def test_only_large_groups_are_sampled_and_the_report_says_so(simulate, monkeypatch):
    monkeypatch.setattr(_dif, "_MOST_PATTERNS", 400)
    table = simulate(500)
    result = asdscreen.analyse_items(table[(table["sex"] == "female") | (table.index < 200)])
    assert result.items.dif_by[0].groups["used"].tolist() == [200, 100]
    assert "drawn at random from 600" in said(result, "Items by group")


def boys(table, **columns):
    is_boy = table["sex"] == "male"
    return table.assign(**{n: table[n].mask(is_boy, each) for n, each in columns.items()})


@pytest.mark.parametrize(
    ("change", "code", "words"),
    [
        (lambda t: t.assign(q3=1.0), "constant", "none of 7 items"),
        (lambda t: t.assign(q3=t["q3"].head(2)), "constant", "none of 7 items"),
        (lambda t: t.assign(q2=t["q1"]), "not-converged", "'q1' and 'q2' grew without limit"),
        (lambda t: t.head(20), "too-few-people", "because the trait model was not fitted"),
        (lambda t: t.head(50), "small-sample", "no two groups of 30"),
        (lambda t: t.apply(np.random.default_rng(0).permutation), "no-common-trait", "by chance"),
        (lambda t: boys(t, q2=np.nan), None, "'q2' could not be tested"),
        (lambda t: boys(t, q2=0.0), None, "flagged as working differently: 'q2' (-1."),
        (lambda t: t.assign(q1=3 - t["q1"]), None, "with the other items: 'q1'."),
        (lambda t: t.assign(q4=t["q4"].replace(2, 3)), None, "One trait fits"),
        (
            lambda t: t.assign(q1=t["q1"].head(200), q2=t["q2"].tail(200)),
            None,
            "none of 8 items",
        ),
    ],
)
def test_awkward_answers_are_named_and_stop_nothing(simulate, change, code, words):
    result = asdscreen.analyse_items(change(simulate()), items=ITEMS)
    assert codes(result) - {"not-one-trait"} == {code} - {None}
    assert words in " ".join(each["text"] for each in result.summary)
    widths = result.items.dif["effect_high"] - result.items.dif["effect_low"]
    assert (widths.dropna() < 1).all()
    json.dumps(result.to_dict(), allow_nan=False)
    assert not re.search(r"\bnan\b", result.to_html() + str(result))


def test_a_search_that_stops_short_is_not_called_converged(simulate, monkeypatch):
    monkeypatch.setattr(_estimation, "_MOST_STEPS", 1)
    result = asdscreen.analyse_items(simulate())
    assert not result.to_dict()["items"]["model"]["converged"]
    assert "did not converge" in said(result, "Trait model")
    assert result.items.dif.empty


def test_two_traits_do_not_fit_but_cases_far_from_others_do(simulate):
    random = np.random.default_rng(1)
    two = random.normal(size=(600, 2))[:, np.arange(8) % 2] + 0.6 * random.normal(size=(600, 1))
    assert "not-one-trait" in codes(asdscreen.analyse_items(simulate(300, trait=two), dif="none"))
    apart = random.normal(random.choice([-2, 2], (600, 1)), 0.6)
    assert asdscreen.analyse_items(simulate(300, trait=apart), dif="none").items.model.fits


def test_each_item_by_outcome(simulate):
    table = simulate().rename(columns={"sex": "diagnosis"})
    table.loc[:4, "q1"] = np.nan
    found = asdscreen.analyse_items(table, outcome="diagnosis", positive="male").items
    known = table.dropna()
    score, is_case = known["q1"].to_numpy(), known["diagnosis"].eq("male").to_numpy()
    row = found.table.loc[0]
    assert row["auc"] == pytest.approx(roc_auc_score(is_case, score))
    delong = delong_interval(placements(score, is_case), is_case, Sampling(np.arange(len(score))))
    assert [row["auc_low"], row["auc_high"]] == pytest.approx([delong.low, delong.high])
    assert row["item_rest"] == pytest.approx(known["q1"].corr(known[ITEMS[1:]].sum(axis=1)))
    cases = found.answers.query("item == 'q1' and group == 'cases'")
    assert cases["people"].tolist() == np.bincount(score[is_case].astype(int)).tolist()


@pytest.fixture(scope="module")
def twice(simulate):
    trait = np.random.default_rng(2).normal(size=(120, 1))
    return simulate(60, trait=trait)[ITEMS], simulate(60, trait=trait + 0.3, seed=1)[ITEMS]


@pytest.mark.parametrize(
    "names",
    [("{}_T1", "{}_T2"), ("pre_{}", "post_{}"), ("{}", "{}_retest"), ("{}", "{}.1"), None],
    ids=str,
)
def test_two_sittings_as_columns_or_rows(twice, names):
    if names:
        table = pd.concat(
            [t.rename(columns=n.format) for t, n in zip(twice, names, strict=True)], axis=1
        )
    else:
        table = pd.concat(twice).reset_index(names="participant_id")
    found = asdscreen.analyse_items(table).items
    [row] = found.retest.itertuples()
    first, second = (each.sum(axis=1) for each in twice)
    r = stats.pearsonr(first, second)
    assert [row.r, row.r_low, row.r_high] == pytest.approx([r.statistic, *r.confidence_interval()])
    change = stats.ttest_rel(second, first).confidence_interval()
    assert [row.change_low, row.change_high] == pytest.approx(change)
    assert found.alpha == asdscreen.analyse_items(twice[0]).items.alpha


@pytest.mark.parametrize("names", [("{}_self", "{}_parent"), ("a{}", "e{}"), ("Q1_{}", "Q2_{}")])
def test_another_questionnaire_or_informant_is_no_retest(twice, names):
    table = pd.concat(
        [t.rename(columns=n.format) for t, n in zip(twice, names, strict=True)], axis=1
    )
    assert asdscreen.analyse_items(table, items=list(table)[:8]).items.retest.empty


def test_pasted_rows_are_no_retest(twice):
    result = asdscreen.analyse_items(pd.concat([twice[0]] * 2).reset_index(names="participant_id"))
    assert result.items.retest.empty
    assert "no-retest" in codes(result)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"dif": "sx"}, "--dif names 'sx', but there is no such column. Did you mean 'sex'?"),
        ({"dif": "q1"}, "it is one of the items"),
        ({"items": "none", "outcome": "none"}, "no questionnaire items were found"),
    ],
)
def test_bad_options_get_one_error(simulate, options, words):
    with pytest.raises(asdscreen.InputError, match=re.escape(words)):
        asdscreen.analyse_items(simulate(50), **options)


def test_the_command_writes_peoples_rows_only_if_asked(simulate, tmp_path, capsys, monkeypatch):
    table = simulate(60).assign(language=["=1+1", "<b>x</b>"] * 60)
    table.loc[0, "q1"] = np.nan
    table.to_csv(tmp_path / "answers.csv", index=False)
    command = ["items", str(tmp_path / "answers.csv"), "--dif", "language", "--out"]
    assert main([*command, str(tmp_path / "plain"), "--json"]) == 0
    items = json.loads(capsys.readouterr().out)["items"]
    assert items["alpha"].keys() == items["omega"].keys() == {"value", "low", "high"}
    assert items["table"][0].keys() >= {"item", "item_rest", "slope", "intercepts"}
    assert items["dif"][0].keys() >= {"item", "by", "chi2", "p", "p_adjusted", "effect", "flagged"}
    assert not any("row" in pd.read_csv(each) for each in tmp_path.glob("plain/tables/*"))
    assert "<b>x</b>" not in (tmp_path / "plain" / "report.html").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert main([*command[:-1], "--keyed-items"]) == 0
    keyed = pd.read_csv(tmp_path / "answers-items" / "tables" / "keyed-items.csv")
    pd.testing.assert_frame_equal(keyed[ITEMS], table[ITEMS], check_dtype=False)
    assert keyed["language"][0] == "'=1+1"


def test_a_study_has_the_same_section():
    cohort = asdscreen.simulate_cohort(150)
    study = asdscreen.run_study(cohort, models="lr", prepare="none", folds=2, repeats=1)
    assert study.to_dict()["items"] == asdscreen.analyse_items(cohort).to_dict()["items"]
