import numpy as np
import pytest

from asdscreen.core import Plan
from asdscreen.study import conduct


@pytest.fixture(scope="module")
def description(make_cohort):
    columns = {
        "age": [*range(19), np.nan],
        "town": ["Aix"] * 8 + ["Bath"] * 9 + ["Cork"] * 2 + ["Derry"],
    }
    cohort = make_cohort(columns, np.arange(20) < 10)
    return conduct(cohort, "audit", Plan(), "").description


def test_a_number_is_described_by_outcome(description):
    age = description.participants.iloc[0]
    assert age[["positive_mean", "negative_mean", "negative_n", "missing"]].tolist() == [
        4.5,
        14,
        9,
        1,
    ]
    assert age["smd"] == pytest.approx(-9.5 / np.sqrt((55 / 6 + 7.5) / 2))


def test_categories_that_could_point_to_a_person_are_pooled(description):
    towns = description.participants.iloc[1:].set_index("level")
    assert towns["all_n"].to_dict() == {"Bath": 9, "Aix": 8, "(rarer values)": 3}
    assert towns.loc["Aix", ["positive_share", "negative_share"]].tolist() == [0.8, 0]


def test_every_column_is_listed_with_its_gaps(description):
    gaps = description.columns.set_index("column")["missing"]
    assert gaps.to_dict() == {"age": 1, "town": 0, "outcome": 0}


def test_a_number_known_for_a_few_people_is_not_summarised(make_cohort):
    income = [51_234, *[np.nan] * 9, *range(10)]
    cohort = make_cohort({"income": income}, np.arange(20) < 10)
    [row] = conduct(cohort, "audit", Plan(), "").description.participants.itertuples()
    assert (row.positive_n, row.negative_mean) == (1, 4.5)
    assert np.isnan([row.positive_mean, row.positive_median, row.smd]).all()
