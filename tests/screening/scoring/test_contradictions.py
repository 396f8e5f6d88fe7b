"""What a file itself says of its answers: totals, value labels, names and unused answers."""

import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from asdscreen import InputError, load_model, read_cohort, run_study, score_answers
from asdscreen.instruments import FORMS

AQ = {"instrument": "aq10-adult"}
WORDING = [f"A made up question about {letter}" for letter in "qwertyuiop"]


class People:
    """Answers that follow one trait. `places` count from 0 in printed order."""

    def __init__(self, instrument, n=60):
        random, self.keys = np.random.default_rng(0), FORMS[instrument].keys
        self.trait = random.normal(size=n)
        places = []
        for key in self.keys:
            steps = np.linspace(-1.4, 1.4, len(key.points) + 1)[1:-1]
            ranks = np.digitize(0.8 * self.trait + random.normal(0, 0.8, n), steps)
            places.append(ranks if key.points[0] < key.points[-1] else len(steps) - ranks)
        self.places = np.transpose(places)
        self.points, self.words = self._each("points"), self._each("answers")
        self.totals = self.points.sum(axis=1).tolist()

    def _each(self, field):
        pairs = zip(self.keys, self.places.T, strict=True)
        return np.transpose([np.array(getattr(key, field))[given] for key, given in pairs])


ADULTS = People("aq10-adult")
AGREES = ADULTS.places < 2


def forms(cells, stem="q"):
    return pd.DataFrame(cells, columns=[f"{stem}{n + 1}" for n in range(cells.shape[1])])


def scores(data, **options):
    return score_answers(data, **options).scores["score_min"].tolist()


def said(data, **options):
    return " ".join(score_answers(data, **options).messages)


@pytest.mark.parametrize("style", ["{}/10", "{}.00 / 10", "{} out of 10", "{} points"])
def test_a_total_with_its_maximum_confirms_the_coding(style):
    frame = forms(4 - ADULTS.places).assign(Score=[*map(style.format, ADULTS.totals)])
    assert scores(frame, **AQ) == ADULTS.totals
    with pytest.raises(InputError, match="--answers 4,3,2,1"):
        scores(frame, coding="positions", **AQ)


@pytest.mark.parametrize("texts", [["3/2024", "5/2024"], ["20/20", "30/20"], ["1/10", "1/100"]])
def test_other_fractions_stay_text(texts):
    frame = forms(ADULTS.words).assign(other=texts * 30, diagnosis=[0, 1, 1] * 20)
    assert set(read_cohort(frame, **AQ).frame["other"]) == set(texts)


def test_a_word_among_the_totals_does_not_hide_those_that_differ():
    totals = ["not done", ADULTS.totals[1] + 1, *ADULTS.totals[2:]]
    assert "in 1 of 59 rows (data row 2)" in said(forms(ADULTS.words).assign(total=totals), **AQ)


def test_a_mean_confirms_the_coding_of_a_form_that_is_scored_as_one():
    people = People("bapq")
    means = np.divide(people.totals, 36)
    frame = forms(6 - people.places, "bapq").assign(total=means.round(2))
    assert scores(frame) == pytest.approx(means, abs=1e-4)


def test_a_plain_sum_of_a_few_forms_is_doubted_as_proof_of_points():
    codes = People("cat-q", 8).places + 1
    assert "were turned first" in said(forms(codes, "catq").assign(SC0=codes.sum(axis=1)))
    people = People("cat-q")
    assert "Warning" not in said(forms(people.points, "catq").assign(total=people.totals))


def labelled(path, codes, n_labelled=10):
    frame = forms(np.array(codes)[ADULTS.places])
    labels = dict(zip(codes, ADULTS.keys[0].answers, strict=True))
    by_column = dict.fromkeys(frame.columns[:n_labelled], labels)
    pyreadstat.write_sav(frame, path, variable_value_labels=by_column)
    return path


@pytest.mark.parametrize("n_labelled", [1, 10])
def test_value_labels_dispute_a_stated_coding(tmp_path, n_labelled):
    path = labelled(tmp_path / "forms.sav", [4, 3, 2, 1], n_labelled)
    with pytest.raises(InputError, match=r"value labels say\. Give --answers 4,3,2,1"):
        scores(path, coding="positions", **AQ)
    assert scores(path, answers="4,3,2,1", **AQ) == ADULTS.totals
    assert "labels say otherwise" in said(path, answers="1,2,3,4", **AQ)


def trained(folder, cells, **options):
    frame = forms(cells).assign(diagnosis=(ADULTS.trait > 0).astype(int))
    study = run_study(frame, models="lr", save_model="lr", folds=3, repeats=1, **AQ, **options)
    study.save(folder / "study")
    return load_model(folder / "study" / "model.asdmodel")


