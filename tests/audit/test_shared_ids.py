"""One id in two files is one person, unless the rows say that each site numbered its own."""

import numpy as np
import pandas as pd
import pytest

import asdscreen
from asdscreen.audit import Severity, find_overlap
from asdscreen.cli import main

ITEMS = [f"Q{number}" for number in range(1, 11)]


def site(rng, n, ids=None):
    is_case = rng.random(n) < 0.4
    trait = 1.7 * (is_case - 0.5) + rng.normal(size=n)
    answers = 1.5 * trait[:, None] + np.linspace(-1, 1, 10) + rng.logistic(size=(n, 10)) > 0
    return pd.DataFrame(answers.astype(int), columns=ITEMS).assign(
        age=rng.integers(18, 60, n),
        sex=rng.choice(["f", "m"], n),
        diagnosis=np.where(is_case, "ASD", "control"),
        **({} if ids is None else {"child_id": ids}),
    )


def sharing(rng, n_shared, n=150):
    """The second file starts with the first's last people, each with an answer changed."""
    everyone = site(rng, 2 * n, 1000 + rng.choice(8000, 2 * n, replace=False))
    second = everyone[n - n_shared :][:n].reset_index(drop=True)
    second.loc[: n_shared - 1, "Q3"] ^= 1
    return everyone[:n], second


def overlap(first, second):
    return find_overlap(asdscreen.read_cohort(first), asdscreen.read_cohort(second))


def shared(found):
    return np.flatnonzero(found.is_shared).tolist()


@pytest.mark.parametrize(
    ("ours", "theirs", "name"),
    [
        ("{}", "{}", "child_id"),
        ("{}", "{:07}", "Subject"),
        ("K{}", " k-{:06} ", "record no"),
        ("S1_{}", "s01-{}", "dziecko"),
        ("{}", "{}", "dziecko"),
    ],
)
def test_ids_match_however_they_are_spelt_and_named(rng, ours, theirs, name):
    first, second = sharing(rng, 30)
    first = first.assign(child_id=first["child_id"].map(ours.format))
    second[name] = second.pop("child_id").map(theirs.format)
    found = overlap(first, second)
    assert (shared(found), found.n_in_first) == (list(range(30)), 30)
    assert found.finding.columns == (name,)


def test_a_person_with_many_answers_changed_goes_with_the_rest(rng):
    first, second = sharing(rng, 30)
    second.loc[0, ITEMS] = 1 - second.loc[0, ITEMS]
    assert shared(overlap(first, second)) == list(range(30))


def test_an_id_that_no_accident_would_give_needs_no_other_evidence(rng):
    ids = [rng.bytes(8).hex() for _ in range(99)]
    first = site(rng, 50, ids[:50])
    second = pd.DataFrame({"child_id": ids[49:], "iq": rng.normal(100, 15, 50)})
    assert shared(overlap(first, second.assign(diagnosis=["ASD", "TD"] * 25))) == [0]


def test_running_numbers_with_nothing_else_to_go_by_get_a_warning(rng):
    second = pd.DataFrame({"child_id": range(50), "iq": rng.normal(100, 15, 50)})
    found = overlap(site(rng, 50, range(50)), second.assign(diagnosis=["ASD", "TD"] * 25))
    assert (found.finding, found.unresolved.severity) == (None, Severity.WARNING)


@pytest.mark.parametrize(
    "arranged",
    [
        lambda frame: frame,
        lambda frame: frame.sort_values(["diagnosis", "age"]),
        lambda frame: frame.iloc[np.argsort(frame[ITEMS].sum(axis=1))],
        lambda frame: frame.assign(sex=np.resize(["f", "m"], len(frame))),
    ],
    ids=["as they came", "by outcome and age", "by total", "girls and boys in turn"],
)
@pytest.mark.parametrize("n", [40, 1000])
def test_sites_that_each_count_from_one_share_nobody(rng, arranged, n):
    found = overlap(*(arranged(site(rng, n)).assign(child_id=range(1, n + 1)) for _ in "ab"))
    assert (found.finding, found.unresolved.severity) == (None, Severity.NOTE)
    assert found.unresolved.evidence["common_ids"] == n


def test_large_files_of_a_short_form_share_nobody(rng):
    assert overlap(site(rng, 30_000), site(rng, 30_000)).finding is None


def test_a_birthday_is_no_id(rng):
    def born(frame):
        days = rng.choice(500, len(frame), replace=False)
        dates = pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")
        return frame.assign(dob=dates.strftime("%Y-%m-%d"), age=(900 - days) // 30)

    found = overlap(born(site(rng, 100)), born(site(rng, 100)))
    assert found.finding is None
    assert "in common" not in found.unresolved.message


def test_among_running_numbers_the_copies_are_told_from_the_strangers(rng):
    first, second = (site(rng, 300, range(300)) for _ in "ab")
    second[:60] = first[:60]
    found = overlap(first, second)
    assert found.is_shared[:60].all()
    assert found.n_people <= 66


def test_those_with_new_ids_are_still_found_by_their_answers(rng):
    first, second = sharing(rng, 60)
    second.loc[:29, "Q3"] ^= 1
    second.loc[:29, "child_id"] += 50_000
    found = overlap(first, second)
    assert found.is_shared[:60].all()
    assert found.pairs["matched_by"][:60].tolist() == ["answers"] * 30 + ["id"] * 30


def test_every_row_of_a_shared_person_is_listed(rng):
    first, second = sharing(rng, 10)
    found = overlap(first, pd.concat([second, second.assign(age=second["age"] + 1)]))
    expected = [(141 + each, row + each) for row in (1, 151) for each in range(10)]
    assert list(zip(found.pairs["first_row"], found.pairs["second_row"], strict=True)) == expected


@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize(
    ("command", "table"),
    [
        ("audit a.csv b.csv", "out/2-b/tables/overlap.csv"),
        ("study a.csv --external b.csv --models sum --repeats 1", "out/tables/overlap.csv"),
    ],
)
def test_the_folder_lists_each_pair_of_rows(rng, tmp_path, monkeypatch, command, table, has_ids):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("asdscreen.report.study.html_report", lambda _: ("page", {}))
    everyone = site(rng, 160, [f"secret{n}" for n in range(160)] if has_ids else None)
    everyone["town"] = rng.choice(list("abcdefgh"), 160)
    everyone.loc[0, "diagnosis"] = ""
    everyone[:100].to_csv("a.csv", index=False)
    everyone[60:].to_csv("b.csv", index=False)
    assert main([*command.split(), "--out", "out"]) == 0
    assert pd.read_csv(table).to_numpy().tolist() == [
        ["a.csv", 60 + row, "b.csv", row, "id" if has_ids else "answers"] for row in range(1, 41)
    ]
