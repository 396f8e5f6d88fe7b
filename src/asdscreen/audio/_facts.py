"""How a recording was made, as far as its sound tells."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields

import numpy as np
from scipy import fft

from asdscreen.audio._decode import Samples, Sound
from asdscreen.audio._settings import FRAME, RATE

_WINDOW = np.blackman(FRAME).astype(np.float32)
_BANDWIDTH_DB = 70
_FLOOR = 1e-12
_CLIPPED_SHARE = 0.01
_NOISY_DB = 20


@dataclass(frozen=True)
class Facts:
    """None of these is a feature. Levels are in dB below full scale.

    Attributes
    ----------
    bandwidth
        The highest frequency within 70 dB of the strongest, at most 8000 Hz.
    level, noise
        The level that 1% of the time is above, and that 5% is below; at least -120.
    clipping
        The share of samples at full scale.
    """

    container: str
    codec: str
    sample_rate: int
    channels: int
    seconds: float
    bandwidth: float
    level: float
    noise: float
    clipping: float

    def faults(self) -> Iterator[str]:
        """Word what may have distorted the features."""
        if self.clipping >= _CLIPPED_SHARE:
            yield f"it is clipped, with {self.clipping:.1%} of its samples at full scale"
        if (margin := self.level - self.noise) < _NOISY_DB:
            yield f"it may be noisy, as its quietest part is only {margin:.0f} dB below its loudest"


FACT_NAMES = tuple(f"recording_{field.name}" for field in fields(Facts))


class Meter:
    """Measures a recording while its blocks go by."""

    def __init__(self) -> None:
        self.n_samples = 0
        self.loudest = _FLOOR
        self._powers = [np.empty(0, np.float32)]
        self._spectrum = np.zeros(FRAME // 2 + 1)

    def watch(self, blocks: Iterable[Samples]) -> Iterator[Samples]:
        for block in blocks:
            self.n_samples += len(block)
            frames = block[: len(block) // FRAME * FRAME].reshape(-1, FRAME)
            powers = frames.var(axis=1)
            self.loudest = float(powers.max(initial=self.loudest))
            self._powers.append(np.maximum(powers, _FLOOR))
            self._spectrum += (np.abs(fft.rfft(frames[::4] * _WINDOW)) ** 2).sum(axis=0)
            yield block

    def facts(self, sound: Sound) -> Facts:
        """Sum up a recording that is not silent, once it has been read."""
        noise, level = 10 * np.log10(np.quantile(np.concatenate(self._powers), [0.05, 0.99]))
        heard = np.flatnonzero(self._spectrum >= self._spectrum.max() / 10 ** (_BANDWIDTH_DB / 10))
        return Facts(
            container=sound.container,
            codec=sound.codec,
            sample_rate=sound.sample_rate,
            channels=sound.channels,
            seconds=self.n_samples / RATE,
            bandwidth=min(float(heard[-1]) * RATE / FRAME, sound.sample_rate / 2),
            level=float(level),
            noise=float(noise),
            clipping=sound.n_clipped / sound.n_read,
        )
