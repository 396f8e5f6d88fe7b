"""Dataclasses to plain JSON and one run of array bytes, and back, by their declared types.

Only the classes that are listed can be made, and every value must have its field's type.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields
from functools import cache
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from asdscreen.core import Bools, Floats, Ints

_DTYPES = {Floats: "<f8", Ints: "<i8", NDArray[np.int32]: "<i4", Bools: "|u1"}
_NOT_FINITE = ("inf", "-inf", "nan")
_LARGEST_WHOLE = 2**53

_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


class Encoder:
    """Gives JSON values, and gathers the `arrays` that they point into."""

    def __init__(self, types: Mapping[str, type]) -> None:
        self._names = {kind: name for name, kind in types.items()}
        self.arrays = bytearray()

    def encode(self, value: Any, hint: Any = None) -> Any:
        if value is None:
            return None
        if name := self._names.get(type(value)):
            hints = _hints(type(value))
            return {"type": name} | {
                field.name: self.encode(getattr(value, field.name), hints[field.name])
                for field in fields(value)
            }
        (hint,) = _options(hint)
        if hint in _DTYPES:
            place = {"dtype": _DTYPES[hint], "shape": list(value.shape), "at": len(self.arrays)}
            self.arrays += value.astype(_DTYPES[hint]).tobytes()
            return place
        if get_origin(hint) is tuple:
            return [self.encode(*pair) for pair in _with_hints(value, hint)]
        if get_origin(hint) is dict:
            return {key: self.encode(each, get_args(hint)[1]) for key, each in value.items()}
        if hint is float:
            return float(value) if math.isfinite(value) else str(float(value))
        return hint(value) if hint in (int, bool) else str(value)


class Decoder:
    """Raises ValueError, with a clause that says why, for whatever is not as declared."""

    def __init__(self, types: Mapping[str, type], arrays: bytes) -> None:
        self._types = types
        self._arrays = arrays
        self._n_unread = len(arrays)

    def decode(self, value: Any, hint: Any, field: str = "model") -> Any:
        if value is None and NoneType in get_args(hint):
            return None
        options = _options(hint)
        hint, origin = options[0], get_origin(options[0])
        if type(value) is dict:
            if hint in _DTYPES:
                return self._array(value, hint, field)
            if origin is dict:
                return {k: self.decode(each, get_args(hint)[1], field) for k, each in value.items()}
            if (kind := self._types.get(str(value.get("type")))) in options:
                return self._instance(value, kind)
        elif type(value) is list:
            if origin is tuple:
                return tuple(self.decode(*pair, field) for pair in _with_hints(value, hint))
        elif _is_scalar(value, hint):
            return float(value) if hint is float else value
        raise ValueError(f"its '{field}' is of the wrong kind")

    def _instance(self, stored: dict[str, Any], kind: Any) -> Any:
        names = [field.name for field in fields(kind)]
        if stored.keys() != {"type", *names}:
            raise ValueError(f"its '{stored['type']}' has the wrong fields")
        return kind(**{name: self.decode(stored[name], _hints(kind)[name], name) for name in names})

    def _array(self, place: dict[str, Any], hint: Any, field: str) -> Any:
        shape = self.decode(place.get("shape"), tuple[int, ...], field)
        start = self.decode(place.get("at"), int, field)
        dtype = np.dtype(_DTYPES[hint])
        if place.get("dtype") != _DTYPES[hint] or len(shape) not in (1, 2) or min(shape) < 0:
            raise ValueError(f"its '{field}' is the wrong kind of array")
        # No byte is paid for twice, so the arrays take no more room than the file declared.
        size = math.prod(shape) * dtype.itemsize
        self._n_unread -= size
        if self._n_unread < 0 or not 0 <= start <= len(self._arrays) - size:
            raise ValueError(f"its '{field}' lies outside the arrays")
        cells = np.frombuffer(self._arrays, dtype, math.prod(shape), start).reshape(shape)
        return cells.astype(bool if hint == Bools else dtype.newbyteorder("="))


def _options(hint: Any) -> tuple[Any, ...]:
    is_union = get_origin(hint) in (Union, UnionType)
    return tuple(each for each in get_args(hint) if each is not NoneType) if is_union else (hint,)


def _with_hints(values: Any, hint: Any) -> Iterator[tuple[Any, Any]]:
    hints = get_args(hint)
    if hints[-1] is Ellipsis:
        hints = hints[:1] * len(values)
    if len(hints) != len(values):
        raise ValueError("a list has the wrong length")
    return zip(values, hints, strict=True)


def _is_scalar(value: Any, hint: Any) -> bool:
    if get_origin(hint) is Literal:
        return value in get_args(hint)
    if type(value) is int:
        return hint in (int, float) and abs(value) <= _LARGEST_WHOLE
    if type(value) is str and hint is str:
        return value.encode(errors="replace").decode() == value
    return type(value) is hint or (hint is float and value in _NOT_FINITE)
