"""A study of simulated totals beside R's pROC and metafor, and what weights and sites cost.

Usage: totals_speed.py [RSCRIPT]
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from speed import row
from timing import ASDSCREEN, in_turn

HERE = Path(__file__).parent


def with_sites(frame, random):
    return frame.assign(site=random.choice([*"ABCDEFGH"], len(frame)))


def beside_r(rscript, n_people, folder, random):
    is_case = random.random(n_people) < 0.4
    trait = 1.5 * is_case + random.normal(size=n_people)
    totals = {
        name: (mean + spread * (trait + random.normal(0, 0.6, n_people))).round().clip(0)
        for name, mean, spread in (("srs_total", 60, 20), ("scq_total", 12, 4))
    }
    path = folder / f"totals-{n_people}.csv"
    with_sites(pd.DataFrame(totals | {"outcome": 1 * is_case}), random).to_csv(path, index=False)
    ours = [*ASDSCREEN, "study", path, "--out", path.with_suffix("")]
    row(f"{n_people:,} people", *in_turn([rscript, HERE / "totals.R", path], ours))


def design_cost(folder, random):
    plain, designed = folder / "plain.csv", folder / "designed.csv"
    subprocess.run([sys.executable, HERE / "simulated.py", plain, "1000000", "demo"], check=True)
    frame = with_sites(pd.read_csv(plain), random)
    weights = random.uniform(1, 5, len(frame)).round(2)
    frame.assign(survey_weight=weights).to_csv(designed, index=False)
    studies = ([*ASDSCREEN, "study", p, "--out", p.with_suffix("")] for p in (plain, designed))
    row("A million people with weights and sites, against the same without", *in_turn(*studies))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for rscript in sys.argv[1:]:
            for size in (1_000, 100_000):
                beside_r(rscript, size, Path(scratch), np.random.default_rng(0))
        design_cost(Path(scratch), np.random.default_rng(0))
