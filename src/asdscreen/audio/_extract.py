"""Many recordings to one table with a row for each cry unit."""

from concurrent.futures import Executor, Future, ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from asdscreen.audio._analyse import Rejection, Units, analyse_file
from asdscreen.audio._facts import FACT_NAMES
from asdscreen.audio._features import feature_names
from asdscreen.audio._listing import Recordings
from asdscreen.audio._resume import Finished
from asdscreen.audio._settings import DEFAULT_SETTINGS, CrySettings
from asdscreen.core import InputError, Progress, no_progress

_STAGE = "Analysing recordings"


@dataclass(frozen=True, eq=False)
class CryFeatures:
    """What a set of recordings gave.

    Attributes
    ----------
    units
        A row a unit: the columns of `recordings.table`, `start` and `end` in seconds, the
        `fact_names` and the `feature_names`.
    rejected
        A row for each file that gave no unit: `file`, `child`, `cause` and `reason`.
    n_resumed
        The files whose results came from a stopped run.
    """

    units: pd.DataFrame
    rejected: pd.DataFrame
    recordings: Recordings
    settings: CrySettings
    n_resumed: int = 0

    @property
    def feature_names(self) -> tuple[str, ...]:
        return feature_names(self.settings)

    @property
    def fact_names(self) -> tuple[str, ...]:
        return FACT_NAMES

    @property
    def children_without_cry(self) -> tuple[str, ...]:
        """The children who can be given no result."""
        children = self.recordings.table["child"]
        return tuple(children[~children.isin(self.units["child"])].unique())

    def path_of(self, file: str) -> Path:
        """Give the path of the recording that a row's `file` names."""
        return self.recordings.paths[self.recordings.table["file"].tolist().index(file)]


def extract_features(
    recordings: Recordings,
    settings: CrySettings = DEFAULT_SETTINGS,
    *,
    jobs: int | None = None,
    executor: Executor | None = None,
    resume_folder: Path | None = None,
    progress: Progress = no_progress,
) -> CryFeatures:
    """Analyse every recording. The result does not depend on who runs the files, or when.

    Parameters
    ----------
    jobs, executor
        The number of threads (one a core by default), or else what runs `analyse_file`.
    resume_folder
        Where each file's result is kept, and looked for first. `forget_finished` clears it.
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs is {jobs}. Give 1 or more.", "jobs")
    finished = Finished(resume_folder, settings) if resume_folder else None
    paths = [path.absolute() for path in recordings.paths]
    results: dict[int, Units | Rejection] = {}
    running: dict[Future[Units | Rejection], tuple[int, Path | None]] = {}
    with ExitStack() as stack:
        stack.enter_context(threadpool_limits(1))
        executor = executor or stack.enter_context(ThreadPoolExecutor(jobs or cpu_count()))
        stack.callback(lambda: [future.cancel() for future in running])
        for row, path in enumerate(paths):
            entry = finished.entry(path) if finished else None
            if finished and entry and (earlier := finished.load(entry)):
                results[row] = earlier
            else:
                running[executor.submit(analyse_file, path, settings)] = row, entry
        n_resumed = len(results)
        progress(_STAGE, n_resumed, len(paths))
        for future in as_completed(running):
            row, entry = running[future]
            results[row] = future.result()
            if finished and entry:
                finished.save(entry, results[row])
            progress(_STAGE, len(results), len(paths))
    in_order = sorted(results.items())
    found = {row: result for row, result in in_order if isinstance(result, Units)}
    refused = {row: result for row, result in in_order if isinstance(result, Rejection)}
    rejected = recordings.table.loc[list(refused), ["file", "child"]].assign(
        cause=[str(rejection.cause) for rejection in refused.values()],
        reason=[rejection.reason for rejection in refused.values()],
    )
    units = _unit_rows(recordings.table, found, feature_names(settings))
    return CryFeatures(units, rejected.reset_index(drop=True), recordings, settings, n_resumed)


def _unit_rows(
    files: pd.DataFrame, found: dict[int, Units], names: tuple[str, ...]
) -> pd.DataFrame:
    results = found.values()
    rows = np.repeat(np.array(list(found), int), [len(units.times) for units in results])
    facts = pd.DataFrame([astuple(u.facts) for u in results], list(found), list(FACT_NAMES))
    times = np.vstack([np.empty((0, 2)), *(units.times for units in results)])
    features = np.vstack([np.empty((0, len(names))), *(units.features for units in results)])
    parts = [
        files.loc[rows].reset_index(drop=True),
        pd.DataFrame(times, columns=["start", "end"]),
        facts.loc[rows].reset_index(drop=True),
        pd.DataFrame(features, columns=list(names), copy=False),
    ]
    return pd.concat(parts, axis=1)
