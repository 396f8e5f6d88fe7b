"""A folder of label files: which belongs to which recording, and which of its marks are cries."""

import filecmp
import math
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory

from asdscreen.audio._label_files import (
    AUDACITY,
    TEXTGRID,
    Mark,
    Tiers,
    is_label_file,
    read_tiers,
    write_marks,
)
from asdscreen.audio._listing import Labels, Recordings, files_under, match_key
from asdscreen.core import (
    OPTION,
    InputError,
    OutputError,
    Question,
    Reading,
    StagingFolder,
    as_flag,
    counted,
    printable,
    quoted,
    suggestion,
)

CRY = "cry"
HEARD, NOT_HEARD = "cry (heard)", "cry (not heard)"
"""The labels that a review gives to the cries that it keeps."""


def with_labels(recordings: Recordings, reading: Reading) -> Recordings:
    """Give the recordings with the cries that their label files mark, if the user named any."""
    if (folder := reading.labels) is None:
        if reading.tier or reading.cry_label:
            option = "tier" if reading.tier else "cry_label"
            message = f"{as_flag(option)} is for label files. Name them with --labels."
            raise InputError(message, option)
        return recordings
    if reading.already_cut:
        raise InputError(
            "Label files say where the cries are, so leave out --already-cut.", "already_cut"
        )
    if not os.path.exists(folder):  # noqa: PTH110 (Path's raises for an overlong name)
        raise InputError(printable(f"{folder}: there is no such folder. Check its name."), "labels")
    if not (files := match_label_files(recordings.paths, folder)):
        raise InputError(
            printable(
                f"{folder.name}: no label file here has a recording's name. For "
                f"'{recordings.paths[0].name}', that is '{recordings.paths[0].stem}' with "
                ".TextGrid, .txt or .eaf."
            ),
            "labels",
        )
    marks = {
        row: _marks_in(file, folder, recordings.paths[row], reading.tier)
        for row, file in files.items()
    }
    marks = _only_labelled(marks, reading.cry_label, folder)
    counts = Counter(mark.label for each in marks.values() for mark in each)
    is_review = bool(counts) and counts.keys() <= {HEARD, NOT_HEARD}
    note = f"Took {counted(counts.total(), 'mark')} from {counted(len(files), 'label file')}."
    if is_review:
        note += f" They are what a review kept, and {counts[HEARD]:,} of them were listened to."
    elif len(counts) > 1 and not reading.cry_label:
        note += (
            f" Each counts as a cry, whether labelled {quoted(counts, last='or')}. To keep only "
            "some, name their labels with --cry-label."
        )
    spans = {row: sorted({mark[:2] for mark in each}) for row, each in marks.items()}
    labels = Labels(spans, "reviewed" if is_review else "marked")
    return replace(recordings, labels=labels, notes=(*recordings.notes, printable(note)))


def match_label_files(recordings: Sequence[Path], folder: Path) -> dict[int, Path]:
    """Give each recording's label file by row. Folders tell apart those of one name."""
    found = [folder] if folder.is_file() else [folder / file for file in files_under(folder)]
    rows, files = defaultdict(list), defaultdict(list)
    for row, path in enumerate(recordings):
        for name in {path.stem, path.name}:
            rows[match_key(name)].append(row)
    for file in filter(is_label_file, found):
        files[match_key(file.stem)].append(file)
    matches = defaultdict(list)
    for name in sorted(files.keys() & rows.keys()):
        for row, file in _pairs({row: recordings[row] for row in rows[name]}, files[name], folder):
            matches[row].append(file)
    for row, several in matches.items():
        if len(several) > 1:
            raise _ambiguous(several, [recordings[row]], folder)
    return {row: matches[row][0] for row in sorted(matches)}


def _pairs(
    recordings: Mapping[int, Path], files: Sequence[Path], folder: Path
) -> Iterator[tuple[int, Path]]:
    """Pair namesakes whose paths end alike for longer than with any other."""
    if len(recordings) == len(files) == 1:
        yield next(iter(recordings)), files[0]
        return
    theirs = {row: _folders_upwards(path) for row, path in recordings.items()}
    claims = defaultdict(list)
    for file in files:
        own = _folders_upwards(file)
        shared = {row: _n_alike(own, folders) for row, folders in theirs.items()}
        most = max(shared.values())
        best = [row for row, n_shared in shared.items() if n_shared == most]
        if most or file.parent == folder:
            if len(best) > 1:
                raise _ambiguous([file], [recordings[row] for row in best], folder)
            claims[best[0]].append((most, file))
    for row, claimed in claims.items():
        yield from ((row, file) for n_shared, file in claimed if n_shared == max(claimed)[0])


def _folders_upwards(path: Path) -> list[str]:
    return [match_key(folder.name) for folder in _absolute(path).parents]


