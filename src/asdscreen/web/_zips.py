"""Unpacking an uploaded zip of recordings, within limits and inside its own folder."""

import stat
import zlib
from pathlib import Path, PureWindowsPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo, is_zipfile

from asdscreen.api.presentation import is_recording
from asdscreen.core import BYTE_LIMIT, InputError, printable

MOST_FILES = 50_000


def unpacked(upload: Path) -> Path:
    """Give a zip of recordings as a folder in its place, and any other file as it is."""
    if upload.suffix.lower() != ".zip" or not is_zipfile(upload):
        return upload
    try:
        with ZipFile(upload) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            if not any(is_recording(member.filename) for member in members):
                return upload
            _check(members)
            top = upload.with_suffix("")
            for member in members:
                _extract(archive, member, top)
    except InputError as error:
        raise InputError(printable(f"{upload.name}: {error}"), "file") from None
    except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error):
        raise InputError(
            f"{upload.name}: it could not be unpacked. It may be damaged, be locked by a password "
            "or hold names that clash, or the disk may be full.",
            "file",
        ) from None
    upload.unlink()
    return _without_wrappers(top)


def _check(members: list[ZipInfo]) -> None:
    """Python stops at a member's stated size, so a zip cannot hold more than it admits."""
    n_bytes = sum(member.file_size for member in members)
    if len(members) > MOST_FILES or n_bytes > BYTE_LIMIT.most:
        raise InputError(
            f"it holds {len(members):,} files and {n_bytes / 1e9:.1f} GB. This page takes "
            f"{MOST_FILES:,} files and {BYTE_LIMIT.most / 1e9:g} GB. Shorten the recordings, "
            "or save them compressed."
        )
    if len({member.filename for member in members}) < len(members):
        raise InputError("two of its files have the same name and folder. Rename one.")
    for member in members:
        name = PureWindowsPath(member.filename)
        is_link = stat.S_ISLNK(member.external_attr >> 16)
        if name.anchor or ".." in name.parts or is_link:
            raise InputError(
                f"'{member.filename}' is a link or leads out of the zip. Zip the recordings again "
                "from the folder that holds them."
            )
        # The other methods expand in memory without a bound.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InputError("it is packed in an unusual way. Zip it again with Deflate.")


def _extract(archive: ZipFile, member: ZipInfo, top: Path) -> None:
    # Some Windows archivers separate folders with backslashes.
    member.filename = member.filename.replace("\\", "/")
    if not member.is_dir():
        archive.extract(member, top)


def _without_wrappers(folder: Path) -> Path:
    """Step into the one folder that zipping a folder puts around its contents."""
    shown = [path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX"))]
    return _without_wrappers(shown[0]) if len(shown) == 1 and shown[0].is_dir() else folder
