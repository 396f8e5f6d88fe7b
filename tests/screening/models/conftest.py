import numpy as np
import pandas as pd
import pytest

import asdscreen
from asdscreen.audit import Audit
from asdscreen.cohorts import simulate_table
from asdscreen.evaluation import HoldOut, compare
from asdscreen.learners import choose_learners, with_preparations
from asdscreen.screening.decisions import DecisionPlan, decide
from asdscreen.screening.models import finalise


@pytest.fixture(scope="session")
def people():
    """Simulated children, with items, a number, categories and gaps."""
    random = np.random.default_rng(0)
    frame = simulate_table(120, seed=1).frame.drop(columns=["qchat_total", "born_preterm"])
    frame["weight"] = random.normal(11, 1, len(frame))
    frame["region"] = random.choice(["north", "south", "west"], len(frame))
    frame.loc[::17, "weight"] = frame.loc[5::23, "region"] = np.nan
    return frame.reset_index(drop=True)


@pytest.fixture(scope="session")
def fit():
    """Give a cohort's final model and its learner, without the rest of a study."""

    def fit(cohort, label, *findings, **asked):
        if isinstance(cohort, pd.DataFrame):
            cohort = asdscreen.read_cohort(cohort)
        learner_id, _, preparation = label.partition("+")
        learners = choose_learners(cohort, [learner_id, "lda"][: 1 + (learner_id == "cutoff")])
        learners = with_preparations(learners, cohort, [preparation or "none"])
        comparison = compare(cohort, learners, HoldOut(0.3), n_jobs=1)
        decisions = decide(cohort, comparison, DecisionPlan.of(cohort, **asked), seed=0, n_jobs=1)
        final = finalise(
            Audit(cohort, findings), comparison, decisions, label, seed=0, n_jobs=1, versions={}
        )
        [model] = (each for each in comparison.models if each.learner.label == label)
        return final.model, model.predictions.final_learner

    return fit
