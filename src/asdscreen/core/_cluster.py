"""Running work on a Dask cluster that the user has named."""

import logging
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from asdscreen.core._errors import InputError

Result = TypeVar("Result")

_CONNECT_SECONDS = 3
_FIRST_WORKER_SECONDS = 10
_NO_WORKER_SECONDS = 60
_MOST_TRIES = 3
_GONE = "went away before the work was done"
# Other releases of these could give other figures.
_MUST_MATCH = ("asdscreen", "scikit-learn")


class Cluster(Executor):
    """An executor whose `map` sends the function, and the data bound to it, only once.

    An argument that is a file's bytes goes to a worker as data, so the scheduler does not keep it.
    """

    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address

    def map(  # type: ignore[override]
        self, fn: Callable[..., Result], *iterables: Iterable[Any]
    ) -> Iterator[Result]:
        # As a task's result rather than scattered data, it can be made again if a worker dies.
        shared = self._client.submit(_Sealed(fn).open, pure=False)
        senders = [partial(self._send, shared, each) for each in zip(*iterables, strict=True)]
        return map(self._result, [send() for send in senders], senders)

    def _send(self, function: Any, arguments: Iterable[Any]) -> Any:
        return self._client.submit(_call, function, *map(self._packed, arguments), pure=False)

    def _packed(self, argument: Any) -> Any:
        if not isinstance(argument, bytes):
            return _Sealed(argument)
        self.wait_for_a_worker(_NO_WORKER_SECONDS)
        try:
            return self._client.scatter([argument], hash=False)[0]
        except OSError as error:
            raise self.error(_GONE) from error

    def _result(self, future: Any, send: Callable[[], Any], n_tries: int = _MOST_TRIES) -> Any:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        try:
            while not future.done():
                try:
                    future.exception(timeout=_CONNECT_SECONDS)
                except TimeoutError:
                    self.wait_for_a_worker(_NO_WORKER_SECONDS)
            return future.result()
        except KilledWorker as error:
            raise self.error(
                "lost a worker each time that it tried one task, perhaps for want of memory"
            ) from error
        except (FutureCancelledError, OSError) as error:
            # Scattered data die with their worker, and only we can send them again.
            if n_tries > 1 and self._client.status == "running":
                return self._result(send(), send, n_tries - 1)
            raise self.error(_GONE) from error

    def wait_for_a_worker(self, seconds: int) -> None:
        try:
            self._client.wait_for_workers(1, timeout=seconds)
        except TimeoutError as error:
            raise self.error(
                f"has no worker. Start one with: dask worker {self._address}"
            ) from error

    def check_versions(self) -> None:
        from importlib.metadata import version

        for name in _MUST_MATCH:
            found = self._client.run(version, name, on_error="return")
            if odd := [worker for worker, theirs in found.items() if theirs != version(name)]:
                raise self.error(
                    f"has a worker, {odd[0]}, without {name} {version(name)}. Install it there"
                )

    def error(self, problem: str) -> InputError:
        return InputError(f"The scheduler at {self._address} {problem}.", "scheduler")


@contextmanager
def connect(address: str) -> Iterator[Cluster]:
    """Connect to a scheduler whose workers can run this release, or say why not."""
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            "--scheduler needs Dask. Install asdscreen with its cluster extra: "
            "pip install '.[cluster]'",
            "scheduler",
        ) from error
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        # An empty address would start a cluster of its own.
        client = Client(address or "tcp://", timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at '{address}'. Give the address that `dask scheduler` "
            "prints, such as tcp://127.0.0.1:8786.",
            "scheduler",
        ) from error
    with client:
        cluster = Cluster(client, address)
        cluster.wait_for_a_worker(_FIRST_WORKER_SECONDS)
        cluster.check_versions()
        yield cluster


class _Sealed:
    """Keeps Dask from searching a value for tasks and rebuilding its dataclasses."""

    def __init__(self, value: Any) -> None:
        self._value = value

    def open(self) -> Any:
        return self._value


def _call(function: Callable[..., Result], *arguments: _Sealed | bytes) -> Result:
    return function(*(each.open() if isinstance(each, _Sealed) else each for each in arguments))
