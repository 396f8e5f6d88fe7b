"""Recordings to a table of cry units and their features, in parallel and resumably."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, as_completed
from contextlib import nullcontext, suppress
from dataclasses import asdict, astuple, dataclass, field, replace
from functools import partial
from pathlib import Path
from threading import Event
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from asdscreen.audio._analyse import PAUSE_NAMES, Pauses, Rejection, Units, analyse_file
from asdscreen.audio._decode import FACT_NAMES, Cause, Facts
from asdscreen.audio._features import feature_names
from asdscreen.audio._label_files import Mark
from asdscreen.audio._labels import CRY, check_label_folder, write_label_files
from asdscreen.audio._listing import RESUME_SUFFIX, Recordings
from asdscreen.audio._segments import Span
from asdscreen.audio._settings import DEFAULT_SETTINGS, SETTINGS_COLUMN, CrySettings
from asdscreen.core import InputError, Plan, Progress, connect, counted, no_progress, printable

CRY_SHARE = "recording_cry_share"
_STAGE = "Analysing recordings"
_SENT_AT_ONCE = 16
_LARGEST_SENT = 50_000_000
_ARRAYS = ("times", "features", "margins")


# Resuming a stopped run


class _ResumeCache:
    """Results in a folder, each named by a hash of the recording's contents and its analysis."""

    def __init__(self, folder: Path, settings: CrySettings) -> None:
        self.folder, self.settings = folder, settings
        self._earlier = set(folder.glob(f"*{RESUME_SUFFIX}"))

    def entry(self, recording: Path, marks: Sequence[Span] | None) -> Path | None:
        """Give the place for a recording's result, or None if the recording cannot be read."""
        digest = hashlib.sha256(json.dumps([asdict(self.settings), marks]).encode())
        with suppress(OSError):
            if recording.is_file():
                with recording.open("rb") as file:
                    hashlib.file_digest(file, lambda: digest)
                return self.folder / f"{digest.hexdigest()}{RESUME_SUFFIX}"
        return None

    def load(self, entry: Path) -> Units | Rejection | None:
        """Give an earlier run's result, or None if it is not there whole."""
        if entry not in self._earlier:
            return None
        with (
            suppress(OSError, EOFError, ValueError, KeyError, BadZipFile),
            entry.open("rb") as file,
            np.load(file, allow_pickle=False) as arrays,
        ):
            details = json.loads(arrays["details"].item())
            if "cause" in details:
                return Rejection(Cause(details.pop("cause")), **details)
            details |= {"facts": Facts(**details["facts"]), "pauses": Pauses(**details["pauses"])}
            return Units(**details, **{name: arrays[name] for name in _ARRAYS})
        return None

    def save(self, entry: Path, result: Units | Rejection) -> None:
        """Keep a result if it can be written. A run finishes without it."""
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            details = asdict(result)
            arrays = {name: details.pop(name) for name in _ARRAYS if name in details}
            with entry.open("wb") as file:
                np.savez(file, details=json.dumps(details), **arrays)


def unfinished_folder(out: Path) -> Path:
    """Name the folder beside a result in which finished files are kept until it is written."""
    return Path(f"{out}.unfinished")


def forget_finished(folder: Path) -> None:
    """Delete the results kept for resuming, and their folder if it holds nothing else."""
    for entry in folder.glob(f"*{RESUME_SUFFIX}"):
        entry.unlink(missing_ok=True)
    with suppress(OSError):
        folder.rmdir()


# Many recordings


