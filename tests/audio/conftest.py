import av
import numpy as np
import pytest

from asdscreen import audio


@pytest.fixture(scope="session")
def crying():
    return audio.simulate_crying(0).astype(np.float32)


@pytest.fixture(scope="session")
def save():
    """Encode samples, a row a channel, in the format that the path's suffix names."""

    def save(path, samples, rate=audio.RATE, codec="pcm_f32le"):
        samples = np.atleast_2d(samples).astype(np.float32)
        layout = {1: "mono", 2: "stereo", 8: "7.1"}[len(samples)]
        path.parent.mkdir(parents=True, exist_ok=True)
        with av.open(f"file:{path}", "w") as file:
            stream = file.add_stream(codec, rate=rate, layout=layout)
            frame = av.AudioFrame.from_ndarray(samples.T.reshape(1, -1).copy(), "flt", layout)
            frame.rate = audio.RATE
            file.mux([*stream.encode(frame), *stream.encode(None)])
        return path

    return save
