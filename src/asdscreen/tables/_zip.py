"""Zips, which are either a workbook or the wrapping of one table."""

import io
import zlib
from pathlib import PurePosixPath
from zipfile import BadZipFile, ZipFile

from asdscreen.core import BYTE_LIMIT, InputError, quoted

_TABLE_SUFFIXES = {".arff", ".csv", ".dta", ".ods", ".sav", ".tsv", ".xls", ".xlsx", ".zsav"}
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def unzipped(data: bytes) -> tuple[str, bytes] | None:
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
