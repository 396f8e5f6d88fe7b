"""Studies that are running or have ended."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

_CRASHED = (
    "The study stopped unexpectedly, perhaps for lack of memory. Its command, run in a terminal, "
    "will say more."
)


@dataclass(eq=False)
class Run:
    """One study. Its worker's news sets the fields from `state` on.

    Attributes
    ----------
    preview
        The address of the page that it was started from, with the choices made there.
    """

    title: str
    command: str
    preview: str
    results: Path
    _worker: "subprocess.Popen[str]"
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    stage: str = "Reading"
    done: int = 0
    total: int = 0
    problem: str = _CRASHED
    option: str | None = None
    statements: list[dict[str, str]] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def cancel(self) -> None:
        if self.state == "running":
            self.state = "cancelled"
        self._worker.kill()
        self._worker.wait()

    def follow(self, order: dict[str, Any]) -> None:
        """Give the worker its order, and take its news until it ends."""
        assert self._worker.stdin
        assert self._worker.stdout
        with suppress(OSError, ValueError), self._worker:
            with self._worker.stdin as orders:
                json.dump(order, orders)
            for news in map(json.loads, self._worker.stdout):
                if "remark" in news:
                    self.remarks.append(news["remark"])
                elif self.state == "running":
                    vars(self).update(news)
        if self.state == "running":
            self.state = "failed"


class Runs:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._by_key: dict[str, Run] = {}
        self._waiting: subprocess.Popen[str] | None = None
        self._lock = threading.Lock()

    def get(self, key: str) -> Run | None:
        return self._by_key.get(key)

    def get_ready(self) -> None:
        """Have a worker waiting, with its libraries loaded."""
        with self._lock:
            self._waiting = self._worker()

    def start(
        self, title: str, command: str, preview: str, folder: Path, order: dict[str, Any]
    ) -> str:
        """Start a study whose results go in `folder`, and give its id."""
        with self._lock:
            run = Run(title, command, preview, folder / "results", self._worker())
            self._by_key[folder.name], self._waiting = run, None
        threading.Thread(
            target=run.follow, args=[order | {"out": str(run.results)}], daemon=True
        ).start()
        return folder.name

    def close(self) -> None:
        with self._lock:
            for run in self._by_key.values():
                run.cancel()
            if self._waiting:
                with self._waiting:
                    self._waiting.kill()

    def _worker(self) -> "subprocess.Popen[str]":
        if self._waiting and self._waiting.poll() is None:
            return self._waiting
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "asdscreen.web._worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"TMPDIR": str(self._scratch)},
            text=True,
        )
