"""Write a simulated table for the benchmarks.

Usage: simulated.py PATH ROWS KIND. KIND is `demo`, `continuous`, `wide`, or ITEMSxMOST as in 25x4.
It is a process of its own because a child's peak memory starts from its parent's.
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import expit

import asdscreen


def simulate(n_rows: int, kind: str) -> pd.DataFrame:
    if kind == "demo":
        return asdscreen.simulate_cohort(n_rows).frame
    random = np.random.default_rng(0)
    is_case = random.random(n_rows) < 0.3
    trait = (random.normal(size=n_rows) + 1.8 * is_case)[:, None]
    if kind == "wide":
        cells = (trait * (np.arange(2_000) < 20) / 3 + random.normal(size=(n_rows, 2_000))).round(4)
        return pd.DataFrame(cells).add_prefix("m").assign(Class=np.where(is_case, "YES", "NO"))
    if kind == "continuous":
        cells = (trait * random.random(30) + random.normal(size=(n_rows, 30))).round(4)
    else:
        n_items, most = map(int, kind.split("x"))
        cells = random.binomial(most, expit(trait * random.uniform(0.3, 1.5, n_items) - 1))
    names = [f"Q{number}" for number in range(1, cells.shape[1] + 1)]
    return pd.DataFrame(cells, columns=names).assign(Class=np.where(is_case, "YES", "NO"))


if __name__ == "__main__":
    path, rows, kind = sys.argv[1:]
    simulate(int(rows), kind).to_csv(path, index=False)
