"""How often the audit finds resampled rows, rightly and wrongly, as in docs/audit.md.

Usage: python benchmarks/resampling_rates.py [REPEATS [SEED]]

Each repeat simulates every form with every kind of honest clump and of resampling. For resampled
noise that is not critical, it gives the AUC that extremely randomised trees reach on held-out
groups, which is .5 if nothing leaks.
"""

import runpy
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.metrics import roc_auc_score

import asdscreen
from asdscreen.evaluation import CrossValidation

TEST_SUPPORT = Path(__file__).parents[1] / "tests" / "cohorts" / "copies" / "conftest.py"

cohorts = runpy.run_path(str(TEST_SUPPORT))["Cohorts"]()


def between(rng, low, high):
    return np.exp(rng.uniform(np.log(low), np.log(high)))


def honest(rng, form, clump):
    n_people = int(between(rng, 60, 3000))
    n_cases = max(12, int(n_people * rng.uniform(0.05, 0.7)))
    shift, covariates = rng.choice([0, 1, 2.5]), rng.random() < 0.4
    frame = cohorts.honest(rng, n_cases, n_people - n_cases, form, shift, clump, covariates)
    return verdict(frame, is_noise=False)


def resampled(rng, form, method):
    fewer = int(between(rng, 20, 250))
    sizes = rng.permutation([fewer, int(fewer * between(rng, 1.7, 15))])
    shift, covariates = rng.choice([0, 0, 2]), rng.random() < 0.3
    frame = cohorts.honest(rng, *sizes, form, shift, covariates=covariates)
    return verdict(cohorts.resampled(rng, frame, method), is_noise=shift == 0)


def verdict(frame, is_noise):
    cohort = asdscreen.read_cohort(frame, outcome="diagnosis")
    critical = cohort.copies.untraced
    auc = held_out_auc(cohort) if is_noise and not critical else np.nan
    return critical, cohort.copies.grouped and not critical, auc


def held_out_auc(cohort):
    cells = cohort.frame[list(cohort.features)].fillna(cohort.frame.median()).to_numpy()
    trees, aucs = ExtraTreesClassifier(20, min_samples_leaf=2, random_state=0), []
    for fold in CrossValidation(4, 1).split(cohort, 0):
        trees.fit(cells[fold.train], cohort.is_case[fold.train])
        risk = trees.predict_proba(cells[fold.test])[:, 1]
        aucs.append(roc_auc_score(cohort.is_case[fold.test], risk))
    return np.mean(aucs)


def run(rng, draw, kinds, repeats):
    cases = product(cohorts.FORMS, kinds, range(repeats))
    rows = [(form, kind, *draw(rng, form, kind)) for form, kind, _ in cases]
    return pd.DataFrame(rows, columns=["form", "kind", "critical", "grouped", "auc"])


def main(repeats=20, seed=2027):
    rng = np.random.default_rng(seed)
    table = run(rng, honest, cohorts.CLUMPS, repeats)
    print(f"Of {len(table):,} honest cohorts:")
    print(table.groupby("kind", sort=False)[["critical", "grouped"]].sum().to_string(), flush=True)
    table = run(rng, resampled, cohorts.METHODS, repeats)
    table["missed"] = ~(table["critical"] | table["grouped"])
    cells = table.groupby(["form", "kind"], sort=False)
    for name in ("critical", "grouped", "missed"):
        print(f"\nOf {repeats} resampled cohorts, {name}:")
        print(cells[name].sum().unstack(sort=False).to_string())
    print("\nMean AUC on noise, where not critical:")
    print(cells["auc"].mean().unstack(sort=False).to_string(float_format="%.2f", na_rep=""))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
