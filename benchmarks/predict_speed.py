"""Whole-process time and peak memory of `predict`, beside pandas reading and writing the file.

Usage: predict_speed.py [ROWS], on the simulated forms of score_speed.py.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from score_speed import COPY, simulate
from timing import ASDSCREEN, in_turn

CASES = (
    ("qchat10", "words", ("lr", "rf")),
    ("aq50", "positions", ("lr",)),
)
N_TRAINING = 500


def train(instrument: str, spelling: str, model: str, scratch: Path) -> Path:
    path, folder = scratch / f"{instrument}-{model}.csv", scratch / f"{instrument}-{model}"
    simulate(path, instrument, spelling, N_TRAINING)
    diagnosis = np.random.default_rng(0).integers(0, 2, N_TRAINING)
    pd.read_csv(path).assign(diagnosis=diagnosis).to_csv(path, index=False)
    study = [*ASDSCREEN, "study", path, "--instrument", instrument, "--out", folder]
    study += ["--models", model, "--save-model", model, "--repeats", "1", "--prepare", "none"]
    study += [] if spelling == "words" else ["--coding", spelling]
    subprocess.run(study, check=True, capture_output=True)
    return folder / "model.asdmodel"


def main(n_rows: int, scratch: Path) -> None:
    print("| File | Model | pandas, s | predict, s | Ratio | Peak MB |\n" + "| --- " * 6 + "|")
    for instrument, spelling, models in CASES:
        path, out = scratch / f"{instrument}.csv", scratch / "out.csv"
        simulate(path, instrument, spelling, n_rows)
        peer = [sys.executable, "-c", COPY, path, scratch / "copy.csv"]
        for model in models:
            saved = train(instrument, spelling, model, scratch)
            ours = [*ASDSCREEN, "predict", saved, path, "--out", out]
            (theirs, _), (seconds, megabytes) = in_turn(peer, ours)
            print(
                f"| {n_rows:,} {instrument}, {spelling} | {model} | {theirs:.2f} | {seconds:.2f} "
                f"| {seconds / theirs:.1f} | {megabytes:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000, Path(folder))
