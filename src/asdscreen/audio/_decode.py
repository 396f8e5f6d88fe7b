"""Any recording to mono samples at the analysis rate, with the facts of how it was recorded."""

import io
import wave
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from enum import StrEnum
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import av
import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import fft

from asdscreen.audio._settings import FRAME, RATE
from asdscreen.core import InputError

Samples = NDArray[np.float32]
# Before 19, which needs Python 3.12, PyAV refuses a tag that is not UTF-8 unless told otherwise.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__ < "19" else {}
# Apple silicon on macOS 13 has only PyAV 15, whose resampler takes no number of threads.
_ONE_THREAD: dict[str, Any] = {"threads": 1} if hasattr(av.AudioResampler, "threads") else {}
_OPTIONS = {
    # Playlists are left out, since FFmpeg would open whatever files or addresses they name.
    "format_whitelist": "aac,ac3,aiff,amr,asf,au,avi,caf,dss,flac,flv,matroska,mov,mp3,mpeg,mpegts,"
    "ogg,w64,wav,wv",
    "protocol_whitelist": "file",
    # Searching a WAV file's samples for another codec takes longer than analysing them.
    "max_probe_packets": "1",
}
_BLOCK = 1 << 18
_FULL_SCALE = 0.98
_LARGEST = 2.0**32
_LONGEST_HOURS = 24
_RATES = range(1000, 768_001)


class Cause(StrEnum):
    """Why a file gave no unit."""

    MISSING = "missing"
    EMPTY = "empty"
    BROKEN = "broken"
    SILENT = "silent"
    TOO_SHORT = "too-short"
    TOO_LONG = "too-long"
    TOO_NARROW = "too-narrow"
    NO_CRY = "no-cry"
    COPY = "copy"
    UNLABELLED = "unlabelled"


class UnusableRecording(InputError):
    """A recording gives no unit. The message says why, without the file's name."""

    def __init__(self, cause: Cause, reason: str) -> None:
        super().__init__(reason)
        self.cause = cause


@dataclass
class Sound:
    """An open recording. The counts grow as `blocks` is read."""

    container: str
    codec: str
    sample_rate: int
    channels: int
    frames: Iterable[av.AudioFrame]
    n_read: int = 0
    n_clipped: int = 0

    def blocks(self) -> Iterator[Samples]:
        """Give the mean of the channels at the analysis rate, some seconds at a time."""
        seconds = 0.0
        for _, blocks in groupby(self.frames, lambda b: (b.rate, b.layout.name, b.format.name)):
            # Made once: a resampler holds its last block until the garbage collector finds it.
            to_floats = av.AudioResampler("flt", **_ONE_THREAD).resample
            resample = av.AudioResampler("fltp", "mono", RATE, **_ONE_THREAD).resample
            for block in chain.from_iterable(map(to_floats, blocks)):
                # A header may not give the length, or may understate it.
                seconds += block.samples / block.rate
                _check_length(seconds)
                yield from _arrays(resample(self._mixed(block)))
            yield from _arrays(resample(None))

    def _mixed(self, block: av.AudioFrame) -> av.AudioFrame:
        samples = block.to_ndarray()[0]
        size = np.abs(samples)
        if not size.max() < _LARGEST:
            raise UnusableRecording(Cause.BROKEN, "some of its samples are infinite or not numbers")
        self.n_read += len(samples)
        self.n_clipped += int(np.count_nonzero(size >= _FULL_SCALE))
        channels = samples.reshape(block.samples, -1).T
        return _frame(sum(channels[1:], channels[0]) / len(channels), block.rate)


@contextmanager
def open_sound(recording: Path | bytes) -> Iterator[Sound]:
    """Open the sound in a file, or in a file's contents, telling its format by content."""
    try:
        with av.open(_input(recording), "r", options=_OPTIONS, **_ANY_TAGS) as file:
            # Phones put a spatial track, which has no decoder, beside the ordinary one.
            readable = (s for s in file.streams.audio if s.codec_context)
            stream = max(readable, key=_is_default, default=None)
            if stream is None or stream.codec_context.rate not in _RATES:
                raise UnusableRecording(Cause.EMPTY, "it has no sound track that can be read")
            _check_length((file.duration or 0) / av.time_base)
            decoder = stream.codec_context
            codec = decoder.codec.canonical_name
            container = file.format.name.split(",")[0].replace("mov", "mp4")
            frames = _in_blocks(_decoded(file, stream))
            yield Sound(container, codec, decoder.rate, decoder.channels, frames)
    except OSError as error:
        raise UnusableRecording(Cause.BROKEN, f"it cannot be opened ({error.strerror})") from None
    except av.FFmpegError:
        raise UnusableRecording(Cause.BROKEN, "it is damaged, or is not a recording") from None


def sound_in_memory(samples: ArrayLike, sample_rate: int) -> Sound:
    """Take one channel of samples, at a full scale of 1, as a recording."""
    mono = np.asarray(samples, np.float32)
    if mono.ndim != 1 or sample_rate not in _RATES:
        raise InputError("Give the samples of one channel, and their rate in Hz.")
    frames = (_frame(mono[at : at + _BLOCK], sample_rate) for at in range(0, len(mono), _BLOCK))
    return Sound("array", "float", sample_rate, 1, frames)


