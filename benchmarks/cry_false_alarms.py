"""What the cry detector keeps and refuses on held-out sources, beside its rules alone.

Usage: python benchmarks/cry_false_alarms.py AUDIO_FOLDER [FOLDER_WITH_NO_CRY ...]

The rules alone are version 2 of the analysis. The other folders are further checks, of any sounds.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from cry_material import HOME_CRY, elsewhere, list_clips, sped_up

from asdscreen import audio

BOTH = [audio.CrySettings(method=n, feature_sets=("vftd",)) for n in (2, 3)]
HIGH_HZ = 600


def pitches(sound: np.ndarray | Path) -> list[pd.Series]:
    """Give each unit's median pitch by its start: from the rules, and from the whole detector."""
    results = (
        audio.analyse_file(sound, settings)
        if isinstance(sound, Path)
        else audio.analyse_samples(sound, audio.RATE, settings)
        for settings in BOTH
    )
    return [
        pd.Series(each.features[:, 0], each.times[:, 0])
        if isinstance(each, audio.Units)
        else pd.Series()
        for each in results
    ]


def counts(kind: str, played: str, rules: pd.Series, now: pd.Series) -> dict[str, object]:
    clips = {"clips": 1, "rules": len(rules) > 0, "now": len(now) > 0}
    return {"kind": kind, "played": played, **clips, "rules' units": len(rules), "units": len(now)}


def trials(clips: pd.DataFrame) -> Iterator[dict[str, object]]:
    for clip in clips.itertuples():
        samples, random = audio.read_samples(clip.path), np.random.default_rng(clip.Index)
        rules, now = pitches(samples)
        yield counts(clip.kind, "as recorded", rules, now)
        if clip.is_cry and (rules > HIGH_HZ).any():
            high = (units[units > HIGH_HZ] for units in (rules, now))
            yield counts(clip.kind, f"units over {HIGH_HZ} Hz", *high)
        if len(rules):
            yield counts(clip.kind, "found, then elsewhere", *pitches(elsewhere(samples, random)))
            for speed in (1.25, 1.5):
                faster = pitches(sped_up(samples, speed))
                yield counts(clip.kind, f"found, then {speed} times as fast", *faster)


def between_cries(clips: pd.DataFrame) -> Iterator[dict[str, object]]:
    """Put each sentence between two copies of a cry, at the same peak level."""
    sentences = clips["path"][clips["kind"] == "child speech"]
    cries = map(audio.read_samples, clips["path"][clips["kind"] == HOME_CRY])
    for path, cry in zip(sentences, (cry for cry in cries if len(pitches(cry)[1])), strict=False):
        speech = audio.read_samples(path)
        speech *= np.abs(cry).max() / np.abs(speech).max()
        start, end = np.cumsum([len(cry), len(speech)]) / audio.RATE
        found = pitches(np.concatenate([cry, speech, cry]))
        inside = (units[(start <= units.index) & (units.index < end)] for units in found)
        yield counts("child speech", "between cries", *inside)


def in_folder(folder: Path) -> Iterator[dict[str, object]]:
    for path in sorted(folder.rglob("*")):
        if audio.is_recording(path.name):
            yield counts(folder.name, "as recorded", *pitches(path))


def main(folder: Path, *others: Path) -> None:
    clips = list_clips(folder).query("is_held_out")
    rows = [*trials(clips), *between_cries(clips), *(row for at in others for row in in_folder(at))]
    print(clips.groupby("kind")["source"].nunique().rename("held-out sources").to_string(), "\n")
    print(pd.DataFrame(rows).groupby(["kind", "played"]).sum().to_string())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
