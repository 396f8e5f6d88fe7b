"""The private folder, and what the pages keep in it. Everything has its own random id."""

import os
import re
import secrets
from pathlib import Path

from flask import abort, current_app
from werkzeug.datastructures import FileStorage

from asdscreen.core import InputError, printable
from asdscreen.web._runs import Runs

MOST_UPLOADED = 1_000_000_000
TOO_LARGE = f"That is more than the {MOST_UPLOADED / 1e9:g} GB that this page takes at once."
_LONGEST_STEM, _LONGEST_SUFFIX = 160, 16
_NOT_IN_A_NAME = r'[<>:"|?*]' if os.name == "nt" else r"\x00"


class Workspace:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._kept: dict[str, Path] = {}
        self.runs = Runs(folder)

    def new_folder(self) -> Path:
        folder = self._folder / secrets.token_hex(8)
        folder.mkdir(mode=0o700)
        return folder

    def save(self, upload: FileStorage | None, field: str, folder: Path | None = None) -> Path:
        """Store an upload under its own name, which messages and reports then quote."""
        if not upload or not upload.filename:
            raise InputError("Choose a file first.", field)
        path = (folder or self.new_folder()) / _plain_name(upload.filename)
        while path.exists():
            path = path.with_stem(f"{path.stem}+")
        upload.save(path)
        return path

    def keep(self, path: Path) -> str:
        """Give the id by which later requests find this path."""
        key = secrets.token_hex(8)
        self._kept[key] = path
        return key

    def find(self, key: str) -> Path:
        return self._kept.get(key) or abort(404)

    def close(self) -> None:
        self.runs.close()


def workspace() -> Workspace:
    """Give the workspace of the app that is answering."""
    return current_app.extensions["workspace"]


def _plain_name(given: str) -> str:
    last = re.split(r"[/\\]", printable(given))[-1]
    name = Path(re.sub(_NOT_IN_A_NAME, "_", last).strip(". ") or "file")
    return _cut(name.stem, _LONGEST_STEM) + _cut(name.suffix, _LONGEST_SUFFIX)


def _cut(text: str, n_bytes: int) -> str:
    return text.encode(errors="replace")[:n_bytes].decode(errors="ignore")
