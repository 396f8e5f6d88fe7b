"""Results go to standard output and to `--out`; progress and messages go to standard error."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TextIO, TypeVar

from asdscreen.cli._options import Output
from asdscreen.core import printable

if TYPE_CHECKING:
    from asdscreen.api import PredictResult, ScoreResult, Shown
    from asdscreen.core import Progress

Result = TypeVar("Result", bound="Shown")


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def write_rows(result: ScoreResult | PredictResult, out: Path | None, label: str) -> None:
    result.save(out or csv_stdout())
    for message in result.messages:
        say(message)
    if out:
        say(f"{label}: {out}")


def csv_stdout() -> TextIO:
    """Give standard output as UTF-8 with lines ended as written, whatever the platform."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")
    return sys.stdout


def run_and_show(
    analyse: Callable[[Progress], Sequence[Result]],
    output: Output,
    *,
    default_folder: str | None = None,
    save: Callable[[Sequence[Result], Path], list[Path]] = lambda one, out: [one[0].save(out)],
) -> Sequence[Result]:
    """Check where the results will go, make them, save them and print them."""
    from asdscreen import core, report

    out = output.out or (core.new_folder_name(default_folder) if default_folder else None)
    reports = []
    with progress_bar() as progress, report.destined_for(out):
        results = analyse(progress)
        if out:
            progress("Writing the report", 0, 0)
            reports = save(results, out)
    _show(results, as_json=output.json)
    for path in reports:
        say(f"Report: {path}")
    return results


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield lambda stage, done, total: None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        tasks = {"Reading": bar.add_task("Reading", total=None)}

        def update(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                bar.remove_task(tasks.popitem()[1])
                tasks[stage] = bar.add_task(stage, total=total or None)
            bar.update(tasks[stage], completed=done)

        yield update


def _show(results: Sequence[Shown], *, as_json: bool) -> None:
    from asdscreen import report

    if as_json:
        data = [result.to_dict() for result in results]
        sys.stdout.write(report.to_json(data[0] if len(data) == 1 else {"files": data}))
        return
    for position, result in enumerate(results):
        if position:
            print(f"\n{'-' * 40}\n")
        result.show()