@pytest.mark.parametrize(
    ("cells", "answers"), [(4 - ADULTS.places, "4,3,2,1"), (AGREES.astype(int), "1,1,0,0")]
)
def test_value_labels_outweigh_a_models_own_codes(tmp_path, cells, answers):
    model = trained(tmp_path, cells, answers=answers)
    files = cells, ADULTS.words
    expected, by_words = (model.predict(forms(each)).table["result"].tolist() for each in files)
    by_labels = model.predict(labelled(tmp_path / "new.sav", [1, 2, 3, 4])).table["result"]
    assert by_labels.tolist() == by_words == expected


def test_a_models_coding_is_checked_against_the_new_file(tmp_path):
    model = trained(tmp_path, ADULTS.places + 1, coding="positions")
    is_backward = np.isin(np.arange(1, 11), [1, 7, 8, 10])
    with pytest.raises(InputError, match="--coding keyed"):
        model.predict(forms(np.where(is_backward, 4 - ADULTS.places, ADULTS.places + 1)))


@pytest.mark.parametrize(("yes", "no"), [(1, 0), (1, 2), ("ja", "nein")])
def test_answers_may_be_stored_as_only_agree_and_disagree(yes, no):
    frame = forms(np.where(AGREES, yes, no))
    assert scores(frame, answers=f"{yes},{yes},{no},{no}", **AQ) == ADULTS.totals
    with pytest.raises(InputError, match="Repeat a value only"):
        scores(frame, answers=f"{yes},{no},{no},{no}", **AQ)


def test_agreement_is_not_taken_for_points_or_places():
    frame = forms(AGREES.astype(int))
    assert scores(frame.assign(total=ADULTS.totals), **AQ) == ADULTS.totals
    with pytest.raises(InputError, match="--answers 1,1,0,0"):
        read_cohort(frame.assign(diagnosis=[0, 1] * 30), **AQ)
    with pytest.raises(InputError, match="every form has the same points"):
        scores(2 - frame, coding="positions", **AQ)
    with pytest.raises(InputError, match="--answers ja,ja,nein,nein"):
        scores(forms(np.where(AGREES, "ja", "nein")), **AQ)


def test_a_shortened_scale_is_warned_of():
    people = People("cat-q")
    assert "never given" not in said(forms(people.words, "catq"))
    five = np.array([1, 2, 2, 3, 4, 4, 5])[people.places]
    assert "never given" in said(forms(five, "catq"), coding="positions")


def test_two_words_are_not_merged_into_one_answer():
    people, words = People("aq28"), ["agree", "slightly agree", "slightly disagree", "disagree"]
    frame, options = forms(np.array(words)[people.places]), {"instrument": "aq28", "items": "1..28"}
    with pytest.raises(InputError, match="would be one answer"):
        scores(frame, **options)
    assert scores(frame, answers=words, **options) == people.totals


def test_a_total_does_not_show_which_unnumbered_item_is_which():
    people = People("qchat25")
    frame = pd.DataFrame(people.points, columns=[*"abcdefghijklmnopqrstuvwxy"])
    with pytest.raises(InputError, match=r"give --items 1\.\.25"):
        scores(frame.assign(total=people.totals), instrument="qchat10")
    people = People("cat-q")
    frame = pd.DataFrame(people.points, columns=frame.columns).assign(total=people.totals)
    assert "score_masking" not in score_answers(frame, instrument="cat-q").scores
    assert "score_masking" in score_answers(frame, instrument="cat-q", items="1..25").scores


@pytest.mark.parametrize("items", ["aq5..aq45", "1..10"])
def test_a_range_of_the_long_forms_numbers_is_put_in_the_short_forms_order(items):
    numbers = [5, 28, 32, 37, 27, 31, 20, 41, 36, 45]
    frame = pd.DataFrame(ADULTS.words, columns=numbers).sort_index(axis=1).add_prefix("aq")
    assert scores(frame, items=items, **AQ) == ADULTS.totals


def test_a_range_of_names_does_not_settle_a_moved_question():
    frame = forms(ADULTS.words, "Q").rename(columns={"Q3": "Q11"})
    with pytest.raises(InputError, match=r"--items 1\.\.10 for the file's order"):
        scores(frame, items="Q1..Q11", **AQ)


def test_items_named_for_another_age_are_not_scored_as_the_adults():
    with pytest.raises(InputError, match="named for the AQ-10 child"):
        scores(forms(ADULTS.words, "aq10_child_"), **AQ)
    people = People("aq50")
    assert scores(forms(people.words, "aq_adult_").assign(age=30)) == people.totals
    for stem in ("aq_child_", "aq_adol_"):
        with pytest.raises(InputError, match="does not settle"):
            scores(forms(people.words, stem))


def test_the_items_names_may_give_the_informant():
    people = People("assq", 200)
    for stem, who, cutoff in (("q", "parent", 19), ("assq_teacher_", "teacher", 22)):
        scored = score_answers(forms(people.words, stem), instrument="assq")
        assert (scored.scores["result"] == "refer").tolist() == [n >= cutoff for n in people.totals]
        assert f"Every form has the {who}'s cut-off" in " ".join(scored.messages)


