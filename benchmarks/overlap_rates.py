"""How often shared people are found in two simulated files of 300, as in docs/audit.md.

Usage: python benchmarks/overlap_rates.py [REPEATS [SEED]]
"""

import sys
from itertools import product

import numpy as np
import pandas as pd
from audit_rates import simulate

import asdscreen
from asdscreen.audit import find_overlap

AGES = {"52 ages": (18, 70), "8 ages": (4, 12)}


def verdict(rng, ages, n_shared):
    people = pd.DataFrame(simulate.answers(rng, 600)).rename(columns=lambda i: f"item{i + 1}")
    people = people.assign(age=rng.integers(*ages, 600), sex=rng.choice(["f", "m"], 600))
    files = people[:300], people[300 - n_shared :][:300]
    overlap = find_overlap(*(asdscreen.read_cohort(file, outcome="none") for file in files))
    said = overlap.finding or overlap.unresolved
    return said.severity.value if said else "nothing"


def main(repeats=100, seed=2027):
    rng = np.random.default_rng(seed)
    rows = [
        (name, n_shared, verdict(rng, AGES[name], n_shared))
        for name, n_shared, _ in product(AGES, (0, 10, 30), range(repeats))
    ]
    table = pd.DataFrame(rows, columns=["ages", "shared", "said"])
    print(pd.crosstab([table.ages, table.shared], table.said))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
