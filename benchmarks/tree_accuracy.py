"""Compare each tree learner's cross-validated AUC with scikit-learn's, at default settings.

Usage: python benchmarks/tree_accuracy.py DATA_FOLDER

Both sides get the same five stratified folds and the same seeds. A learner passes if its mean AUC
is within .005 of scikit-learn's, or within the range of scikit-learn's AUCs over the seeds
(highest minus lowest). The exit status is 1 if any does not.
"""

import argparse
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets, ensemble, tree
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

from asdscreen.core import Bools, Floats
from asdscreen.learners import CATALOGUE, make_ready, trees

TOLERANCE = 0.005
N_SEEDS = 5
PAIRS = {
    "cart": (trees.DecisionTree, tree.DecisionTreeClassifier),
    "rf": (trees.RandomForest, ensemble.RandomForestClassifier),
    "et": (trees.ExtraTrees, ensemble.ExtraTreesClassifier),
    "adaboost": (trees.AdaBoost, ensemble.AdaBoostClassifier),
    "gbm": (trees.GradientBoosting, ensemble.GradientBoostingClassifier),
}

DataSet = tuple[str, Floats, Bools]


def public_sets(folder: Path) -> Iterator[DataSet]:
    for name, columns, outcome, positive in [
        ("adult-2018.csv", r"^A\d+$", "Class", "YES"),
        ("child-2018.csv", r"^(A[1-5]|Age|Sex|Ethnicity|Residence)$", "Class", "YES"),
        ("polish-qchat.csv", r"^qchat\d+recode$", "group", 1),
        ("wild/kaggle-synthetic-train.csv", r"_Score$|^(age|result|ethnicity)$", "Class/ASD", 1),
    ]:
        frame = pd.read_csv(folder / name)
        features = pd.get_dummies(frame.filter(regex=columns)).astype(float)
        yield (
            name,
            features.fillna(features.median()).to_numpy(),
            frame[outcome].eq(positive).values,
        )
    table, outcome = datasets.load_breast_cancer(return_X_y=True)
    yield "Wisconsin breast cancer", table, outcome == 0
    table, progression = datasets.load_diabetes(return_X_y=True)
    yield "diabetes, above the median", table, progression > np.median(progression)


def simulated_sets() -> Iterator[DataSet]:
    random = np.random.default_rng(0)

    def trait(n_rows: int, n_features: int, cutoff: float) -> tuple[Floats, Bools]:
        level = random.normal(size=n_rows)
        table = 0.6 * level[:, None] + random.normal(size=(n_rows, n_features))
        return table, level + 0.7 * random.normal(size=n_rows) > cutoff

    table, is_case = trait(6000, 6, 0.5)
    yield "simulated: repeated yes/no rows", (table > 0).astype(float), is_case
    table, is_case = trait(1500, 25, 2.0)
    yield "simulated: 0-4 items, 5% cases", np.digitize(table, [-1, 0, 1, 2]).astype(float), is_case
    table, is_case = trait(6000, 4, 0.0)
    yield "simulated: skewed, continuous", np.exp(table), is_case
    table = random.normal(size=(150, 100))
    yield "simulated: wide, mostly noise", table, table[:, :3].sum(axis=1) > random.normal(size=150)


def cross_validate(learner: type, table: Floats, is_case: Bools) -> tuple[Floats, float]:
    """Return the mean AUC over folds for each seed, and the CPU seconds of fitting and scoring."""
    folds = list(StratifiedKFold(5, shuffle=True, random_state=0).split(table, is_case))
    aucs, seconds = np.empty((N_SEEDS, len(folds))), 0.0
    for seed, fold in np.ndindex(aucs.shape):
        train, test = folds[fold]
        start = time.process_time()
        model = learner(random_state=seed).fit(table[train], is_case[train])
        scores = model.predict_proba(table[test])[:, 1]
        seconds += time.process_time() - start
        aucs[seed, fold] = roc_auc_score(is_case[test], scores)
    return aucs.mean(axis=1), seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of public data sets")
    data_sets = [*public_sets(parser.parse_args().folder), *simulated_sets()]
    make_ready([CATALOGUE["cart"]])
    print("| Data | Learner | AUC | scikit-learn | Gap | Its range | Passes | Times faster |")
    print("| --- " * 8 + "|")
    n_failed = 0
    for name, table, is_case in data_sets:
        for learner, pair in PAIRS.items():
            (ours, our_time), (theirs, their_time) = (
                cross_validate(side, table, is_case) for side in pair
            )
            gap, spread = ours.mean() - theirs.mean(), np.ptp(theirs)
            passes = abs(gap) <= max(TOLERANCE, spread)
            n_failed += not passes
            print(
                f"| {name} ({len(table)} × {table.shape[1]}) | {learner} | {ours.mean():.4f} "
                f"| {theirs.mean():.4f} | {gap:+.4f} | {spread:.4f} | {'yes' if passes else 'NO'} "
                f"| {their_time / our_time:.1f} |",
                flush=True,
            )
    return int(n_failed > 0)


if __name__ == "__main__":
    sys.exit(main())
