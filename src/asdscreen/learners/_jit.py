"""How our own learners are compiled and cached.

Compiled code holds no lock, starts no thread and allocates nothing: callers hand it every array.
That lets it do without Numba's reference counts, which would cost more than a small node's search.
"""

import contextlib
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import DTypeLike, NDArray

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def inner(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    compiler = numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
    return cast(Function, compiler(function))


def entry(function: Function) -> Function:
    """Compile a function that Python calls, and keep it on disk if there is anywhere to write."""
    # Numba names the cache after the function, and would miss a change to a callee in another file.
    function.__qualname__ += f"_{_checksum(Path(function.__code__.co_filename).parent):08x}"
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    # Raised when none of NUMBA_CACHE_DIR, the package's folder and the user's cache is writable.
    with contextlib.suppress(RuntimeError):
        compiled.enable_caching()
    return cast(Function, compiled)


@cache
def _checksum(package: Path) -> int:
    sources = (Path(__file__), *sorted(package.glob("*.py")))
    return zlib.crc32(b"".join(path.read_bytes() for path in sources))


def read_only(array: NDArray[Any], dtype: DTypeLike) -> NDArray[Any]:
    """Give an array one layout and set of flags, since each other would be compiled afresh."""
    view = np.require(array, dtype, ["C", "A"]).view()
    view.flags.writeable = False
    return view


@intrinsic
def lowest_set_bit(_typing_context: Any, word: Any) -> Any:
    """The position of a non-zero word's lowest set bit, in one instruction."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(numba.boolean, True))

    return numba.int64(word), generate


@intrinsic
def pick(_typing_context: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """Choose without the jump that the compiler would make, and the processor mispredict."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        choice = builder.select(*arguments)
        choice.set_metadata("unpredictable", builder.module.add_metadata([]))
        return choice

    return if_true(condition, if_true, if_true), generate
