import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import asdscreen

QUICK = {"models": "lr,nb", "folds": 5, "repeats": 2}


@pytest.fixture(scope="session")
def answers():
    """A simulated table, whose identifiers are easy to search for."""
    frame = asdscreen.simulate_cohort(200).frame
    return frame.assign(child_id=[f"kid-{number}x" for number in range(len(frame))])


@pytest.fixture(scope="session")
def sound():
    return asdscreen.run_demo(**QUICK)


@pytest.fixture(scope="session")
def circular(answers):
    labels = np.where(answers["qchat_total"] >= 3, "yes", "no")
    return asdscreen.run_study(answers.assign(diagnosis=labels), **QUICK)


@pytest.fixture(scope="session")
def noise(answers):
    """Shuffled outcomes, on a hold-out, with a learner that cannot be fitted."""
    shuffled = np.random.default_rng(0).permutation(answers["diagnosis"].astype(str))
    models = {"lr": "lr", "Broken": LogisticRegression(solver="none")}
    return asdscreen.run_study(answers.assign(diagnosis=shuffled), models=models, holdout=0.3)


@pytest.fixture(scope="session")
def awkward():
    """No items, many features, and names that could be taken for markup or mathematics."""
    random = np.random.default_rng(0)
    names = ["$x^$ costs", '<script id="a">', "年齢", "Ab " * 60 + "end"]
    names += [f"{first}{second} size" for first in "abcdefgh" for second in "abcdefg"]
    outcome = random.integers(0, 2, 120)
    values = random.normal(size=(120, len(names)))
    values[:, :4] += outcome[:, None]
    frame = pd.DataFrame(values, columns=names).assign(outcome=outcome)
    return asdscreen.run_study(frame, **QUICK)


@pytest.fixture(params=["sound", "circular", "noise", "awkward"])
def study(request):
    return request.getfixturevalue(request.param)
