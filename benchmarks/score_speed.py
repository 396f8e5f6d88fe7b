"""Whole-process time and peak memory of `score`, beside pandas reading and writing the file.

Usage: score_speed.py [ROWS], on simulated forms with one answer in a hundred blank.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import ASDSCREEN, in_turn

from asdscreen.instruments import FORMS

COPY = "import sys, pandas; pandas.read_csv(sys.argv[1]).to_csv(sys.argv[2], index=False)"
READ = "import sys, pandas; pandas.read_csv(sys.argv[1])"
FILES = (("qchat10", "words"), ("aq50", "positions"))
ROWS_AT_ONCE = 50_000


def simulate(path: Path, instrument: str, spelling: str, n_rows: int) -> None:
    """Write in blocks: a child process's peak memory starts from this one's."""
    random = np.random.default_rng(0)
    for start in range(0, n_rows, ROWS_AT_ONCE):
        n = min(ROWS_AT_ONCE, n_rows - start)
        columns = {
            "id": [f"P{number:07}" for number in range(start, start + n)],
            "age": random.integers(17, 26, n),
            "weight": random.normal(30, 5, n).round(2),
        }
        for number, key in enumerate(FORMS[instrument].keys, 1):
            answers = key.answers if spelling == "words" else "123456"[: len(key.answers)]
            cells = random.choice(list(answers), n)
            columns[f"q{number}"] = np.where(random.random(n) < 0.01, "", cells)
        pd.DataFrame(columns).to_csv(path, index=False, header=not start, mode="a")


def main(n_rows: int, scratch: Path) -> None:
    print("| File | pandas, s | score, s | Ratio | Peak MB |\n| --- | --- | --- | --- | --- |")
    for instrument, spelling, size in [(*FILES[0], 1000), *((*file, n_rows) for file in FILES)]:
        path = scratch / f"{instrument}-{size}.csv"
        simulate(path, instrument, spelling, size)
        # A small file is held to a bare import and read.
        peer = [sys.executable, "-c", COPY if size > 1000 else READ, path, scratch / "copy.csv"]
        ours = [*ASDSCREEN, "score", path, "--instrument", instrument, "--out", scratch / "out.csv"]
        ours += [] if spelling == "words" else ["--coding", spelling]
        (theirs, _), (seconds, megabytes) = in_turn(peer, ours)
        print(
            f"| {size:,} {instrument}, {spelling} | {theirs:.2f} | {seconds:.2f} "
            f"| {seconds / theirs:.1f} | {megabytes:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, Path(folder))
