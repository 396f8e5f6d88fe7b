import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from asdscreen.audit import Severity, find_overlap


@pytest.fixture
def people(simulate, rng):
    answers, is_case = simulate.clean(rng, 900)
    age, town = rng.integers(18, 70, 900), rng.choice(list("abcdefgh"), 900)
    return answers, is_case, age, town, rng.random(900) < 0.5


@pytest.mark.parametrize("n_shared", [0, 100, 400])
def test_shared_people_are_found_across_renamed_and_recoded_columns(simulate, people, n_shared):
    answers, is_case, age, town, male = (each[:400] for each in people)
    first = simulate.cohort(answers, is_case, age=age, town=town, sex=np.where(male, "m", "f"))
    answers, is_case, age, town, male = (each[400 - n_shared :] for each in people)
    second = simulate.cohort(answers, is_case, edad=age, lugar=np.char.upper(town), varon=male)
    overlap = find_overlap(first, second)
    assert overlap.is_shared[:n_shared].all()
    assert overlap.n_people == pytest.approx(n_shared, rel=0.05)
    assert (overlap.finding is None) == (n_shared == 0)


def test_equal_answers_to_a_short_form_prove_nothing(simulate, people):
    answers, is_case, *_ = people
    halves = [simulate.cohort(answers[part::2], is_case[part::2]) for part in (0, 1)]
    overlap = find_overlap(*halves)
    assert overlap.finding is None
    assert overlap.unresolved.severity is Severity.NOTE
    assert "a few shared people would not show" in overlap.unresolved.message


def test_ten_shared_people_are_found_or_suspected_from_age_and_sex(simulate, rng):
    n_raised = 0
    for _ in range(10):
        answers, is_case = simulate.answers(rng, 590), rng.random(590) < 0.5
        age, sex = rng.integers(18, 70, 590), rng.choice(["f", "m"], 590)
        files = (slice(300), slice(290, None))
        overlap = find_overlap(
            *(simulate.cohort(answers[i], is_case[i], age=age[i], sex=sex[i]) for i in files)
        )
        said = overlap.finding or overlap.unresolved
        assert said.columns
        n_raised += said.severity is not Severity.NOTE
    assert n_raised >= 7


def test_files_with_nothing_in_common_are_said_not_to_be_compared(make_cohort):
    files = (make_cohort({name: np.arange(20)}, np.arange(20) % 2) for name in "ab")
    assert find_overlap(*files).unresolved.code == "not-compared"


def test_a_few_equal_answers_to_a_long_form_are_enough(simulate, rng):
    answers, is_case = simulate.clean(rng, 200, 25, top=4)
    first = simulate.cohort(answers[:103], is_case[:103])
    overlap = find_overlap(first, simulate.cohort(answers[100:], is_case[100:]))
    assert np.flatnonzero(overlap.is_shared).tolist() == [0, 1, 2]


@pytest.mark.parametrize("n_shared", [10, 30])
def test_a_few_shared_people_among_300(simulate, people, n_shared):
    answers, is_case, age, town, male = (each[:300] for each in people)
    first = simulate.cohort(answers, is_case, age=age, town=town, sex=np.where(male, "m", "f"))
    answers, is_case, age, town, male = (each[300 - n_shared :][:300] for each in people)
    overlap = find_overlap(first, simulate.cohort(answers, is_case, a=age, b=town, c=male))
    assert overlap.is_shared[:n_shared].all()
    assert overlap.n_people <= n_shared + 2


@given(st.integers(2, 60), st.integers(2, 60), st.integers(1, 12), st.integers(0, 99))
@example(54, 2, 10, 85)
@example(51, 28, 9, 50)
@example(34, 14, 2, 6)
def test_unrelated_files_of_any_shape_share_nobody(simulate, n_first, n_second, n_items, seed):
    rng = np.random.default_rng(seed)

    def cohort(n):
        answers = np.where(rng.random((n, n_items)) < 0.05, np.nan, rng.random((n, n_items)) < 0.4)
        age = np.where(rng.random(n) < 0.2, np.nan, rng.integers(4, 12, n))
        return simulate.cohort(answers, np.arange(n) % 2, age=age, sex=rng.choice(["f", "m"], n))

    assert find_overlap(cohort(n_first), cohort(n_second)).n_people == 0
