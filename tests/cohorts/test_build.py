import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from asdscreen.cohorts import build_cohort, simulate_table
from asdscreen.core import InputError, Reading
from asdscreen.tables import load_table

ITEMS = [f"qchat{n}" for n in range(1, 11)]


def build(source, **choices):
    return build_cohort(load_table(source), Reading(**choices))


def exclusions(cohort):
    return {column.name: column.exclusion for column in cohort.excluded}


@pytest.fixture
def frame():
    return simulate_table().frame.dropna().drop(columns=["child_id", "qchat_total"])


@pytest.mark.parametrize(
    ("file", "rows", "cases", "instrument"),
    [
        ("Autism-Child-Data.arff", 292, 141, "aq10-child"),
        ("Autism-Adolescent-Data.arff", 104, 63, "aq10-adolescent"),
        ("Autism-Adult-Data.arff", 704, 189, "aq10-adult"),
        ("child-2018.csv", 509, 257, "aq10-child"),
        ("adult-2018.csv", 1118, 358, "aq10-adult"),
        ("toddler-2018.csv", 1054, 728, "qchat10"),
        ("polish-qchat.sav", 252, 135, "qchat25"),
        ("wild/adult-descriptive-item-names.csv", 609, 180, "aq10-adult"),
    ],
)
def test_public_sets_need_no_options(shared, file, rows, cases, instrument):
    cohort = build(shared / "data" / file)
    assert (cohort.n_people, cohort.n_cases, cohort.instrument.id) == (rows, cases, instrument)
    assert cohort.features == cohort.items
    assert [total.mismatched_rows for total in cohort.totals] == [()]
    assert not cohort.copies.grouped


def test_the_polish_short_form_and_leaks(shared):
    cohort = build(shared / "data/polish-qchat.sav", instrument="qchat10", features="all")
    total = cohort.frame[list(cohort.items)].sum(axis=1)
    assert roc_auc_score(cohort.is_case, total) == pytest.approx(0.937, abs=5e-4)
    assert {"child_id", "sibling_withASD", "qchat3recode"} <= set(exclusions(cohort))
    assert "birthweight" in cohort.features


def test_copies_in_a_padded_file_are_grouped(shared):
    copies = build(shared / "data/wild/mixed-1985.csv").copies
    assert copies.grouped
    assert (copies.n_found - copies.n_by_chance) / 1985 == pytest.approx(0.26, abs=0.02)


def test_the_simulated_cohort_has_the_published_accuracy():
    cohort = build_cohort(simulate_table(100_000))
    referred = cohort.frame["qchat_total"] >= cohort.instrument.cutoff
    assert referred[cohort.is_case].mean() == pytest.approx(0.91, abs=0.01)
    assert 1 - referred[~cohort.is_case].mean() == pytest.approx(0.89, abs=0.01)


def test_items_alone_are_grouped_only_when_pasted(frame):
    frame = frame[[*ITEMS, "diagnosis"]]
    assert not build(frame).copies.grouped
    first, second = np.split(build(pd.concat([frame, frame], ignore_index=True)).group, 2)
    np.testing.assert_equal(first, second)


def test_totals_are_found_in_any_scale(frame):
    total = frame[ITEMS].sum(axis=1)
    made = {
        "a": total / 10,
        "b": ((total - total.mean()) / total.std()).round(2),
        "c": np.log1p(total),
        "d": np.where(total > 5, "high", "low"),
        "e": frame[ITEMS[:4]].sum(axis=1),
    }
    apgar = np.random.default_rng(1).integers(5, 11, len(frame))
    cohort = build(frame.assign(**made, apgar_score=apgar))
    assert exclusions(cohort) == dict.fromkeys(made, "total-score")


def test_positions_need_a_coding(frame):
    positions = frame.assign(**(frame[ITEMS] * 3 + 1)).assign(qchat10=4 - 3 * frame["qchat10"])
    with pytest.raises(InputError, match="--coding positions"):
        build(positions)
    np.testing.assert_equal(
        build(positions, coding="positions").frame[ITEMS].values, frame[ITEMS].values
    )


def test_worded_headers_and_answers_of_an_unknown_instrument(frame):
    words = {
        f"Q{n}. Some made up wording?": frame[f"qchat{n}"].map({0: "No", 1: "YES"})
        for n in (3, 1, 2, 5, 4)
    }
    cohort = build(pd.DataFrame(words).assign(diagnosis=frame["diagnosis"]))
    assert (cohort.items, cohort.instrument) == (("Q1", "Q2", "Q3", "Q4", "Q5"), None)
    np.testing.assert_equal(cohort.frame["Q3"].values, frame["qchat3"].values)


def test_people_with_several_rows_and_no_items():
    person = np.repeat(np.arange(40), 4)
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(160, 400))).add_prefix("f")
    frame = frame.join(pd.DataFrame({"subject": person, "label": person % 2}))
    cohort = build(frame)
    assert (cohort.n_people, len(cohort.features)) == (40, 400)
    frame.loc[0, "label"] = 1
    with pytest.raises(InputError, match="--person none"):
        build(frame)
    assert build(frame, person="none").n_people == 160


def test_outcome_spellings_and_gaps(frame):
    cohort = build(frame.iloc[:100].assign(diagnosis=["Yes", "y", "NO", None, "unknown"] * 20))
    assert (cohort.n_rows, cohort.n_cases, cohort.n_without_outcome) == (60, 40, 40)
    with pytest.raises(InputError, match="only one class"):
        build(frame.assign(diagnosis="yes"))


def test_stand_ins_and_impossible_values(frame):
    frame = frame.assign(therapy=frame["age_months"].where(frame["diagnosis"] == "autistic"))
    frame.loc[frame.index[0], ["qchat1", "age_months"]] = [7, -99]
    cohort = build(frame, keep=(" THERAPY",))
    assert [(c.name, c.exclusion) for c in cohort.kept] == [("therapy", "outcome-proxy")]
    assert [cells.values for cells in cohort.invalid] == [("7",), ("-99",)]
