"""F0 against Praat's, frame by frame, in the cries that are found in real recordings.

Usage: python benchmarks/cry_pitch.py PEER_PYTHON RECORDING...

PEER_PYTHON belongs to an environment of its own that has the package `praat-parselmouth`.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from asdscreen import audio
from asdscreen.audio._features import trusted_frames
from asdscreen.audio._segments import tracked, voiced_segments
from asdscreen.audio._settings import FRAME, HOP

PEER = """
import sys, numpy, parselmouth
tracks = {}
for name, samples in numpy.load(sys.argv[1]).items():
    pitch = parselmouth.Sound(samples, 16000).to_pitch_ac(0.01, 200, pitch_ceiling=1200)
    tracks[name] = pitch.xs(), pitch.selected_array["frequency"]
numpy.savez(sys.argv[1], **tracks)
"""


def praat_tracks(peer: str, recordings: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sounds.npz")
        np.savez(path, allow_pickle=False, **recordings)
        subprocess.run([peer, "-c", PEER, path], check=True)
        return dict(np.load(path))


def paired(samples: np.ndarray, praat: np.ndarray) -> Iterator[pd.DataFrame]:
    """Give each cry's frames in which both find a pitch."""
    found = audio.analyse_samples(samples, audio.RATE)
    starts = found.times[:, 0].tolist() if isinstance(found, audio.Units) else []
    for unit in (each for each in voiced_segments(tracked([samples])) if each.span[0] in starts):
        frames = trusted_frames(unit.track)
        times = unit.span[0] + (frames * HOP + FRAME / 2) / audio.RATE
        theirs = praat[1, np.abs(praat[0] - times[:, None]).argmin(axis=1)]
        yield pd.DataFrame({"ours": unit.track.f0[frames], "praat": theirs})[theirs > 0]


def main(peer: str, *files: str) -> None:
    recordings = {Path(file).name: audio.read_samples(Path(file)) for file in files}
    tracks = praat_tracks(peer, recordings)
    cries = [cry for name in recordings for cry in paired(recordings[name], tracks[name])]
    frames = pd.concat(cries, keys=range(len(cries)))
    for name, table in (("frames", frames), ("medians", frames.groupby(level=0).median())):
        ratio = table["ours"] / table["praat"]
        print(
            f"{len(table)} {name}: {ratio.between(0.95, 1.05).mean():.1%} within 5%, "
            f"{ratio.between(1.3, 2.4).mean():.1%} about double, {(ratio > 2.4).mean():.1%} "
            f"higher still, {(ratio < 0.77).mean():.1%} much lower"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
