"""The graded-response model and DIF beside R's mirt, and the whole command on a million people.

Against mirt, times are processor seconds on one thread, without start-up or reading the file. Ours
are for the whole of `analyse_items`, which also audits and measures reliability.

Usage: item_speed.py DATA_FOLDER [RSCRIPT [MOST_ITEMS]]

Without RSCRIPT, only ours are timed. With MOST_ITEMS, mirt tests so many and its time is scaled up.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from graded import answers, item_bank
from threadpoolctl import threadpool_limits
from timing import ASDSCREEN, measure

import asdscreen


def ours(cohort, dif):
    seconds = []
    for _ in range(3):
        start = time.process_time()
        found = asdscreen.analyse_items(cohort, dif=dif).items
        seconds.append(time.process_time() - start)
    return np.median(seconds), found


def beside_mirt(name, table, scratch, rscript=None, most_items=1_000):
    cohort = asdscreen.read_cohort(table, outcome="none", instrument="none")
    asdscreen.analyse_items(cohort, dif="none")  # Loads every library, so that all are limited.
    with threadpool_limits(1):
        (fit, _), (dif, found) = ours(cohort, "none"), ours(cohort, table.columns[-1])
    print(f"{name}: fit {fit:.2f} s, DIF {dif:.2f} s", flush=True)
    if not rscript:
        return
    n_tested = min(len(cohort.items), int(most_items))
    table.to_csv(scratch / "answers.csv", index=False)
    printed = subprocess.check_output(
        [rscript, Path(__file__).with_name("mirt.R"), scratch / "answers.csv", str(n_tested)],
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
    )
    their_fit, equal, tests, *chi2 = map(float, printed.split())
    their_dif = equal + tests * len(cohort.items) / n_tested
    print(
        f"  mirt: fit {their_fit:.1f} s ({their_fit / fit:.0f} times), DIF {their_dif:.0f} s "
        f"({their_dif / dif:.0f} times) from {n_tested} items; chi-squared differs by "
        f"{np.abs(found.dif['chi2'][:n_tested] - chi2).max():.2f} at most",
        flush=True,
    )


def main() -> None:
    folder, *mirt = sys.argv[1:]
    print(f"Load: {os.getloadavg()[0]:.1f}")
    waldren = asdscreen.read_table(Path(folder) / "waldren-aq28.xlsx").query("Sex < 2")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        beside_mirt("waldren-aq28.xlsx", waldren.filter(regex="^AQ28_|^Sex$"), scratch, *mirt)
        simulated = answers(0, item_bank(50, 4), 5_000, shifts=0.5 * (np.arange(50) % 10 == 0))
        beside_mirt("50 simulated items, 10,000 people", simulated, scratch, *mirt)
        for n_items, n_answers in ((10, 2), (25, 5), (50, 4)):
            file, out = scratch / "million.csv", scratch / f"results-{n_items}"
            answers(0, item_bank(n_items, n_answers), 500_000).to_csv(file, index=False)
            seconds, megabytes = measure([*ASDSCREEN, "items", file, "--out", out])
            print(
                f"A million people, {n_items} items of {n_answers} answers: {seconds:.0f} s, "
                f"{megabytes:,.0f} MB",
                flush=True,
            )


if __name__ == "__main__":
    main()
