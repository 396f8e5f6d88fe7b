import os
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import settings

from asdscreen.core import Cohort, Column, ItemSum, Outcome, Role, Source

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
# pytest -m hypothesis --hypothesis-profile thorough
settings.register_profile("thorough", settings.get_profile("seeded"), max_examples=2000)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of public data and reference outputs that lies beside the checkout."""
    if not (SHARED / "data").is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "needs the reference data in ../shared"
        )
    return SHARED


@pytest.fixture
def symlink():
    """Make a symbolic link, which Windows allows only some users and Wine only pretends to."""

    def make(path, target):
        with suppress(OSError):
            path.symlink_to(target, target.is_dir())
        if not path.is_symlink():
            pytest.skip("needs symbolic links")

    return make


@pytest.fixture(scope="session")
def make_cohort():
    """Build a cohort with the roles given, so that a test does not depend on finding them."""

    def make(frame, is_case, *, items=(), cutoff=None, person=None, group=None):
        frame = pd.DataFrame(frame).rename(columns=str)
        numeric = frame.select_dtypes(["number", "bool"]).columns
        frame = frame.astype({name: float if name in numeric else "category" for name in frame})
        person = np.arange(len(frame)) if person is None else pd.factorize(np.asarray(person))[0]
        roles = [Column(name, Role.ITEM if name in items else Role.COVARIATE) for name in frame]
        return Cohort(
            frame=frame.assign(outcome=np.asarray(is_case, float)).set_axis(
                pd.RangeIndex(1, len(frame) + 1)
            ),
            columns=(*roles, Column("outcome", Role.OUTCOME)),
            outcome=Outcome("outcome", "1", "0"),
            is_case=np.asarray(is_case, bool),
            person=person,
            group=person if group is None else pd.factorize(np.asarray(group))[0],
            features=tuple(frame),
            source=Source("simulated", simulated=True),
            sums=(ItemSum("Item", tuple(items), cutoff),) if len(items) else (),
        )

    return make
