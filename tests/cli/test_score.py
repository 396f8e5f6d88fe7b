import csv
import io
import re
import subprocess
import sys

import openpyxl
import pandas as pd
import pytest

from asdscreen import InputError, read_cohort, score_answers
from asdscreen.cli import main
from asdscreen.instruments import FORMS

ITEMS = [f"aq{n}" for n in range(1, 11)]
AGREEING, DISAGREEING = ["Definitely agree"] * 10, ["Slightly disagree"] * 10  # 4 and 6 points.
ADULT = ("--instrument", "aq10-adult")
WORDING = [f"I like, at times, the made-up thing {letter}" for letter in "abcdefghij"]


@pytest.fixture
def score(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(rows, *options):
        with (tmp_path / "in.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        status = main(["score", "in.csv", *options])
        out, said = capsys.readouterr()
        assert status == (2 if said.startswith("Error") else 0)
        return list(csv.DictReader(io.StringIO(out))), said

    return run


def column(rows, name):
    return [row[name] for row in rows]


def test_other_columns_come_back_as_typed_and_never_as_formulas(score):
    names = ["id", "kg", "seen", "result", "remark"]
    own = [["007", "1.50", "01/02/2024", "-3", "=1+1"], ["8", "", "NA", "-", " a, b "]]
    rows, _ = score([names + ITEMS, own[0] + AGREEING, own[1] + DISAGREEING], *ADULT)
    assert list(rows[0])[:5] == ["id", "kg", "seen", "input_result", "remark"]
    assert [list(row.values())[:5] for row in rows] == [[*own[0][:4], "'=1+1"], own[1]]
    assert column(rows, "result") == ["below-cutoff", "refer"]
    assert "older printed sheets" in rows[1]["result_note"]


def test_one_form_with_a_slip_and_a_blank_is_scored(score):
    (row,), said = score([ITEMS, ["maybe", "", *DISAGREEING[2:]]], *ADULT)
    assert (row["score_min"], row["score_max"], row["result"]) == ("5", "7", "incomplete")
    assert row["result_note"] == "Not a possible answer, so counted as blank: aq1. Blank: aq2."
    assert "Column 'aq1' holds 'maybe' in data row 1" in said


def test_numbers_need_a_coding_and_the_message_shows_what_each_would_do(score):
    _, said = score([ITEMS, [1] * 10], *ADULT)
    assert "In data row 1, 'aq1' holds 1" in said
    assert "points (the row scores 10)" in said
    assert "1 is 'definitely agree' and the row scores 4" in said


def test_a_total_confirms_a_coding_but_a_constant_does_not(score):
    forms = [[1] * 10, [3] * 10, [4] * 10]
    rows, _ = score(
        [[*ITEMS, "t"], *([*f, t] for f, t in zip(forms, (4, 6, 6), strict=True))], *ADULT
    )
    assert column(rows, "score_min") == ["4", "6", "6"]
    assert "--coding" in score([[*ITEMS, "site"], *[[1] * 10 + [10]] * 4], *ADULT)[1]


def test_a_coding_that_many_numbers_contradict_is_refused(score):
    _, said = score(
        [ITEMS, *[[1, 2, 3, 4, 1, 2, 3, 4, 1, 2]] * 6], *ADULT, "--coding", "positions0"
    )
    assert "holds '4', which the AQ-10 adult cannot score" in said


def test_ages_outside_the_form_are_noted(score):
    forms = ([age, *AGREEING] for age in (3, 4, 11, 12, ""))
    rows, _ = score([["age", *ITEMS], *forms], "--instrument", "aq10-child")
    noted = ["4 to 11 years" in note for note in column(rows, "result_note")]
    assert noted == [True, False, False, True, False]


def test_another_cutoff(score):
    (row,), _ = score([ITEMS, DISAGREEING], *ADULT, "--cutoff", "7")
    assert row["result"] == "below-cutoff"
    assert "chosen in place of 6" in row["result_note"]
    assert "from 1 to 10" in score([ITEMS, DISAGREEING], *ADULT, "--cutoff", "11")[1]


def test_items_under_the_long_forms_numbers_take_the_short_forms_order(score):
    names = [f"aq{n}" for n in (5, 20, 27, 28, 31, 32, 36, 37, 41, 45)]
    form = ["agree" if name in ("aq5", "aq20", "aq41", "aq45") else "disagree" for name in names]
    assert column(score([names, form], *ADULT)[0], "score_min") == ["10"]
    assert "have gaps" in score([names, form], "--instrument", "aq10-child")[1]


def test_google_forms_wording_stays_in_the_file_and_out_of_messages(score):
    export = [["Timestamp", *WORDING], ["1/2/2024 9:00", "perhaps", *DISAGREEING[1:]]]
    export += [["1/2/2024 9:30", *AGREEING]] * 2
    rows, said = score(export, *ADULT, "--items", f"{WORDING[0]}..{WORDING[-1]}")
    assert list(rows[0])[1:11] == WORDING
    assert rows[0]["result"] == "refer"
    assert score(export, *ADULT, "--items", "2..11")[0] == rows
    asked, wrong = score(export, *ADULT)[1], score(export, *ADULT, "--items", "x..y")[1]
    assert "--items 2..11" in asked
    assert "made-up" not in said + asked + wrong + rows[0]["result_note"]


@pytest.mark.parametrize("has_import_ids", [True, False])
def test_qualtrics(score, has_import_ids):
    names = ["StartDate", "Status", "IPAddress", "ResponseId", *(f"Q1_{n}" for n in range(1, 11))]
    export = [
        names,
        ["Start Date", "Response Type", "IP Address", "Response ID", *WORDING],
        *[[f'{{"ImportId":"{name}"}}' for name in names]] * has_import_ids,
        ["2024-01-01", "Survey Preview", "", "R_0", *AGREEING],
        ["2024-01-02", "IP Address", "", "R_1", "-99", *DISAGREEING[1:]],
    ]
    (row,), said = score(export, *ADULT)
    assert (row["Q1_1"], row["score_min"], row["score_max"]) == ("-99", "6", "7")
    assert "Blank: Q1_1." in row["result_note"]
    assert "Skipped 1 row of Qualtrics previews" in said


def test_redcap_and_a_study_of_it(score):
    names = ["record_id", "redcap_event_name", *ITEMS, "aq10_complete", "diagnosis"]
    forms = [["UNK"] + [3] * 9, [""] * 10, [1] * 10, [2] * 10, [4] * 10]
    export = [names, *([n, "first_arm_1", *form, 2, n % 2] for n, form in enumerate(forms))]
    rows, _ = score(export, *ADULT, "--coding", "positions")
    assert column(rows, "score_max") == ["7", "10", "4", "4", "6"]
    assert rows[1]["result_note"] == "No item was answered."
    assert not read_cohort("in.csv", instrument="aq10-adult", coding="positions").invalid


@pytest.mark.parametrize("instrument", FORMS)
def test_the_filled_template_scores_as_its_guide_says(instrument, tmp_path):
    blank, filled, scored = (tmp_path / f"{name}.xlsx" for name in ("blank", "filled", "scored"))
    assert main(["score", "--template", "--instrument", instrument, "--out", str(blank)]) == 0
    book = openpyxl.load_workbook(blank)
    lists = [v for v in book.active.data_validations.dataValidation if v.type == "list"]
    assert all(len(each.formula1) < 255 for each in lists)
    book.active.append(["007", 70, *(each.formula1.strip('"').split(",")[0] for each in lists)])
    book.save(filled)
    places = re.search(r"columns (\d+) to (\d+)", book["How to use"]["A4"].value)
    options = ["--items", "..".join(places.groups())] if places else []
    assert bool(options) == (instrument == "aq28")
    assert main(["score", str(filled), *options, "--out", str(scored)]) == 0
    row = dict(zip(*openpyxl.load_workbook(scored).active.values, strict=True))
    assert row["id"] == "007"
    expected = sum(k.points[0] for k in FORMS[instrument].keys) / (
        36 if instrument == "bapq" else 1
    )
    assert row["score_min"] == row["score_max"] == pytest.approx(expected, abs=1e-4)


def test_the_input_is_never_replaced(score):
    assert "an input is never replaced" in score([ITEMS, AGREEING], *ADULT, "--out", "in.csv")[1]


def test_a_dataframe_keeps_its_index_and_one_person_needs_no_table():
    frame = pd.DataFrame([AGREEING, DISAGREEING], columns=ITEMS, index=[7, 3])
    scores = score_answers(frame, instrument="aq10-adult").scores
    assert scores["score_min"].to_dict() == {7: 4, 3: 6}
    person = score_answers({"age": 30, **frame.loc[3]}, instrument="aq10-adult").scores.iloc[0]
    assert person["result_text"].endswith("It is not a diagnosis.")
    with pytest.raises(InputError, match="has 10 items"):
        score_answers(AGREEING[1:], instrument="aq10-adult")


def test_scoring_loads_no_heavy_library(score):
    score([ITEMS, AGREEING], *ADULT)
    command = ["score", "in.csv", *ADULT]
    script = (
        f"import sys; from asdscreen.cli import main; assert not main({command});"
        "assert not {'scipy', 'sklearn', 'numba', 'matplotlib', 'openpyxl'} & {*sys.modules}"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0


def test_a_first_form_in_letters_above_forms_in_digits_is_not_taken_for_units(score):
    rows, _ = score([ITEMS, list("ABCDABCDAB"), *[[1] * 10] * 4], *ADULT, "--coding", "positions")
    assert column(rows, "score_min") == ["4"] * 5
