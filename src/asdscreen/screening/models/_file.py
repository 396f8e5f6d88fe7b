"""The model file: a zip of `model.json` and `arrays.bin`. Opening one runs no code."""

import json
import zlib
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import msgspec
import numpy as np

from asdscreen.core import CODINGS, COLUMN_LIMIT, MODEL_FILE, InputError, Ints
from asdscreen.learners import require
from asdscreen.screening.models._format import Decoder, encode
from asdscreen.screening.models._model import Model
from asdscreen.screening.models._schema import InputSchema

FORMAT, VERSION = "asdscreen-model", 3
_JSON, _ARRAYS = "model.json", "arrays.bin"
MOST_BYTES = {_JSON: 50_000_000, _ARRAYS: 1_000_000_000}
_MOST_CATEGORIES = 20_000
_UNREADABLE = (
    BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    KeyError,
    TypeError,
    ValueError,
    RuntimeError,
)


def write_model(model: Model, path: Path) -> None:
    """The same model always gives the same bytes."""
    with ZipFile(path, "w") as archive:
        for name, content in _members(model).items():
            archive.writestr(ZipInfo(name), content, ZIP_DEFLATED, compresslevel=1)


def fits_in_a_file(model: Model) -> bool:
    sizes = (len(content) <= MOST_BYTES[name] for name, content in _members(model).items())
    return _n_levels(model.schema).sum() <= _MOST_CATEGORIES and all(sizes)


def _n_levels(schema: InputSchema) -> Ints:
    return np.array([len(each.answers) if each.kind == "category" else 0 for each in schema.inputs])


def _members(model: Model) -> dict[str, bytes | bytearray]:
    arrays = bytearray()
    stored = {"format": FORMAT, "version": VERSION, "model": encode(model, Model, arrays)}
    return {_JSON: json.dumps(stored, indent=1).encode(), _ARRAYS: arrays}


def read_model(path: Path) -> Model:
    """Open a model file and check all of it, or raise one InputError."""
    if not path.is_file():
        raise InputError(f"There is no model file '{path}'. A study saves one as {MODEL_FILE}.")
    stored, arrays = _unpack(path)
    try:
        model = Decoder(arrays).model(stored.get("model"))
        _check(model)
    except ValueError as error:
        reason = str(error).splitlines()[0].rstrip(".")
        raise InputError(
            f"{path.name}: the model file is damaged: {reason}. Get a fresh copy, or run its "
            "study again."
        ) from None
    return model


def _unpack(path: Path) -> tuple[dict[str, Any], bytes]:
    try:
        with ZipFile(path) as archive:
            # Unlike `json`, this refuses a lone surrogate, which could not be printed.
            stored = msgspec.json.decode(_member(archive, _JSON, path))
            if not isinstance(stored, dict) or stored.get("format") != FORMAT:
                raise ValueError
            _check_version(stored["version"], path)
            if stored["version"] == 2:
                stored["model"]["intake"]["definition"] = None
            return stored, _member(archive, _ARRAYS, path)
    except InputError:
        raise
    except PermissionError:
        raise InputError(f"{path.name}: you do not have permission to read it.") from None
    except _UNREADABLE:
        raise InputError(
            f"{path.name}: this is not a model file, or it is damaged. Give the {MODEL_FILE} that "
            "a study saved, or get a fresh copy."
        ) from None


def _member(archive: ZipFile, name: str, path: Path) -> bytes:
    entry = archive.getinfo(name)
    if entry.file_size > MOST_BYTES[name]:
        raise InputError(
            f"{path.name}: its {name} has {entry.file_size:,} bytes, and the limit is "
            f"{MOST_BYTES[name]:,}. No study saves so large a model."
        )
    # Other methods unpack without bound, whatever size is declared.
    require(entry.compress_type in (ZIP_STORED, ZIP_DEFLATED), "its members")
    with archive.open(entry) as member:
        return member.read(entry.file_size)


def _check_version(version: object, path: Path) -> None:
    if type(version) is int and version > VERSION:
        raise InputError(
            f"{path.name}: the model file is in a newer format than this asdscreen reads, which "
            f"is version {VERSION}. Upgrade asdscreen."
        )
    require(version in (2, VERSION), "its versions")


def _check(model: Model) -> None:
    schema, card = model.schema, model.card
    _check_schema(schema)
    require(0 < card.n_cases < card.n_people and "auc" in card.metrics, "the card's figures")
    lower, upper = model.rule.thresholds or (0, 0)
    require(lower <= upper and not np.isnan(model.predictor.flags_above), "the thresholds")
    require(np.isfinite(model.rule.log_odds or 0), "the log odds")
    n_levels = _n_levels(schema)
    require(n_levels.sum() <= _MOST_CATEGORIES, "the categories")
    model.predictor.check(n_levels)
    usual = np.array([each.usual for each in schema.inputs]).T
    score, _ = model.predict(np.vstack([usual, np.full(len(n_levels), np.nan)]))
    require(np.isfinite(score), "its scores")


def _check_schema(schema: InputSchema) -> None:
    names = {each.name for each in schema.inputs}
    require(0 < len(names) == len(schema.inputs) <= COLUMN_LIMIT.most, "the inputs")
    require(not isinstance(schema.codes, str) or schema.codes in CODINGS, "the items")
    for each in schema.inputs:
        require(np.isfinite([each.high - each.low, *each.usual]), "the inputs' ranges")
        require(np.isfinite([*each.codes.values()]), "the codes")
        require(each.low <= each.high, "the inputs' ranges")
        if each.kind == "category":
            codes = range(len(each.answers))
            require(len(set(each.answers)) == len(codes), "the categories")
            require([code in codes for code in each.usual], "the categories")
    if form := schema.form:
        numbers = [item.number for item in schema.items]
        require(len(set(numbers) & set(range(1, len(form.keys) + 1))) == len(numbers), "the items")
