"""What a worker can be asked to do. Arguments and answers are plain data."""

import base64
import json
import logging
import shutil
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from asdscreen import api
from asdscreen.api import presentation, previews, reviews
from asdscreen.core import InputError, listed
from asdscreen.web.work._worker import progress

RESULTS = "results"
USUAL_FOLDS = 10
_ROWS_SHOWN = 10
_MOST_PICTURED = 6
_Read = TypeVar("_Read")


def preview_table(file: str, reading: Mapping[str, Any]) -> previews.Preview:
    return previews.preview_table(file, reading, partial(_read_once, api.read_cohort))


def run_study(
    command: str,
    source: str | None,
    reading: Mapping[str, Any],
    plan: Mapping[str, Any],
    may_lower_folds: bool = False,
) -> dict[str, Any]:
    """Write the folder `RESULTS`. Give the `summary`, and the options `settled` on the way."""
    settled: dict[str, int] = {}
    result: api.StudyResult | api.CryStudyResult
    if source is None:
        result = api.run_demo(progress=progress, **plan)
    elif command == "cry study":
        result, settled = _run_cry_study(source, {**reading, **plan}, may_lower_folds)
    else:
        cohort = _read_once(api.read_cohort, source, **reading)
        result = api.run_study(cohort, progress=progress, **plan)
    progress("Writing the report", 0, 0)
    result.save(RESULTS)
    return {"summary": result.summary, "settled": settled}


def _run_cry_study(
    source: str, options: Mapping[str, Any], may_lower_folds: bool
) -> tuple[api.CryStudyResult, dict[str, int]]:
    """A child who gives no cry can leave too few for the folds that the preview settled."""
    run = partial(api.run_cry_study, source, progress=progress, resume_folder="features", **options)
    settled: dict[str, Any] = {}
    try:
        while True:
            try:
                return run(**settled), settled
            except InputError as error:
                n_folds = {"folds": USUAL_FOLDS, **options, **settled}["folds"]
                if not (may_lower_folds and error.option == "folds" and n_folds > 2):
                    raise
                settled = {"folds": n_folds - 1}
                logging.disable()  # The files' faults have been told once.
    finally:
        logging.disable(logging.NOTSET)


def prepare_review(source: str, reading: Mapping[str, Any]) -> reviews.Review:
    return reviews.prepare_review(source, reading, Path.cwd(), progress)


def write_labels(
    review: reviews.Review, is_kept: Sequence[bool | None], name: str, label_format: str | None
) -> str:
    reviews.write_decisions(review, is_kept, Path(name), label_format)
    return str(Path(name).resolve())


def pack_results(folder: str) -> str:
    return shutil.make_archive(RESULTS, "zip", folder)


def score_file(file: str, options: Mapping[str, Any]) -> dict[str, Any]:
    scored = _read_once(api.score_answers, file, **options)
    return {
        "instrument": scored.instrument.name,
        "n_by_result": scored.scores["result"].value_counts().to_dict(),
        "rows": scored.scores.head(_ROWS_SHOWN).to_dict("records"),
        "messages": scored.messages,
    }


def write_scores(file: str, options: Mapping[str, Any], name: str) -> str:
    _read_once(api.score_answers, file, **options).save(name)
    return str(Path(name).resolve())


def screen_recordings(model_file: str, folder: str) -> dict[str, Any]:
    """Give the result, and pictures, of the recordings in the one folder inside `folder`."""
    model = api.load_model(model_file)
    found = model.predict(folder)
    assert found.units is not None
    by_file = list(found.units.groupby("file", sort=False))
    return {
        "row": found.results.to_dict("records")[0],
        "file_faults": found.file_faults,
        "n_recordings": len(by_file),
        "pictures": [
            {
                "name": Path(file).name,
                "address": _as_address(presentation.spectrogram(model, Path(folder, file))),
                "n_units": len(units),
                "flagged_at": _flagged_at(units),
            }
            for file, units in by_file[:_MOST_PICTURED]
        ],
    }


def _flagged_at(units: pd.DataFrame) -> str:
    return listed(f"{start:.1f}" for start in units["start"][units["flagged"].fillna(False)])


def _as_address(svg: str) -> str:
    """Give an address that holds the picture, so that no voice is left on the disk."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def _read_once(read: Callable[..., _Read], file: str, **options: Any) -> _Read:
    """Keep the last thing read, since a study follows its preview and a download its scores."""
    return _last_read(read, file, json.dumps(options))


@lru_cache(maxsize=1)
def _last_read(read: Callable[..., Any], file: str, options: str) -> Any:
    return read(file, **json.loads(options))
