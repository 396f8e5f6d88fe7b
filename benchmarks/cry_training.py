"""Fit the models that tell cries from speech, barks, laughter and crows.

Usage: python benchmarks/cry_training.py AUDIO_FOLDER

It writes src/asdscreen/audio/rivals.json, and reads no held-out source. Weights are learnt from
the clips marked for training, which share one codec. Cries and rivals alike are also played at
other speeds and through other rooms, microphones and codecs, so that none of those is a cue.
Donate-a-cry only places each threshold. A change to the file needs a new `METHOD`.
"""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
from cry_material import HOME_CRY, elsewhere, list_clips, sped_up
from sklearn.linear_model import LogisticRegression

from asdscreen import audio
from asdscreen.audio import RATE
from asdscreen.audio._cues import Cues, Rival, RivalsFile
from asdscreen.audio._detect import CandidateCry, as_candidate, cry_margins
from asdscreen.audio._segments import tracked, voiced_segments

CREDIT = (
    "Learnt from ESC-10 (K. J. Piczak 2015, CC BY 3.0) and speechocean762 (Zhang et al. 2021, "
    "CC BY 4.0). Thresholds were placed with the Donate-a-cry corpus (ODbL 1.0)."
)
LAUGHTER = "simulated laughter"
SPEEDS = (0.8, 1, 1.25, 1.5)
PENALTY = 0.01
NEVER_AGAINST = ("pitch", "brightness")


@dataclass(frozen=True)
class Recipe:
    """`loss` is the share of the rules' cries at home that the threshold may cost."""

    kinds: tuple[str, ...]
    cues: str
    loss: float
    is_one_call: bool = False


RECIPES = {
    "speech": Recipe(
        ("child speech",),
        "length pitch brightness articulation colour_change colour_range level_range onset breaks",
        0.025,
    ),
    "bark": Recipe(
        ("dog bark", "person sneeze"), "brightness pulsing level_range decay noise sweeping", 0.003
    ),
    "laughter": Recipe((LAUGHTER,), "pulsing", 0.002),
    "crow": Recipe(("rooster",), "sweep sweeping colour_range pulsing", 0.003, is_one_call=True),
}


def as_laughter(cry: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Break a child's voice into four to six pulses a second, as laughing does."""
    beat = np.cos(2 * np.pi * random.uniform(4, 6) * np.arange(len(cry)) / RATE)
    return (cry * 10 ** (random.uniform(12, 24) * (beat - 1) / 40)).astype(np.float32)


def candidates_in(samples: np.ndarray) -> list[CandidateCry]:
    return list(filter(None, map(as_candidate, voiced_segments(tracked([samples])))))


def examples(clips: pd.DataFrame) -> Iterator[dict[str, object]]:
    for clip in clips.itertuples():
        random, original = np.random.default_rng(clip.Index), audio.read_samples(clip.path)
        sounds = [(clip.kind, sped_up(original, speed)) for speed in SPEEDS]
        if clip.is_cry:
            sounds += [(LAUGHTER, as_laughter(cry, random)) for _, cry in sounds]
        for kind, sound in sounds:
            for heard in (sound, elsewhere(sound, random), elsewhere(sound, random)):
                for candidate in candidates_in(heard):
                    yield {"kind": kind, "source": clip.source, **candidate.cues._asdict()}


def fit(recipe: Recipe, table: pd.DataFrame, home: list[list[CandidateCry]]) -> Rival:
    table = table[table["kind"].isin(["cry", *recipe.kinds])]
    cues, is_cry = table[recipe.cues.split()], table["kind"] == "cry"
    # Both sides weigh alike, and a source that gave much does not outweigh the rest.
    weight = table.groupby(["kind", "source"])["source"].transform("size") ** -0.5
    weight /= 2 * weight.groupby(is_cry).transform("sum")
    model = LogisticRegression(C=1 / PENALTY, tol=1e-8)
    model.fit((cues - cues.mean()) / cues.std(), is_cry, sample_weight=weight)
    weights = (model.coef_[0] / cues.std()).astype(float).round(4).to_dict()
    assert all(weights.get(name, 0) >= 0 for name in NEVER_AGAINST), weights
    rival = Rival(weights, 0, recipe.is_one_call)
    margins = np.concatenate([cry_margins(candidates, [rival]) for candidates in home])
    threshold = np.quantile(margins[margins > -np.inf], recipe.loss, method="lower")
    return replace(rival, intercept=round(-float(threshold), 4))


def main(folder: Path) -> None:
    clips = list_clips(folder).query("not is_held_out")
    table = pd.DataFrame(
        examples(clips.query("may_train")), columns=["kind", "source", *Cues._fields]
    )
    home = [candidates_in(audio.read_samples(p)) for p in clips["path"][clips["kind"] == HOME_CRY]]
    rivals = {name: fit(recipe, table, home) for name, recipe in RECIPES.items()}
    text = json.dumps(asdict(RivalsFile(CREDIT, rivals)), indent=2)
    Path(audio.__file__).with_name("rivals.json").write_text(f"{text}\n", encoding="utf-8")
    print(table.groupby("kind")["source"].agg(segments="size", sources="nunique"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
