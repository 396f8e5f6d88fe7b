"""Instruments of the user's own, from the file through scoring, studies and saved models."""

import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import asdscreen
from asdscreen import InputError, score_answers
from asdscreen.cli._main import main
from asdscreen.instruments import FORMS

CLINIC = """
id = "clinic-6"
name = "Our clinic's screen"
items = 6
source = "The clinic, 2020"
reversed = [2, 5]
unscored = [1]

[answers]
labels = ["often", "seldom"]
points = [0, 1]
also = { often = ["ofta"], seldom = ["sällan"] }

[subscales]
social = [2, 3, 4]

[[bands]]
at_least = 3
name = "moderate"
result = "refer"

[[bands]]
above = 4
name = "high"
result = "refer"
"""


@pytest.fixture
def write(tmp_path):
    def written(text):
        (tmp_path / "own.toml").write_text(text, "utf-8-sig")
        return tmp_path / "own.toml"

    return written


def forms(*rows):
    words = {"o": "Ofta", "s": "SÄLLAN", "-": None}
    return pd.DataFrame([[words[c] for c in row] for row in rows]).rename(
        columns=lambda n: f"f{n + 1}"
    )


def test_blanks_leave_open_only_what_they_could_change(write):
    scores = score_answers(
        forms("sossos", "-sooso", "oosso-", "o-oos-", "ooso-o"), instrument=write(CLINIC)
    ).scores
    assert scores["score_min"].tolist() == [5, 0, 4, 0, 2]
    assert scores["score_max"].tolist() == [5, 0, 5, 2, 3]
    assert scores["result"].tolist() == [
        "refer",
        "below-cutoff",
        "refer",
        "below-cutoff",
        "incomplete",
    ]
    assert scores["band"].dropna().to_dict() == {0: "high"}
    assert scores["score_social"].dropna().to_dict() == {0: 3, 1: 0, 2: 3, 4: 2}


def test_a_chosen_cutoff_moves_the_result_and_not_the_band(write):
    scores = score_answers(forms("oossso", "oossoo"), instrument=write(CLINIC), cutoff=4).scores
    assert scores[["result", "band"]].to_numpy().tolist() == [
        ["below-cutoff", "moderate"],
        ["refer", "moderate"],
    ]


def test_low_scores_can_be_the_concern_with_bounds_by_age_and_subscale(write):
    path = write("""
        id = "milestones"
        name = "Milestones"
        items = 3
        ages_months = [6, 7]
        answers = { labels = ["not yet", "sometimes", "often"], points = [0, 1, 2] }
        item_answers = [{ items = [3], labels = ["none", "few", "many"], points = [0, 2, 4] }]
        subscales = { gaze = [1, 2] }
        bands = [
            { below = 2, of = "gaze", ages_months = [6, 7], result = "refer" },
            { below = 3, ages_months = [6, 6], result = "refer" },
            { below = 5, ages_months = [7, 7], result = "refer" },
        ]
    """)
    rows = [(age, "often", "often", "none") for age in (6, 7, None, 9)]
    rows += [(6, "not yet", "sometimes", "many"), (None, "often", "often", "many")]
    frame = pd.DataFrame(rows, columns=["age_months", "m1", "m2", "m3"])
    scores = score_answers(frame, instrument=path).scores
    below, open_ = "below-cutoff", "incomplete"
    assert scores["result"].tolist() == [below, "refer", open_, open_, "refer", below]
    assert "depends on the age" in scores["result_note"][2]
    with pytest.raises(InputError, match="low scores are the concern"):
        asdscreen.read_cohort(frame.assign(diagnosis=[0, 1] * 3), instrument=path)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("reversed", "reverse", "`reverse` is not a key here. Did you mean 'reversed'"),
        ("[2, 5]", "[2, 7]", "`reversed` must list items from 1 to 6"),
        ("items = 6", "", "Add the key `items`"),
        ("items = 6", 'items = "six"', "Expected `int`, got `str` - at `items`"),
        ("items = 6", "items = ", "line 4"),
        ("[0, 1]", "[0, 1, 2]", "as many points"),
        ("[0, 1]", "[0, 0.5]", "`answers.points[1]`"),
        ("{ often", "{ oftn", "Did you mean 'often'"),
        ('"ofta"', '"Seldom"', "words of its own"),
        ("above = 4", "above = 5", "no score reaches `bands[1]`"),
        ("above = 4", "above = 1", "rising concern"),
        ("above = 4", "", "`bands[1]` must have one of"),
        ("above = 4", "above = nan", "`bands[1].above`"),
        ("above = 4", 'above = 1\nof = "motor"', "`bands[1].of`"),
        ("social", "min", "cannot be called min"),
        ("clinic-6", "aq50", "choose another"),
        ("clinic-6", "../x", "`id`"),
        ("items = 6", 'extends = "aq5"', "Did you mean 'aq50'"),
        ("items = 6", 'items = 6\nshort_form = { of = "aq50", items = [1] }', "`short_form`"),
    ],
)
def test_a_faulty_file_names_the_key(write, old, new, said):
    with pytest.raises(InputError, match=r"^own\.toml: ") as raised:
        score_answers(forms("oooooo"), instrument=write(CLINIC.replace(old, new)))
    assert said in str(raised.value)


