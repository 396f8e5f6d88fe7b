"""The public sounds that the cry detector learns from and is tested on, split by source.

A source is a Freesound uploader, a child who reads, or one installation of Donate-a-cry's app.
A hash of its name holds out about a third, so the split owes nothing to any result.
"""

import io
from fractions import Fraction
from hashlib import sha256
from pathlib import Path

import av
import numpy as np
import pandas as pd
from scipy.signal import fftconvolve, resample_poly

from asdscreen.audio import RATE
from asdscreen.audio._decode import open_sound

HOME_CRY = "cry at home"
CODECS = (
    ("ogg", "libopus", 8_000, 8_000),
    ("wav", "adpcm_ima_wav", 16_000, 0),
    ("mp3", "libmp3lame", 16_000, 24_000),
)


def list_clips(folder: Path) -> pd.DataFrame:
    """Give each clip's `path`, `kind`, `source`, `is_cry`, `is_held_out` and `may_train`."""
    listed = pd.read_csv(folder / "detection/MANIFEST.csv")
    may_train = listed["use"] == "train"
    uploader = listed["credit"].str.extract(r"freesound.org/people/([^/]+)/")[0]
    sounds = pd.DataFrame(
        {
            "path": [folder / "detection" / file for file in listed["file"]],
            "kind": listed["kind"].where(may_train, "Scratch: " + listed["kind"]),
            "source": uploader.fillna(listed["source_group"]),
            "is_cry": listed["is_cry"] == 1,
            "may_train": may_train,
            "only_checks": ~may_train,
        }
    )
    home = pd.read_csv(folder / "MANIFEST.csv").query("file.str.startswith('donateacry/')")
    cries = pd.DataFrame(
        {"path": [folder / file for file in home["file"]], "source": home["child_or_device_id"]}
    ).assign(kind=HOME_CRY, is_cry=True, may_train=False, only_checks=False)
    clips = pd.concat([sounds, cries], ignore_index=True)
    is_drawn = clips["source"].map(lambda name: sha256(name.encode()).digest()[0] % 3 == 0)
    return clips.assign(is_held_out=is_drawn | clips.pop("only_checks"))


def sped_up(samples: np.ndarray, speed: float) -> np.ndarray:
    """Play faster, which raises the pitch and the formants alike."""
    ratio = Fraction(speed).limit_denominator(20)
    return resample_poly(samples, ratio.denominator, ratio.numerator).astype(np.float32)


def elsewhere(samples: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Pass a sound through a simulated room and microphone, and a real codec."""
    time = np.arange(RATE // 2) / RATE
    echo = random.normal(size=len(time)) * 10 ** (-3 * time / random.uniform(0.15, 0.5))
    echo *= 10 ** (random.uniform(-15, 0) / 20) / np.linalg.norm(echo)
    samples = samples + fftconvolve(samples, echo)[: len(samples)]
    tilt = (np.fft.rfftfreq(len(samples), 1 / RATE).clip(100) / 1000) ** random.uniform(-0.5, 0.5)
    samples = np.fft.irfft(np.fft.rfft(samples) * tilt, len(samples))
    samples += random.normal(0, samples.std() * 10 ** (-random.uniform(20, 45) / 20), len(samples))
    return recoded(0.7 * samples / np.abs(samples).max(), *CODECS[random.integers(len(CODECS))])


def recoded(samples: np.ndarray, container: str, codec: str, rate: int, bits: int) -> np.ndarray:
    with av.open(contents := io.BytesIO(), "w", container) as file:
        stream = file.add_stream(codec, rate=rate, layout="mono", bit_rate=bits)
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
        frame.rate = RATE
        file.mux([*stream.encode(frame), *stream.encode(None)])
    with open_sound(contents.getvalue()) as sound:
        return np.concatenate(list(sound.blocks()))
