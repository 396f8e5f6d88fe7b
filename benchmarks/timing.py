"""Timing whole processes side by side."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

# Installed packages have their bytecode, so a checkout must be allowed its own.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

N_RUNS = 3
ASDSCREEN = [sys.executable, "-m", "asdscreen"]


def measure(command: list[str | Path]) -> tuple[float, float]:
    """Give the seconds taken and the megabytes of the largest process."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def in_turn(
    *commands: list[str | Path], n_runs: int = N_RUNS, patience: float = 40
) -> list[tuple[float, float]]:
    """Run the commands one after another, several times, and give each one's medians.

    No round is repeated if the first took longer than `patience` seconds.
    """
    rounds = [[measure(command) for command in commands]]
    if sum(seconds for seconds, _ in rounds[0]) <= patience:
        rounds += [[measure(command) for command in commands] for _ in range(n_runs - 1)]
    return [
        tuple(map(statistics.median, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)
    ]
