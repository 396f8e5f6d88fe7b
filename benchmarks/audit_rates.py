"""The audit's error rates on simulated cohorts, as given in docs/audit.md.

Usage: python benchmarks/audit_rates.py [REPEATS [SEED [PEOPLE]]]
"""

import runpy
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

import asdscreen

SIZES = (30, 60, 100, 250, 1000, 5000)
FORMS = ((5, 1), (10, 1), (25, 4), (50, 1))
AUCS = (0.7, 0.9, 0.97, 0.99, 0.995)
KINDS = ("case-control", "continuum", "independent")

TEST_SUPPORT = Path(__file__).parents[1] / "tests" / "audit" / "conftest.py"

simulate = runpy.run_path(str(TEST_SUPPORT))["Simulator"](make_cohort=None)


def codes(answers, is_case, **covariates):
    frame = pd.DataFrame(answers, columns=[f"item{i + 1}" for i in range(answers.shape[1])])
    audit = asdscreen.audit_cohort(frame.assign(outcome=is_case.astype(int), **covariates))
    return {finding.code for finding in audit.findings}


def ordered(rng, answers, is_case):
    sums = answers.sum(axis=1)
    keys = [(), (), (is_case,), (sums,), (sums, is_case), (~is_case, sums)][rng.integers(6)]
    order = np.lexsort(keys) if keys else slice(None)
    return answers[order], is_case[order]


def clean_cohorts(rng, repeats):
    rows = []
    for _, n, (n_items, top), auc, kind in product(range(repeats), SIZES, FORMS, AUCS, KINDS):
        answers, is_case = ordered(rng, *simulate.clean(rng, n, n_items, auc, kind, top))
        found = codes(answers, is_case, site=rng.choice(list("abc"), n))
        rows += [(n, auc, code) for code in ("cohorts", *found)]
    table = pd.DataFrame(rows, columns=["people", "auc", "code"])
    print(pd.crosstab(table.code, table.people), pd.crosstab(table.code, table.auc), sep="\n")


def plain_rules(rng, n):
    answers, long = simulate.answers(rng, n), simulate.answers(rng, n, 25, 4)
    sums = answers.sum(axis=1)
    for changed in (0, 0.03, 0.05):
        yield f"sum of 10, {changed:.0%} changed", answers, simulate.rule(rng, sums, changed)
    for form in (simulate.answers(rng, n, 5), simulate.answers(rng, n, 50), long):
        yield f"sum of {form.shape[1]}", form, simulate.rule(rng, form.sum(axis=1))
    yield "25 made 0 or 1", long, simulate.rule(rng, (long >= 2).sum(axis=1))
    yield "10 of those", long, simulate.rule(rng, (long >= 2) @ (1 * (rng.permutation(25) < 10)))
    yield "4 reversed", np.abs(answers - (rng.permutation(10) < 4)), simulate.rule(rng, sums)
    blanked = np.where(rng.random(answers.shape) < 0.03, np.nan, answers)
    yield "3% blank", blanked, simulate.rule(rng, sums)
    yield "sum, one block", *stacked(rng, answers, simulate.rule(rng, sums))
    second = simulate.answers(rng, n)
    yield "two cut-offs", np.vstack([answers, second]), np.r_[sums >= 7, second.sum(axis=1) >= 4]


def fitted_rules(rng, n):
    weightings = {
        "5 of 10": rng.permutation(10) < 5,
        "weights 1-3": rng.integers(1, 4, 10),
        "fractional": rng.uniform(0.3, 2, 10),
    }
    for top, (name, weights) in product((1, 4), weightings.items()):
        answers, name = simulate.answers(rng, n, 10, top), f"0-{top}, {name}"
        yield name, answers, simulate.rule(rng, answers @ weights)
        yield f"{name}, 3% changed", answers, simulate.rule(rng, answers @ weights, 0.03)
        yield f"{name}, one block", *stacked(rng, answers, simulate.rule(rng, answers @ weights))


def stacked(rng, answers, is_case):
    other, truth = simulate.clean(rng, len(answers), auc=0.85, top=answers.max())
    return np.vstack([other, answers]), np.r_[truth, is_case]


def rules(rng, repeats, n_people):
    rows = [
        (name, n, "circular-outcome" in codes(answers, is_case))
        for _, n, kind in product(range(20 * repeats), (n_people,), (plain_rules, fitted_rules))
        for name, answers, is_case in kind(rng, n)
    ]
    table = pd.DataFrame(rows, columns=["rule", "people", "called"])
    print((100 * table.groupby(["rule", "people"], sort=False).called.mean()).unstack().round())


def main(repeats=1, seed=0, n_people=250):
    clean_cohorts(np.random.default_rng(seed), repeats)
    rules(np.random.default_rng(seed), repeats, n_people)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
