"""The IS09 set against openSMILE, and the memory that a three-hour recording needs.

Usage: python benchmarks/cry_speed.py PEER_PYTHON CRY_RECORDING

PEER_PYTHON belongs to an environment of its own that has the package `opensmile`. Both sides
decode the same WAV files and describe each one whole. Start-up is left out of both.
"""

import os
import subprocess
import sys
import tempfile
import wave
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

from asdscreen import audio

ROUNDS = 3
SECONDS_A_ROUND = 200
OURS = """
from pathlib import Path
from asdscreen import audio
settings = audio.CrySettings(already_cut={cut}, feature_sets={sets})
run = lambda path: audio.analyse_file(Path(path), settings).features
"""
PEER = """
import opensmile
run = opensmile.Smile(opensmile.FeatureSet.IS09, opensmile.FeatureLevel.Functionals).process_file
"""
TIMED = """
import sys, time
run(sys.argv[1])
start = time.process_time()
for _ in range(int(sys.argv[2])):
    run(sys.argv[1])
print(time.process_time() - start)
"""
ONE_THREAD = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
# Forked from a small process, since a child's peak starts at its parent's size.
PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def write(path: Path, cry: np.ndarray, rate: int, seconds: int) -> None:
    samples = (resample_poly(cry, rate, audio.RATE).clip(-1, 1) * 32767).astype("<i2")
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        for left in range(seconds * rate, 0, -len(samples)):
            file.writeframes(samples[:left].tobytes())


def figure(*command: object) -> float:
    return float(subprocess.check_output([str(part) for part in command], env=ONE_THREAD))


def compare(peer: str, cry: np.ndarray, path: Path) -> None:
    sides = [
        (peer, PEER),
        (sys.executable, OURS.format(cut=True, sets=("is09",))),
        (sys.executable, OURS.format(cut=False, sets=audio.CrySettings().feature_sets)),
    ]
    print("Seconds of sound a CPU second, the best of", ROUNDS)
    print("| Rate | File | openSMILE | IS09 | Ratio | Detection and all features |")
    print("| --- | --- | --- | --- | --- | --- |")
    for rate in (16_000, 44_100):
        for seconds in (2, 20):
            write(path, cry, rate, seconds)
            n_runs = SECONDS_A_ROUND // seconds
            times = [
                [figure(python, "-c", code + TIMED, path, n_runs) for python, code in sides]
                for _ in range(ROUNDS)
            ]
            theirs, ours, whole = SECONDS_A_ROUND / np.min(times, axis=0)
            print(
                f"| {rate} Hz | {seconds} s | {theirs:.0f} | {ours:.0f} | {ours / theirs:.1f} "
                f"| {whole:.0f} |",
                flush=True,
            )


def main(peer: str, recording: str) -> None:
    cry = audio.read_samples(Path(recording))
    with tempfile.TemporaryDirectory() as folder:
        path, out = Path(folder, "cry.wav"), Path(folder, "features.csv")
        compare(peer, cry, path)
        write(path, cry, 44_100, 3 * 3600)
        command = (sys.executable, "-m", "asdscreen", "cry", "features", path, "--out", out)
        peak = figure(sys.executable, "-c", PEAK, *command) * 1024 / 1e6
        print(f"\nThree hours of crying at 44.1 kHz, written as CSV: {peak:.0f} MB at most (Linux)")


if __name__ == "__main__":
    main(*sys.argv[1:])
