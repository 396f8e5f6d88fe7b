import wave
from concurrent.futures import CancelledError
from threading import Event

import numpy as np
import pytest

from asdscreen import audio
from asdscreen.audio import _decode


def silence(path, seconds, rate):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 1, rate, 0, "NONE", ""))
        file.writeframes(b"\x80" * (seconds * rate))
    return path


def test_a_length_past_the_limit_is_refused_by_header_or_by_count(tmp_path, monkeypatch):
    monkeypatch.setattr(_decode, "_LONGEST_HOURS", 2 / 3600)
    assert audio.analyse_file(silence(tmp_path / "a.wav", 1, 8000)).cause == "silent"
    assert audio.analyse_file(silence(tmp_path / "b.wav", 3, 8000)).cause == "too-long"
    assert audio.analyse_samples(np.zeros(3 * 8000), 8000).cause == "too-long"


def test_a_recording_can_be_abandoned(tmp_path):
    stop = Event()
    stop.set()
    with pytest.raises(CancelledError):
        audio.analyse_file(silence(tmp_path / "a.wav", 1, 8000), stop=stop)
