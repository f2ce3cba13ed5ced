"""Lists the files of a download, be it a zip, a folder or a single file."""

import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from grader.errors import UserError
from grader.submissions.archives import BadArchive, open_zip, safe_path

MAX_FILES = 1_000_000


@dataclass(frozen=True)
class File:
    path: str
    """Relative, with forward slashes and no `..`."""
    size: int
    read: Callable[[], bytes]
    modified: str = ""
    """By the clock of whoever wrote the file. Good for putting versions in order, and no more."""

    @property
    def parts(self) -> list[str]:
        return self.path.split("/")


@contextmanager
def open_download(path: Path) -> Iterator[list[File]]:
    if not path.exists():
        raise UserError(f"There is no {path}. Give the zip that you downloaded, or a folder.")
    if path.is_dir():
        yield _folder_files(path)
    elif path.suffix.lower() == ".zip" or zipfile.is_zipfile(path):
        try:
            with open_zip(path, MAX_FILES) as members:
                times = _entry_times(path)
                yield [File(each.path, each.size, each.read, times[each.path]) for each in members]
        except BadArchive as error:
            raise UserError(f"{path} {error}. Download it again.") from None
    else:
        yield [_file(path, path.name)]


def _entry_times(path: Path) -> dict[str, str]:
    with zipfile.ZipFile(path) as archive:
        return {
            safe_path(entry.filename): "{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(
                *entry.date_time
            )
            for entry in archive.infolist()
        }


def _folder_files(root: Path) -> list[File]:
    def refuse(error: OSError) -> None:
        raise UserError(f"{error.filename} cannot be opened: {error.strerror}. Make it readable.")

    files = []
    for folder, subfolders, names in os.walk(root, onerror=refuse):
        links = [name for name in subfolders if Path(folder, name).is_symlink()]
        paths = [Path(folder, name) for name in names + links]
        files += [_file(path, path.relative_to(root).as_posix(), inside=True) for path in paths]
        if len(files) > MAX_FILES:
            raise UserError(f"{root} has over {MAX_FILES:,} files. Is it the right folder?")
    return sorted((file for file in files if file.path), key=lambda file: file.path)


def _file(path: Path, name: str, *, inside: bool = False) -> File:
    def read() -> bytes:
        # A student's link could point at the answers.
        if (inside and path.is_symlink()) or not path.is_file():
            raise BadArchive("is a link or a device, not a file")
        try:
            return path.read_bytes()
        except OSError as error:
            raise BadArchive(f"cannot be opened: {error.strerror}") from None

    status = path.lstat()
    modified = datetime.fromtimestamp(status.st_mtime).isoformat()
    return File(safe_path(name), status.st_size, read, modified)
