"""How often the audit calls an outcome circular, rightly and wrongly, as in docs/audit.md.

Usage: python benchmarks/audit_rates.py DATA [REPEATS [SEED]]

DATA is a folder with polish-qchat.csv, toddler-2018.csv and adult-2018.csv.
"""

import runpy
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import asdscreen

SIZES = (30, 60, 120, 250, 2000)
FORMS = ((5, 1), (10, 1), (25, 4), (50, 1))
KINDS = ("case-control", "continuum", "independent")
PREVALENCES = (0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.6)
SHORT_FORM = np.array([1, 2, 5, 6, 9, 10, 15, 17, 19, 25]) - 1

TEST_SUPPORT = Path(__file__).parents[1] / "tests" / "audit" / "conftest.py"

simulate = runpy.run_path(str(TEST_SUPPORT))["Simulator"](make_cohort=None)


def real_samples(rng, n, files):
    """Give a name, answers, outcomes and an instrument for each sample of real answers."""
    polish, toddlers, adults = (file.sample(n, random_state=rng) for file in files)
    long, diagnosed = polish.filter(regex=r"^qchat\d+recode").clip(0, 4).values, polish.group == 1
    yield "True: Polish diagnoses, 25 items", long, diagnosed.values, None
    yield "True: Polish diagnoses, Q-CHAT-10", long[:, SHORT_FORM] >= 2, diagnosed.values, "qchat10"
    for name, file, cutoff, form in (
        ("Toddler", toddlers, 4, "qchat10"),
        ("Adult", adults, 7, "aq10-adult"),
    ):
        answers = file.filter(regex=r"^A\d+").values
        yield f"Rule: {name} app file", answers, answers.sum(axis=1) >= cutoff, form
        yield f"Rule: {name} app file, form unknown", answers, answers.sum(axis=1) >= cutoff, None
    yield "Rule: Polish answers, total of 39", long, long.sum(axis=1) >= 39, None


def true_outcomes(rng, n):
    for auc in (0.8, 0.95, 0.99, 0.998):
        for kind in KINDS:
            n_items, top = FORMS[rng.integers(len(FORMS))]
            answers, is_case = simulate.clean(rng, n, n_items, auc, kind, top)
            order = np.argsort([np.arange(n), is_case, answers.sum(axis=1)][rng.integers(3)])
            yield f"True: AUC {auc}", answers[order], is_case[order], None
    answers, is_case = simulate.clean(rng, n, auc=0.95)
    yield "True: AUC 0.95, 3% mislabelled", answers, is_case ^ (rng.random(n) < 0.03), None
    skipped = rng.random(answers.shape) < rng.beta(0.2, 1.5, (n, 1))
    yield "True: AUC 0.95, many blanks", np.where(skipped, np.nan, answers), is_case, None
    answers = simulate.answers(rng, n)
    weighted = answers @ rng.uniform(0.5, 1.5, 10)
    for noise in (0.5, 0.25):
        risk = weighted + noise * weighted.std() * rng.normal(size=n)
        yield f"True: weighted sum + {noise} SD of noise", answers, simulate.rule(rng, risk), None


def strong_cohorts(rng, n_cohorts):
    """Give tables of every size from a population in which the sum has an AUC of about .98."""
    n_items, top = rng.choice([5, 10, 15, 25, 50]), rng.choice([1, 1, 2, 3, 4])
    prevalence, kind = rng.choice(PREVALENCES), rng.choice(KINDS)
    answers, is_case = simulate.clean(rng, 10_000, n_items, 0.98, kind, top, prevalence)
    group = "2% to 10%" if prevalence <= 0.1 else "20% to 60%"
    for n in SIZES * n_cohorts:
        n_cases = max(round(prevalence * n), 2)
        cases, others = np.flatnonzero(is_case), np.flatnonzero(~is_case)
        drawn = np.r_[rng.choice(cases, n_cases, False), rng.choice(others, n - n_cases, False)]
        order = [rng.random(n), is_case[drawn], answers[drawn].sum(axis=1)][rng.integers(3)]
        drawn = drawn[np.argsort(order)]
        for name, frame in (
            ("items", as_items(answers[drawn])),
            ("totals alone", as_totals(rng, answers[drawn])),
        ):
            frame = frame.assign(**covariates(rng, is_case[drawn]))
            yield f"True: AUC 0.98, {group} cases, {name}", n, frame, is_case[drawn], None


def as_items(answers):
    return pd.DataFrame(answers.astype(float)).rename(columns=lambda i: f"item{i + 1}")


def as_totals(rng, answers):
    """Give the sum as it is, or continuous, or skewed; sometimes with two subscales."""
    total = answers.sum(axis=1)
    smooth = total + rng.uniform(-0.5, 0.5, len(total))
    skewed = np.exp((smooth - total.mean()) / smooth.std())
    frame = pd.DataFrame({"total": [total, total, smooth, skewed][rng.integers(4)]})
    if rng.random() < 0.4:
        return frame.assign(social=answers[:, ::2].sum(axis=1), play=answers[:, 1::2].sum(axis=1))
    return frame


