"""Knowing recordings again: those that a stopped run had finished, and those of a rerun."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from asdscreen.audio._analyse import Rejection, Units
from asdscreen.audio._decode import Cause
from asdscreen.audio._facts import Facts
from asdscreen.audio._listing import Recordings
from asdscreen.audio._settings import CrySettings
from asdscreen.audio._suffixes import FINISHED
from asdscreen.core import file_sha256, fingerprint


class Finished:
    """Results in a folder, each named by a hash of the recording's contents and the settings."""

    def __init__(self, folder: Path, settings: CrySettings) -> None:
        self.folder, self.settings = folder, settings
        self._earlier = set(folder.glob(f"*{FINISHED}"))

    def entry(self, recording: Path) -> Path | None:
        """Give the place for a recording's result, or None if the recording cannot be read."""
        digest = hashlib.sha256(json.dumps(asdict(self.settings)).encode())
        with suppress(OSError):
            if recording.is_file():
                with recording.open("rb") as file:
                    hashlib.file_digest(file, lambda: digest)
                return self.folder / f"{digest.hexdigest()}{FINISHED}"
        return None

    def load(self, entry: Path) -> Units | Rejection | None:
        """Give an earlier run's result, or None if it is not there whole."""
        if entry not in self._earlier:
            return None
        with (
            suppress(OSError, EOFError, ValueError, KeyError, BadZipFile),
            entry.open("rb") as file,
            np.load(file, allow_pickle=False) as arrays,
        ):
            details = json.loads(arrays["details"].item())
            if "cause" in details:
                return Rejection(Cause(details["cause"]), details["reason"])
            return Units(arrays["times"], arrays["features"], Facts(**details))
        return None

    def save(self, entry: Path, result: Units | Rejection) -> None:
        """Keep a result if there is room. A run needs none of them to finish."""
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with entry.open("wb") as file:
                if isinstance(result, Units):
                    details = json.dumps(asdict(result.facts))
                    np.savez(file, details=details, times=result.times, features=result.features)
                else:
                    np.savez(file, details=json.dumps(asdict(result)))


def with_fingerprint(recordings: Recordings) -> Recordings:
    """Hash any list of the recordings, and each one's contents and its place, which labels it."""
    hashes = {}
    for name, path in zip(recordings.table["file"], recordings.paths, strict=True):
        with suppress(OSError):
            hashes[name] = path.is_file() and file_sha256(path)
    source = recordings.source
    whole = fingerprint([source.fingerprint, hashes])
    return replace(recordings, source=replace(source, fingerprint=whole))


def unfinished_folder(out: Path) -> Path:
    """Name the folder beside a result in which finished files are kept until it is written."""
    return Path(f"{out}.unfinished")


def forget_finished(folder: Path) -> None:
    """Delete the results kept for resuming, and their folder if it holds nothing else."""
    for entry in folder.glob(f"*{FINISHED}"):
        entry.unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()
