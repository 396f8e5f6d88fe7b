"""How a report words its advice. It names options, unless its reader has fields in their place."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar, cast

_Value = TypeVar("_Value")
_REWORD: ContextVar[Callable[[str], str]] = ContextVar("reword", default=str)


@contextmanager
def advice_worded_by(reword: Callable[[str], str]) -> Iterator[None]:
    """Within this, each text of a report that names an option passes through `reword`."""
    token = _REWORD.set(reword)
    try:
        yield
    finally:
        _REWORD.reset(token)


def advised(value: _Value) -> _Value:
    """Leave alone whatever is not plain text, such as markup."""
    names_option = type(value) is str and "--" in str(value)
    return cast(_Value, _REWORD.get()(str(value))) if names_option else value
