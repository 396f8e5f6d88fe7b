"""How often DIF is flagged in simulated groups that differ on the trait, and how often the
intervals and the verdict on one trait are right.
"""

from dataclasses import replace

import numpy as np
from graded import answers, item_bank

import asdscreen
from asdscreen.core import Plan
from asdscreen.features import Consistency, mcdonald_omega
from asdscreen.screening.items import examine_items

NORMAL, MIXED = {}, {"lead": 0, "spread": 1, "cases": (0.65, 0.35)}
# Items, answers, people in each group, their traits, and runs.
SETTINGS = (
    (10, 2, 1_000, NORMAL, 1_000),
    (10, 4, 1_000, NORMAL, 300),
    (25, 5, 1_000, NORMAL, 100),
    (10, 4, 1_000, MIXED, 200),
    (10, 4, 400, NORMAL, 200),
    (10, 2, 125, NORMAL, 200),
    (10, 5, 30, NORMAL, 200),
)


def covers(low, high, value):
    return np.mean((np.asarray(low) <= value) & (value <= np.asarray(high)))


def rates(n_items, n_answers, n_people, traits, n_runs):
    bank = item_bank(n_items, n_answers)
    cohort = asdscreen.read_cohort(answers(0, bank, n_people), outcome="none", instrument="none")

    def analysed(seed, shifts=0.0):
        table = answers(seed, bank, n_people, shifts=shifts, **traits)
        frame = cohort.frame.assign(**{n: table[n].to_numpy(float) for n in cohort.items})
        return examine_items(replace(cohort, frame=frame), Plan())

    many = answers(0, bank, 100_000, **traits).drop(columns="sex").to_numpy(float)
    omega = mcdonald_omega(Consistency.of(many)).value
    runs = []
    for run in range(n_runs):
        # Each item takes its turn, up and then down.
        item, sign = run % n_items, (-1) ** (run // n_items)
        shifts = 0.5 * sign * (np.arange(n_items) == item)
        alike = analysed(2 * run + 1)
        shifted = analysed(2 * run + 2, shifts).dif
        if alike.dif_by[0].obstacle or shifted.empty:
            continue
        runs.append(
            (
                shifted["flagged"][item],
                shifted["power"][item],
                alike.dif["flagged"].any(),
                covers(alike.dif["effect_low"], alike.dif["effect_high"], 0),
                covers(alike.omega.low, alike.omega.high, omega),
                alike.model.fits is False,
            )
        )
    return len(runs), np.mean(runs, axis=0)


def main() -> None:
    print(
        "| Items × answers | People a group | Runs | Half a logit flagged | Stated power | "
        "No DIF, any flag | Effect's interval holds | Omega's holds | One trait rejected |"
    )
    print("| --- " * 9 + "|")
    for n_items, n_answers, n_people, traits, n_runs in SETTINGS:
        n_runs, shares = rates(n_items, n_answers, n_people, traits, n_runs)
        people = f"{n_people:,}{', with cases' * bool(traits)}"
        cells = " | ".join(f"{each:.1%}" for each in shares)
        print(f"| {n_items} × {n_answers} | {people} | {n_runs} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
