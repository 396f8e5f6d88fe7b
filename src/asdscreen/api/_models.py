"""Saved models: opening one, screening new people with it and testing it."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from asdscreen.api._options import rerun_command, settings_files, takes_options
from asdscreen.api._rows import OneForm, RowResults, as_file
from asdscreen.api._types import File
from asdscreen.cohorts import forms_as_typed
from asdscreen.core import (
    MODEL_FILE,
    OPTIONS,
    InputError,
    Origin,
    OutputError,
    Plan,
    Progress,
    Reading,
    Source,
    given_in,
    model_fingerprint,
    no_progress,
    parse_options,
    printable,
    settled,
    staged_file,
    user_path,
)
from asdscreen.screening import models
from asdscreen.tables import load_as_typed, with_columns

if TYPE_CHECKING:
    from asdscreen.api._results import ValidationResult
    from asdscreen.audio import CrySettings

_OF_ANSWERS = {
    *("items", "coding", "answers", "long", "no_header"),
    *("site", "family", "weight", "only", "join"),
}


@dataclass(frozen=True, eq=False, repr=False)
class PredictResult(RowResults):
    """New people's results. Printing it gives the messages, and no person's row.

    Attributes
    ----------
    results
        `score`, `result`, `reasons`, `result_text` and `result_note`, one row for each of the
        input's. From cries it has a row a child, with `child` and `units` and no note.
    table
        The input's rows as they came, followed by those columns. From cries, `results`.
    units
        From cries, a row a unit: `child`, any `file`, `start` and `end`, and `flagged`, which is
        missing for a model that sees only a child's mean.
    file_faults
        From recordings, a sentence on each that was left out, or used despite a fault.
    """

    results: pd.DataFrame
    units: pd.DataFrame | None
    file_faults: tuple[str, ...] = ()
    _command = "predict"


class ScreeningModel:
    """A fitted model, from `load_model` or a study's `.model`. Printing it gives its card."""

    def __init__(self, model: models.Model, path: Path | None = None, withheld: str = "") -> None:
        self._model, self._path, self._withheld = model, path, withheld

    @property
    def card(self) -> models.Card:
        """What it is, what it learnt from and how it did."""
        return self._model.card

    @property
    def about(self) -> dict[str, tuple[str, str]]:
        """The card in words: a label and its sentences, under names that do not change."""
        from asdscreen.report import card_lines

        return card_lines(self._model)

    @property
    def inputs(self) -> tuple[models.Input, ...]:
        """What to ask for: each input's `name`, `kind` and `answers`, and an item's `number`."""
        return self._model.schema.inputs

    @property
    def estimator(self) -> Any:
        """Your own estimator as it was fitted on everyone. None for one of the catalogue's."""
        return self._model.predictor.own_estimator

    @property
    def instrument(self) -> str | None:
        return self._model.schema.instrument

    @property
    def takes_cries(self) -> bool:
        return self._model.schema.takes_cries

    @property
    def cry_settings(self) -> CrySettings:
        """How a cry model analyses recordings."""
        from asdscreen.api._cry_models import settings_of

        return settings_of(self._model)

    @takes_options("predict")
    def predict(
        self, data: File | OneForm, *, progress: Progress = no_progress, **options: Any
    ) -> PredictResult:
        """Screen a file, a DataFrame or one person's answers; with a cry model, recordings too."""
        reading, plan = self._parse("predict", options)
        if self.takes_cries:
            from asdscreen.api._cry_models import screen_cries

            found, units, paths = screen_cries(self._model, as_file(data), reading, plan, progress)
            return PredictResult(
                found.frame,
                units,
                found.file_faults,
                table=found.frame,
                messages=found.messages,
                _inputs=self._with(*paths),
            )
        for name in ("items", "coding"):
            if getattr(reading, name) and not self._model.schema.items:
                raise InputError(f"--{name} is for a questionnaire, and this model has none.", name)
        loaded = load_as_typed(as_file(self._named(data)), **reading.file_format)
        reading = reading.split_at_commas(loaded.table)
        table, rows, formats = forms_as_typed(loaded, reading)
        if reading.person and not table.is_gathered:
            raise InputError("--person is for cries. This model gives each row a result.", "person")
        readings = models.read_inputs(table, self._model.schema, reading)
        results = models.screen_rows(self._model, readings)
        return PredictResult(
            results.frame.set_axis(rows.index),
            None,
            table=with_columns(rows, results.frame),
            messages=(*table.notes, *results.messages),
            _formats=formats,
            _inputs=self._with(table.source.path),
        )

    @takes_options("validate")
    def validate(
        self, data: File, *, progress: Progress = no_progress, **options: Any
    ) -> ValidationResult:
        """Test the model on people with known outcomes, beside the instrument's own cut-off."""
        from asdscreen.api._reading import load_joined
        from asdscreen.api._results import ValidationResult
        from asdscreen.report import check_destination
        from asdscreen.screening.validation import read_external, validate
        from asdscreen.study import Run, Study, versions

        reading, plan = self._parse("validate", options)
        card = self.card

        def check(source: Source) -> None:
            check_destination(self._origin(source))

        if self.takes_cries:
            from asdscreen.api._cry_models import external_cries

            external = external_cries(self._model, data, reading, plan, progress, check)
        else:
            as_trained = {
                "outcome": card.outcome.column,
                "positive": card.positive_values,
                "person": card.person,
            }
            table, reading = load_joined(data, reading)
            check(table.source)
            external = read_external(table, self._model.schema, reading, as_trained)
        source = external.table.source
        rerun = rerun_command("validate", [Source("model", self._path), source], reading, plan)
        study = Study(
            "Validation",
            external.audit,
            Run(rerun, plan.seed, versions()),
            validation=settled(validate(self._model, external, plan.seed)),
            origin=self._origin(source),
            settings=settings_files(reading, plan),
        )
        return ValidationResult(study)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a model file."""
        if self._withheld:
            raise OutputError(self._withheld, "save_model")
        with staged_file(user_path(path)) as staged:
            models.write_model(self._model, staged)

    def __repr__(self) -> str:
        return "\n".join(printable(f"{label}: {text}") for label, text in self.about.values())

    def _parse(self, command: str, options: Mapping[str, Any]) -> tuple[Reading, Plan]:
        reading, plan = parse_options(command, options)
        if self.takes_cries and (idle := [n for n in given_in(reading) if n in _OF_ANSWERS]):
            flag = OPTIONS[idle[0]].flag
            raise InputError(f"{flag} is for answers, and this model takes cries.", idle[0])
        return reading, plan

    def _named(self, data: File | OneForm) -> File | OneForm:
        """Take a list as one person's inputs in the model's order."""
        # Under a long form's names, a short form's points would be taken for the long form's.
        if self._model.schema.has_long_names:
            return data
        if isinstance(data, list | tuple | np.ndarray) and len(data) == len(self.inputs):
            return {each.name: answer for each, answer in zip(self.inputs, data, strict=True)}
        return data

    def _origin(self, source: Source) -> Origin:
        return Origin("validate", (model_fingerprint(asdict(self.card)), str(source.fingerprint)))

    def _with(self, *paths: Path | None) -> tuple[Path, ...]:
        return tuple(filter(None, (self._path, *paths)))


def load_model(path: str | os.PathLike[str]) -> ScreeningModel:
    """Open a model file, or the one in a study's folder. Nothing in it is run.

    Raises
    ------
    InputError
        For a file that is damaged, too large or in a newer format.
    """
    file = user_path(path)
    if file.is_dir():
        file /= MODEL_FILE
    return ScreeningModel(models.read_model(file), file)
