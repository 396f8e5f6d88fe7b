"""What a worker can be asked to do. Arguments and answers are plain data."""

import base64
import json
import logging
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd

from asdscreen import api
from asdscreen.api import presentation, previews, reviews, sketches
from asdscreen.core import MODEL_FILE, READING_OPTIONS, InputError, listed
from asdscreen.core import RESULTS as RESULTS_JSON
from asdscreen.web._wording import in_page_words
from asdscreen.web.work._worker import progress

RESULTS = "results"
USUAL_FOLDS = 10
_ROWS_SHOWN = 100
_MOST_READ_AGAIN = 20_000
_OF_THE_FILE = ("encoding", "sheet", "no_header", "long")
_MOST_PICTURED = 6
_Read = TypeVar("_Read")


def preview_table(
    file: str, reading: Mapping[str, Any], command: str, model: str | None
) -> previews.Preview:
    def read(file: str, **options: Any) -> api.Cohort:
        if command == "items":
            return previews.read_for_items(file, **options)
        if command == "validate":
            return _read_once(_validate, file, model=model, **options).cohort
        return _read_once(api.read_cohort, file, **options)

    return previews.preview_table(file, reading, read, offers_models=command == "study")


def preview_second(
    first: str | None, reading: Mapping[str, Any], file: str, own: Mapping[str, Any]
) -> previews.Preview:
    """Preview the file that a study of `first`, or of the demo, is to test its model on."""
    cohort = _read_once(api.read_cohort, first, **reading) if first else api.simulate_cohort()
    return previews.preview_table(file, own, partial(previews.read_as_second, cohort))


def second_table(file: str, file_format: Mapping[str, Any]) -> str:
    """Give a file that reads with no option, since a study has one sheet and one encoding."""
    table = api.read_table(file, **file_format)
    if not file_format:
        return file
    copy = Path(f"{Path(file).stem}-as-read.csv").resolve()
    table.to_csv(copy, index=False)
    return str(copy)


def run_study(
    command: str,
    source: str | None,
    reading: Mapping[str, Any],
    plan: Mapping[str, Any],
    model: str | None = None,
    may_lower_folds: bool = False,
) -> dict[str, Any]:
    """Write the folder `RESULTS`. Give the `summary`, and the options `settled` on the way."""
    settled: dict[str, int] = {}
    result: api.StudyResult | api.CryStudyResult | api.ItemResult | api.ValidationResult
    if source is None:
        result = api.run_demo(progress=progress, **plan)
    elif command == "cry study":
        result, settled = _run_cry_study(source, {**reading, **plan}, may_lower_folds)
    elif command == "items":
        result = api.analyse_items(source, progress=progress, **reading, **plan)
    elif command == "validate":
        result = _read_once(_validate, source, model=model, **reading, **plan)
    else:
        cohort = _read_once(api.read_cohort, source, **reading)
        result = api.run_study(cohort, progress=progress, **plan)
    progress("Writing the report", 0, 0)
    with presentation.advice_worded_by(in_page_words):
        result.save(RESULTS)
    saved = Path(RESULTS, MODEL_FILE)
    return {
        "summary": result.summary,
        "verdict": _verdict_in(Path(RESULTS)),
        "settled": settled,
        "model": api.load_model(saved).card.name if saved.exists() else None,
    }


def _verdict_in(folder: Path) -> dict[str, str] | None:
    """Give what opens the report of a whole study, with its picture."""
    if verdict := json.loads((folder / RESULTS_JSON).read_bytes()).get("verdict"):
        picture = _as_address((folder / "figures/scores.svg").read_text("utf-8"))
        return {**verdict, "label": verdict["heading"], "picture": picture}
    return None


def _validate(file: str, model: str | None, **options: Any) -> api.ValidationResult:
    if not model:
        raise InputError("Add the model to test.", "model")
    return api.load_model(model).validate(file, **options)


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


def score_file(file: str, options: Mapping[str, Any], model: str | None) -> dict[str, Any]:
    """Give the file's `sketch` if it can be read, and its `scored` rows or else the `problem`."""
    try:
        result = _read_once(_score, file, model=model, **options)
    except InputError as error:
        sketch = None
        with suppress(InputError):
            sketch = _sketch(file, options)
        return {"sketch": sketch, "scored": None, "problem": error.as_data()}
    is_form = isinstance(result, api.ScoreResult)
    scores = result.scores if isinstance(result, api.ScoreResult) else result.results
    if len(scores) > _MOST_READ_AGAIN:
        rows = result.table.iloc[:_MOST_READ_AGAIN, : -len(scores.columns)]
        sketch = _sketch(rows, {n: v for n, v in options.items() if n not in _OF_THE_FILE})
    else:
        sketch = _sketch(file, options)
    ids = result.table.head(_ROWS_SHOWN).filter(sketch["ids"]).astype(object).fillna("")
    scored = {
        "instrument": result.instrument.name if isinstance(result, api.ScoreResult) else None,
        "n_rows": len(scores),
        "n_by_result": scores["result"].value_counts().to_dict(),
        "rows": scores.head(_ROWS_SHOWN).to_dict("records"),
        "ids": {name: [str(c).removesuffix(".0") for c in cells] for name, cells in ids.items()},
        "messages": result.messages,
        "key": sketch["key"] if is_form else [],
    }
    return {"sketch": sketch, "scored": scored, "problem": None}


def write_scores(file: str, options: Mapping[str, Any], model: str | None, name: str) -> str:
    _read_once(_score, file, model=model, **options).save(name)
    return str(Path(name).resolve())


def _score(file: str, model: str | None, **options: Any) -> api.ScoreResult | api.PredictResult:
    return (api.load_model(model).predict if model else api.score_answers)(file, **options)


def _sketch(file: str | pd.DataFrame, options: Mapping[str, Any]) -> sketches.Sketch:
    reading = {name: value for name, value in options.items() if name in READING_OPTIONS}
    return sketches.sketch_table(file, reading, to_score=True)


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
    return _last_read(read, file, json.dumps(options, sort_keys=True))


@lru_cache(maxsize=1)
def _last_read(read: Callable[..., Any], file: str, options: str) -> Any:
    return read(file, **json.loads(options))
