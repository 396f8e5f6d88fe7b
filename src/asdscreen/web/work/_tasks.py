"""The server's side: giving a function to a worker, and following it."""

import json
import os
import secrets
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Generic, Literal, TypeAlias, TypeVar, TypeVarTuple

from asdscreen.core import AsdscreenError

_MOST_IDLE = 2
_CRASHED = (
    "The work stopped unexpectedly, perhaps for lack of memory. Close other programs and try again."
)
_Worker: TypeAlias = "subprocess.Popen[str]"
_Answer = TypeVar("_Answer")
_Arguments = TypeVarTuple("_Arguments")


@dataclass(eq=False)
class Task(Generic[_Answer]):
    """One call of a function. The worker's updates set the fields from `state` to `remarks`.

    Attributes
    ----------
    folder
        The function's working folder, where it leaves its files.
    """

    folder: Path
    worker: _Worker
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    stage: str = "Reading"
    done: int = 0
    total: int = 0
    answer: Any = None
    problem: dict[str, Any] = field(default_factory=lambda: {"message": _CRASHED})
    remarks: list[str] = field(default_factory=list)
    started: datetime = field(default_factory=lambda: datetime.now().astimezone())
    has_ended: threading.Event = field(default_factory=threading.Event)

    @property
    def key(self) -> str:
        return self.folder.name

    @property
    def error(self) -> AsdscreenError:
        return AsdscreenError.from_data(self.problem)

    def result(self) -> _Answer:
        """Wait for the function's answer, or raise its error."""
        self.has_ended.wait()
        if self.state != "done":
            raise self.error
        return self.answer


class Tasks:
    """Runs functions whose arguments and answers are JSON, each in a worker to itself."""

    def __init__(self, private_folder: Path) -> None:
        self._folder = private_folder
        self._lock = threading.RLock()
        self._by_call: dict[str, Task[Any]] = {}
        self._busy: set[_Worker] = set()
        # With a spare from the start, the first job shares no core with a worker that is starting.
        self._idle = [self._new_worker(), self._new_worker("ahead")]
        self._is_closed = False

    def start(
        self, function: Callable[[*_Arguments], _Answer], *arguments: *_Arguments
    ) -> Task[_Answer]:
        """Start a task that nobody else can find."""
        with self._lock:
            if self._is_closed:
                raise AsdscreenError("asdscreen is stopping.")
            task: Task[_Answer] = Task(self._folder / secrets.token_hex(8), self._take_worker())
        request = _call(function, arguments) | {"folder": str(task.folder)}
        threading.Thread(target=self._follow, args=[task, request], daemon=True).start()
        return task

    def once(
        self, function: Callable[[*_Arguments], _Answer], *arguments: *_Arguments
    ) -> Task[_Answer]:
        """Give the task that made or is making this same call, as after Back or a double click."""
        call = json.dumps(_call(function, arguments))
        with self._lock:
            if call not in self._by_call or self._by_call[call].state not in ("running", "done"):
                self._by_call[call] = self.start(function, *arguments)
            return self._by_call[call]

    def cancel(self, task: Task[Any]) -> None:
        with self._lock:
            if task.state == "running":
                task.state = "cancelled"
                task.worker.kill()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for worker in (*self._busy, *self._idle):
                _end(worker)

    def _take_worker(self) -> _Worker:
        while self._idle and self._idle[-1].poll() is not None:
            _end(self._idle.pop())
        # The last one used may still hold the file that it read.
        worker = self._idle.pop() if self._idle else self._new_worker()
        self._busy.add(worker)
        self._idle = self._idle or [self._new_worker()]
        return worker

    def _follow(self, task: Task[Any], request: dict[str, Any]) -> None:
        ending = _exchange(task, request)
        with self._lock:
            self._busy.remove(task.worker)
            if ending and task.state == "running" and not self._is_closed:
                self._idle.append(task.worker)
            else:
                _end(task.worker)
            if task.state == "running":
                vars(task).update(ending or {"state": "failed"})
            if len(self._idle) > _MOST_IDLE:
                _end(self._idle.pop(0))
        task.has_ended.set()

    def _new_worker(self, *arguments: str) -> _Worker:
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "asdscreen.web.work", self._folder, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"TMPDIR": str(self._folder)},
            text=True,
        )


def _call(function: Callable[..., Any], arguments: tuple[Any, ...]) -> dict[str, Any]:
    return {"function": f"{function.__module__}:{function.__name__}", "arguments": arguments}


def _exchange(task: Task[Any], request: dict[str, Any]) -> dict[str, Any] | None:
    """Send the request and apply the worker's updates. Give the last, unless the worker died."""
    assert task.worker.stdout
    with suppress(OSError, ValueError):
        print(json.dumps(request), file=task.worker.stdin, flush=True)
        for update in map(json.loads, task.worker.stdout):
            if "state" in update:
                return update
            if "remark" in update:
                task.remarks.append(update["remark"])
            else:
                vars(task).update(update)
    return None


def _end(worker: _Worker) -> None:
    # It must be dead before its input closes, or it would take the server for dead.
    with suppress(OSError), worker:
        worker.kill()
        worker.wait()