@dataclass(frozen=True, eq=False)
class CryFeatures:
    """What a set of recordings gave.

    Attributes
    ----------
    units
        A row a unit: the columns of `recordings.table`, `start` and `end` in seconds, the
        `FACT_NAMES`, the `CRY_SHARE` and `PAUSE_NAMES` if cries were cut from longer sound, the
        settings as `recording_analysis`, and the `feature_names`.
    rejected
        A row for each file that gave no unit: `file`, `child`, `cause` and `reason`.
    n_resumed
        The files whose results came from a stopped run.
    results
        What each recording gave, by its row, but for its features.
    saved_labels
        Sentences on the label files that were written.
    """

    units: pd.DataFrame
    rejected: pd.DataFrame
    recordings: Recordings
    settings: CrySettings
    n_resumed: int = 0
    results: Sequence[Units | Rejection] = field(default=(), repr=False)
    saved_labels: Sequence[str] = ()

    @property
    def feature_names(self) -> tuple[str, ...]:
        return feature_names(self.settings)

    @property
    def children_without_cry(self) -> tuple[str, ...]:
        """The children who can be given no result."""
        children = self.recordings.table["child"]
        return tuple(children[~children.isin(self.units["child"])].unique())

    @property
    def file_faults(self) -> tuple[str, ...]:
        """A sentence on each file that was left out, or was kept despite a fault."""
        left_out = self.rejected[["file", "reason"]].to_numpy()
        return (
            *(f"Left out {file}: {reason}." for file, reason in left_out),
            *(f"Used {file}, though {fault}." for file, fault in _faults_of_kept(self)),
        )

    @property
    def messages(self) -> tuple[str, ...]:
        """What the user should hear of the files: `file_faults`, any resuming and any labels."""
        resumed = f"Resumed: {counted(self.n_resumed, 'file')} had been finished."
        return (*[resumed] * bool(self.n_resumed), *self.file_faults, *self.saved_labels)

    def require_cries(self) -> None:
        """Refuse recordings among which there is no cry at all."""
        if len(self.units):
            return
        problem = "no recording gave a cry."
        if (self.rejected["cause"] == Cause.MISSING).all():
            problem = "none of its files was found. Give their paths from the table's own folder."
        raise InputError(printable(f"{self.recordings.source.name}: {problem}"))


def extract_as_planned(
    recordings: Recordings, settings: CrySettings, plan: Plan, progress: Progress = no_progress
) -> CryFeatures:
    """Analyse every recording where the plan says, and save the label files that it asks for."""
    if plan.write_labels:
        check_label_folder(plan.write_labels)
    elif plan.label_format:
        raise InputError("Name a folder for the label files with --write-labels.", "write_labels")
    with nullcontext() if plan.scheduler is None else connect(plan.scheduler) as cluster:
        found = extract_features(
            recordings,
            settings,
            jobs=plan.n_jobs,
            executor=cluster,
            resume_folder=plan.resume_folder,
            progress=progress,
        )
    if not plan.write_labels:
        return found
    # A recording with no cry gets an empty file, in which to mark any that were missed.
    marked = {
        row: ([Mark(start, end, CRY) for start, end in _spans(result)], result.seconds)
        for row, result in enumerate(found.results)
        if result.seconds
    }
    said = write_label_files(plan.write_labels, recordings.paths, marked, plan.label_format)
    return replace(found, saved_labels=said)


def _spans(result: Units | Rejection) -> list[Span]:
    return result.times.tolist() if isinstance(result, Units) else []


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
    jobs
        The files analysed at once. By default one a core, or more with an executor.
    executor
        Maps `analyse_file` over the files' contents, so its workers need not see the disk.
    resume_folder
        Where each file's result is kept, and looked for first. `forget_finished` clears it.
    """
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs is {jobs}. Give 1 or more.", "jobs")
    labels = recordings.labels
    settings = replace(settings, labels=labels.kind if labels else None)
    cache = _ResumeCache(resume_folder, settings) if resume_folder else None
    stop = Event()
    run = partial(_result_for, settings=settings, executor=executor, cache=cache, stop=stop)
    n_files = len(recordings.paths)
    # Each file sets and restores this limit too, which in threads would undo another's.
    with threadpool_limits(1):
        threads = ThreadPoolExecutor(jobs or (_SENT_AT_ONCE if executor else cpu_count()))
        try:
            progress(_STAGE, 0, n_files)
            futures = [
                threads.submit(run, path, labels.spans.get(row) if labels else None)
                for row, path in enumerate(recordings.paths)
            ]
            for n_done, future in enumerate(as_completed(futures), start=1):
                future.result()
                progress(_STAGE, n_done, n_files)
        finally:
            stop.set()
            threads.shutdown(cancel_futures=True)
    results = list(_without_copies((future.result()[0] for future in futures), recordings.table))
    n_resumed = sum(future.result()[1] for future in futures)
    found = {row: result for row, result in enumerate(results) if isinstance(result, Units)}
    refused = {row: each for row, each in enumerate(results) if isinstance(each, Rejection)}
    rejected = recordings.table.loc[list(refused), ["file", "child"]].assign(
        cause=[str(rejection.cause) for rejection in refused.values()],
        reason=[rejection.reason for rejection in refused.values()],
    )
    units = _unit_rows(recordings.table, found, refused, settings)
    # The table has the features, and hours of them should not be held twice.
    results = [replace(r, features=np.empty(0)) if isinstance(r, Units) else r for r in results]
    rejected = rejected.reset_index(drop=True)
    return CryFeatures(units, rejected, recordings, settings, n_resumed, results)


def _result_for(
    path: Path,
    marks: Sequence[Span] | None,
    settings: CrySettings,
    executor: Executor | None,
    cache: _ResumeCache | None,
    stop: Event,
) -> tuple[Units | Rejection, bool]:
    """Give a file's result, and whether a stopped run had found it."""
    if settings.labels and marks is None:
        return Rejection(Cause.UNLABELLED, "it has no label file"), False
    entry = cache.entry(path, marks) if cache else None
    if cache and entry and (earlier := cache.load(entry)):
        return earlier, True
    if executor and (contents := _to_send(path)):
        (result,) = executor.map(partial(analyse_file, settings=settings, marks=marks), [contents])
    else:
        result = analyse_file(path, settings, stop, marks)
    if cache and entry:
        cache.save(entry, result)
    return result, False


