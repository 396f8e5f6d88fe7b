"""One study in a process of its own, which can be stopped at once and cannot hold up a page.

It reads one JSON order, and writes a JSON object a line: what to change in its `Run`.
"""

import json
import logging
import sys
from typing import Any

from asdscreen import api, report
from asdscreen.core import AsdscreenError

_FUNCTIONS = {"study": "run_study", "cry study": "run_cry_study", "demo": "run_demo"}


class _Remarks(logging.Handler):
    """Passes on what the command line would say on standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        _tell(remark=record.getMessage())


def _tell(**news: Any) -> None:
    sys.stdout.write(json.dumps(news) + "\n")
    sys.stdout.flush()


def _progress(stage: str, done: int, total: int) -> None:
    _tell(stage=stage, done=done, total=total)


def _study(command: str, files: list[str], options: dict[str, Any], out: str) -> None:
    logging.getLogger("asdscreen").addHandler(_Remarks(logging.WARNING))
    try:
        result = getattr(api, _FUNCTIONS[command])(*files, progress=_progress, **options)
        _progress("Writing the report", 0, 0)
        result.save(out)
    except AsdscreenError as error:
        _tell(state="failed", problem=str(error), option=error.option)
    else:
        _tell(state="done", statements=[each.as_data() for each in report.summarise(result)])


if __name__ == "__main__":
    # Loaded while the user reads the preview.
    import asdscreen.evaluation  # noqa: F401

    _study(**json.load(sys.stdin))