@pytest.mark.parametrize("column", ["informant", "filled_by", "Role"])
def test_a_study_of_one_informants_forms_takes_their_cutoff(column):
    people = People("assq", 200)
    others = {"diagnosis": (people.trait > 0).astype(int)}
    assert read_cohort(forms(people.words, "assq_teacher_").assign(**others)).sums[0].cutoff == 22
    mixed = forms(people.words, "assq").assign(**others, **{column: ["mother", "teacher"] * 100})
    assert read_cohort(mixed).sums[0].cutoff == 19
    assert read_cohort(mixed, only=f"{column}=teacher").sums[0].cutoff == 22


def test_two_informants_forms_in_one_row_are_not_chosen_between():
    words = People("assq").words
    with pytest.raises(InputError, match="--items"):
        scores(forms(words, "assq_parent_").join(forms(words[::-1], "assq_teacher_")))


def test_a_childs_age_is_preferred_to_a_bare_one():
    frame = forms(People("aq10-child").words).assign(age=35, child_age=7)
    assert said(frame, instrument="aq10-child") == said(
        frame.drop(columns="age"), instrument="aq10-child"
    )
    assert "age" in said(frame.drop(columns="child_age"), instrument="aq10-child")


def test_a_follow_up_in_numbers_says_what_they_were_taken_for():
    people = People("mchat-r")
    second = forms(people.points, "mchat_fu_").add_suffix("_v2")
    assert "A 1 there is an item that still" in said(forms(people.words, "mchat_").join(second))


def one_row_an_answer():
    wide = pd.DataFrame(ADULTS.words, columns=WORDING).rename_axis(index="subject", columns="item")
    return wide.stack().rename("response").reset_index()


def test_places_in_turn_are_not_taken_for_item_numbers():
    rows = one_row_an_answer().rename(columns={"item": "text"}).sample(frac=1, random_state=0)
    rows["question_number"] = rows.groupby("subject").cumcount() + 1
    with pytest.raises(InputError, match="'question_number' and 'text' disagree"):
        scores(rows.reset_index(drop=True), **AQ)


def test_sorted_wording_gives_no_order_but_a_skipped_question_keeps_it():
    rows = one_row_an_answer()
    with pytest.raises(InputError, match="are sorted"):
        scores(rows.sort_values(["subject", "item"]), items="2..11", **AQ)
    assert scores(rows.drop(index=2), items="2..11", **AQ)[1:] == ADULTS.totals[1:]


def test_informants_tell_a_persons_forms_apart():
    rows = one_row_an_answer().assign(item=[*range(1, 11)] * 60)
    rows = rows.assign(subject=rows["subject"] // 2, informant=rows["subject"] % 2)
    assert scores(rows, **AQ) == ADULTS.totals


@pytest.mark.parametrize("column", ["response", "responses"])
def test_one_persons_jspsych_file_is_one_form(column):
    page = json.dumps({f"Q{n}": int(place) for n, place in enumerate(ADULTS.places[0])})
    frame = pd.DataFrame({"trial_type": ["instructions", "survey-likert"], column: [None, page]})
    assert scores(frame, coding="positions0", **AQ) == ADULTS.totals[:1]


def test_questions_answered_in_numbers_are_offered_by_their_places():
    with pytest.raises(InputError, match=r"give --items 1\.\.10"):
        scores(pd.DataFrame(ADULTS.places + 1, columns=WORDING), coding="positions", **AQ)


@pytest.mark.parametrize(
    ("answers", "remedy"),
    [
        (f"labels = {json.dumps(ADULTS.keys[0].answers[::-1])}", "give `points` too"),
        ("points = [1, 2, 3, 4]", "give `bands` too"),
    ],
)
def test_an_instrument_inherits_nothing_that_no_longer_fits(tmp_path, answers, remedy):
    path = tmp_path / "mine.toml"
    path.write_text(f'id = "mine"\nextends = "aq10-adult"\n[answers]\n{answers}')
    with pytest.raises(InputError, match=remedy):
        scores(forms(ADULTS.words), instrument=path)


def test_a_label_that_is_a_letter_is_not_taken_for_a_place(tmp_path):
    path = tmp_path / "mine.toml"
    answers = 'answers = { labels = ["D", "N", "A"], points = [0, 1, 2] }'
    path.write_text(f'id = "mine"\nname = "Mine"\nitems = 5\n{answers}')
    assert scores(list("AAAND"), instrument=path) == [7]


def test_pages_numbered_afresh_give_subscales_only_in_a_stated_order():
    people = People("cat-q")
    pages = {1: 9, 2: 8, 3: 8}
    names = [f"catq{page}_{n + 1}" for page, size in pages.items() for n in range(size)]
    frame = pd.DataFrame(people.points, columns=names)
    options = {"instrument": "cat-q", "coding": "keyed"}
    assert scores(frame, **options) == people.totals
    assert "score_masking" not in score_answers(frame, **options).scores
    assert "score_masking" in score_answers(frame, items="1..25", **options).scores
