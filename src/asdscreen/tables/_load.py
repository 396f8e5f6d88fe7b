"""The one way in for tables: tell the format by content, read it and clean it."""

import hashlib
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

import pandas as pd

from asdscreen.core import (
    BYTE_LIMIT,
    InputError,
    Repair,
    RepairKind,
    Source,
    Table,
    file_fingerprint,
    printable,
    quoted,
    user_path,
)
from asdscreen.tables._arff import is_arff, read_arff
from asdscreen.tables._cells import FileOptions, RawTable, SheetPlace, Texts, decoded
from asdscreen.tables._clean import clean_table
from asdscreen.tables._delimited import read_delimited
from asdscreen.tables._excel import OLD_WORKBOOK, read_workbook
from asdscreen.tables._frames import (
    check_starts_with_data,
    frame_fingerprint,
    frame_source,
    read_frame,
)
from asdscreen.tables._labelled import is_labelled, read_labelled

_TABLE_SUFFIXES = {
    ".arff",
    ".csv",
    ".dta",
    ".ods",
    ".por",
    ".sav",
    ".tsv",
    ".xls",
    ".xlsx",
    ".zsav",
}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}

_FORMATS = "CSV, TSV, ARFF, Excel, SPSS or Stata"
# PDF, gzip, Parquet, PNG, JPEG, WAV, SAS, HTML or XML, and JSON.
_OTHER_FORMAT = re.compile(
    rb"%PDF-|\x1f\x8b|PAR1\x15|\x89PNG|\xff\xd8\xff|RIFF....WAVE"
    rb"|HEADER RECORD\*|\x00{12}\xc2\xea"
    rb"|(?:\xef\xbb\xbf)?\s*+(?:<(?i:!doctype|html|table|\?xml)|\[\s*[\[{]|\{\s*\")",
    re.DOTALL,
)


class AsTyped(NamedTuple):
    """A table, and the same rows as they came, for writing back.

    `rows` has the file's own names, blank or repeated. A text file's cells are categories of
    text, so that 007 and 1.50 keep their digits. A DataFrame is given back as it is.
    """

    table: Table
    rows: pd.DataFrame
    place: SheetPlace | None = None


def load_table(source: str | os.PathLike[str] | pd.DataFrame, **options: Any) -> Table:
    """Read a file or a DataFrame into clean columns of numbers and categories.

    Parameters
    ----------
    source
        A CSV, TSV, ARFF, Excel, SPSS or Stata file, a zip that holds one, or a DataFrame, which
        is left as it is.
    options
        Those of `FileOptions`.

    Raises
    ------
    InputError
        With the file, the place and the remedy, when the table cannot be read for certain.
    """
    return _load(source, FileOptions(**options))[0]


def load_as_typed(source: str | os.PathLike[str] | pd.DataFrame, **options: Any) -> AsTyped:
    table, raw = _load(source, FileOptions(**options, as_typed=True))
    if isinstance(source, pd.DataFrame):
        return AsTyped(table, source)
    columns = {
        place: pd.Series(cells.categorical())
        if isinstance(cells, Texts)
        else pd.Series(cells, dtype=cells.dtype)
        for place, cells in enumerate(raw.typed or raw.columns)
    }
    return AsTyped(table, pd.DataFrame(columns, copy=False).set_axis(raw.names, axis=1), raw.place)


