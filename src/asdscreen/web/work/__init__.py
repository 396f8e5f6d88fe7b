"""Whatever reads a whole upload, and the worker processes that it runs in.

There it cannot hold up a page, can be stopped at once, and fails alone if the memory runs out.
"""

from asdscreen.api.previews import Preview, preview_demo, preview_recordings
from asdscreen.web.work._jobs import (
    RESULTS,
    USUAL_FOLDS,
    pack_results,
    prepare_review,
    preview_second,
    preview_table,
    run_study,
    score_file,
    screen_recordings,
    second_table,
    write_labels,
    write_scores,
)
from asdscreen.web.work._tasks import Task, Tasks
from asdscreen.web.work._worker import CANNOT_WRITE

__all__ = [
    "CANNOT_WRITE",
    "RESULTS",
    "USUAL_FOLDS",
    "Preview",
    "Task",
    "Tasks",
    "pack_results",
    "prepare_review",
    "preview_demo",
    "preview_recordings",
    "preview_second",
    "preview_table",
    "run_study",
    "score_file",
    "screen_recordings",
    "second_table",
    "write_labels",
    "write_scores",
]
