"""Files as people keep them give the clean file's result through every way in."""

import csv
import io
import json
import unicodedata

import pandas as pd
import pytest

import asdscreen
from asdscreen.audio import list_recordings
from asdscreen.cli import main
from asdscreen.instruments import find_form

# For each unclear file, the cause that its message gives and the option that settles it.
UNCLEAR = {
    "adolescent-no-header.arff": [
        ("there is no header", ["--no-header"]),
        ("no column is plainly the outcome", ["--outcome", "column21"]),
    ],
    "child-spanish-headers.csv": [("could be 'Diagnostico", ["--outcome", "Diagnostico_ASD"])],
}


def test_wild_files_give_their_counts_or_name_the_option_that_does(shared, capsys):
    for row in (
        pd.read_csv(shared / "data/wild/EXPECTED.tsv", sep="\t")
        .dropna(subset="positives")
        .itertuples()
    ):
        command = ["audit", str(shared / "data/wild" / row.file), "--json"]
        for cause, option in UNCLEAR.get(row.file, ()):
            assert main(command) == 2
            message = capsys.readouterr().err
            assert cause in message
            assert option[0] in message
            command += option
        assert main(command) == 0, row.file
        found = json.loads(capsys.readouterr().out)
        cohort, codes = found["cohort"], {finding["code"] for finding in found["findings"]}
        assert (cohort["rows"], cohort["positives"]) == (row.rows, row.positives), row.file
        if row.label_equals_rule == f"{row.rows}/{row.rows}":
            assert "circular-outcome" in codes, row.file
            assert cohort["instrument"] == row.instrument.lower().replace("-", "").replace(" ", "-")
        assert ("one-label-block" in codes) == (row.file == "combined-6075.csv")


def test_a_file_without_an_outcome_can_be_scored_but_not_studied(shared):
    path = shared / "data/wild/toddler-no-label.csv"
    with pytest.raises(asdscreen.InputError, match=r"no column is plainly the outcome.*--outcome"):
        asdscreen.read_cohort(path)
    assert len(asdscreen.score_answers(path).scores) == 1054


def with_words(frame, change):
    return frame.map(lambda cell: change(cell) if isinstance(cell, str) else cell)


def saved(frame, **options):
    return frame.to_csv(**{"index": False, "lineterminator": "\n"} | options)


FORMS = {
    "semicolons and decimal commas": lambda f: saved(f, sep=";", decimal=","),
    "tabs, a mark and CRLF": lambda f: "\ufeff" + saved(f, sep="\t", lineterminator="\r\n"),
    "a title, empty rows and CR": lambda f: "Étude 2024\r\r" + saved(f, lineterminator="\r\r"),
    "an index and quotes": lambda f: saved(f, index=True, quoting=csv.QUOTE_ALL),
    "capitals": lambda f: saved(f.rename(columns=str.upper)).replace(",yes", ",YES"),
    "stray marks": lambda f: saved(with_words(f, " '{}' ".format).add_suffix(" ")),
    "loose accents": lambda f: unicodedata.normalize("NFD", saved(f)),
    "missing spelt out": lambda f: saved(f, na_rep="#N/A"),
    "units": lambda f: saved(f.assign(weight=f["weight"].map("{} kg".format, "ignore"))),
    "a ruled header": lambda f: saved(f).replace(
        "\n", "\n" + ",".join(["---"] * f.shape[1]) + "\n", 1
    ),
}


@pytest.fixture(scope="module")
def clean():
    cohort = asdscreen.simulate_cohort(90)
    keys = find_form("qchat10").keys
    frame = pd.DataFrame(
        {
            f"qchat10_{n}": [key.answers[key.points.index(p)] for p in cohort.frame[item].fillna(0)]
            for n, (item, key) in enumerate(zip(cohort.features, keys, strict=True), 1)
        }
    )
    return frame.assign(
        weight=[None, *(9.5 + n % 7 for n in range(89))],
        site=["São Paulo", "Київ", "東京"] * 30,
        file=[f"cry {n}.wav" for n in range(90)],
        child=[f"Zoë {n}" for n in range(90)],
        diagnosis=pd.Series(cohort.is_case).map({True: "yes", False: "no"}),
    )