def _to_send(path: Path) -> bytes:
    """Give nothing for a file that cannot be read, or that is better streamed here."""
    with suppress(OSError):
        if path.is_file() and path.stat().st_size <= _LARGEST_SENT:
            return path.read_bytes()
    return b""


def _without_copies(
    results: Iterable[Units | Rejection], files: pd.DataFrame
) -> Iterator[Units | Rejection]:
    """Count a child's recording once, though it was saved twice."""
    first: dict[tuple[str, bytes], str] = {}
    for result, file, child in zip(results, files["file"], files["child"], strict=True):
        if isinstance(result, Units):
            digest = hashlib.sha256(result.features.tobytes()).digest()
            original = first.setdefault((child, digest), file)
            if original != file:
                yield Rejection(Cause.COPY, f"it has the same cries as {original}")
                continue
        yield result


def _faults_of_kept(found: CryFeatures) -> Iterator[tuple[str, str]]:
    files = found.units.drop_duplicates("file")
    first_cries = files[list(found.feature_names)].to_numpy()
    results = dict(zip(found.recordings.table["file"], found.results, strict=True))
    originals: dict[bytes, str] = {}
    for file, cry in zip(files["file"], first_cries, strict=True):
        result = results[file]
        assert isinstance(result, Units)
        yield from ((file, fault) for fault in (*result.faults, *result.facts.faults()))
        if (original := originals.setdefault(cry.tobytes(), file)) != file:
            yield file, f"it begins with the same cry as {original}; check whose it is"


def _unit_rows(
    files: pd.DataFrame,
    found: Mapping[int, Units],
    refused: Mapping[int, Rejection],
    settings: CrySettings,
) -> pd.DataFrame:
    results, names = found.values(), feature_names(settings)
    rows = np.repeat(np.array(list(found), int), [len(units.times) for units in results])
    facts = pd.DataFrame([astuple(u.facts) for u in results], list(found), list(FACT_NAMES))
    if settings.describes_pauses:
        pauses = pd.DataFrame([astuple(u.pauses) for u in results], list(found), list(PAUSE_NAMES))
        facts = facts.join(_cry_shares(files["child"], {**found, **refused})).join(pauses)
    times = np.vstack([np.empty((0, 2)), *(units.times for units in results)])
    features = np.vstack([np.empty((0, len(names))), *(units.features for units in results)])
    parts = [
        files.loc[rows].reset_index(drop=True),
        pd.DataFrame(times, columns=["start", "end"]),
        facts.loc[rows].reset_index(drop=True).assign(**{SETTINGS_COLUMN: str(settings)}),
        pd.DataFrame(features, columns=list(names), copy=False),
    ]
    return pd.concat(parts, axis=1)


def _cry_shares(child: pd.Series, results: Mapping[int, Units | Rejection]) -> pd.Series:
    """Give the share of each row's child's sound that is crying. Recordings with none count too."""
    crying = {row: sum(end - start for start, end in _spans(r)) for row, r in results.items()}
    whole = {row: result.seconds for row, result in results.items()}
    totals = pd.DataFrame({"crying": crying, "whole": whole}).groupby(child).transform("sum")
    return (totals["crying"] / totals["whole"]).clip(upper=1).rename(CRY_SHARE)