def cohort(labels, keys, n=150):
    random = np.random.default_rng(0)
    is_case = random.random(n) < 0.4
    trait = random.normal(size=n) + 1.2 * is_case
    columns = {}
    for number, (key, spelt) in enumerate(zip(keys, labels, strict=True), 1):
        rank = np.digitize(trait + random.normal(size=n), np.linspace(0, 1, len(spelt) - 1))
        columns[f"f{number}"] = np.array(spelt)[np.argsort(key.points, kind="stable")[rank]]
    return pd.DataFrame(columns).assign(diagnosis=1 * is_case)


QUICK = {"models": "cutoff,lr", "folds": 3, "repeats": 1, "prepare": "none"}


def test_a_saved_model_carries_its_instrument(write, tmp_path):
    path = write(CLINIC + "# A licensed question.")
    frame = cohort([("ofta", "sällan")] * 6, asdscreen.instruments.find_form(str(path)).keys)
    study = asdscreen.run_study(frame, instrument=path, save_model="lr", **QUICK)
    study.save(tmp_path / "study")
    expected = study.model.predict(frame).results
    path.unlink()
    report = (tmp_path / "study" / "report.html").read_text("utf-8")
    assert "The clinic, 2020" in report
    assert "cut-off (3 or more)" in report
    assert str(tmp_path) not in report
    saved = tmp_path / "study" / "model.asdmodel"
    with zipfile.ZipFile(saved) as archive:
        assert b"licensed" not in archive.read("model.json")
    model = asdscreen.load_model(saved)
    in_english = frame.replace({"ofta": "often", "sällan": "seldom"})
    pd.testing.assert_frame_equal(model.predict(in_english).results, expected)
    assert "cut-off (3 or more)" in str(model.validate(frame))


def test_a_translation_gives_the_same_study_and_its_short_form_keeps_the_language(write, tmp_path):
    keys = FORMS["qchat25"].keys
    backwards = {answer: answer[::-1] + "ą" for key in keys for answer in key.answers}
    also = "\n".join(f'"{answer}" = ["{word}"]' for answer, word in backwards.items())
    path = write(f'id = "qchat25-xx"\nextends = "qchat25"\n[answers.also]\n{also}')
    frame = cohort([key.answers for key in keys], keys)
    options = QUICK | {"save_model": "sum-qchat10"}
    english = asdscreen.run_study(frame, instrument="qchat25", **options)
    translated = asdscreen.run_study(frame.replace(backwards), instrument=path, **options)
    pd.testing.assert_frame_equal(
        *(s.leaderboard.drop(columns="fit_seconds") for s in (translated, english))
    )
    translated.model.save(tmp_path / "m.asdmodel")
    results = (
        asdscreen.load_model(tmp_path / "m.asdmodel").predict(frame.replace(backwards)).results
    )
    pd.testing.assert_frame_equal(results, english.model.predict(frame).results)


