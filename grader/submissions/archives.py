"""Reads archives that nobody has vouched for. Nothing is ever extracted to disk."""

import gzip
import io
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from grader.submissions import limits

CLUTTER = {"__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini"}

DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    EOFError,
    NotImplementedError,
    OSError,
    OverflowError,
    RecursionError,
    ValueError,
)


class BadArchive(Exception):
    """The message goes on from the archive's name: "is damaged or cut short"."""


@dataclass(frozen=True)
class Member:
    path: str
    """Relative, with forward slashes and no `..`."""
    size: int
    read: Callable[[], bytes]
    """Gives at most `size` bytes, or raises BadArchive. The caller decides if that is too many."""


def safe_path(name: str) -> str:
    """An entry's name as a path that cannot leave the folder it is joined to."""
    printable = "".join(letter if letter.isprintable() else "_" for letter in name[-1000:])
    parts = printable.replace("\\", "/").replace(":", "_").split("/")
    return "/".join(part for part in parts if part.strip(". "))


def is_clutter(path: str) -> bool:
    """Whether an editor, a system or an installer left this file, rather than a person."""
    return any(part.startswith(".") or part in CLUTTER for part in path.lower().split("/"))


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def is_gzip(data: bytes) -> bool:
    return data.startswith(b"\x1f\x8b")


def is_tar(data: bytes) -> bool:
    return data.startswith((b"ustar\x00", b"ustar  \x00"), 257)


@contextmanager
def open_zip(source: bytes | Path, max_entries: int = limits.ENTRIES) -> Iterator[list[Member]]:
    """The ordinary files of a zip, clutter included. Each is unpacked only when it is read."""
    # Listing is itself slow, so count the headers first where that is cheap.
    if isinstance(source, bytes):
        _check_count(source.count(b"PK\x01\x02"), max_entries)
    with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
        with _reporting_damage():
            archive = zipfile.ZipFile(file)
        _check_count(len(archive.infolist()), max_entries)
        yield [
            Member(path, entry.file_size, partial(_read_entry, archive, entry))
            for entry in archive.infolist()
            if (path := safe_path(entry.filename))
            and not entry.filename.endswith(("/", "\\"))
            and not stat.S_ISLNK(entry.external_attr >> 16)
        ]


def tar_members(data: bytes) -> list[Member]:
    """The ordinary files of an uncompressed tar archive."""
    members = []
    with _reporting_damage(), tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for count, entry in enumerate(archive, 1):
            _check_count(count, limits.ENTRIES)
            if entry.isfile() and entry.size >= 0 and (path := safe_path(entry.name)):
                content = memoryview(data)[entry.offset_data : entry.offset_data + entry.size]
                members.append(Member(path, entry.size, content.tobytes))
    return members


def gunzip(data: bytes, max_bytes: int) -> bytes:
    with _reporting_damage(), gzip.open(io.BytesIO(data)) as file:
        content = file.read(max_bytes + 1)
    if len(content) > max_bytes:
        raise BadArchive(f"unpacks to more than the limit of {max_bytes // limits.MB} MB")
    return content


def _read_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & 1:
        raise BadArchive("is protected by a password")
    # zipfile puts no bound on what the other methods expand to.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadArchive("is compressed by an unusual method, not the standard Deflate")
    with _reporting_damage(), archive.open(entry) as file:
        return file.read(entry.file_size)


def _check_count(entries: int, limit: int) -> None:
    if entries > limit:
        raise BadArchive(f"has more than the limit of {limit:,} entries")


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise BadArchive("is damaged or cut short") from error
