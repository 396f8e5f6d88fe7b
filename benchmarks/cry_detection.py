"""Whether SSI finds an invented sign in real cries, and nothing where there is nothing.

Usage: python benchmarks/cry_detection.py DONATE_A_CRY_FOLDER [SEEDS]

The recordings are named childNNN_*. They have no autism labels: every outcome here is invented.
SSI was designed on the first sign and the Gaussian simulation, with seeds under 100.
"""

import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import asdscreen
from asdscreen import audio
from asdscreen.learners.bags import SubsetInstance

FIRST_SEED = 1000
FEATURES = list(audio.feature_names(audio.CrySettings()))
Sign = Callable[[np.ndarray], np.ndarray]


def flutter(cry: np.ndarray, low: int, high: int, db: int, rate: int) -> np.ndarray:
    hz = np.fft.rfftfreq(len(cry), 1 / audio.RATE)
    band = np.fft.irfft(np.fft.rfft(cry) * ((low <= hz) & (hz <= high)), len(cry))
    swing = np.sin(2 * np.pi * rate * np.arange(len(cry)) / audio.RATE)
    return cry + band * (10 ** (db / 20 * swing) - 1)


def vibrato(cry: np.ndarray, depth: float, rate: int) -> np.ndarray:
    at, step = np.arange(len(cry)), 2 * np.pi * rate / audio.RATE
    return np.interp(at + depth / step * np.sin(step * at), at, cry)


SIGNS: dict[str, Sign] = {
    "1-2 kHz, 6 dB at 25 Hz": partial(flutter, low=1000, high=2000, db=6, rate=25),
    "1-2 kHz, 3 dB at 25 Hz": partial(flutter, low=1000, high=2000, db=3, rate=25),
    "2-3.4 kHz, 9 dB at 15 Hz": partial(flutter, low=2000, high=3400, db=9, rate=15),
    "pitch, 8% at 12 Hz": partial(vibrato, depth=0.08, rate=12),
}


def half_of(units: pd.DataFrame, seed: int) -> np.ndarray:
    children = units["child"].unique()
    return np.random.default_rng(seed).choice(children, len(children) // 2, replace=False)


def with_sign(units: pd.DataFrame, sign: Sign, seed: int) -> pd.DataFrame:
    """Put the sign in two units of half of the children, and analyse those recordings afresh."""
    cases = half_of(units, seed)
    chosen = units[units["child"].isin(cases)].groupby("child").sample(2, random_state=seed)
    tables = [units[~units["file"].isin(chosen["file"])]]
    for file, own in chosen.groupby("file"):
        samples = audio.read_samples(Path(str(file)))
        for start, end in np.rint(own[["start", "end"]].to_numpy() * audio.RATE).astype(int):
            samples[start:end] = sign(samples[start:end])
        found = audio.analyse_samples(samples, audio.RATE)
        if isinstance(found, audio.Units):
            features = pd.DataFrame(found.features, columns=FEATURES)
            tables.append(features.assign(child=own["child"].iloc[0]))
    table = pd.concat(tables, ignore_index=True)[["child", *FEATURES]]
    return table.copy().assign(outcome=table["child"].isin(cases))


def on_real_cries(folder: Path, n_seeds: int) -> None:
    files = sorted(folder.glob("child*"))
    listing = pd.DataFrame({"file": files, "child": [file.name.split("_")[0] for file in files]})
    units = asdscreen.extract_cry_features(listing.astype(str)).units.copy()
    several = units[units.groupby("child")["child"].transform("size") >= 5]
    print(f"{units['child'].nunique()} children, {several['child'].nunique()} with five units")
    checks = {name: partial(with_sign, several, sign) for name, sign in SIGNS.items()}
    checks["random outcomes"] = partial(with_random_outcomes, units)
    run = partial(asdscreen.run_cry_study, models="wsi-majority,lr", repeats=1, permutations=0)
    for name, table in checks.items():
        studies = [run(table(seed), seed=seed) for seed in range(FIRST_SEED, FIRST_SEED + n_seeds)]
        by_model = pd.concat(study.leaderboard for study in studies).groupby("model")
        summary = by_model[["auc", "sensitivity", "specificity"]].agg(["mean", "min", "max"])
        codes = [found.code for study in studies for found in study.findings]
        print(f"\n{name}, {n_seeds} seeds\n{summary.round(3).to_string()}")
        print("recording-confound:", codes.count("recording-confound"), flush=True)
    by_phone = run(units.assign(outcome=units["file"].str.endswith(".caf")))
    print("Outcome equal to the phone type:", [found.code for found in by_phone.findings])


def with_random_outcomes(units: pd.DataFrame, seed: int) -> pd.DataFrame:
    return units.assign(outcome=units["child"].isin(half_of(units, seed)))


def gaussian(random: np.random.Generator, person: np.ndarray) -> np.ndarray:
    return random.normal(size=(len(person), 400))


def heavy_tailed(random: np.random.Generator, person: np.ndarray) -> np.ndarray:
    """Give Student's t with five degrees of freedom, and 30% of the variance from the child."""
    voice = random.normal(size=(person[-1] + 1, 400))[person]
    return random.standard_t(5, voice.shape) * (0.7 * 3 / 5) ** 0.5 + voice * 0.3**0.5


def in_simulation(noise: Callable[[np.random.Generator, np.ndarray], np.ndarray]) -> None:
    """Plant the paper's two groups, 27 and 17 of 360 units, 6 SD out among 400 features."""
    n_found, flags = 0, defaultdict(list)
    person, first, second = np.arange(360) // 18, np.arange(27), np.arange(17)
    for seed in range(FIRST_SEED, FIRST_SEED + 50):
        random = np.random.default_rng(seed)
        values = noise(random, person)
        values[first % 8 * 18 + first // 8, 0] += 6
        values[(3 + second % 7) * 18 + 10 + second // 7, 1] += 6
        model = SubsetInstance().fit(values, person < 10, person)
        n_found += {0, 1} <= set(model.form_.feature)
        for size in (3, 20):
            others = np.arange(200 * size) // size
            flags[size].append(model.predict(noise(random, others), others).mean())
    print(f"Simulated, {noise.__name__}: both signals found in {n_found} of 50 runs")
    for size, shares in flags.items():
        print(f"  False flags at {size} units a child: {np.mean(shares):.1%}", flush=True)


if __name__ == "__main__":
    in_simulation(gaussian)
    in_simulation(heavy_tailed)
    on_real_cries(Path(sys.argv[1]).resolve(), int(sys.argv[2]) if len(sys.argv) > 2 else 8)
