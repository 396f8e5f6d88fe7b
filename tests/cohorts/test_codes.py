import numpy as np
import pandas as pd
import pytest

import asdscreen


def impossible(result):
    return [finding for finding in result.findings if finding.code == "impossible-value"]


def totals(n_people=300):
    random = np.random.default_rng(0)
    is_case = random.random(n_people) < 0.4
    return pd.DataFrame(
        {
            "srs": random.normal(60 + 15 * is_case, 15).round(),
            "iq": random.normal(100, 15, n_people).round(),
            "words": random.poisson(6, n_people),
            "hand": random.choice(["left", "right"], n_people),
            "outcome": is_case,
        }
    )


def items(seed, n_people, lowest, highest, backwards=0):
    random = np.random.default_rng(seed)
    signs = np.where(np.arange(12) < backwards, -1, 1)
    trait = random.normal(size=(n_people, 1)) * signs * 0.7 + random.normal(size=(n_people, 12))
    cuts = np.linspace(-1.6, 1.6, highest - lowest)
    cells = lowest + np.digitize(trait + random.normal(0, 0.4, 12), cuts)
    frame = pd.DataFrame(cells, columns=[f"Q{item}" for item in range(1, 13)])
    return frame, random


@pytest.mark.parametrize("code", [777, 666, 888, 997, 9999, -7, -77, -9999])
def test_one_code_is_missing_everywhere_and_gives_one_finding(code):
    frame = totals()
    for start, name in enumerate(["srs", "iq", "words"]):
        frame.loc[start::20, name] = code
    frame.loc[3::20, "hand"] = str(code)
    result = asdscreen.audit_cohort(frame)
    [finding] = impossible(result)
    assert finding.columns == ("srs", "iq", "words", "hand")
    assert "60 impossible values" in finding.message
    assert not result.cohort.frame.isin([code, str(code)]).any(axis=None)


@pytest.mark.parametrize(("name", "code"), [("iq", 0), ("words", -1)])
def test_a_lowest_value_that_is_no_tail_is_a_code(name, code):
    frame = totals()
    frame.loc[::15, name] = code
    assert [finding.columns for finding in impossible(asdscreen.audit_cohort(frame))] == [(name,)]


def test_values_that_only_look_like_codes_stay():
    frame = totals().assign(change=np.random.default_rng(1).normal(0, 4, 300).round())
    assert frame["iq"].isin([77, 88, 97, 98, 99]).any()
    assert not impossible(asdscreen.audit_cohort(frame))


@pytest.mark.parametrize(("highest", "code", "backwards"), [(5, 0, 0), (7, 0, 5), (4, 5, 3)])
def test_a_code_at_the_end_of_a_scale_is_missing(highest, code, backwards):
    frame, random = items(0, 300, 1, highest, backwards)
    is_coded = random.random(frame.shape) < 0.04
    result = asdscreen.audit_cohort(frame.mask(is_coded, code), outcome="none")
    [finding] = impossible(result)
    assert f"{is_coded.sum()} impossible values ({code})" in finding.message


@pytest.mark.parametrize("seed", range(20))
def test_a_scales_own_ends_stay(seed):
    frame, _ = items(seed, 30 + 40 * seed, seed % 2, 3 + seed % 4, backwards=seed % 7)
    assert not impossible(asdscreen.audit_cohort(frame, outcome="none"))


def test_abides_code_gives_one_finding(shared):
    result = asdscreen.audit_cohort(shared / "data/abide1.csv", outcome="DX_GROUP", positive=1)
    assert sum("-9999" in finding.message for finding in impossible(result)) == 1


def test_many_zeros_are_people_with_none():
    random = np.random.default_rng(0)
    hours = np.where(random.random(400) < 0.3, 0, random.normal(25, 4, 400).round())
    frame = pd.DataFrame({"therapy_hours": hours, "outcome": random.random(400) < 0.5})
    assert asdscreen.read_cohort(frame).invalid == ()
