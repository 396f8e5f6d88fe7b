import pandas as pd
import pytest

from asdscreen.audit import find_overlap, run_audit
from asdscreen.cohorts import build_cohort
from asdscreen.core import Reading
from asdscreen.tables import load_table


@pytest.fixture
def read(shared):
    return lambda name, **choices: build_cohort(
        load_table(shared / "data" / name), Reading(**choices)
    )


def findings(cohort):
    return {found.code: found for found in reversed(run_audit(cohort).findings)}


@pytest.mark.parametrize(
    ("name", "cutoff"),
    [
        ("Autism-Child-Data.arff", 7),
        ("Autism-Adolescent-Data.arff", 7),
        ("Autism-Adult-Data.arff", 7),
        ("child-2018.csv", 7),
        ("adult-2018.csv", 7),
        ("toddler-2018.csv", 4),
    ],
)
def test_the_app_files_are_circular(read, name, cutoff):
    found = findings(read(name))
    evidence = found["circular-outcome"].evidence
    assert (evidence["at_least"], evidence["published_cutoff"]) == (cutoff, cutoff - 1)
    assert not {"frequent-pattern", "one-label-block", "reversed-item"} & set(found)


@pytest.mark.parametrize("choices", [{}, {"instrument": "qchat10"}, {"features": "all"}])
def test_the_polish_file_is_not_critical(read, choices):
    audit = run_audit(read("polish-qchat.sav", **choices))
    assert not audit.is_critical
    assert "near-rule" not in {found.code for found in audit.findings}


def test_a_circular_block_then_two_patterns(read):
    found = findings(read("wild/mixed-1985.csv"))
    rule, block = found["circular-outcome"].evidence, found["frequent-pattern"].evidence
    assert rule["first_row"] == 1
    assert 1050 <= rule["last_row"] < 1060
    assert (block["first_row"], block["last_row"]) == (1055, 1985)
    assert (block["people"], block["patterns"]) == (931, 2)


def test_toddlers_all_labelled_no(read):
    found = findings(read("wild/combined-6075.csv"))
    assert "'NO' throughout rows 5,022 to 6,075" in found["one-label-block"].message
    assert found["circular-outcome"].evidence["at_least"] == 7


def test_the_synthetic_file(read):
    found = findings(read("wild/kaggle-synthetic-train.csv"))
    assert "circular-outcome" not in found
    assert found["total-mismatch"].columns == ("result",)
    assert "children among the adults" in found["age-out-of-range"].message


def test_the_2018_children_include_those_of_2017(read):
    overlap = find_overlap(read("Autism-Child-Data.arff"), read("child-2018.csv"))
    assert overlap.n_in_first == 288
    evidence = overlap.finding.evidence
    assert (evidence["people_in_first"], evidence["of_people_in_first"]) == (288, 292)


def test_look_alikes_are_not_left_out_with_the_shared_toddlers(read):
    overlap = find_overlap(read("toddler-2018.csv"), read("wild/combined-6075.csv"))
    assert overlap.is_shared[-1054:].all()
    assert overlap.n_people == 1054


def test_different_toddlers_do_not_overlap(read, shared):
    toddlers = pd.read_csv(shared / "data" / "toddler-2018.csv")
    place, shuffled = toddlers.index, toddlers.sample(frac=1, random_state=0)
    for rows, is_first in [
        (toddlers, place < 527),
        (toddlers, place % 2 == 0),
        (toddlers, shuffled.index < 527),
        (shuffled, place < 527),
    ]:
        halves = (build_cohort(load_table(rows[side])) for side in (is_first, ~is_first))
        assert find_overlap(*halves).finding is None
    assert find_overlap(read("toddler-2018.csv"), read("polish-qchat.sav")).finding is None


def test_the_polish_items_that_run_against_the_key(read):
    found = findings(read("polish-qchat.sav"))
    assert found["reversed-item"].columns == ("qchat18recode", "qchat22recode")


@pytest.mark.parametrize("name", ["Autism-Adolescent-Data.arff", "toddler-2018.csv"])
def test_an_app_files_total_and_label_alone_are_circular(read, name):
    whole = read(name)
    alone = whole.frame[[whole.totals[0].column, whole.outcome.column]]
    assert run_audit(build_cohort(load_table(alone))).circular


@pytest.mark.parametrize("total", ["SRS_RAW_TOTAL", "SCQ_TOTAL"])
def test_abides_subtype_is_a_stand_in_and_no_rule(shared, total):
    frame = pd.read_csv(shared / "data" / "abide1.csv", na_values=[-9999]).dropna(subset=total)
    table = load_table(
        frame[[total, "DSM_IV_TR", "ADI_R_SOCIAL_TOTAL_A", "ADOS_GOTHAM_TOTAL", "DX_GROUP"]]
    )
    cohort = build_cohort(table, Reading(outcome="DX_GROUP", positive=("1",)))
    assert cohort.features == (total,)
    assert not run_audit(cohort).is_critical


def test_a_real_total_that_separates_perfectly(shared):
    scq, groups = (pd.read_csv(shared / "data" / f"bang-{part}.csv") for part in ("scq", "groups"))
    cohort = build_cohort(load_table(scq.merge(groups)[["scq_total", "group"]]))
    assert set(findings(cohort)) == {"too-good", "small-sample"}
