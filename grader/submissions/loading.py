"""Takes a submission off the disk, without changing it."""

import functools
import hashlib
import os
from pathlib import Path

from grader.submissions import limits
from grader.submissions.archives import is_clutter, safe_path
from grader.submissions.work import Submission, Unreadable

TIMESTAMP = "timestamp.txt"


def load_submission(folder: Path, student: str) -> Submission:
    try:
        files = {safe_path(path): (folder / path).read_bytes() for path in _list_files(folder)}
    except Unreadable as error:
        return Submission(student, {}, str(error))
    except OSError as error:
        name = safe_path(Path(error.filename or folder).name)
        return Submission(student, {}, f"{name} could not be opened: {error.strerror}.")
    return Submission(student, files)


def fingerprint(folder: Path) -> str:
    """Of names and contents alone, since copying and unzipping make a file's time meaningless."""
    try:
        state = ascii(
            [
                (path, _digest(folder / path, status.st_size, status.st_ctime_ns))
                for path, status in _list_files(folder).items()
            ]
        )
    except (Unreadable, OSError) as error:
        state = ascii(error)
    return hashlib.sha256(state.encode()).hexdigest()[:32]


@functools.cache
def _digest(path: Path, *version: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _list_files(folder: Path) -> dict[str, os.stat_result]:
    """The student's ordinary files, within the limits. A link could lead to the answers."""
    found = {}
    entries = 0
    pending = [""]
    while pending:
        prefix = pending.pop()
        with os.scandir(os.path.join(folder, prefix)) as listing:
            for entry in listing:
                entries += 1
                if entries > limits.ENTRIES:
                    raise Unreadable(
                        f"The submission has more than the limit of {limits.ENTRIES:,} files. "
                        "Hand in the notebook alone."
                    )
                path = prefix + entry.name
                if path == TIMESTAMP or is_clutter(entry.name):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    pending.append(path + "/")
                elif entry.is_file(follow_symlinks=False):
                    found[path] = entry.stat(follow_symlinks=False)
    found = dict(sorted(found.items()))
    _check_sizes(found)
    return found


def _check_sizes(found: dict[str, os.stat_result]) -> None:
    for path, status in found.items():
        if status.st_size > limits.FILE_BYTES:
            raise Unreadable(limits.too_large(safe_path(path)))
    if sum(status.st_size for status in found.values()) > limits.TOTAL_BYTES:
        raise Unreadable(limits.too_large("The submission", limits.TOTAL_BYTES))