def covariates(rng, is_case):
    """Give none, or age, sex and site; sometimes with a subtype and a service for cases."""
    n = len(is_case)
    columns = {
        "age": rng.integers(4, 18, n),
        "sex": np.where(rng.random(n) < np.where(is_case, 0.8, 0.5), "M", "F"),
        "site": rng.choice(["north", "south", "east", "west"], n),
        "dsm_iv": rng.integers(1, 5, n) * (is_case & (rng.random(n) < rng.uniform(0.8, 1))),
        "therapy": rng.random(n) < np.where(is_case, rng.uniform(0.8, 1), rng.uniform(0, 0.05)),
    }
    return dict(list(columns.items())[: rng.choice([0, 3, 5])])


def totals_alone(rng, n, files):
    is_case = rng.permutation(n) < 0.45 * n
    total = (45 + 11 * (rng.normal(size=n) + 4 * is_case)).round()
    yield "True: a total alone, groups 4 SD apart", total, is_case
    if n > len(files[0]):
        return
    adults = files[2].sample(n, random_state=rng).Score.values
    yield "Rule: Adult app file, total alone", adults, adults >= 7
    total = rng.normal(60, 15, n).round()
    yield "Rule: A long total alone", total, simulate.rule(rng, total)
    yield "Rule: A long total alone, 3% changed", total, simulate.rule(rng, total, 0.03)


def rules(rng, n):
    humped = simulate.clean(rng, n, auc=0.97)[0]
    yield "Sum, two humps", humped, simulate.rule(rng, humped.sum(axis=1))
    answers, long = simulate.answers(rng, n), simulate.answers(rng, n, 25, 4)
    sums = answers.sum(axis=1)
    yield "Sum", answers, simulate.rule(rng, sums)
    yield "Sum, low is positive", answers, simulate.rule(rng, -sums)
    for changed in (0.02, 0.05):
        yield f"Sum, {changed:.0%} changed", answers, simulate.rule(rng, sums, changed)
    yield "Sum, 4 reversed", np.abs(answers - (rng.permutation(10) < 4)), simulate.rule(rng, sums)
    blanked = np.where(rng.random(answers.shape) < 0.03, np.nan, answers)
    yield "Sum, 3% blanked later", blanked, simulate.rule(rng, sums)
    yield "Sum, one block of two", *stacked(rng, answers, simulate.rule(rng, sums))
    yield "Sum of 25 made 0 or 1", long, simulate.rule(rng, (long >= 2).sum(axis=1))
    weightings = {
        "5 of the 10": rng.permutation(10) < 5,
        "Weights 1 to 3": rng.integers(1, 4, 10),
        "Fractional weights": rng.uniform(0.3, 2, 10),
    }
    for name, weights in weightings.items():
        answers = simulate.answers(rng, n, 10, top=rng.choice([1, 4]))
        yield name, answers, simulate.rule(rng, answers @ weights)
        yield f"{name}, 3% changed", answers, simulate.rule(rng, answers @ weights, 0.03)
    yield "Fractional, one block", *stacked(rng, answers, simulate.rule(rng, answers @ weights))


def stacked(rng, answers, is_case):
    other, truth = simulate.clean(rng, len(answers), auc=0.85, top=answers.max())
    return np.vstack([other, answers]), np.r_[truth, is_case]


def tables(rng, n, files):
    samples = list(true_outcomes(rng, n))
    if n <= len(files[0]):
        samples += real_samples(rng, n, files)
        samples += ((f"Rule: {name}", *sample, None) for name, *sample in rules(rng, n))
    for name, answers, is_case, form in samples:
        yield name, n, as_items(answers), is_case, form
    for name, total, is_case in totals_alone(rng, n, files):
        yield name, n, pd.DataFrame({"total": total}), is_case, None


def verdict(name, n, frame, is_case, form):
    """A rule must be called circular. A true outcome must get no critical finding of any kind."""
    result = asdscreen.audit_cohort(frame.assign(outcome=1 * is_case), instrument=form)
    is_alarm = result.is_circular if name.startswith("Rule") else result.audit.is_critical
    is_doubted = bool({"near-rule", "too-good"} & {finding.code for finding in result.findings})
    return name, n, is_alarm, is_alarm or is_doubted


def main(data, repeats=40, seed=2028):
    names = ("polish-qchat", "toddler-2018", "adult-2018")
    files = [pd.read_csv(Path(data) / f"{name}.csv") for name in names]
    rng = np.random.default_rng(seed)
    rows = [verdict(*each) for n in SIZES for _ in range(repeats) for each in tables(rng, n, files)]
    rows += [verdict(*each) for _ in range(5 * repeats) for each in strong_cohorts(rng, 2)]
    table = pd.DataFrame(rows, columns=["outcome", "people", "% critical", "% or a warning"])
    print(table.groupby(["outcome", "people"], sort=False).size().unstack().iloc[-4:].to_string())
    shares = table.groupby(["outcome", "people"], sort=False).mean().unstack(sort=False)
    print((100 * shares).to_string(float_format="{:.1f}".format, na_rep=""))


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
