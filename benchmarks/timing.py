"""Timing whole processes side by side."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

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


def in_turn(*commands: list[str | Path], n_runs: int = N_RUNS) -> list[tuple[float, float]]:
    """Run the commands one after another, several times, and give each one's medians."""
    rounds = [[measure(command) for command in commands] for _ in range(n_runs)]
    return [
        tuple(map(statistics.median, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)
    ]
