"""How often the intervals on a saved model's card hold what it goes on to do with new people.

Usage: python benchmarks/threshold_coverage.py [SEED]

Each simulated cohort gets a study, and its saved model then screens 20,000 others.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import asdscreen

N_NEW_PEOPLE = 20_000
LEAD = 1.9
"""The cases' lead on the trait behind the answers, in standard deviations."""
# People, the share of cases, cohorts, and the study's options.
SETTINGS = (
    (3_000, 0.02, 20, {}),
    (60, 0.4, 100, {"models": "lr", "prepare": "none", "save_model": "sum"}),
    (60, 0.4, 100, {"models": "lr", "prepare": "none", "save_model": "lr"}),
)


def people(random: np.random.Generator, n_people: int, share: float) -> pd.DataFrame:
    is_case = random.permutation(n_people) < share * n_people
    trait = random.normal(size=n_people) + LEAD * is_case
    answers = trait[:, None] * np.linspace(0.1, 1, 10) + random.normal(size=(n_people, 10)) > 0.8
    frame = pd.DataFrame(answers.astype(int), columns=[f"Q{item}" for item in range(1, 11)])
    return frame.assign(outcome=is_case.astype(int))


def trial(random: np.random.Generator, n_people: int, share: float, options: dict) -> dict:
    study = asdscreen.run_study(people(random, n_people, share), **options)
    with TemporaryDirectory() as folder:
        study.model.save(Path(folder, "model.asdmodel"))
        model = asdscreen.load_model(Path(folder, "model.asdmodel"))
    new = people(random, N_NEW_PEOPLE, share)
    is_referred = model.predict(new.drop(columns="outcome")).results["result"] == "refer"
    referred = is_referred.groupby(new["outcome"].to_numpy()).mean()
    found = {"auc": model.card.metrics["auc"].value}
    for name, value in (("sensitivity", referred[1]), ("specificity", 1 - referred[0])):
        stated = model.card.metrics[name]
        found |= {name: value, f"{name} held": stated.low <= value <= stated.high}
    return found


def main(seed: int = 0) -> None:
    random = np.random.default_rng(seed)
    for n_people, share, n_cohorts, options in SETTINGS:
        found = pd.DataFrame([trial(random, n_people, share, options) for _ in range(n_cohorts)])
        print(f"{n_cohorts} cohorts of {n_people:,} with {share:.0%} cases, {options}")
        print(found.astype(float).agg(["mean", "min"]).round(3).to_string(), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
