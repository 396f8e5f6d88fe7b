"""The error rates in docs/audit.md. Slow, so run only by name: pytest -s tests/audit/rates.py."""

import os
from itertools import product

import numpy as np
import pandas as pd

REPEATS = int(os.environ.get("REPEATS", "1"))
SEED = int(os.environ.get("SEED", "0"))
SIZES = (30, 60, 100, 250, 1000, 5000)
FORMS = ((5, 1), (10, 1), (25, 4), (50, 1))


def ordered(rng, answers, is_case):
    sums = answers.sum(axis=1)
    keys = [(), (), (is_case,), (sums,), (sums, is_case), (~is_case, sums)][rng.integers(6)]
    order = np.lexsort(keys) if keys else slice(None)
    return answers[order], is_case[order]


def test_clean_cohorts(simulate):
    rng, rows = np.random.default_rng(SEED), []
    kinds = ("case-control", "continuum", "independent")
    for _, n, (n_items, top), auc, kind in product(
        range(REPEATS), SIZES, FORMS, (0.7, 0.9, 0.97, 0.99, 0.995), kinds
    ):
        answers, is_case = ordered(rng, *simulate.clean(rng, n, n_items, auc, kind, top))
        found = simulate.findings(answers, is_case, site=rng.choice(list("abc"), n))
        rows += [(n, auc, code) for code in ("cohorts", *found)]
        if "circular-outcome" in found:
            print(n, n_items, auc, kind, found["circular-outcome"].message[:200])
    table = pd.DataFrame(rows, columns=["n", "auc", "code"])
    print(pd.crosstab(table.code, table.n), pd.crosstab(table.code, table.auc), sep="\n")
    counts = table.code.value_counts()
    assert counts.get("circular-outcome", 0) < 0.01 * counts["cohorts"]


def rules(simulate, rng, n):
    answers, long = simulate.answers(rng, n), simulate.answers(rng, n, 25, 4)
    sums = answers.sum(axis=1)
    yield "sum of 10", answers, simulate.rule(rng, sums)
    yield "3% changed", answers, simulate.rule(rng, sums, 0.03)
    yield "5% changed", answers, simulate.rule(rng, sums, 0.05)
    for form in (simulate.answers(rng, n, 5), simulate.answers(rng, n, 50)):
        yield f"sum of {form.shape[1]}", form, simulate.rule(rng, form.sum(axis=1))
    yield "sum of 25 (0-4)", long, simulate.rule(rng, long.sum(axis=1))
    yield "25 dichotomised", long, simulate.rule(rng, (long >= 2).sum(axis=1))
    yield (
        "10 of 25 dichotomised",
        long,
        simulate.rule(rng, (long >= 2)[:, rng.permutation(25) < 10].sum(axis=1)),
    )
    some = answers @ (rng.permutation(10) < 5)
    yield "5 of 10", answers, simulate.rule(rng, some)
    yield "5 of 10, 3% changed", answers, simulate.rule(rng, some, 0.03)
    yield "weights 1-3", answers, simulate.rule(rng, answers @ rng.integers(1, 4, 10))
    yield "real weights", answers, simulate.rule(rng, answers @ rng.uniform(0.3, 2, 10))
    yield "4 reversed", np.abs(answers - (rng.permutation(10) < 4)), simulate.rule(rng, sums)
    blanked = np.where(rng.random(answers.shape) < 0.03, np.nan, answers)
    yield "3% blank", blanked, simulate.rule(rng, sums)
    other, is_case = simulate.clean(rng, n, auc=0.85)
    yield "block", np.vstack([other, answers]), np.r_[is_case, simulate.rule(rng, sums)]
    second = simulate.answers(rng, n)
    yield "two cut-offs", np.vstack([answers, second]), np.r_[sums >= 7, second.sum(axis=1) >= 4]


def test_rules(simulate):
    rng, rows = np.random.default_rng(SEED), []
    for _, n in product(range(10 * REPEATS), SIZES[1:-1]):
        for name, answers, is_case in rules(simulate, rng, n):
            found = simulate.findings(answers, is_case)
            called = "circular-outcome" in found
            rows.append((name, n, called, called or "near-rule" in found))
    table = pd.DataFrame(rows, columns=["rule", "n", "called", "warned"])
    print((100 * table.groupby(["rule", "n"], sort=False).mean()).unstack().round().to_string())
    assert table.called[table.n >= 250].mean() > 0.85