def _n_alike(first: Sequence[str], second: Sequence[str]) -> int:
    return len([*takewhile(bool, map(str.__eq__, first, second))])


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (a link's own name is the one that counts)


def _ambiguous(files: Sequence[Path], recordings: Sequence[Path], folder: Path) -> InputError:
    names = quoted(_shown(file, folder) for file in files)
    owners = quoted((f"{path.parent.name}/{path.name}" for path in recordings), last="or")
    return InputError(
        printable(
            f"{folder.name}: {names} could {'each ' * (len(files) > 1)}be for {owners}. Keep one "
            "label file a recording, in folders named as the recordings' are."
        ),
        "labels",
    )


def _shown(file: Path, folder: Path) -> str:
    return file.name if file == folder else file.relative_to(folder).as_posix()


def _marks_in(file: Path, folder: Path, recording: Path, tier: str | None) -> list[Mark]:
    name = printable(_shown(file, folder))
    try:
        tiers = read_tiers(file, recording.name)
    except InputError as error:
        raise InputError(f"{name}: {error}", "labels") from None
    marks = _chosen_tier(tiers, tier, name)
    if not all(math.isfinite(mark.start + mark.end) for mark in marks):
        raise InputError(f"{name}: some marks of the tier have no time. Align them.", "tier")
    return marks


def _chosen_tier(tiers: Tiers, given: str | None, file: str) -> list[Mark]:
    if None in tiers:
        return tiers[None]
    if not tiers:
        raise InputError(f"{file}: it has no tier of intervals. Mark the cries on one.", "labels")
    names = [str(name) for name in tiers]
    fitting = [name for name in names if given is None or match_key(name) == match_key(given)]
    if given in fitting or len(fitting) == 1:
        return tiers[given if given in fitting else fitting[0]]
    problem = f"it has the tiers {quoted(names, most=12)}"
    raise InputError.asking(
        Question(
            file,
            "tier",
            printable(f"{problem}." if fitting else f"{problem}, but none called '{given}'."),
            f"Name the one that marks the cries with {OPTION}.",
            choices=tuple(names),
            asks="which tier marks the cries",
        )
    )


def _only_labelled(
    marks: dict[int, list[Mark]], wanted: Sequence[str], folder: Path
) -> dict[int, list[Mark]]:
    if not wanted:
        return marks
    used = {match_key(mark.label): mark.label for each in marks.values() for mark in each}
    for label in wanted:
        if match_key(label) not in used:
            advice = suggestion(label, used.values()) if used else "There is no mark at all."
            message = f"{folder.name}: no mark is labelled '{label}'. {advice}"
            raise InputError(printable(message), "cry_label")
    keys = set(map(match_key, wanted))
    return {row: [m for m in each if match_key(m.label) in keys] for row, each in marks.items()}


# Writing


def check_label_folder(folder: Path) -> None:
    """Refuse, before the analysis, a folder that could not take label files."""
    above = (path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    with _explained(folder), TemporaryDirectory(dir=next(above), prefix="."):
        pass


def write_label_files(
    folder: Path,
    recordings: Sequence[Path],
    marked: Mapping[int, tuple[Sequence[Mark], float]],
    label_format: str | None = None,
) -> list[str]:
    """Write the marks of the rows in `marked`, which also gives each recording's seconds.

    No file is ever replaced, since the user may have corrected it. Says what was done.
    """
    suffix, names = AUDACITY if label_format == "audacity" else TEXTGRID, _file_stems(recordings)
    with _explained(folder):
        folder.mkdir(parents=True, exist_ok=True)
        earlier = match_label_files(recordings, folder)
        # Not a temporary folder, whose owner-only access list the files would keep on Windows.
        stage = StagingFolder.beside(folder / "labels")
        with stage.taken() as stops, stops.allowed():
            new = {row: write_marks(stage.new / names[row], *marked[row], suffix) for row in marked}
            for row, file in new.items():
                place = earlier.setdefault(row, folder / file.relative_to(stage.new))
                if not os.path.lexists(place):
                    place.parent.mkdir(parents=True, exist_ok=True)
                    file.rename(place)
            kept = [
                earlier[row]
                for row, file in new.items()
                if file.exists() and not filecmp.cmp(file, earlier[row], shallow=False)
            ]
    return [
        *(
            f"Kept {file}, which was there already and differs from what was found."
            for file in kept
        ),
        f"Labels: {counted(len(new) - len(kept), 'file')} in {folder}",
    ]


def _file_stems(recordings: Sequence[Path]) -> list[Path]:
    """Name label files as their recordings, in the recordings' folders if names recur."""
    paths = [_absolute(path) for path in recordings]
    if len({match_key(path.stem) for path in paths}) == len(paths):
        return [Path(path.stem) for path in paths]
    top = os.path.commonpath([path.parent for path in paths])
    uses = Counter((path.parent, match_key(path.stem)) for path in paths)
    return [
        path.parent.relative_to(top)
        / (path.stem if uses[path.parent, match_key(path.stem)] == 1 else path.name)
        for path in paths
    ]


@contextmanager
def _explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OutputError(
            printable(
                f"Could not write label files in '{folder}': {error.strerror or error}. Name "
                "another folder with --write-labels."
            ),
            "write_labels",
        ) from error
