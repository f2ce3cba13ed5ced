"""The small files with which nbgrader follows a submission from folder to folder."""

from datetime import UTC, datetime
from pathlib import Path

from grader.files import write_atomically

TIMESTAMP = "timestamp.txt"
_RECEIPTS = (TIMESTAMP, "submission_secret.txt")
_LARGEST = 1000


def _read(path: Path) -> bytes | None:
    # A student's link could point at any file of the instructor's.
    if path.is_file() and not path.is_symlink() and path.stat().st_size <= _LARGEST:
        return path.read_bytes()
    return None


def copy_receipts(source: Path, destination: Path) -> None:
    """Formgrader and `nbgrader release_feedback` look for them beside the notebook or page."""
    for name in _RECEIPTS:
        content = _read(source / name)
        if content is None:
            (destination / name).unlink(missing_ok=True)
        elif content != _read(destination / name):
            write_atomically(destination / name, content)


def submission_time(folder: Path) -> datetime | None:
    """In UTC, which is also how nbgrader takes a time with no zone. None if there is none."""
    text = (_read(folder / TIMESTAMP) or b"").decode(errors="replace").strip()
    if not text:
        return None
    try:
        time = datetime.fromisoformat(text.removesuffix(" UTC"))
    except ValueError:
        from nbgrader.utils import parse_utc

        try:
            time = parse_utc(text)
        except (ValueError, OverflowError):
            return None
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
