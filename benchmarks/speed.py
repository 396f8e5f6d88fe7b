"""Whole-process time and peak memory beside a plain scikit-learn script.

Usage: speed.py DATA_FOLDER, a folder that holds adult-2018.csv
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

N_RUNS = 3
ASDSCREEN = [sys.executable, "-m", "asdscreen"]
SCRIPT = [sys.executable, Path(__file__).with_name("plain_script.py")]


def measure(command: list[str | Path]) -> tuple[float, float]:
    """Give the seconds taken and the megabytes of the largest process."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main(data: Path, scratch: Path) -> None:
    adult = data / "adult-2018.csv"
    commands = {
        "plain script": [*SCRIPT, adult, "Class", "YES", r"^A\d+$", "10"],
        "asdscreen compare": [*ASDSCREEN, "compare", adult, "--jobs", "2"],
        "asdscreen study": [*ASDSCREEN, "study", adult, "--jobs", "2", "--out", scratch],
    }
    measure(commands["asdscreen study"])  # Compiles, and fills the file cache.
    rounds = [[measure(command) for command in commands.values()] for _ in range(N_RUNS)]
    medians = [
        [statistics.median(figures) for figures in zip(*runs, strict=True)]
        for runs in zip(*rounds, strict=True)
    ]
    print("| Command | Seconds | Times faster | Peak MB |\n| --- | --- | --- | --- |")
    for name, (seconds, megabytes) in zip(commands, medians, strict=True):
        print(f"| {name} | {seconds:.1f} | {medians[0][0] / seconds:.1f} | {megabytes:.0f} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
