"""The processor time of a default cry study of Donate-a-cry, with invented outcomes.

Usage: python benchmarks/cry_study_speed.py DONATE_A_CRY_FOLDER [SRC_FOLDER_OF_ANOTHER_CHECKOUT]

Each side first runs a small study, so that neither is charged for compiling.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from timing import ASDSCREEN

SMALL = ["--folds", "2", "--repeats", "1", "--permutations", "0", "--sets", "vftd"]


def cpu_seconds(source: Path, listing: Path, *options: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [*ASDSCREEN, "cry", "study", listing, "--out", Path(folder, "out"), *options]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        environment = os.environ | {"PYTHONPATH": str(source)}
        subprocess.run(command, env=environment, capture_output=True, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(recordings: Path, *others: Path) -> None:
    files = pd.DataFrame({"file": sorted(recordings.resolve().glob("child*"))})
    files["child"] = [file.name.split("_")[0] for file in files["file"]]
    children = files["child"].unique()
    cases = np.random.default_rng(0).choice(children, len(children) // 2, replace=False)
    files["outcome"] = np.where(files["child"].isin(cases), "ASD", "TD")
    with tempfile.TemporaryDirectory() as folder:
        files.to_csv(listing := Path(folder, "invented.csv"), index=False)
        for source in (Path(__file__).resolve().parents[1] / "src", *others):
            cpu_seconds(source, listing, *SMALL)
            seconds = cpu_seconds(source, listing)
            print(f"{source}: {seconds:.1f} CPU seconds, at a load of {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
