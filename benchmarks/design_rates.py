"""Simulated families, surveys, two-stage studies and sites: do intervals hold, and is noise caught?

Usage: design_rates.py [COHORTS_FOR_INTERVALS [COHORTS_FOR_NOISE]]
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import asdscreen
from asdscreen.screening.accuracy import judge_scores

CUTOFF = 60
QUICK = {"folds": 5, "repeats": 1, "jobs": 1}


def people(random, is_case, shared=0.0, own=1.0):
    score = 50 + 10 * (1.5 * is_case + shared + own * random.normal(size=len(is_case)))
    return pd.DataFrame({"srs_total": score.round(), "outcome": is_case.astype(float)})


def families(random, n=300):
    family = np.arange(n) // 3
    liability, shared = random.normal(size=(2, n))[:, family]
    is_case = liability + 0.6 * random.normal(size=n) > 0.4
    return people(random, is_case, 0.85 * shared, 0.53).assign(family_id=family)


def survey(random, n=2_000):
    frame = people(random, random.random(n) < 0.2)
    chance = (0.08 + 0.4 * expit((frame["srs_total"] - 60) / 4)) * random.uniform(0.5, 1.5, n)
    return frame.assign(survey_weight=1 / chance)[random.random(n) < chance]


def two_stage(random, n=4_000):
    frame = people(random, random.random(n) < 0.05)
    is_seen = (frame["srs_total"] >= CUTOFF) | (random.random(n) < 0.1)
    return frame.assign(outcome=frame["outcome"].where(is_seen))


def coverage(design, n_cohorts):
    """A case's score, and any other's, have the same distribution in all three designs."""
    random = np.random.default_rng(0)
    score, is_case = people(random, np.arange(2_000_000) % 2 == 0).to_numpy().T
    referred = score >= CUTOFF
    truth = (
        roc_auc_score(is_case, score),
        referred[is_case == 1].mean(),
        1 - referred[is_case == 0].mean(),
    )
    held = []
    for _ in range(n_cohorts):
        frame = design(random)
        [total] = judge_scores(asdscreen.read_cohort(frame), None, {}, seed=0).scores
        model = asdscreen.compare_models(frame, models="lr", **QUICK).comparison.models
        [model] = [each for each in model if each.learner.id == "lr"]
        at = total.at(CUTOFF)
        found = (total.auc, at.sensitivity, at.specificity, model.metrics["auc"])
        held.append([e.low <= t <= e.high for e, t in zip(found, (*truth, truth[0]), strict=True)])
    return np.mean(held, axis=0)


def answers(random, latent, is_case, **others):
    points = (1.5 + latent + random.normal(0, 0.6, latent.shape)).round().clip(0, 3).astype(int)
    frame = pd.DataFrame(points, columns=[f"q{n + 1}" for n in range(latent.shape[1])])
    return frame.assign(outcome=is_case.astype(int), **others)


def related_noise(random, n=300, has_ids=True):
    family = np.arange(n) // 3
    is_case = (random.random(n) < 0.4)[family] ^ (random.random(n) < 0.1)
    latent = 1.5 * random.normal(size=(n, 20))[family]
    return answers(random, latent, is_case, **({"family_id": family} if has_ids else {}))


def related_noise_without_ids(random):
    return related_noise(random, has_ids=False)


def site_noise(random, n=400):
    site = random.integers(4, size=n)
    is_case = random.random(n) < np.array([0.1, 0.3, 0.7, 0.9])[site]
    latent = 0.4 * (site[:, None] - 1.5) + random.normal(0, 0.5, (n, 1)) + np.zeros(10)
    return answers(random, latent, is_case, site=np.array([*"ABCD"])[site])


def age_noise(random, n=400):
    is_case = random.random(n) < 0.4
    age = random.normal(30 + 12 * is_case, 7).round()
    latent = (age[:, None] - 35) / 12 + random.normal(0, 0.4, (n, 1)) + np.zeros(10)
    return answers(random, latent, is_case, age_months=age)


def sound_sites(random):
    n, n_sites = random.integers(150, 800), random.integers(3, 12)
    site = random.integers(n_sites, size=n)
    is_case = random.random(n) < random.uniform(0.25, 0.65, n_sites)[site]
    frame = people(random, is_case, random.normal(0, 0.25, n_sites)[site])
    return frame.assign(
        site=[f"S{each}" for each in site],
        age=random.uniform(4, 17, n).round(1),
        sex=np.where(random.random(n) < 0.5 + 0.3 * is_case, "m", "f"),
    )


def main(n_for_intervals=500, n_for_noise=50):
    print("| Design | AUC | Sensitivity | Specificity | `lr`'s AUC |")
    for design in (families, survey, two_stage):
        shares = " | ".join(f"{each:.1%}" for each in coverage(design, n_for_intervals))
        print(f"| {design.__name__} | {shares} |", flush=True)
    random = np.random.default_rng(1)
    for design in (related_noise, related_noise_without_ids, site_noise, age_noise):
        results = (
            asdscreen.compare_models(design(random), models="lr,knn,rf", **QUICK).to_dict()
            for _ in range(n_for_noise)
        )
        n_endorsed = sum(each["recommended"] is not None for each in results)
        print(f"{design.__name__}: recommended in {n_endorsed} of {n_for_noise}", flush=True)
    audits = (asdscreen.audit_cohort(sound_sites(random)) for _ in range(n_for_intervals))
    n_flagged = sum(any(f.code == "confounding" for f in each.findings) for each in audits)
    print(f"sound_sites: confounding in {n_flagged} of {n_for_intervals}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
