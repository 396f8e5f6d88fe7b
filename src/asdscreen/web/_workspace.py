"""The private folder, and what the pages keep in it. Everything has its own random key."""

import os
import re
import secrets
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from flask import abort, current_app, request, url_for
from werkzeug.datastructures import FileStorage, MultiDict
from werkzeug.local import LocalProxy

from asdscreen import api
from asdscreen.api.presentation import FORMS, Form, find_form
from asdscreen.core import InputError, printable
from asdscreen.web.work import CANNOT_WRITE, Task, Tasks

MOST_UPLOADED = 1_000_000_000
TOO_LARGE = f"That is more than the {MOST_UPLOADED / 1e9:g} GB that this page takes at once."
_LONGEST_STEM, _LONGEST_SUFFIX = 160, 16
_NOT_IN_A_NAME = r'[<>:"|?*]' if os.name == "nt" else r"\x00"


@dataclass(frozen=True)
class Started:
    """Work that takes a while. `upload` is the key of its data, and `given` its choices.

    `choices` has those in words.
    """

    title: str
    upload: str
    given: MultiDict[str, str]
    choices: list[str]
    task: Task[Any]

    @property
    def preview(self) -> str:
        return address("study.preview", self.upload, self.given)


class StartedReview(Started):
    """Its task finds the units to listen to."""


@dataclass(frozen=True)
class StartedStudy(Started):
    """`name`, `files` and `options` spell the command that does the same."""

    name: str
    files: list[str]
    options: dict[str, Any]
    has_recordings: bool

    @property
    def command(self) -> str:
        settled = self.task.answer["settled"] if self.task.answer else {}
        return api.shell_command(self.name, self.files, self.options | settled)


def address(page: str, upload: str, given: MultiDict[str, str]) -> str:
    """The choices are in the address, so each tab has its own and Back undoes one."""
    return f"{url_for(page, key=upload)}?{urlencode([*given.items(multi=True)])}"


class Workspace:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._kept: dict[str, Path] = {}
        self.runs: dict[str, Started] = {}
        self.is_kept: dict[str, dict[tuple[str, float, float], bool]] = defaultdict(dict)
        """By upload, then by recording and times, so that decisions outlast a change of options."""
        self.forms: dict[str, Form] = dict(FORMS)
        """The built-in instruments by their ids, and the user's own by the keys of their files."""
        self.wordings: dict[tuple[str, int], tuple[Path, str | None]] = {}
        """By an instrument's id and length: the file of its questions, and any chosen column."""
        self.tasks = Tasks(folder)

    def new_folder(self) -> Path:
        folder = self._folder / secrets.token_hex(8)
        folder.mkdir(mode=0o700)
        return folder

    @contextmanager
    def upload(self, field: str) -> Iterator[Path]:
        """Store the request's file in a folder of its own, which goes if the block refuses it."""
        folder = None
        try:
            folder = self.new_folder()
            yield save(request.files.get(field), field, folder)
        except Exception as error:
            if folder:
                shutil.rmtree(folder, ignore_errors=True)
            if isinstance(error, OSError):
                raise InputError(CANNOT_WRITE, field) from None
            raise

    def keep(self, path: Path) -> str:
        """Give the key by which later requests find this path."""
        key = secrets.token_hex(8)
        self._kept[key] = path
        return key

    def find(self, key: str) -> Path:
        return self._kept.get(key) or abort(404)

    def add_form(self, file: Path) -> str:
        """Offer an instrument file in every job from now on, and give its key."""
        form = find_form(str(file))
        key = self.keep(file)
        # Other threads may be going through the old one.
        self.forms = {key: form} | self.forms
        return key

    def instrument(self, key: str) -> str:
        """Give what the library takes for one of the `forms`."""
        return key if key in FORMS else str(self.find(key))

    def close(self) -> None:
        self.tasks.close()


workspace: Workspace = LocalProxy(lambda: current_app.extensions["workspace"])  # type: ignore[assignment]
"""That of the app which is answering."""


def save(upload: FileStorage | None, field: str, folder: Path) -> Path:
    """Store an upload under its own name, which messages and reports then quote."""
    if not upload or not upload.filename:
        raise InputError("Choose a file first.", field)
    path = folder / _plain_name(upload.filename)
    while path.exists():
        path = path.with_stem(f"{path.stem}+")
    upload.save(path)
    return path


def _plain_name(given: str) -> str:
    last = re.split(r"[/\\]", printable(given))[-1]
    name = Path(re.sub(_NOT_IN_A_NAME, "_", last).strip(". ") or "file")
    return _cut(name.stem, _LONGEST_STEM) + _cut(name.suffix, _LONGEST_SUFFIX)


def _cut(text: str, n_bytes: int) -> str:
    return text.encode(errors="replace")[:n_bytes].decode(errors="ignore")
