"""Recordings to a table of cry units and their features, in parallel and resumably."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor, as_completed
from contextlib import suppress
from dataclasses import asdict, astuple, dataclass
from functools import partial
from hashlib import sha256
from itertools import compress
from pathlib import Path
from threading import Event
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from av import AudioFrame
from joblib import cpu_count
from numpy.typing import ArrayLike
from threadpoolctl import ThreadpoolController, threadpool_limits

from asdscreen.audio._decode import (
    FACT_NAMES,
    Cause,
    Facts,
    LevelMeter,
    Samples,
    Sound,
    UnusableRecording,
    open_sound,
    sound_in_memory,
)
from asdscreen.audio._detect import (
    SHORTEST_SECONDS,
    as_candidate,
    in_bouts,
    voiced_segments,
    whole_segment,
)
from asdscreen.audio._features import feature_names, unit_features
from asdscreen.audio._listing import RESUME_SUFFIX, Recordings
from asdscreen.audio._settings import DEFAULT_SETTINGS, RATE, SETTINGS_COLUMN, CrySettings
from asdscreen.core import Floats, InputError, Progress, counted, no_progress, printable

_SILENCE = 10 ** (-80 / 10)
_BLAS = ThreadpoolController().select(user_api="blas")
_Unit = tuple[tuple[float, float], Floats]
_STAGE = "Analysing recordings"
_SENT_AT_ONCE = 16
_LARGEST_SENT = 50_000_000


# One recording


@dataclass(frozen=True, eq=False)
class Units:
    """A recording's cries: a row each of start and end in seconds, and of `feature_names`."""

    times: Floats
    features: Floats
    facts: Facts


@dataclass(frozen=True)
class Rejection:
    """Why a recording gave no unit. `reason` is worded to follow the file's name."""

    cause: Cause
    reason: str


def analyse_file(
    file: Path | bytes, settings: CrySettings = DEFAULT_SETTINGS, stop: Event | None = None
) -> Units | Rejection:
    """Analyse a file or its contents. Nothing is written or shared, so any machine may run it.

    Setting `stop` abandons a long recording, with `CancelledError`.
    """
    try:
        with open_sound(file) as sound:
            if stop:
                sound.frames = _until(stop, sound.frames)
            return _analyse(sound, settings)
    except UnusableRecording as error:
        return Rejection(error.cause, str(error))


def analyse_samples(
    samples: ArrayLike, sample_rate: int, settings: CrySettings = DEFAULT_SETTINGS
) -> Units | Rejection:
    """Analyse one channel of samples, at a full scale of 1, as if it were a file."""
    try:
        return _analyse(sound_in_memory(samples, sample_rate), settings)
    except UnusableRecording as error:
        return Rejection(error.cause, str(error))


def _until(stop: Event, frames: Iterable[AudioFrame]) -> Iterator[AudioFrame]:
    for frame in frames:
        if stop.is_set():
            raise CancelledError
        yield frame


def _analyse(sound: Sound, settings: CrySettings) -> Units:
    if sound.sample_rate < 2 * settings.high_hz:
        raise UnusableRecording(
            Cause.TOO_NARROW,
            f"it holds nothing above {sound.sample_rate // 2} Hz, and --band reaches "
            f"{settings.high_hz} Hz",
        )
    meter = LevelMeter()
    blocks = meter.watch(sound.blocks())
    # The matrix products are small: on a busy machine, BLAS threads would cost far more.
    with _BLAS.limit(limits=1):
        found = _as_cut(blocks, settings) if settings.already_cut else _cries(blocks, settings)
    _check_sound(meter)
    if not found:
        raise UnusableRecording(Cause.NO_CRY, "no cry was found in it")
    times, features = zip(*found, strict=True)
    return Units(np.array(times), np.array(features), meter.facts(sound))


def _as_cut(blocks: Iterable[Samples], settings: CrySettings) -> list[_Unit]:
    return [((s.start, s.end), unit_features(s, settings)) for s in whole_segment(blocks)]


def _cries(blocks: Iterable[Samples], settings: CrySettings) -> list[_Unit]:
    candidates, units = [], []
    for segment in voiced_segments(blocks):
        if candidate := as_candidate(segment):
            # Measured now, since the samples will be gone when its neighbours are known.
            candidates.append(candidate)
            units.append(((segment.start, segment.end), unit_features(segment, settings)))
    return list(compress(units, in_bouts(candidates)))


def _check_sound(meter: LevelMeter) -> None:
    seconds = meter.n_samples / RATE
    if not seconds:
        raise UnusableRecording(Cause.EMPTY, "its sound track is empty")
    if seconds < SHORTEST_SECONDS:
        raise UnusableRecording(
            Cause.TOO_SHORT,
            f"it is too short: {seconds:.3g} s, where a cry needs {SHORTEST_SECONDS} s",
        )
    if meter.loudest < _SILENCE:
        raise UnusableRecording(Cause.SILENT, "it is silent")


# Resuming a stopped run