def read_samples(path: Path, start: float = 0.0, end: float = np.inf) -> Samples:
    """Give part of a recording, between times in seconds, as mono samples at `RATE`."""
    kept, position = [np.empty(0, np.float32)], 0
    first = round(start * RATE)
    with open_sound(path) as sound:
        for block in sound.blocks():
            wanted = np.rint(end * RATE) - position
            if wanted <= 0:
                break
            kept.append(block[max(first - position, 0) : int(min(wanted, len(block)))].copy())
            position += len(block)
    return np.concatenate(kept)


def write_samples(path: Path, samples: NDArray[Any]) -> None:
    """Save mono samples at `RATE`, within a full scale of 1, as a 16-bit WAV file."""
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())


def _is_default(stream: av.AudioStream) -> bool:
    """Whether a player would choose this track, rather than a commentary or a muted one."""
    return av.stream.Disposition.default in stream.disposition


def _check_length(seconds: float) -> None:
    if seconds > _LONGEST_HOURS * 3600:
        raise UnusableRecording(
            Cause.TOO_LONG, f"it lasts over {_LONGEST_HOURS} hours, the limit; cut it into parts"
        )


def _input(recording: Path | bytes) -> str | io.BytesIO:
    if isinstance(recording, bytes):
        return io.BytesIO(recording)
    if not recording.is_file():
        raise UnusableRecording(Cause.MISSING, "there is no such file")
    if not recording.stat().st_size:
        raise UnusableRecording(Cause.EMPTY, "the file is empty")
    # Otherwise a name with a colon would be taken for an address.
    return f"file:{recording}"


def _decoded(file: av.container.InputContainer, stream: av.AudioStream) -> Iterator[av.AudioFrame]:
    """Decode a stream. Bad packets may come before or after the sound, but not interrupt it."""
    damage, has_begun = None, False
    for packet in file.demux(stream):
        try:
            frames = packet.decode()
        except av.InvalidDataError as error:
            # Joined MP3 files keep their tags between them.
            if has_begun and not bytes(packet).startswith((b"ID3", b"TAG")):
                damage = error
            continue
        if damage and frames and packet.size:
            raise damage
        has_begun = has_begun or bool(frames)
        yield from frames


def _in_blocks(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Join frames into long blocks, since some codecs give only 64 samples at a time."""
    queue = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        try:
            queue.write(frame)
        except ValueError:  # The rate or the channels changed midway.
            yield from queue.read_many(_BLOCK, partial=True)
            queue = av.AudioFifo()
            queue.write(frame)
        if queue.samples >= _BLOCK:
            yield from queue.read_many(_BLOCK)
    yield from queue.read_many(_BLOCK, partial=True)


def _frame(mono: Samples, rate: int) -> av.AudioFrame:
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(mono)[None], "fltp", "mono")
    frame.rate = rate
    return frame


def _arrays(frames: list[av.AudioFrame]) -> Iterator[Samples]:
    return (np.asarray(frame.to_ndarray()[0], np.float32) for frame in frames)


# How a recording was made, as far as its sound tells


_BLACKMAN = np.blackman(FRAME).astype(np.float32)
_BANDWIDTH_DB = 70
_FLOOR = 1e-12
_CLIPPED_SHARE = 0.01
_NOISY_DB = 20


@dataclass(frozen=True)
class Facts:
    """A recording's format and quality, which are never features. Levels are in dBFS.

    Attributes
    ----------
    bandwidth
        The highest frequency within 70 dB of the strongest, at most 8000 Hz.
    level, noise
        The 99th and 5th percentiles of the frames' levels; at least -120.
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
        """Say what may have distorted the features."""
        if self.clipping >= _CLIPPED_SHARE:
            yield f"it is clipped, with {self.clipping:.1%} of its samples at full scale"
        if (margin := self.level - self.noise) < _NOISY_DB:
            yield f"it may be noisy, as its quietest part is only {margin:.0f} dB below its loudest"


FACT_NAMES = tuple(f"recording_{field.name}" for field in fields(Facts))


class LevelMeter:
    """Accumulates a recording's levels and spectrum while its blocks are read."""

    def __init__(self) -> None:
        self.n_samples = 0
        self.loudest = _FLOOR
        self._powers = [np.empty(0, np.float32)]
        self._spectrum = np.zeros(FRAME // 2 + 1)

    @property
    def seconds(self) -> float:
        return self.n_samples / RATE

    def watch(self, blocks: Iterable[Samples]) -> Iterator[Samples]:
        for block in blocks:
            self.n_samples += len(block)
            frames = block[: len(block) // FRAME * FRAME].reshape(-1, FRAME)
            powers = frames.var(axis=1)
            self.loudest = float(powers.max(initial=self.loudest))
            self._powers.append(np.maximum(powers, _FLOOR))
            self._spectrum += (np.abs(fft.rfft(frames[::4] * _BLACKMAN)) ** 2).sum(axis=0)
            yield block

    def facts(self, sound: Sound) -> Facts:
        """Summarise a recording that is not silent, once it has been read."""
        noise, level = 10 * np.log10(np.quantile(np.concatenate(self._powers), [0.05, 0.99]))
        heard = np.flatnonzero(self._spectrum >= self._spectrum.max() / 10 ** (_BANDWIDTH_DB / 10))
        return Facts(
            container=sound.container,
            codec=sound.codec,
            sample_rate=sound.sample_rate,
            channels=sound.channels,
            seconds=self.seconds,
            bandwidth=min(float(heard[-1]) * RATE / FRAME, sound.sample_rate / 2),
            level=float(level),
            noise=float(noise),
            clipping=sound.n_clipped / sound.n_read,
        )
