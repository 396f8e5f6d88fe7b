import numpy as np
import pytest

from asdscreen.audit import find_overlap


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
    assert find_overlap(*halves).finding is None


def test_a_few_equal_answers_to_a_long_form_are_enough(simulate, rng):
    answers, is_case = simulate.clean(rng, 200, 25, top=4)
    first = simulate.cohort(answers[:103], is_case[:103])
    overlap = find_overlap(first, simulate.cohort(answers[100:], is_case[100:]))
    assert np.flatnonzero(overlap.is_shared).tolist() == [0, 1, 2]