def _load(
    source: str | os.PathLike[str] | pd.DataFrame, options: FileOptions
) -> tuple[Table, RawTable]:
    if isinstance(source, pd.DataFrame):
        origin = frame_source(source)
        with _naming(origin.name):
            raw = read_frame(source, options.encoding)
            check_starts_with_data(source, options.encoding)
            table = clean_table(raw, origin, options.missing)
        if not options.as_typed:
            origin = replace(origin, fingerprint=frame_fingerprint(table.frame))
        return replace(table, source=origin), raw
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"Give a file's path or a DataFrame, not a {type(source).__name__}.")
    path = user_path(source)
    with _naming(path.name or str(path)):
        data = _contents(path)
        sha256 = hashlib.sha256(data).hexdigest()
        fingerprint = file_fingerprint(sha256, options.sheet)
        origin = Source(path.name, path, sha256, fingerprint=fingerprint)
        raw = _read(data, options)
        del data
        return clean_table(raw, origin, options.missing), raw


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(printable(f"{name}: {error}"), error.option, error.choices) from None
    except MemoryError:
        raise InputError(
            printable(f"{name}: the table does not fit in memory. Save a copy with fewer columns.")
        ) from None


def _contents(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"this is a folder. Give a {_FORMATS} file.")
        BYTE_LIMIT.check(path.stat().st_size)
        return path.read_bytes()
    except FileNotFoundError:
        raise InputError("there is no such file. Check its name and its folder.") from None
    except OSError as error:
        raise InputError(
            f"the file cannot be opened ({error.strerror}). Check that you may read it and that "
            "no other program has it open."
        ) from None


def _read(data: bytes, options: FileOptions, in_zip: bool = False) -> RawTable:
    if _is_zip(data):
        member = _unzipped(data)
        if member is None:
            return read_workbook(data, options)
        if in_zip:
            raise InputError("this is a zip inside a zip. Unpack it and give the table itself.")
        name, contents = member
        with _naming(name):
            raw = _read(contents, options, in_zip=True)
        return replace(raw, repairs=[Repair(RepairKind.ZIP_MEMBER, details=(name,)), *raw.repairs])
    if data.startswith(OLD_WORKBOOK):
        return read_workbook(data, options)
    if options.sheet is not None:
        raise InputError("this is not a workbook. Leave out --sheet.", option="sheet")
    if is_labelled(data):
        return read_labelled(data, options.encoding)
    if _OTHER_FORMAT.match(data):
        raise InputError(f"this kind of file is not read. Save the table as {_FORMATS}.")
    data = _in_utf8(data, options.encoding).removesuffix(b"\x1a")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not data or data.isspace():
        raise InputError("the file is empty. Check that the whole table was saved.")
    return read_arff(data, options.as_typed) if is_arff(data) else read_delimited(data, options)


def _in_utf8(data: bytes, encoding: str | None) -> bytes:
    """Give plain text back as it is, since decoding it would keep two more copies in memory."""
    if not encoding and data.isascii() and b"\0" not in data:
        return data
    return decoded(data, encoding).encode(errors="replace")


def _is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def _unzipped(data: bytes) -> tuple[str, bytes] | None:
    """Give the name and contents of a zip's one table, or None if the zip is itself a workbook."""
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if _WORKBOOK_PARTS.intersection(archive.namelist()):
                BYTE_LIMIT.check(sum(member.file_size for member in archive.infolist()))
                return None
            member = archive.getinfo(_only_table(archive.namelist()))
            BYTE_LIMIT.check(member.file_size)
            with archive.open(member) as contents:
                return PurePosixPath(member.filename).name, contents.read(member.file_size)
    except InputError:
        raise
    except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error):
        raise InputError(
            "the file is damaged, cut short or locked by a password. Fetch or save it again."
        ) from None


def _only_table(names: list[str]) -> str:
    # Archivers and Excel leave hidden companions; a .txt beside a table describes it.
    paths = {name: PurePosixPath(name.lower()) for name in names}
    suffixes = {name: p.suffix for name, p in paths.items() if not p.name.startswith((".", "~$"))}
    tables = [name for name, suffix in suffixes.items() if suffix in _TABLE_SUFFIXES]
    tables = tables or [name for name, suffix in suffixes.items() if suffix == ".txt"]
    if not tables:
        raise InputError("there is no table inside. Unpack it and give the table itself.")
    if len(tables) > 1:
        raise InputError(f"the zip holds {quoted(tables)}. Unpack it and give one of them.")
    return tables[0]
