"""`answer-weights` against the plain sum on simulated items, tested on 4,000 new people.

With a folder of the public data, it also gives the cross-validated AUC on two real files.

Usage: answer_weights.py [DATA_FOLDER]
"""

import sys
from pathlib import Path

import numpy as np
from scipy.special import logit
from sklearn.metrics import roc_auc_score

import asdscreen
from asdscreen.learners._answer_weights import AnswerWeights
from asdscreen.stats import platt_scaling

N_COHORTS = 30
N_NEW = 2_000
FORMS = ((10, 2), (25, 5))
CASES_AND_OTHERS = ((30, 30), (120, 120), (80, 3_000))
# Each item's slope on the trait, on which cases lead; its own lead; and its cluster's pull.
KINDS = {
    "Equal, one trait": lambda k: (1.3, 0, 0),
    "Equal, independent": lambda k: (0, 0.55, 0),
    "Slopes from 0 to 2.2": lambda k: (np.linspace(0, 2.2, k), 0, 0),
    "Some run backwards": lambda k: (np.linspace(-0.6, 2.4, k), 0, 0),
    "Clusters that overlap": lambda k: (0.8, 0, np.resize([2, 0.5, 1.2, 0], k)),
    "Three items tell": lambda k: (0, 1.2 * (np.arange(k) < 3), 0),
    "Noise": lambda k: (0, 0, 1),
}


def people(random, kind, n_items, n_answers, sizes):
    slopes, leads, pulls = KINDS[kind](n_items)
    is_case = np.repeat([True, False], sizes)
    trait = random.normal(1.6 * is_case)[:, None]
    clusters = random.normal(size=(len(trait), 4))[:, np.arange(n_items) % 4]
    logits = trait * slopes + is_case[:, None] * leads + clusters * pulls
    steps = 0.5 + (np.linspace(-1.6, 1.6, n_answers - 1) if n_answers > 2 else np.zeros(1))
    return np.searchsorted(steps, random.logistic(logits)).astype(float), is_case


def trial(seed, kind, form, sizes):
    """Give the AUC, the sum's, and the calibration slope."""
    random = np.random.default_rng(seed)
    model = AnswerWeights(seed).fit(*people(random, kind, *form, sizes))
    answers, is_case = people(random, kind, *form, (N_NEW, N_NEW))
    score = logit(model.predict_proba(answers)[:, 1])
    aucs = (roc_auc_score(is_case, each) for each in (score, answers.sum(axis=1)))
    return *aucs, platt_scaling(score, is_case)[1]


def main() -> None:
    print("AUC, its gain on the sum, and the median calibration slope, by cases + others")
    print(f"| Items | Form | {' | '.join(f'{a} + {b:,}' for a, b in CASES_AND_OTHERS)} |")
    print("| --- " * (2 + len(CASES_AND_OTHERS)) + "|")
    for kind in KINDS:
        for form in FORMS:
            cells = []
            for sizes in CASES_AND_OTHERS:
                own, plain, slope = np.transpose(
                    [trial(seed, kind, form, sizes) for seed in range(N_COHORTS)]
                )
                cells.append(
                    f"{own.mean():.3f}, {(own - plain).mean():+z.3f}, {np.median(slope):z.2f}"
                )
            print(f"| {kind} | {form[0]} × {form[1]} | {' | '.join(cells)} |", flush=True)
    for folder in map(Path, sys.argv[1:]):
        for name, outcome in (("polish-qchat.csv", "group"), ("waldren-aq28.xlsx", "ASD")):
            result = asdscreen.compare_models(
                folder / name, outcome=outcome, positive="1", models="answer-weights"
            )
            print(name, result.leaderboard[["model", "auc", "auc_low", "auc_high"]], sep="\n")
            print(result.tests.query("metric == 'auc'").to_string())


if __name__ == "__main__":
    main()
