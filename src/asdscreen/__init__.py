"""Autism-screening studies with figures that hold on the next child.

The names here are those of `asdscreen.api`, which is loaded on first use so that the command line
starts quickly.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from asdscreen.api import *  # noqa: F403

__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    # Python also asks here before it imports a subpackage.
    if not find_spec(f"asdscreen.{name}"):
        api = import_module("asdscreen.api")
        if name == "__all__" or name in api.__all__:
            return getattr(api, name)
    raise AttributeError(f"module 'asdscreen' has no attribute '{name}'")


def __dir__() -> list[str]:
    return [*import_module("asdscreen.api").__all__, "__version__"]
