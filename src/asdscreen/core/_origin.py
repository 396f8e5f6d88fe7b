"""Which command made a result, and from what."""

import hashlib
import json
import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from asdscreen.core._options import FUNCTIONS

_TELLS_A_MODEL = ("model", "sha256", "n_people", "n_cases", "seed", "metrics", "targets", "profile")


@dataclass(frozen=True)
class Origin:
    """A command and the fingerprints of its inputs. Contents count, and names and options do not.

    `extras` are inputs that a rerun may add to but not drop, such as the file of `--external`.
    """

    command: str
    inputs: tuple[str, ...] = ()
    extras: tuple[str, ...] = ()

    @classmethod
    def together(cls, several: Iterable["Origin"]) -> "Origin":
        """Give that of one command run on several files."""
        first, *_ = origins = list(several)
        return cls(first.command, tuple(each for origin in origins for each in origin.inputs))

    @classmethod
    def of_results(cls, results: Mapping[str, Any]) -> "Origin":
        """Tell it from `results.json`, which is all that a folder of version 0.1.0 has.

        That holds no hash of a DataFrame or of recordings, so nothing is a rerun of those.
        """
        if "papers" in results:
            papers = results["papers"]
            data = tuple(file["sha256"] for paper in papers for file in paper["data"])
            return cls("reproduce", tuple(paper["paper"] for paper in papers), data)
        if "files" in results:
            return cls.together(map(cls.of_results, results["files"]))
        typed, sha256 = results["run"]["command"], results["run"]["sha256"] or ""
        [command] = (
            command
            for command, function in FUNCTIONS.items()
            if re.match(rf"asdscreen {command}\b|\w+\.{function}\(", typed)
        )
        file = file_fingerprint(sha256, _sheet_in(typed))
        if command == "validate":
            return cls(command, (model_fingerprint(results["model"]["card"]), file))
        external = (results["validation"]["sha256"] or "",) if "validation" in results else ()
        return cls(command, () if command == "demo" else (file,), external)


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_fingerprint(sha256: str, sheet: str | None) -> str:
    """Tell a workbook's sheets apart, since each is other data."""
    return sha256 if sheet is None else fingerprint([sha256, sheet])


def model_fingerprint(card: Mapping[str, Any]) -> str:
    return fingerprint([card[name] for name in _TELLS_A_MODEL])


def fingerprint(data: object) -> str:
    # Results hold null for an undefined figure.
    text = json.dumps(data, sort_keys=True, default=float)
    return hashlib.sha256(re.sub("NaN|-?Infinity", "null", text).encode()).hexdigest()


def _sheet_in(command: str) -> str | None:
    if not command.startswith("asdscreen "):
        found = re.search(r"\bsheet=(['\"])(.*?)\1", command)
        return found[2] if found else None
    words = [part for word in shlex.split(command) for part in re.split("(?<=^--sheet)=", word)]
    return words[words.index("--sheet") + 1] if "--sheet" in words else None