def test_a_template_holds_the_files_text_as_text(write, tmp_path):
    path = write(CLINIC.replace("Our clinic's screen", "=1+1").replace("seldom", "rare"))
    book = openpyxl.load_workbook(asdscreen.write_template(path, tmp_path / "t.xlsx"))
    assert book["How to use"]["A1"].data_type == "s"
    book.active.append(["7", 4, *["rare"] * 6])
    book.save(tmp_path / "filled.xlsx")
    assert score_answers(tmp_path / "filled.xlsx", instrument=path).scores["score_min"][0] == 3


@pytest.mark.parametrize("name", FORMS)
def test_a_shown_file_is_the_instrument(name, write, capsys):
    assert main(["instruments", "show", name]) == 0
    own = asdscreen.instruments.find_form(
        str(write(capsys.readouterr().out.replace(name, "own", 1)))
    )
    assert [key.points for key in own.keys] == [key.points for key in FORMS[name].keys]
    assert own.bands == FORMS[name].bands


def test_the_list_gives_every_instruments_source_terms_and_check(capsys):
    assert main(["instruments", "list", "--json"]) == 0
    listed = json.loads(capsys.readouterr().out)["instruments"]
    assert {each["id"]: each["cutoff"] for each in listed if "aq10" not in each["id"]} == {
        "aq28": 66, "aq50": 32, "aq50-adolescent": 30, "assq": 19, "bapq": None, "cat-q": None,
        "mchat-r": 3, "qchat10": 3, "qchat25": 39, "raads-r": 65,
    }  # fmt: skip
    assert all(each[key] for each in listed for key in ("source", "terms", "checked"))


@pytest.mark.parametrize(
    "change",
    [
        'answers = { labels = ["jaa", "ja", "nej", "neej"] }',
        'bands = [{ at_least = 6, result = "refer" }]',
    ],
)
def test_a_short_form_of_ones_own_is_taken_from_the_long_form(write, change):
    keys = FORMS["aq50"].keys
    frame = cohort([key.answers for key in keys], keys)
    expected = score_answers(frame, instrument="aq10-adult").scores
    path = write(f'id = "own"\nextends = "aq10-adult"\n{change}')
    if "labels" in change:
        frame = frame.replace(dict(zip(keys[0].answers, ["jaa", "ja", "nej", "neej"], strict=True)))
    pd.testing.assert_frame_equal(score_answers(frame, instrument=path).scores, expected)
    assert len(asdscreen.read_cohort(frame, instrument=path).items) == 10


def test_a_bare_age_is_in_years_on_a_form_that_reaches_school_age(write):
    path = write(CLINIC.replace("items = 6", "items = 6\nages_months = [24, 216]"))
    scores = score_answers(forms("sossos", "sossos").assign(age=[8, 10]), instrument=path).scores
    assert set(scores["result_note"]) == {""}


def test_an_unscored_item_may_hold_any_points(write):
    scored = score_answers([1, 1, 0, 0, 1, 1], instrument=write(CLINIC), coding="points")
    assert (scored.scores["score_min"][0], scored.invalid) == (3, ())


def test_a_mean_takes_a_fractional_cutoff_and_a_count_takes_no_fraction(tmp_path, capsys):
    rows = [[4] * n + [3] * (36 - n) for n in (5, 6)]
    pd.DataFrame(rows).add_prefix("q").to_csv(file := tmp_path / "in.csv", index=False)
    options = ["--instrument", "bapq", "--items", "1..36", "--coding", "points", "--cutoff", "3.15"]
    assert main(["score", str(file), *options]) == 0
    assert "1 at or above the chosen cut-off of 3.15" in capsys.readouterr().err
    assert main(["compare", str(file), "--folds", "2.5"]) == 2
    assert "whole number" in capsys.readouterr().err


def test_a_form_whose_answers_are_yes_and_no_in_another_language_keeps_its_key(tmp_path):
    file = tmp_path / "own.toml"
    file.write_text(
        'id = "own"\nname = "Own"\nitems = 4\nreversed = [2]\n'
        '[answers]\nlabels = ["nie", "tak"]\npoints = [0, 1]'
    )
    scored = score_answers(["tak", "tak", "nie", "tak"], instrument=file)
    assert scored.scores["score_min"].tolist() == [2]
