"""Files from research labs, and made ones with known scores, give the reference values."""

import json

import pandas as pd
import pytest

from asdscreen import InputError, read_cohort, score_answers
from asdscreen.tables import load_table

TWELVE = [1, 8, 3, 2, 6, 7, 0, 8, 3, 8, 3, 8]


@pytest.mark.parametrize(
    ("file", "options", "total", "n_referred"),
    [
        ("waldren-aq28.xlsx", {}, 330_976, 2_602),
        ("waldren-aq50.csv", {"instrument": "aq50", "coding": "keyed"}, 20_351, 90),
    ],
)
def test_keyed_answers(shared, file, options, total, n_referred):
    scores = score_answers(shared / "data" / file, **options).scores
    assert (scores["score_min"].sum(), (scores["result"] == "refer").sum()) == (total, n_referred)


@pytest.mark.parametrize(("visit", "total"), [("T1", 13_159), ("T2", 12_812)])
def test_a_licensed_form_from_the_users_file(shared, tmp_path, visit, total):
    (tmp_path / "srs.toml").write_text("""
        id = "srs"
        name = "SRS"
        items = 65
        reversed = [3, 7, 11, 12, 15, 17, 21, 22, 26, 32, 38, 40, 43, 45, 48]
        answers = { labels = ["first", "second", "third", "fourth"], points = [0, 1, 2, 3] }
    """)
    options = {"instrument": tmp_path / "srs.toml", "items": f"SRS_1_{visit}..SRS_65_{visit}"}
    scores = score_answers(shared / "data/wu-srs-retest.csv", **options).scores
    assert scores["score_min"].sum() == total


def test_the_mchat_gives_its_bands_and_a_study_agrees_with_its_total(shared):
    file = shared / "cases/forms/mchat-r.csv"
    scores = score_answers(file).scores
    assert scores["score_min"].tolist() == pd.read_csv(file)["mchat_total"].tolist()
    assert scores["band"].value_counts().to_dict() == {"low": 382, "moderate": 173, "high": 45}
    assert scores["result_text"].str.contains("Follow-Up").tolist() == list(
        scores["band"] == "moderate"
    )
    cohort = read_cohort(file)
    assert cohort.frame[list(cohort.items)].sum(axis=1).tolist() == scores["score_min"].tolist()


@pytest.mark.parametrize("file", ["numbers-backwards-with-total.csv", "somewhat-agree.csv"])
def test_other_spellings(shared, file):
    scores = score_answers(shared / "cases/forms" / file, instrument="aq10-adult").scores
    assert scores["score_min"].tolist() == TWELVE


def test_stale_value_labels_stop_and_the_remedy_works(shared):
    file = shared / "cases/forms/spss-recoded-old-labels.sav"
    with pytest.raises(InputError, match="by their labels") as raised:
        score_answers(file, instrument="aq10-adult")
    scores = score_answers(file, instrument="aq10-adult", coding=raised.value.choices[0]).scores
    assert scores["score_min"].tolist() == TWELVE


def test_a_row_that_was_moved_in_qualtrics_goes_by_its_label(shared):
    file = shared / "cases/forms/qualtrics-moved-row.csv"
    for items in ((), "6..15"):
        scores = score_answers(file, instrument="aq10-adult", items=items).scores
        assert scores["score_min"].tolist() == TWELVE
    with pytest.raises(InputError, match=r"6\.\.15 for the labels' order"):
        score_answers(file, instrument="aq10-adult", items="Q1_1..Q1_10")


FIFTY = [12, 44, 14, 17, 19, 44, 3, 42, 20, 40, 19, 38]
TODDLERS = [3, 7, 6, 6, 6, 8, 7, 7, 6, 5, 7, 7]


@pytest.mark.parametrize(
    ("file", "options", "wanted"),
    [
        ("aq50-five-pages.csv", {"instrument": "aq50", "coding": "positions"}, FIFTY),
        ("aq50-keyed-1to4.csv", {"instrument": "aq50", "coding": "keyed"}, FIFTY),
        ("gorilla-long.csv", {"instrument": "aq10-adult"}, TWELVE[:3]),
        ("google-unnumbered.csv", {"items": "5..14"}, TODDLERS),
        ("redcap-points.csv", {"coding": "points"}, TODDLERS),
        ("redcap-events.csv", {"coding": "positions0"}, TODDLERS),
        ("redcap-calculated-zeros.csv", {"instrument": "aq50"}, FIFTY[:4]),
    ],
)
def test_exports(shared, file, options, wanted):
    scores = score_answers(shared / "cases/forms" / file, **options).scores
    assert scores["score_min"][scores["result"] != "incomplete"].tolist() == wanted


@pytest.mark.parametrize(
    ("file", "options", "counts"),
    [
        ("long-numeric-item.csv", {}, (20, 10, 10)),
        ("redcap-checkbox-outcome.csv", {"outcome": "dx___1"}, (44, 22, 10)),
        ("redcap-NI.csv", {"positive": 1}, (56, 28, 10)),
        ("qualtrics-previews.sav", {}, (90, 46, 10)),
    ],
)
def test_who_is_in_an_export(shared, file, options, counts):
    cohort = read_cohort(shared / "cases/forms" / file, **options)
    assert (cohort.n_people, cohort.n_cases, len(cohort.items)) == counts


def test_a_parents_age_picks_no_form(shared):
    file = shared / "cases/forms/google-parent-age.csv"
    with pytest.raises(InputError, match="which questionnaire"):
        score_answers(file)
    scores = score_answers(file, instrument="aq10-child").scores
    assert scores["score_min"].tolist()[:10] == [6, 5, 5, 6, 5, 6, 5, 4, 5, 5]
    assert not scores["result_note"].str.contains("age").any()


def test_the_polish_answers_in_their_own_words_give_the_same_points(shared, tmp_path):
    file = shared / "data/polish-qchat.sav"
    coded = read_cohort(file)
    words = pd.read_spss(file)[[*coded.items, "group"]].astype(object)
    value_labels = load_table(file).value_labels
    lines = ['id = "qchat25-pl"', 'extends = "qchat25"', "reversed = []"]
    for number, item in enumerate(coded.items, 1):
        labels = [label for _, label in sorted(value_labels[item].items())]
        lines += ["[[item_answers]]", f"items = [{number}]", f"labels = {json.dumps(labels)}"]
        lines += ["points = [0, 1, 2, 3, 4]"]
    (tmp_path / "pl.toml").write_text("\n".join(lines))
    worded = read_cohort(words, instrument=tmp_path / "pl.toml")
    pd.testing.assert_frame_equal(*(each.frame[list(coded.items)] for each in (worded, coded)))
