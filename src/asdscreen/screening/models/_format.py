"""A model as tagged JSON objects and one run of array bytes, and back, by its fields' types.

Only the classes that have a tag can be made, and msgspec holds every value to its field's type.
"""

import math
import re
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from functools import cache
from types import GenericAlias, NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import msgspec
import numpy as np
from numpy.typing import NDArray

from asdscreen.core import Bools, Floats, Ints, Outcome
from asdscreen.learners import PREDICTOR_TAGS, FittedForm, stored_forms
from asdscreen.screening.decisions import DecisionRule, Targets
from asdscreen.screening.models._card import Card, Summary
from asdscreen.screening.models._model import Model
from asdscreen.screening.models._schema import Input, InputSchema
from asdscreen.stats import Estimate

# Files use these tags, and the names of these classes' fields. Neither may change.
TAGS = PREDICTOR_TAGS | {
    Model: "model",
    Card: "card",
    Outcome: "outcome",
    Estimate: "estimate",
    Targets: "targets",
    Summary: "summary",
    InputSchema: "intake",
    Input: "input",
    DecisionRule: "decision-rule",
}
_STORED_AS = {"schema": "intake"}
_DTYPES = {Floats: "<f8", Ints: "<i8", NDArray[np.int32]: "<i4", Bools: "|u1"}
_Whole = Annotated[int, msgspec.Meta(ge=-(2**53), le=2**53)]
_NUMBERS = {int: _Whole, float: _Whole | float | Literal["inf", "-inf", "nan"]}


class _ArrayPlace(msgspec.Struct):
    dtype: str
    shape: tuple[_Whole, ...]
    at: _Whole


def encode(value: Any, hint: Any, arrays: bytearray) -> Any:
    """Give a JSON value, and add to the `arrays` that it points into."""
    if value is None:
        return None
    if is_dataclass(value):
        kind: Any = type(value)
        return {"type": _tag(kind)} | {
            _STORED_AS.get(name, name): encode(getattr(value, name), each, arrays)
            for name, each in _field_types(kind).items()
        }
    (hint,) = _options(hint)
    if hint in _DTYPES:
        place = {"dtype": _DTYPES[hint], "shape": list(value.shape), "at": len(arrays)}
        arrays += value.astype(_DTYPES[hint]).tobytes()
        return place
    if get_origin(hint) is tuple:
        return [encode(each, get_args(hint)[0], arrays) for each in value]
    if get_origin(hint) is dict:
        return {key: encode(each, get_args(hint)[1], arrays) for key, each in value.items()}
    if hint is float:
        return float(value) if math.isfinite(value) else str(float(value))
    return hint(value) if hint in (int, bool) else str(value)


class Decoder:
    """Raises ValueError, with a clause that says why, for whatever is not as declared."""

    def __init__(self, arrays: bytes) -> None:
        self._arrays = arrays
        self._n_unread = len(arrays)

    def model(self, stored: Any) -> Model:
        return self._instance(stored, [Model], "model")

    def _instance(self, stored: Any, kinds: Iterable[type], field: str) -> Any:
        tag = stored.get("type") if isinstance(stored, dict) else None
        kind = next((each for each in kinds if _tag(each) == tag), None)
        if kind is None:
            raise ValueError(f"its '{field}' is of the wrong kind")
        try:
            valid = msgspec.convert(stored, _struct(kind))
        except msgspec.ValidationError as error:
            path = re.search(r"`\$\.(\w{1,40})[^`]*`$", str(error))
            fault = f"'{path[1]}' is of the wrong kind" if path else f"'{tag}' has the wrong fields"
            raise ValueError(f"its {fault}") from None
        hints = _field_types(kind).items()
        return kind(**{name: self._value(getattr(valid, name), hint, name) for name, hint in hints})

    def _value(self, valid: Any, hint: Any, field: str) -> Any:
        if valid is None:
            return None
        options = _options(hint)
        hint = options[0]
        if hint is FittedForm or is_dataclass(hint):
            return self._instance(valid, stored_forms() if hint is FittedForm else options, field)
        if hint in _DTYPES:
            return self._array(valid, hint, field)
        if get_origin(hint) is tuple:
            return tuple(self._value(each, get_args(hint)[0], field) for each in valid)
        if get_origin(hint) is dict:
            return {key: self._value(each, get_args(hint)[1], field) for key, each in valid.items()}
        return float(valid) if hint is float else valid

    def _array(self, place: _ArrayPlace, hint: Any, field: str) -> Any:
        shape, dtype = place.shape, np.dtype(_DTYPES[hint])
        if place.dtype != _DTYPES[hint] or len(shape) not in (1, 2) or min(shape) < 0:
            raise ValueError(f"its '{field}' is the wrong kind of array")
        # No byte is counted twice, so the arrays take no more memory than the file declared.
        size = math.prod(shape) * dtype.itemsize
        self._n_unread -= size
        if self._n_unread < 0 or not 0 <= place.at <= len(self._arrays) - size:
            raise ValueError(f"its '{field}' lies outside the arrays")
        cells = np.frombuffer(self._arrays, dtype, math.prod(shape), place.at).reshape(shape)
        return cells.astype(bool if hint == Bools else dtype.newbyteorder("="))


@cache
def _struct(kind: Any) -> type[msgspec.Struct]:
    """Describe a class's JSON. Each is described when first met, so only one form is loaded."""
    stored = [(name, _json_type(hint)) for name, hint in _field_types(kind).items()]
    return msgspec.defstruct(
        _tag(kind), stored, tag=_tag(kind), rename=_STORED_AS, forbid_unknown_fields=True
    )


def _json_type(hint: Any) -> Any:
    if NoneType in get_args(hint):
        return _json_type(_options(hint)[0]) | None
    if hint is FittedForm or is_dataclass(hint):
        return dict
    if hint in _DTYPES:
        return _ArrayPlace
    if get_origin(hint) in (tuple, dict):
        return GenericAlias(get_origin(hint), tuple(map(_json_type, get_args(hint))))
    return _NUMBERS.get(hint, hint)


def _tag(kind: Any) -> str:
    """A fitted form has its own."""
    return TAGS.get(kind) or kind.tag


@cache
def _field_types(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind)
    return {field.name: hints[field.name] for field in fields(kind)}


def _options(hint: Any) -> tuple[Any, ...]:
    """Give the types that a hint allows, other than None."""
    is_union = get_origin(hint) in (Union, UnionType)
    return tuple(each for each in get_args(hint) if each is not NoneType) if is_union else (hint,)
