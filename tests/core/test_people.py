import numpy as np
import pandas as pd


def test_a_person_is_their_mean_number_and_commonest_category(make_cohort):
    cohort = make_cohort(
        {"pitch": [1, 10, 3, np.nan, 5], "phone": ["b", None, "a", None, "a"]},
        [1, 0, 1, 0, 1],
        person=["x", "y", "x", "y", "x"],
    )
    people = cohort.people
    assert (cohort.n_rows, cohort.n_people, cohort.n_cases) == (5, 2, 1)
    assert people.frame.index.tolist() == [1, 2]
    assert people.frame["pitch"].tolist() == [3, 10]
    assert people.frame["phone"].iloc[0] == "a"
    assert pd.isna(people.frame["phone"].iloc[1])
    assert people.is_case.tolist() == [True, False]
