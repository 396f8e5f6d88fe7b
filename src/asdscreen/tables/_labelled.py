"""SPSS and Stata files, whose codes carry labels."""

import codecs
import io
import json
import re
import subprocess
import sys
from dataclasses import replace
from typing import Any

import pandas as pd

from asdscreen.core import InputError, Repair, RepairKind
from asdscreen.tables._cells import RawTable, cell_repairs, check_size, row_repairs
from asdscreen.tables._frames import read_frame
from asdscreen.tables._vendors import has_qualtrics_columns, qualtrics_trials

_SPSS = re.compile(rb"\$FL[23]")
# A portable file has a banner and a table of characters, in lines of 80, before its tag.
_PORTABLE = re.compile(rb"(?=.{0,200}SPSS PORT FILE).{0,480}SPSSPORT", re.DOTALL)
# Before Stata 13: a release number, the byte order and the file type.
_STATA = re.compile(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01")
_ICONV_NAMES = {"mac-roman": "macintosh", "utf-8-sig": "utf-8"}
_TRIAL = """
import io, json, sys, pyreadstat
_, reader, options = sys.argv
getattr(pyreadstat, reader)(
    io.BytesIO(sys.stdin.buffer.read()), output_format="dict", row_limit=1000, **json.loads(options)
)
"""


def is_labelled(data: bytes) -> bool:
    """Say whether a file starts as SPSS's or Stata's do."""
    return bool(_SPSS.match(data) or _PORTABLE.match(data) or _STATA.match(data))


def read_labelled(data: bytes, encoding: str | None) -> RawTable:
    """Read the codes, keeping their labels apart and blanking those that mean missing."""
    frame, meta = _parse(data, encoding)
    frame, skipped = _without_trials(frame)
    typed = [column.array for _, column in frame.items()]
    value_labels, declared, undeclared = {}, {}, {}
    for place, name in enumerate(frame.columns):
        labels = meta.variable_value_labels.get(name, {})
        ranges = meta.missing_ranges.get(name, [])
        said = [code for code, label in labels.items() if label.strip().lower() == "missing"]
        if ranges or said:
            is_declared, is_said = _within(frame[name], ranges), frame[name].isin(said)
            declared[name], undeclared[name] = is_declared, is_said & ~is_declared
            frame[name] = frame[name].mask(is_declared | is_said)
            codes = pd.Series(list(labels))
            labels = {c: labels[c] for c in codes[~_within(codes, ranges) & ~codes.isin(said)]}
        if labels:
            value_labels[place] = labels
    repairs = [
        *skipped,
        *cell_repairs(RepairKind.DECLARED_MISSING, declared),
        *cell_repairs(RepairKind.LABELLED_MISSING, undeclared),
    ]
    return replace(
        read_frame(frame),
        value_labels=value_labels,
        repairs=repairs,
        typed=typed,
        descriptions=dict(enumerate(meta.column_labels)),
    )


def _without_trials(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[Repair]]:
    if has_qualtrics_columns(list(frame)):
        raw = read_frame(frame)
        if not (is_trial := qualtrics_trials(raw.names, raw.columns)).all():
            skipped = row_repairs(RepairKind.TRIAL_ROWS, (frame.index[is_trial] + 1).tolist())
            return frame[~is_trial].reset_index(drop=True), skipped
    return frame, []


def _within(codes: pd.Series, ranges: list[dict[str, Any]]) -> pd.Series:
    is_within = codes.isin([each["lo"] for each in ranges])
    if pd.api.types.is_numeric_dtype(codes):
        for each in ranges:
            if isinstance(each["lo"], float | int):
                is_within |= codes.between(each["lo"], each["hi"])
    return is_within


def _crashes(reader: str, data: bytes, options: dict[str, Any]) -> bool:
    """Try the file in another process first, since damage can crash pyreadstat's C code."""
    command = [sys.executable, "-P", "-c", _TRIAL, reader, json.dumps(options)]
    # Status 1 is a Python error, which reading the file here will raise and explain.
    return subprocess.run(command, input=data, capture_output=True).returncode not in (0, 1)


def _iconv_name(encoding: str) -> str:
    """Respell Python's name, such as latin-1, for pyreadstat, which takes those of iconv."""
    try:
        name = codecs.lookup(encoding).name.replace("_", "-")
    except LookupError:
        return encoding
    return _ICONV_NAMES.get(name, name)


def _parse(data: bytes, encoding: str | None) -> tuple[pd.DataFrame, Any]:
    import pyreadstat

    options: dict[str, Any] = {"encoding": _iconv_name(encoding) if encoding else None}
    if _SPSS.match(data):
        program, read, options = "SPSS", pyreadstat.read_sav, options | {"user_missing": True}
    elif _STATA.match(data):
        # Stata's own missing codes need no list to be known, so pyreadstat blanks them.
        program, read = "Stata", pyreadstat.read_dta
    else:
        program, read, options = "SPSS", pyreadstat.read_por, {}
    if _crashes(read.__name__, data, options):
        raise InputError(f"this {program} file is damaged. Save it again from {program}.")
    try:
        _, meta = read(io.BytesIO(data), metadataonly=True, **options)
        check_size(meta.number_rows or 0, meta.number_columns)
        return read(io.BytesIO(data), **options)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as e:
        remedy = (
            "or, if its text is at fault, name the encoding, as in --encoding cp1252"
            if "encoding" in options
            else "as a .sav file"
        )
        raise InputError(
            f"this {program} file cannot be read ({e}). Save it again from {program} {remedy}."
        ) from None
