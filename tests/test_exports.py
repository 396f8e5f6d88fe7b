"""Made-up exports and hand-kept sheets give the clean table's result, or say what to do."""

import numpy as np
import pandas as pd
import pytest

import asdscreen
from asdscreen.audit import run_audit
from asdscreen.instruments import find_form

N = 60
ITEMS = [f"qchat_{n}" for n in range(1, 11)]
QUESTIONS = [f"Is this made-up question {letter} asked at home?" for letter in "abcdefghij"]


@pytest.fixture(scope="module")
def clean():
    cohort = asdscreen.simulate_cohort(N)
    points = cohort.frame[list(cohort.items)].fillna(0).astype(int).set_axis(ITEMS, axis=1)
    people = pd.DataFrame({"id": [f"P{n}" for n in range(N)], "age": 18 + np.arange(N) * 5 % 7})
    return people.join(points.reset_index(drop=True)).assign(
        total=lambda frame: frame[ITEMS].sum(axis=1),
        diagnosis=np.where(cohort.is_case, "yes", "no"),
    )


@pytest.fixture(scope="module")
def worded(clean):
    keys = dict(zip(ITEMS, find_form("qchat10").keys, strict=True))
    words = {i: [key.answers[key.points.index(p)] for p in clean[i]] for i, key in keys.items()}
    return clean.assign(**words).drop(columns="total")


@pytest.fixture
def save(tmp_path):
    def saved(rows):
        width = max(map(len, rows))
        lines = (",".join(map(str, [*row, *[""] * (width - len(row))])) for row in rows)
        (path := tmp_path / "export.csv").write_text("\n".join(lines), "utf-8")
        return path

    return saved


def rows_of(frame):
    return [list(frame), *frame.to_numpy().tolist()]


def renamed(frame, names):
    return frame.rename(columns=dict(zip(ITEMS, names, strict=True)))


def assert_reads_as(clean, source, **options):
    cohort = asdscreen.read_cohort(source, **options)
    np.testing.assert_equal(cohort.frame[list(cohort.items)].to_numpy(), clean[ITEMS].to_numpy())
    assert cohort.is_case.tolist() == (clean["diagnosis"] == "yes").tolist()
    assert cohort.n_without_outcome == 0
    return cohort


FOOTERS = {
    "sums with no label": lambda f: [["", "", *f[ITEMS].sum()]],
    "means in another language": lambda f: [["Mittelwert", "", *f[ITEMS].mean().round(2)]],
    "counts": lambda f: [["N", *[N] * 13]],
    "statistics": lambda f: [[], ["SD", 2, *[0.5] * 10], ["Min", 18, *[0] * 10]],
    "percentages": lambda f: [["% yes", "", *["40%"] * 10]],
    "a key": lambda f: [[], ["Key"], [0, "no concern"], [1, "concern"]],
    "a footnote": lambda f: [["* scored by the nurse"]],
    "formulas filled down": lambda f: [[*[""] * 12, 0, "no"]] * 70,
}


@pytest.mark.parametrize("footer", FOOTERS)
def test_what_lies_under_a_table_is_nobody(clean, save, footer):
    path = save(rows_of(clean) + FOOTERS[footer](clean))
    assert_reads_as(clean, path)
    assert len(asdscreen.score_answers(path).scores) == N


@pytest.mark.parametrize("last", [["Max", 20, *[1] * 10], ["Ann", 20, *[99] * 10], ["P99"]])
@pytest.mark.parametrize("gap", [[], [[]]])
def test_a_last_person_is_kept_however_odd(clean, save, last, gap):
    rows = [line for row in [*rows_of(clean), last] for line in (row, *gap)]
    assert len(asdscreen.read_table(save(rows))) == N + 1


@pytest.mark.parametrize("names", [[f"Q{n}" for n in range(1, 11)], range(1, 11)])
@pytest.mark.parametrize("n_more", [0, 12])
def test_a_header_of_two_rows(clean, save, names, n_more):
    more = [f"x{letter}" for letter in "abcdefghijkl"[:n_more]]
    upper = ["id", "age", "Screen", *[""] * 9, "total", "diagnosis", *more]
    rows = [[*row, *["u"] * n_more] for row in rows_of(clean)[1:]]
    assert_reads_as(clean, save([upper, ["", "", *names], *rows]))


@pytest.mark.parametrize("under", [["", "", *["Response"] * 11], ["Who", "Age", *QUESTIONS, "Dx"]])
def test_a_second_row_over_answers_in_words(clean, worded, save, under):
    header, *rows = rows_of(worded)
    assert_reads_as(clean, path := save([header, under, *rows]))
    with pytest.raises(asdscreen.InputError, match="starts with 1 row of names or labels"):
        asdscreen.read_cohort(pd.read_csv(path))


@pytest.mark.parametrize(
    "names",
    [
        ["Item"] * 10,
        ["Screen", *[""] * 9],
        [*(f"Q{n}" for n in range(1, 10)), "Question 10"],
        [f"Q{n}" for n in (1, 2, 3, 4, 5, 6, 6, 8, 9, 10)],
        [f"{part}{n}" for part in ("social", "play") for n in range(1, 6)],
    ],
)
def test_a_total_shows_the_items_that_their_names_do_not(clean, save, names):
    assert_reads_as(clean, save(rows_of(renamed(clean, names))))


