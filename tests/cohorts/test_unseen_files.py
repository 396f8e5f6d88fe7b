"""Simulated files as researchers keep them, each with one planted fault or none."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asdscreen.audit import run_audit
from asdscreen.cohorts import OutcomeNeed, build_cohort
from asdscreen.core import InputError, Reading
from asdscreen.tables import load_table


def build(frame, **choices):
    return build_cohort(load_table(frame.reset_index(drop=True)), Reading(**choices))


def exclusions(cohort):
    return {column.name: column.exclusion for column in cohort.excluded}


def study(rng, n=200, n_items=10, top=1):
    """Give a clean table, who is a case, and the sum of the items."""
    is_case = rng.permutation(n) < 0.4 * n
    trait = 2 * (is_case - 0.5) + rng.normal(size=n)
    steps = np.linspace(-2, 2, top + 2)[1:-1, None, None]
    items = pd.DataFrame((trait[:, None] + rng.logistic(size=(n, n_items)) > steps).sum(axis=0))
    frame = items.rename(columns=lambda i: f"item_{i + 1}").assign(
        age=rng.integers(18, 65, n), sex=rng.choice(["F", "M"], n), diagnosis=is_case.astype(int)
    )
    return frame, is_case, items.sum(axis=1)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@settings(max_examples=15 if settings().max_examples < 100 else settings().max_examples)
@given(st.integers(0, 999), st.integers(60, 300), st.integers(6, 25), st.sampled_from([1, 3, 4]))
def test_roles_do_not_depend_on_names_or_order(seed, n, n_items, top):
    rng = np.random.default_rng(seed)
    frame, is_case, total = study(rng, n, n_items, top)
    planted = {
        "total-score": rng.choice([1, 2.5, -1]) * total + rng.integers(50),
        "identifier": [f"K{number}" for number in rng.permutation(n)],
        "outcome-proxy": np.where(is_case, rng.integers(7, 20, n), np.nan),
        "constant": "north",
    }
    names = dict(zip(rng.permutation(["alpha", "beta", "gamma", "delta"]), planted, strict=True))
    frame = frame.assign(**{name: planted[code] for name, code in names.items()})
    frame["iq"] = rng.normal(100 - 8 * is_case, 15).round()
    cohort = build(frame.sample(frac=1, axis=1, random_state=seed), features="all")
    assert exclusions(cohort) == names
    assert (cohort.n_people, cohort.n_cases, len(cohort.items)) == (n, is_case.sum(), n_items)
    assert not run_audit(cohort).is_critical


@pytest.mark.parametrize(
    ("name", "case", "other"),
    [
        ("group", "Autism Spectrum Disorder (ASD)", "Typically developing (TD)"),
        ("Clinical diagnosis (DSM-5)", "1 - Yes", "0 - No"),
        ("best_estimate_diagnosis", "ASD", "No diagnosis"),
        ("outcome", "Diagnosed", "Not diagnosed"),
    ],
)
def test_plain_outcomes_need_no_option(rng, name, case, other):
    frame, is_case, _ = study(rng)
    labels = np.r_[["Not recorded"], np.where(is_case, case, other)[1:]]
    cohort = build(frame.drop(columns="diagnosis").assign(**{name: labels}))
    np.testing.assert_equal(cohort.is_case, is_case[1:])


@pytest.fixture
def visits(rng):
    frame = study(rng, 80)[0]
    return frame.loc[frame.index.repeat(rng.integers(1, 5, 80))]


@pytest.mark.parametrize("name", ["enrolment", "hospital_no", "pt_id"])
def test_numbered_people_with_uneven_visits(visits, name):
    assert build(visits.assign(**{name: visits.index + 100})).n_people == 80


def test_people_known_only_by_name(visits, rng):
    names = np.array(["".join(rng.choice(list("abcdefg"), 8)) for _ in range(80)])
    assert build(visits.assign(who=names[visits.index])).n_people == 80


def test_an_id_on_each_persons_first_row_only_is_refused(visits):
    with pytest.raises(InputError, match="Fill the ids down"):
        build(visits.assign(subject=np.where(visits.index.duplicated(), np.nan, visits.index)))


def test_what_applies_only_to_cases_is_a_stand_in_and_no_person(rng):
    frame, is_case, _ = study(rng)
    told = np.where(is_case, np.char.add(rng.integers(3, 30, 200).astype(str), "y"), "not told")
    cohort = build(frame.assign(told=told))
    assert (cohort.n_people, exclusions(cohort)) == (200, {"told": "outcome-proxy"})


def test_a_score_that_fixes_the_outcome_is_no_person(rng):
    frame = study(rng)[0].assign(srs=rng.normal(60, 12, 200).round())
    assert build(frame.assign(diagnosis=frame.srs > 60)).n_people == 200


def test_leaks_in_a_small_file(rng):
    frame, is_case, _ = study(rng, 24)
    cohort = build(frame.assign(flag=is_case, ados=np.where(is_case, rng.normal(size=24), np.nan)))
    assert exclusions(cohort) == {"flag": "outcome-proxy", "ados": "outcome-proxy"}


def test_totals_that_often_differ_say_so(rng):
    frame, _, total = study(rng)
    slipped = total + (np.arange(200) < 70) * rng.choice([-1, 1], 200)
    cohort = build(frame.assign(a=slipped, b=10 * slipped, total=total - frame.item_10))
    n_wrong = [len(check.mismatched_rows) for check in cohort.totals]
    assert n_wrong == [70, 70, frame.item_10.sum()]
    assert "70 of 200 rows do not match" in cohort.excluded[0].reason


def test_totals_beside_an_empty_item_or_rounded(rng):
    frame, _, total = study(rng)
    part = frame.iloc[:, :4].mean(axis=1).round(1)
    cohort = build(frame.assign(item_7=np.nan, a=total - frame.item_7, b=part))
    assert {check.column: check.mismatched_rows for check in cohort.totals} == {"a": (), "b": ()}


def test_a_few_copies_of_a_long_form_are_grouped(rng):
    frame = study(rng, 200, 25, 4)[0].drop(columns=["age", "sex"])
    assert build(pd.concat([frame, frame[:16]])).group.max() == 199


def test_repeats_that_chance_explains_are_not_reported(rng):
    cohort = build(study(rng, 600)[0])
    assert cohort.copies.n_found
    assert run_audit(cohort).findings == ()


@pytest.mark.parametrize(("gap", "is_kept"), [(4, True), (7, True), (40, False)])
def test_one_telling_feature_among_hundreds(rng, gap, is_kept):
    child = np.arange(240).repeat(3)
    frame = pd.DataFrame(rng.normal(size=(720, 200))).add_prefix("f")
    frame["f7"] += gap * (child % 2)
    cohort = build(frame.join(pd.DataFrame({"child": child, "label": child % 2})))
    assert ("f7" in cohort.features) == is_kept
    assert not run_audit(cohort).is_critical


def test_a_second_coding_of_the_outcome_is_excluded_and_no_rule(rng):
    frame = pd.DataFrame(rng.normal(size=(200, 6))).add_prefix("x").assign(label=[0, 1] * 100)
    audit = run_audit(build(frame.assign(arm=frame.label + 1)))
    assert [found.code for found in audit.findings] == ["outcome-proxy"]


def test_a_rule_on_unnumbered_answers_in_words(rng):
    frame, _, total = study(rng)
    answers = frame.iloc[:, :10].map(["no", "yes"].__getitem__).set_axis([*"abcdefghjk"], axis=1)
    assert "(1 for 'yes')" in run_audit(build(answers.assign(label=total > 5))).circular.message


def test_how_cries_were_recorded_is_no_feature(rng):
    names = ["f0_mean", "zcr_mean", "start", "recording_rate"]
    frame = pd.DataFrame(rng.random((60, 4)), columns=names).assign(label=[0, 1] * 30)
    assert build(frame).features == ("f0_mean", "zcr_mean")


@pytest.mark.parametrize("scale", [10, 1 / 7])
def test_unnumbered_items_beside_a_rescaled_total(scale):
    random = np.random.default_rng(0)
    names = ["gaze", "pointing", "play", "comfort", "words", "gestures", "staring"]
    frame = pd.DataFrame(random.integers(0, 2, (90, 7)), columns=names)
    frame = frame.assign(level=(frame.sum(axis=1) * scale).round(2), label=random.random(90) < 0.5)
    assert build_cohort(load_table(frame)).features == tuple(names)


def test_items_numbered_past_a_thousand_but_not_by_years(rng):
    assert len(build(study(rng, 30, 1002)[0]).items) == 1002
    frame = study(rng, 30)[0].rename(columns={f"item_{n}": f"seen{2010 + n}" for n in range(11)})
    assert build(frame).items == ()


def test_blanks_by_design_do_not_make_rows_look_copied(rng):
    frame = study(rng, 600, 12)[0].drop(columns=["age", "sex"]).astype(float)
    frame.iloc[::2, :3] = frame.iloc[1::2, 9:12] = np.nan
    copies = build(frame).copies
    assert copies.n_by_chance == pytest.approx(copies.n_found, rel=0.25)


def test_too_many_categories_are_refused(rng):
    frame = study(rng, 10_001)[0].assign(tag=[f"t{n}" for n in range(10_001)])
    with pytest.raises(InputError, match=r"10,001 distinct .* limit is 10,000.*'tag'"):
        build(frame, keep=("tag",))
    wide = pd.DataFrame({f"c{n}": rng.permutation(2000) % 1000 for n in range(51)}).map(
        "v{}".format
    )
    with pytest.raises(InputError, match=r"51,000 distinct .* limit is 50,000.*--drop"):
        build(wide.assign(label=rng.random(2000) < 0.5), family="none")


def test_an_outcome_is_done_without_only_as_far_as_the_analysis_allows(rng):
    table = load_table(study(rng)[0].rename(columns={"diagnosis": "wynik"}))
    none = Reading(outcome="none")
    for choices, need in ((Reading(), OutcomeNeed.OPTIONAL), (none, OutcomeNeed.EXPECTED)):
        cohort = build_cohort(table, choices, need)
        assert (cohort.has_outcome, cohort.n_rows, len(cohort.features)) == (False, 200, 10)
    for choices, need in (
        (none, OutcomeNeed.NEEDED),
        (Reading(), OutcomeNeed.EXPECTED),
        (Reading(items=("none",)), OutcomeNeed.OPTIONAL),
    ):
        with pytest.raises(InputError, match="--outcome none"):
            build_cohort(table, choices, need)


def test_an_arff_file_of_answers_alone_keeps_its_last_item(rng):
    table = replace(load_table(study(rng)[0].iloc[:, :10]), declared_outcome="item_10")
    assert len(build_cohort(table, Reading(), OutcomeNeed.OPTIONAL).items) == 10


def two_visits(rng, first_outcome):
    """A screen at 18 months, and the diagnosis on the row of a later visit that has no answers."""
    frame, is_case, _ = study(rng)
    frame = frame.assign(child_id=range(200), diagnosis=np.where(is_case, "ASD", "TD"))
    later = frame[["child_id", "diagnosis"]].assign(visit="36m")
    return pd.concat([frame.assign(visit="18m", diagnosis=first_outcome), later]), frame, is_case


@pytest.mark.parametrize("only", [(), ("visit=18m",)])
@pytest.mark.parametrize("first_outcome", [None, "pending"])
def test_an_outcome_belongs_to_all_of_a_persons_rows(rng, first_outcome, only):
    visits, clean, is_case = two_visits(rng, first_outcome)
    cohort = build(visits, only=only)
    assert cohort.people.is_case.tolist() == is_case.tolist()
    assert cohort.design.verification is None
    items = list(cohort.items)
    assert np.array_equal(cohort.people.frame[items], clean[items])


def test_someone_with_no_outcome_in_any_row_is_left_out(rng):
    visits, _, _ = two_visits(rng, None)
    assert build(visits.iloc[:-5]).n_people == 195


@pytest.mark.parametrize("suspected", ["?ASD", "ASD?", "ASD (?)"])
def test_a_suspected_diagnosis_is_not_a_case(rng, suspected):
    frame, is_case, _ = study(rng)
    frame["diagnosis"] = np.where(frame.index < 10, suspected, np.where(is_case, "ASD", "TD"))
    with pytest.raises(InputError, match="Say which mark a case"):
        build(frame)
    assert build(frame, positive=("ASD",)).is_case.sum() == is_case[10:].sum()


def totals(rng, n=300):
    is_case = rng.random(n) < 0.4
    score = (60 + 28 * is_case + rng.normal(0, 22, n)).round().clip(0)
    return pd.DataFrame({"child_id": range(n), "diagnosis": 1 * is_case, "srs_total": score})


def messages(frame, code):
    return [found.message for found in run_audit(build(frame)).findings if found.code == code]


def test_a_total_with_words_in_its_cells_is_not_studied_as_categories(rng):
    frame = totals(rng).assign(age=rng.integers(4, 18, 300))
    frame["srs_total"] = [f"{x:g} ({'high' if x > 70 else 'low'})" for x in frame["srs_total"]]
    with pytest.raises(InputError, match="text beside the numbers"):
        build(frame)
    assert build(frame, drop=("srs_total",)).features == ("age",)


def test_the_column_that_tells_averaged_rows_apart_is_named(rng):
    frame = totals(rng).assign(sex=rng.choice(["F", "M"], 300))
    teachers = frame.assign(srs_total=rng.permutation(frame["srs_total"]), informant="teacher")
    [message] = messages(pd.concat([frame.assign(informant="parent"), teachers]), "repeated-people")
    assert "mean of their rows" in message
    assert "differ in 'informant'" in message


def test_zeros_that_stand_for_blank_forms_are_told_from_a_real_floor(rng):
    frame = totals(rng)
    assert messages(frame.assign(srs_total=frame["srs_total"] * (frame.index >= 45)), "zero-totals")
    for floor in (0, 40, 60, 80):
        floored = frame.assign(srs_total=(frame["srs_total"] - floor).clip(0))
        assert not messages(floored, "zero-totals")


def test_a_date_under_a_screens_name_is_no_total(rng):
    frame = totals(rng).assign(SCQ=[f"2020-01-{day:02}" for day in rng.integers(1, 29, 300)])
    assert build(frame).features == ("srs_total",)


def test_an_outcome_is_not_lent_to_the_same_number_at_another_site(rng):
    frame = totals(rng).assign(site=np.repeat(["A", "B"], 150), child_id=[*range(150)] * 2)
    is_assessed = (frame["child_id"] % 2 == 0) == (frame["site"] == "A")
    cohort = build(frame.assign(diagnosis=frame["diagnosis"].where(is_assessed)))
    assert cohort.n_rows == cohort.n_people == 150


@pytest.mark.parametrize("name", ["n", "Count", "Number of children"])
def test_a_frequency_table_gives_its_people(rng, name):
    people = totals(rng)[["srs_total", "diagnosis"]].assign(srs_total=lambda x: x.srs_total // 10)
    cohort = build(people.value_counts().reset_index(name=name))
    found = cohort.frame[["srs_total", "diagnosis"]].value_counts().sort_index()
    assert found.tolist() == people.value_counts().sort_index().tolist()
    assert cohort.features == ("srs_total",)


def test_a_count_among_peoples_own_rows_repeats_nobody(rng):
    people = totals(rng).assign(count=rng.integers(1, 9, 300))
    for frame in (people, people.drop(columns="child_id")):
        assert build(frame).n_rows == 300


def test_a_row_with_only_the_assessment_takes_its_persons_verification_weight(rng):
    frame = totals(rng, 1000)
    is_assessed = (frame["srs_total"] >= 80) | (rng.random(1000) < 0.2)
    wide = build(frame.assign(diagnosis=frame["diagnosis"].where(is_assessed)))
    visits = [frame[is_assessed].drop(columns="srs_total"), frame.drop(columns="diagnosis")]
    long = build(pd.concat(visits))
    assert wide.design.verification
    assert long.people.sampling.weights == pytest.approx(wide.people.sampling.weights)