class _ResumeCache:
    """Results in a folder, each named by a hash of the recording's contents and the settings."""

    def __init__(self, folder: Path, settings: CrySettings) -> None:
        self.folder, self.settings = folder, settings
        self._earlier = set(folder.glob(f"*{RESUME_SUFFIX}"))

    def entry(self, recording: Path) -> Path | None:
        """Give the place for a recording's result, or None if the recording cannot be read."""
        digest = hashlib.sha256(json.dumps(asdict(self.settings)).encode())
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
                return Rejection(Cause(details["cause"]), details["reason"])
            return Units(arrays["times"], arrays["features"], Facts(**details))
        return None

    def save(self, entry: Path, result: Units | Rejection) -> None:
        """Keep a result if it can be written. A run finishes without it."""
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with entry.open("wb") as file:
                if isinstance(result, Units):
                    details = json.dumps(asdict(result.facts))
                    np.savez(file, details=details, times=result.times, features=result.features)
                else:
                    np.savez(file, details=json.dumps(asdict(result)))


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
        `FACT_NAMES`, the settings as `recording_analysis`, and the `feature_names`.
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
        """What the user should hear of the files: `file_faults`, and whether the run resumed."""
        resumed = f"Resumed: {counted(self.n_resumed, 'file')} had been finished."
        return (*[resumed] * bool(self.n_resumed), *self.file_faults)

    def require_cries(self) -> None:
        """Refuse recordings among which there is no cry at all."""
        if len(self.units):
            return
        problem = "no recording gave a cry."
        if (self.rejected["cause"] == Cause.MISSING).all():
            problem = "none of its files was found. Give their paths from the table's own folder."
        raise InputError(printable(f"{self.recordings.source.name}: {problem}"))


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
    cache = _ResumeCache(resume_folder, settings) if resume_folder else None
    stop = Event()
    run = partial(_result_for, settings=settings, executor=executor, cache=cache, stop=stop)
    n_files = len(recordings.paths)
    # Each file sets and restores this limit too, which in threads would undo another's.
    with threadpool_limits(1):
        threads = ThreadPoolExecutor(jobs or (_SENT_AT_ONCE if executor else cpu_count()))
        try:
            progress(_STAGE, 0, n_files)
            futures = [threads.submit(run, path) for path in recordings.paths]
            for n_done, future in enumerate(as_completed(futures), start=1):
                future.result()
                progress(_STAGE, n_done, n_files)
        finally:
            stop.set()
            threads.shutdown(cancel_futures=True)
    results = (future.result()[0] for future in futures)
    in_order = list(enumerate(_without_copies(results, recordings.table)))
    n_resumed = sum(future.result()[1] for future in futures)
    found = {row: result for row, result in in_order if isinstance(result, Units)}
    refused = {row: result for row, result in in_order if isinstance(result, Rejection)}
    rejected = recordings.table.loc[list(refused), ["file", "child"]].assign(
        cause=[str(rejection.cause) for rejection in refused.values()],
        reason=[rejection.reason for rejection in refused.values()],
    )
    units = _unit_rows(recordings.table, found, settings)
    return CryFeatures(units, rejected.reset_index(drop=True), recordings, settings, n_resumed)


def _result_for(
    path: Path,
    settings: CrySettings,
    executor: Executor | None,
    cache: _ResumeCache | None,
    stop: Event,
) -> tuple[Units | Rejection, bool]:
    """Give a file's result, and whether a stopped run had found it."""
    entry = cache.entry(path) if cache else None
    if cache and entry and (earlier := cache.load(entry)):
        return earlier, True
    if executor and (contents := _to_send(path)):
        (result,) = executor.map(partial(analyse_file, settings=settings), [contents])
    else:
        result = analyse_file(path, settings, stop)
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
            original = first.setdefault((child, sha256(result.features.tobytes()).digest()), file)
            if original != file:
                yield Rejection(Cause.COPY, f"it has the same cries as {original}")
                continue
        yield result


def _faults_of_kept(found: CryFeatures) -> Iterator[tuple[str, str]]:
    files = found.units.drop_duplicates("file")
    first_cries = files[list(found.feature_names)].to_numpy()
    originals: dict[bytes, str] = {}
    for file, facts, cry in zip(
        files["file"], files[list(FACT_NAMES)].to_numpy(), first_cries, strict=True
    ):
        yield from ((file, fault) for fault in Facts(*facts).faults())
        if (original := originals.setdefault(cry.tobytes(), file)) != file:
            yield file, f"it begins with the same cry as {original}; check whose it is"


def _unit_rows(files: pd.DataFrame, found: dict[int, Units], settings: CrySettings) -> pd.DataFrame:
    results, names = found.values(), feature_names(settings)
    rows = np.repeat(np.array(list(found), int), [len(units.times) for units in results])
    facts = pd.DataFrame([astuple(u.facts) for u in results], list(found), list(FACT_NAMES))
    times = np.vstack([np.empty((0, 2)), *(units.times for units in results)])
    features = np.vstack([np.empty((0, len(names))), *(units.features for units in results)])
    parts = [
        files.loc[rows].reset_index(drop=True),
        pd.DataFrame(times, columns=["start", "end"]),
        facts.loc[rows].reset_index(drop=True).assign(**{SETTINGS_COLUMN: str(settings)}),
        pd.DataFrame(features, columns=list(names), copy=False),
    ]
    return pd.concat(parts, axis=1)
