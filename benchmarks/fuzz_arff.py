"""Fuzz the ARFF reader: every input must give a table or asdscreen's own error.

    pip install atheris
    python benchmarks/fuzz_arff.py CORPUS [FOLDER OF ARFF FILES] -max_total_time=600 -max_len=2000

CORPUS is a folder for the inputs that reach new code. Other options are libFuzzer's.
"""

import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["asdscreen"]):
    from asdscreen.core import InputError
    from asdscreen.tables import load_as_typed, load_table


def read(path: Path, data: bytes) -> None:
    """Read the bytes as a study does, and as scoring does."""
    # Without a first declaration, most inputs would go to the CSV reader.
    path.write_bytes(b"@relation fuzz\n" + data)
    with suppress(InputError):
        table = load_table(path)
        assert table.frame.shape == table.written.shape
        assert table.frame.columns.is_unique
        assert load_as_typed(path)[1].shape == table.frame.shape


if __name__ == "__main__":
    warnings.simplefilter("error")
    with tempfile.TemporaryDirectory() as folder:
        atheris.Setup(sys.argv, lambda data: read(Path(folder, "fuzz.arff"), data))
        atheris.Fuzz()
