"""Real files against R's psych and mirt, to the tolerances that come with their outputs."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import asdscreen

FILES = {
    "polish": ("polish-qchat.csv", "group", {"boys": "1", "girls": "2"}),
    "waldren": ("waldren-aq28.xlsx", "ASD", {"sex0": "0", "sex1": "1"}),
}


@pytest.fixture(scope="module")
def results(shared):
    return {
        name: asdscreen.analyse_items(shared / "data" / file, outcome=outcome, positive="1")
        for name, (file, outcome, _) in FILES.items()
    }


def golden(shared, name):
    return json.loads((shared / "golden" / "validation" / f"{name}.json").read_text())


@pytest.mark.parametrize("name", FILES)
def test_reliability(name, results, shared):
    found, expected = results[name].items, golden(shared, f"{name}_psychometrics")
    total = found.reliability.query("scale == 'total'").set_index("group")
    groups = {"all": "everyone", "autism": "cases", "control": "others", **FILES[name][2]}
    for theirs, figures in {"all": expected["all"], **expected["by_group"]}.items():
        row = total.loc[groups[theirs]]
        assert row["people"] == figures["n"]
        alpha = [figures["alpha"], *figures["alpha_feldt_ci95"]]
        assert_allclose(row[["alpha", "alpha_low", "alpha_high"]].tolist(), alpha, 0, 1e-7)
    assert_allclose(found.table["item_rest"], expected["all"]["item_rest"], 0, 1e-7)
    assert_allclose(found.omega.value, expected["omega"]["minres"]["standardized"], 0, 1e-4)


@pytest.mark.parametrize("name", FILES)
def test_the_graded_model(name, results, shared):
    model, expected = results[name].items.model, golden(shared, f"{name}_psychometrics")["graded"]
    assert model.converged
    assert model.fits is False
    assert_allclose(model.log_likelihood, expected["log_likelihood"], 0, 1e-2)
    for row, item in zip(results[name].to_dict()["items"]["table"], expected["items"], strict=True):
        assert_allclose([row["slope"], *row["intercepts"]], [item["a"], *item["d"]], 0, 1e-3)
    assert_allclose(
        model.scores[:20].T, [expected["eap_first20"], expected["eap_sd_first20"]], 0, 1e-3
    )
    for each in expected["incomplete_rows"]:
        assert_allclose(model.scores.loc[each["row"]], [each["eap"], each["eap_sd"]], 0, 1e-3)
    curve = model.curve.set_index("trait").loc[expected["theta"]]
    assert_allclose(curve["information"], expected["test_information"], 0, 1e-3)
    assert_allclose(curve["expected_total"], expected["expected_total"], 0, 1e-3)


def test_dif(results, shared):
    [found], expected = results["waldren"].items.dif_by, golden(shared, "waldren_dif")
    assert found.groups["people"].tolist() == list(expected["n"].values())
    latent = found.groups.loc[1, ["trait_mean", "trait_sd"]].to_numpy(float) ** [1, 2]
    assert_allclose(latent, [expected["all_equal"][key] for key in ("mean1", "variance1")], 0, 1e-3)
    for ours, theirs, tolerance in (
        ("chi2", "chisq", 1e-2),
        ("df", "df", 0),
        ("p_adjusted", "p_holm", 1e-3),
        ("effect", "signed_points", 1e-3),
        ("effect_unsigned", "unsigned_points", 1e-3),
    ):
        assert_allclose(found.table[ours], [e[theirs] for e in expected["freed"]], 0, tolerance)
    assert (found.table["p_adjusted"] < 0.05).sum() == 19
    assert set(found.flagged["item"]) == {f"AQ28_{n}" for n in (6, 12, 13, 18, 20, 22, 26)}


def test_subscales_are_the_instruments_where_the_order_is_known(results):
    assert set(results["waldren"].items.reliability["scale"]) == {"total"}
    random = np.random.default_rng(0)
    points = random.logistic(size=(300, 50)) < random.normal(size=(300, 1))
    frame = pd.DataFrame(points.astype(int), columns=[f"aq{n}" for n in range(1, 51)])
    found = asdscreen.analyse_items(frame, instrument="aq50", coding="points").items
    table = found.reliability.query("group == 'everyone'").set_index("scale")
    items = frame[[f"aq{n}" for n in (3, 8, 14, 20, 21, 24, 40, 41, 42, 50)]]
    alpha = 10 / 9 * (1 - items.var().sum() / items.sum(axis=1).var())
    assert table.at["imagination", "alpha"] == pytest.approx(alpha)


def test_a_small_sample_says_how_little_it_could_show(results):
    [said] = (s["text"] for s in results["polish"].summary if s["label"] == "Items by group")
    assert "none of 25 items is flagged. That does not rule out a bias" in said
    assert results["polish"].items.dif_by[0].power < 0.1


def test_an_items_correlation_is_the_same_in_every_section(results):
    items = results["polish"]
    factors = asdscreen.analyse_factors(items.cohort).factors.structure
    assert np.array_equal(factors.columns["item_rest"], items.items.table["item_rest"])
    assert factors.alpha == items.items.alpha
    assert "'qchat18recode' (-0.22)" in items.audit.find("reversed-item").message


def test_wus_two_totals(shared, form):
    file = shared / "data" / "wu-srs-retest.csv"
    as_it_is = asdscreen.analyse_items(file, dif="none").items.retest.set_index("scale")
    assert as_it_is.at["SRS_T1", "r"] == pytest.approx(0.758, abs=5e-4)
    key = form(65, "reversed = [3, 7, 11, 12, 15, 17, 21, 22, 26, 32, 38, 40, 43, 45, 48]")
    keyed = asdscreen.analyse_items(
        file, instrument=key, items="SRS_1_T1..SRS_65_T1", coding="positions0", dif="none"
    ).items.retest.set_index("scale")
    assert keyed.at["total", "r"] == pytest.approx(0.758, abs=5e-4)
    assert keyed.at["total", "change"] == pytest.approx((12_812 - 13_159) / 247)
    assert "SRS_T1" not in keyed.index
