import numpy as np
import pandas as pd
import pytest

from asdscreen.features import FactorOptions, analyse_structure


@pytest.fixture
def traits():
    """Eight normal columns: the first four load 0.75 on one factor and the rest on another."""
    random = np.random.default_rng(0)
    common = np.repeat(random.normal(size=(600, 2)), 4, axis=1)
    values = 0.75 * common + np.sqrt(1 - 0.75**2) * random.normal(size=common.shape)
    return pd.DataFrame(values, columns=list("abcdefgh"))


@pytest.fixture
def answers(traits):
    return traits.apply(lambda column: np.digitize(column, [-0.5, 0.3, 1.0])).astype(float)


@pytest.fixture(scope="session")
def analyse(make_cohort):
    def analyse(frame, *, items=None, is_case=None, group=None, **options):
        is_case = np.arange(len(frame)) % 2 if is_case is None else is_case
        items = tuple(map(str, frame)) if items is None else items
        cohort = make_cohort(frame, is_case, items=items, group=group)
        return analyse_structure(cohort, FactorOptions(**options))

    return analyse
