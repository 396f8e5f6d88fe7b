"""How ids and outcome codes fare in two simulated files, as in docs/audit.md and docs/models.md.

Usage: python benchmarks/second_file.py [REPEATS [SEED]]
"""

import sys
from collections import Counter

import numpy as np
import pandas as pd

import asdscreen
from asdscreen.audit import find_overlap

ITEMS = [f"Q{number}" for number in range(1, 11)]
SIZES = (40, 100, 300, 1000)
QUICK = {"models": "lr", "save_model": "lr", "folds": 3, "repeats": 1, "prepare": "none"}


def answers(rng, trait):
    chance = 1.5 * trait[:, None] + np.linspace(-1, 1, 10) + rng.logistic(size=(len(trait), 10))
    return (chance > 0).astype(int)


def people(rng, n):
    """Give ten yes/no items whose sum has an AUC near .85, and the trait behind them."""
    is_case = rng.permutation(n) < 0.4 * n
    trait = 1.7 * (is_case - 0.5) + rng.normal(size=n)
    frame = pd.DataFrame(answers(rng, trait), columns=ITEMS)
    return frame.assign(
        age=rng.integers(18, 60, n),
        sex=rng.choice(["f", "m"], n),
        diagnosis=np.where(is_case, "ASD", "control"),
    ), trait


def shared(rng, n, n_shared, *, change="one", alone=False, respelt=False, numbered=False):
    """Give two files, of which the second starts with people from the first."""
    everyone, trait = people(rng, 2 * n)
    everyone.insert(0, "child_id", [f"K{number}" for number in rng.permutation(2 * n) + 1])
    if numbered:
        everyone["child_id"] = np.r_[:n, :n] + 1
        taken = np.r_[:n_shared, n + n_shared : 2 * n]
    else:
        taken = np.r_[:n_shared, n : 2 * n - n_shared]
    first, second = everyone[:n], everyone.iloc[taken].reset_index(drop=True)
    cells = second[ITEMS].to_numpy(copy=True)
    if change == "one":
        cells[np.arange(n_shared), rng.integers(10, size=n_shared)] ^= 1
    else:
        cells[:n_shared] = answers(rng, trait[:n_shared])
    second[ITEMS] = cells
    if respelt:
        second.insert(0, "subject", [f" k-{text[1:]:0>5}" for text in second.pop("child_id")])
    return first, second.drop(columns=["age", "sex"] * alone), n_shared


def strangers(rng, n, *, by=None, in_turn=False, drawn=False):
    def site():
        frame = people(rng, n)[0].assign(total=lambda frame: frame[ITEMS].sum(axis=1))
        frame = frame.sort_values(by) if by else frame
        frame = frame.assign(sex=np.resize(["f", "m"], n)) if in_turn else frame
        numbers = rng.choice(20 * n, n, replace=False) if drawn else np.arange(n) + 1
        return frame.assign(child_id=[f"K{number}" for number in numbers])

    return site(), site(), 0


IDS = {
    "A fifth shared, one answer changed": lambda rng, n: shared(rng, n, n // 5),
    "The same, with ids spelt and named otherwise": lambda rng, n: shared(
        rng, n, n // 5, respelt=True
    ),
    "The same, without age and sex": lambda rng, n: shared(rng, n, n // 5, alone=True),
    "A fifth shared, all answers given afresh": lambda rng, n: shared(rng, n, n // 5, change="all"),
    "Three shared, one answer changed": lambda rng, n: shared(rng, n, 3),
    "One shared, one answer changed": lambda rng, n: shared(rng, n, 1),
    "Both number from 1; a fifth are the same people": lambda rng, n: shared(
        rng, n, n // 5, numbered=True
    ),
    "Strangers numbered from 1": strangers,
    "Strangers numbered by outcome and age": lambda rng, n: strangers(
        rng, n, by=["diagnosis", "age"]
    ),
    "Strangers numbered by total": lambda rng, n: strangers(rng, n, by="total"),
    "Strangers, girls and boys in turn": lambda rng, n: strangers(rng, n, in_turn=True),
    "Strangers with numbers drawn from one range": lambda rng, n: strangers(rng, n, drawn=True),
}


def id_verdict(first, second, n_shared):
    overlap = find_overlap(asdscreen.read_cohort(first), asdscreen.read_cohort(second))
    if not overlap.finding:
        is_warned = overlap.unresolved and overlap.unresolved.severity == "warning"
        return "nobody, with a warning" if is_warned else "nobody"
    is_exact = overlap.n_people == overlap.is_shared[:n_shared].sum() == n_shared
    return "exactly those shared" if is_exact else "some"


def code_verdicts(rng, n):
    def coded(case, other):
        return people(rng, n)[0].replace({"diagnosis": {"ASD": case, "control": other}})

    training = coded("1", "2")
    model = asdscreen.run_study(training, positive=1, **QUICK).model
    for kind, second in (("the same", coded("1", "2")), ("reversed", coded("2", "1"))):
        for command in ("validate", "--external"):
            try:
                if command == "validate":
                    model.validate(second)
                else:
                    asdscreen.run_study(training, positive=1, external=second, **QUICK)
                yield f"{command}, codes {kind}", "figures"
            except asdscreen.InputError as error:
                yield f"{command}, codes {kind}", f"asks for {error.option}"


def show(counts):
    print(pd.Series(counts).unstack(fill_value=0, sort=False).to_string(), flush=True)


def main(repeats=20, seed=2028):
    rng = np.random.default_rng(seed)
    sizes = np.repeat(SIZES, repeats).tolist()
    show(Counter((kind, n, id_verdict(*make(rng, n))) for kind, make in IDS.items() for n in sizes))
    show(Counter((kind, n, said) for n in sizes for kind, said in code_verdicts(rng, n)))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