def test_a_neighbour_that_the_total_leaves_out_is_no_item(clean):
    frame = renamed(clean, [f"Q{n}" for n in range(1, 11)])
    frame.insert(2, "twin", np.arange(N) < 2)
    assert_reads_as(clean, frame)


@pytest.mark.parametrize(
    "names", [["Item"] * 10, [f"Q{n}" for n in ["1", "2", "3", "x", "5", "6", "7", "8", "9", "10"]]]
)
def test_without_a_total_a_misnamed_item_is_not_passed_over(clean, names):
    frame = renamed(clean, names).drop(columns="total")
    with pytest.raises(asdscreen.InputError, match=r"not numbered like them.*--items 3\.\.12"):
        asdscreen.read_cohort(frame)
    assert_reads_as(clean, frame, items="3..12")


def test_numbered_items_given_by_their_places_go_by_their_numbers(clean):
    assert_reads_as(clean, clean[[*sorted(ITEMS), "diagnosis"]], items="1..10")


@pytest.mark.parametrize("name", ["group_x7/q{}", "G01Q02[SQ{:03}]"])
def test_the_qchat_is_known_by_its_answers_under_any_name(clean, worded, name):
    frame = renamed(worded, map(name.format, range(1, 11)))
    assert assert_reads_as(clean, frame).instrument.id == "qchat10"


def test_consent_numbered_with_the_items_and_codes_after_the_words(clean, worded):
    coded = worded.assign(**{item: worded[item] + " (2)" for item in ITEMS})
    assert_reads_as(clean, renamed(coded, [f"Q{n}" for n in range(2, 12)]).assign(Q1="Yes"))


def test_yes_is_a_point_only_on_evidence(clean):
    frame = clean.assign(**{item: clean[item].map({0: "No", 1: "Yes"}) for item in ITEMS})
    assert assert_reads_as(clean, frame).instrument.id == "qchat10"
    with pytest.raises(asdscreen.InputError, match="--coding points"):
        asdscreen.score_answers(frame.drop(columns="total"))
    assert_reads_as(clean, frame.drop(columns="total"), coding="points")


@pytest.mark.parametrize("words", [("Pass", "Fail"), ("nunca", "a menudo"), ("A1", "A2")])
def test_ordered_words_of_an_unknown_questionnaire(clean, words):
    frame = clean.assign(**{item: np.take(words, clean[item]) for item in ITEMS})
    assert_reads_as(clean, renamed(frame, [f"m{n}" for n in range(1, 11)]))


def test_a_low_code_for_no_answer_is_not_added_up(clean):
    frame = clean.copy()
    frame.loc[:2, ITEMS] = 8
    cohort = asdscreen.read_cohort(renamed(frame, [f"m{n}" for n in range(1, 11)]))
    assert {cells.values for cells in cohort.invalid} == {("8",)}


def events(clean):
    answers, outcomes = clean.drop(columns="diagnosis"), clean[["id", "diagnosis"]]
    return pd.concat([answers.assign(event="screen"), outcomes.assign(event="clinic")])


def test_redcap_events_are_gathered_and_second_visits_stay(clean):
    frame = events(clean).rename(columns={"event": "redcap_event_name"})
    assert_reads_as(clean, frame)
    again = frame[:5].assign(redcap_event_name="again", **(1 - clean[ITEMS][:5]))
    cohort = asdscreen.read_cohort(pd.concat([frame, again]))
    assert (cohort.n_rows, cohort.n_people) == (N + 5, N)


@pytest.mark.parametrize(
    ("reshaped", "cause"),
    [
        (lambda f, _: events(f).drop(columns="id"), "only in rows where 'diagnosis' is blank"),
        (lambda f, _: f.assign(**f[ITEMS].where(f[ITEMS] == 1)), "one mark or a blank"),
        (lambda _, words: renamed(words, QUESTIONS), r"give --items 3\.\.12"),
    ],
)
def test_answers_that_would_be_lost_stop_a_study(clean, worded, reshaped, cause):
    frame = reshaped(clean, worded).assign(weight=lambda f: np.sin(np.arange(len(f))))
    with pytest.raises(asdscreen.InputError, match=f"{cause}.*--items none"):
        asdscreen.read_cohort(frame)
    assert asdscreen.read_cohort(frame, items="none").items == ()


def test_an_outcome_in_an_earlier_row_without_answers_is_used_and_audited(clean):
    circular = clean.assign(diagnosis=np.where(clean["total"] >= 3, "yes", "no"))
    cohort = asdscreen.read_cohort(events(circular)[::-1])
    people = cohort.people
    np.testing.assert_equal(people.frame[ITEMS].to_numpy(), clean[ITEMS].to_numpy()[::-1])
    assert people.is_case.tolist() == (clean["total"] >= 3).tolist()[::-1]
    assert "the 10 items is 3 or more" in run_audit(cohort).circular.message


def test_a_table_on_its_side_is_called_so(clean, save):
    with pytest.raises(asdscreen.InputError, match="Transpose it"):
        asdscreen.read_cohort(save(list(zip(*rows_of(clean), strict=True))))
