"""Praat's, Audacity's and ELAN's label files."""

import json
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from praatio import textgrid
from praatio.utilities.errors import PraatioException
from praatio.utilities.textgrid_io import parseTextgridStr

from asdscreen.core import InputError
from asdscreen.tables import lone_number

TEXTGRID, AUDACITY, ELAN = ".TextGrid", ".txt", ".eaf"
_OUR_TIER = "cries"


class Mark(NamedTuple):
    """Times are in seconds, or NaN for an annotation that ELAN has not aligned."""

    start: float
    end: float
    label: str


Tiers = dict[str | None, list[Mark]]
"""Marks by the name of their tier. Audacity's one track has none."""


def is_label_file(path: Path) -> bool:
    return path.suffix.lower() in (TEXTGRID.lower(), AUDACITY, ELAN)


def read_tiers(path: Path, recording: str) -> Tiers:
    """Give the tiers of intervals. Errors are worded to follow the file's name."""
    try:
        contents = path.read_bytes()
        if path.suffix.lower() == ELAN:
            return _read_elan(contents, recording)
        # Praat saves UTF-16 as soon as one label needs it.
        text = contents.decode(json.detect_encoding(contents))
    except OSError as error:
        raise InputError(f"it cannot be opened ({error.strerror}).") from None
    except UnicodeError:
        raise InputError("it is not Unicode text. Save it as a text file in UTF-8.") from None
    lines = text.splitlines()
    return (
        {None: [*_read_audacity(lines)]} if path.suffix.lower() == AUDACITY else _read_grid(lines)
    )


def _read_audacity(lines: Sequence[str]) -> Iterator[Mark]:
    for number, line in enumerate(lines, start=1):
        # A backslash starts the frequencies of the label above.
        if not line.strip() or line.startswith("\\"):
            continue
        cells = line.split(maxsplit=2)
        start, end = map(lone_number, [*cells, ""][:2])
        if not start <= end:
            raise InputError(
                f"line {number} is not one of Audacity's labels, which give a start and a later "
                "end in seconds. Correct it, or move the file away if it holds something else."
            )
        yield Mark(start, end, "".join(cells[2:]).strip())


def _read_grid(lines: Sequence[str]) -> Tiers:
    tiers: Tiers = {}
    try:
        # praatio would drop an interval whose line is not ended.
        grid = parseTextgridStr("\n".join([*lines, ""]))
        for tier in grid["tiers"]:
            if tier["class"] == textgrid.INTERVAL_TIER:
                marks = [Mark(float(on), float(off), text) for on, off, text in tier["entries"]]
                tiers.setdefault(tier["name"], []).extend(marks)
    except (PraatioException, ValueError, LookupError, AttributeError):
        raise InputError(
            "it is damaged, or is not a TextGrid. Open it in Praat, and save it as a text file."
        ) from None
    if grid["xmin"] < 0:  # praatio drops the signs of such times.
        raise InputError("its times begin below zero. In Praat, shift them to the recording's.")
    return tiers


def _read_elan(contents: bytes, recording: str) -> Tiers:
    try:
        document = ElementTree.fromstring(contents)
        offset = _media_offset(document, recording)
        seconds = {
            slot.attrib["TIME_SLOT_ID"]: (float(slot.get("TIME_VALUE", "nan")) + offset) / 1000
            for slot in document.iter("TIME_SLOT")
        }
        by_id = {each.attrib["ANNOTATION_ID"]: each for each in document.findall("*/ANNOTATION/*")}

        def times(annotation: ElementTree.Element) -> tuple[float, float]:
            if parent := annotation.get("ANNOTATION_REF"):
                return times(by_id[parent])
            start, end = (seconds[annotation.attrib[f"TIME_SLOT_REF{n}"]] for n in (1, 2))
            return start, end

        return {
            tier.attrib["TIER_ID"]: [
                Mark(*times(each), each.findtext("ANNOTATION_VALUE", "").strip())
                for each in tier.findall("ANNOTATION/*")
            ]
            for tier in document.findall("TIER")
        }
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError):
        raise InputError("it is damaged, or is not ELAN's. Save it again from ELAN.") from None


def _media_offset(document: ElementTree.Element, recording: str) -> float:
    """Give the milliseconds of the recording, or of the first medium, before ELAN's time zero."""
    media = document.findall("HEADER/MEDIA_DESCRIPTOR")
    own = [each for each in media if each.get("MEDIA_URL", "").endswith(f"/{recording}")]
    return next((float(each.get("TIME_ORIGIN", 0)) for each in own + media), 0)


def write_marks(stem: Path, marks: Sequence[Mark], seconds: float, suffix: str) -> Path:
    """Write sorted marks. If any overlap they are written for Audacity, as no tier holds such."""
    overlap = any(earlier.end > later.start for earlier, later in pairwise(marks))
    path = stem.with_name(stem.name + (AUDACITY if overlap else suffix))
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == AUDACITY:
        lines = (f"{start:.7f}\t{end:.7f}\t{label}\n" for start, end, label in marks)
        path.write_text("".join(lines), encoding="utf-8")
    else:
        grid = textgrid.Textgrid()
        grid.addTier(textgrid.IntervalTier(_OUR_TIER, [*map(tuple, marks)], 0, seconds))
        grid.save(str(path), "long_textgrid", includeBlankSpaces=True)
    return path
