"""A study's other tables: one with more columns, and one of people to test the model on."""

from dataclasses import dataclass, replace
from typing import Any

from asdscreen.core import AsdscreenError, InputError
from asdscreen.web import work
from asdscreen.web._fields import Field, Given, fields_of, read_options
from asdscreen.web._offers import Offers
from asdscreen.web._workspace import workspace
from asdscreen.web.work import Preview

_FORMAT = [fields_of("read table")[name] for name in ("sheet", "encoding", "no_header")]
_OF_A_STUDY = fields_of("study")


@dataclass(frozen=True)
class SecondFile:
    """`path` is what the library is given, which is a copy if the upload took options to read."""

    name: str
    path: str | None = None
    problem: AsdscreenError | None = None
    preview: Preview | None = None

    @classmethod
    def read(cls, name: str, given: Given) -> "SecondFile":
        file = cls(name)
        if not (upload := _OF_A_STUDY[name].read(given)):
            return file
        try:
            options = file._own(read_options(file._format, given))
            return cls(name, workspace.tasks.once(work.second_table, upload, options).result())
        except AsdscreenError as error:
            return cls(name, problem=file._as_ours(error))

    def previewed(self, first: str | None, reading: dict[str, Any], given: Given) -> "SecondFile":
        """Read it as the study of `first` will, so that no question waits for the run."""
        if not self.path:
            return self
        own = self._own(read_options(self._questions, given))
        found = workspace.tasks.once(work.preview_second, first, reading, self.path, own).result()
        problem = found["problem"] and self._as_ours(AsdscreenError.from_data(found["problem"]))
        return replace(self, preview=found, problem=problem or None)

    def options(self, given: Given) -> dict[str, Any]:
        return {self.name: self.path} | read_options(self._questions, given) if self.path else {}

    def fields(self, given: Given, problem: AsdscreenError | None) -> list[Field]:
        """Give the file's own field, then those on reading it."""
        if self.name not in given:
            return [_OF_A_STUDY[self.name]]
        offers = Offers(given, problem, None, prefix=f"{self.name}_")
        if found := self.preview:
            offers = replace(
                offers, sketch=found["sketch"], offered=found["offered"], found=found["found"]
            )
        return [_OF_A_STUDY[self.name], *map(offers.fill, [*self._questions, *self._format])]

    @property
    def _format(self) -> list[Field]:
        return [replace(each, name=f"{self.name}_{each.name}") for each in _FORMAT]

    @property
    def _questions(self) -> list[Field]:
        return [each for name, each in _OF_A_STUDY.items() if name.startswith(f"{self.name}_")]

    def _own(self, options: dict[str, Any]) -> dict[str, Any]:
        return {name.removeprefix(f"{self.name}_"): value for name, value in options.items()}

    def _as_ours(self, error: AsdscreenError) -> AsdscreenError:
        """Point a problem at this file's field, and not at the first file's of the same name."""
        option = f"{self.name}_{(error.option or '').removeprefix(f'{self.name}_')}"
        if option not in (each.name for each in (*self._format, *self._questions)):
            return InputError(str(error), self.name)
        error.option = option
        return error