@pytest.fixture(scope="module")
def results(clean):
    quick = {"models": "lr", "folds": 2, "repeats": 1, "prepare": "none"}
    model = asdscreen.run_study(clean, features="all", save_model="lr", **quick).model

    def of(source):
        cohort = asdscreen.read_cohort(source, features="all")
        recordings = list_recordings(source).table
        return (
            cohort.frame[list(cohort.features)].to_csv(header=False),
            cohort.is_case.tolist(),
            asdscreen.score_answers(source).scores.to_csv(index=False),
            model.predict(source).results["score"].tolist(),
            recordings[["file", "child", "outcome"]].to_csv().lower(),
        )

    return of


@pytest.mark.parametrize("form", FORMS)
def test_studies_scores_predictions_and_recordings_agree(clean, results, tmp_path, form):
    (path := tmp_path / "kept.csv").write_text(FORMS[form](clean), "utf-8", newline="")
    assert results(path) == results(clean)


@pytest.mark.parametrize(
    "words", ["Sí No", "SIM NÃO", "WAHR FALSCH", "Evet HAYIR", "да нет", "是 否", "हाँ नहीं", "✔️ ✗"]
)
def test_yes_and_no_in_other_languages_as_answers_and_as_the_outcome(words):
    cohort = asdscreen.simulate_cohort(60)
    points = cohort.frame[list(cohort.features)].fillna(0).assign(diagnosis=cohort.is_case * 1.0)
    names = [f"سؤال {number}" for number in "١ ٢ ٣ ٤ ٥ ٦ ٧ ٨ ٩ ١٠".split()]  # noqa: RUF001, SIM905
    typed = points.map(lambda point: words.split()[point == 0])
    found = asdscreen.read_cohort(typed.set_axis([*names, "diagnosis"], axis=1))
    assert (found.frame[names].to_numpy() == points.to_numpy()[:, :10]).all()
    assert (found.is_case == cohort.is_case).all()


def test_words_that_differ_by_a_vowel_sign_are_two_outcomes():
    frame = pd.DataFrame({"x": [3, 1, 4, 1], "class": ["काम", "कम"] * 2})
    assert asdscreen.read_cohort(frame, positive="काम").is_case.tolist() == [True, False] * 2


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_no_header_loses_no_row(clean, tmp_path, suffix):
    answers, path = clean.iloc[:, :10], tmp_path / f"bare{suffix}"
    (answers.to_csv if suffix == ".csv" else answers.to_excel)(path, header=False, index=False)
    bare = asdscreen.score_answers(path, no_header=True, instrument="qchat10")
    assert bare.scores.to_csv(index=False) == asdscreen.score_answers(answers).scores.to_csv(
        index=False
    )


def test_a_lacking_item_is_named(clean):
    for read in (asdscreen.read_cohort, asdscreen.score_answers):
        with pytest.raises(asdscreen.InputError, match="9 columns, with none for item 4"):
            read(clean.drop(columns="qchat10_4"))


def test_a_child_in_another_letter_case_is_one_child():
    table = pd.read_csv(io.StringIO("file,child\na.wav,Kid 1\nb.wav,KID 1\nc.wav,kid 2"))
    assert list_recordings(table).table["child"].tolist() == ["Kid 1", "Kid 1", "kid 2"]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_a_recording_is_found_however_its_accents_are_stored(tmp_path, form):
    name = unicodedata.normalize(form, "Zoë.wav")
    (tmp_path / name).touch()
    (tmp_path / "list.csv").write_text(f"file,child\n{name},a\n", "utf-8")
    assert list_recordings(tmp_path / "list.csv").paths[0].exists()
