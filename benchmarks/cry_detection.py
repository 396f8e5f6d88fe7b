"""Whether SSI finds an invented sign in real cries, and nothing where there is nothing.

Usage: python benchmarks/cry_detection.py DONATE_A_CRY_FOLDER [SEEDS]

The recordings are named childNNN_*. They have no autism labels: every outcome here is invented.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

import asdscreen
from asdscreen import audio
from asdscreen.learners.bags import SubsetInstance

SETTINGS = audio.CrySettings()
QUICK = {"folds": 10, "repeats": 1, "permutations": 0}


def modulated(samples: np.ndarray, start: float, end: float) -> np.ndarray:
    """Swing the 1-2 kHz band by 6 dB each way at 25 Hz, between two times."""
    hz = np.fft.rfftfreq(len(samples), 1 / audio.RATE)
    band = np.fft.irfft(np.fft.rfft(samples) * ((hz >= 1000) & (hz <= 2000)), len(samples))
    time = np.arange(len(samples)) / audio.RATE
    gain = 10 ** (6 / 20 * np.sin(2 * np.pi * 25 * time))
    return samples + band * (gain - 1) * ((start <= time) & (time < end))


def with_sign(units: pd.DataFrame, folder: Path, seed: int) -> pd.DataFrame:
    """Modulate two units of half of the children, and analyse those recordings afresh."""
    random = np.random.default_rng(seed)
    children = units["child"].unique()
    cases = random.choice(children, len(children) // 2, replace=False)
    chosen = units[units["child"].isin(cases)].groupby("child").sample(2, random_state=seed)
    tables = [units[~units["file"].isin(chosen["file"])]]
    for file, own in chosen.groupby("file"):
        samples = audio.read_samples(folder / str(file))
        for start, end in zip(own["start"], own["end"], strict=True):
            samples = modulated(samples, start, end)
        found = audio.analyse_samples(samples, audio.RATE)
        if isinstance(found, audio.Units):
            features = pd.DataFrame(found.features, columns=audio.feature_names(SETTINGS))
            tables.append(features.assign(child=own["child"].iloc[0]))
    table = pd.concat(tables, ignore_index=True)[["child", *audio.feature_names(SETTINGS)]]
    return table.copy().assign(outcome=table["child"].isin(cases))


def on_real_cries(folder: Path, n_seeds: int) -> None:
    files = sorted(folder.glob("child*"))
    listing = pd.DataFrame({"file": files, "child": [file.name.split("_")[0] for file in files]})
    units = audio.extract_features(audio.list_recordings(listing.astype(str))).units.copy()
    several = units[units.groupby("child")["child"].transform("size") >= 5]
    print(f"{units['child'].nunique()} children, {several['child'].nunique()} with five units")
    figures, n_confounded = defaultdict(list), 0
    for seed in range(n_seeds):
        children = units["child"].unique()
        cases = np.random.default_rng(seed).choice(children, len(children) // 2, replace=False)
        for name, table in (
            ("invented sign", with_sign(several, folder, seed)),
            ("random outcomes", units.assign(outcome=units["child"].isin(cases))),
        ):
            study = asdscreen.run_cry_study(table, models="wsi-majority,lr", seed=seed, **QUICK)
            board = study.leaderboard.set_index("model")
            figures[name].append(board[["auc", "sensitivity", "specificity"]])
            n_confounded += any(found.code == "recording-confound" for found in study.findings)
    for name, boards in figures.items():
        summary = pd.concat(boards).groupby("model").agg(["mean", "min", "max"])
        print(f"\n{name}, {n_seeds} seeds\n{summary.round(3).to_string()}")
    print(f"\nrecording-confound raised in {n_confounded} of those {2 * n_seeds} studies")
    by_phone = units.assign(outcome=units["file"].str.endswith(".caf"))
    study = asdscreen.run_cry_study(by_phone, models="lr", **QUICK)
    print("Outcome equal to the phone type:", [found.code for found in study.findings])


def in_simulation() -> None:
    """Plant the paper's two groups, 27 and 17 of 360 units, 6 SD out among 400 features."""
    n_found, flags = 0, defaultdict(list)
    for seed in range(50):
        random = np.random.default_rng(seed)
        values, person = random.normal(size=(360, 400)), np.arange(360) // 18
        first, second = np.arange(27), np.arange(17)
        values[first % 8 * 18 + first // 8, 0] += 6
        values[(3 + second % 7) * 18 + 10 + second // 7, 1] += 6
        model = SubsetInstance().fit(values, person < 10, person)
        n_found += {0, 1} <= set(model.rules_.feature)
        for size in (3, 20):
            others = random.normal(size=(200 * size, 400))
            flags[size].append(model.predict(others, np.arange(len(others)) // size).mean())
    print(f"Simulated: both signals found in {n_found} of 50 runs")
    for size, shares in flags.items():
        print(f"Simulated: false flags at {size} units a child {np.mean(shares):.1%}")


if __name__ == "__main__":
    in_simulation()
    on_real_cries(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if len(sys.argv) > 2 else 5)
