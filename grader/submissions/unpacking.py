"""Opens the archives in a submission, as if the student had handed in what they hold."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath

from grader.submissions import archives, limits
from grader.submissions.archives import BadArchive, Member
from grader.submissions.work import Unreadable

# These are zips or gzips inside, but are meant to be used as they are.
PACKED_FORMATS = (".docx", ".xlsx", ".pptx", ".odt", ".pages", ".npz", ".whl", ".csv.gz")


@dataclass
class Unpacked:
    files: dict[str, bytes] = field(default_factory=dict)
    """An archive counts as a folder: `work.zip/ps1.ipynb`."""
    archives: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    """Why each archive that could not be opened could not."""
    entries: int = 0
    size: int = 0


def unpack(files: dict[str, bytes]) -> Unpacked:
    unpacked = Unpacked()
    for path, data in sorted(files.items()):
        if not archives.is_clutter(path):
            _add(unpacked, path, data, depth=0)
    return unpacked


def _add(unpacked: Unpacked, path: str, data: bytes, depth: int) -> None:
    packed = archives.is_zip(data) or archives.is_gzip(data) or archives.is_tar(data)
    if not packed or path.lower().endswith(PACKED_FORMATS):
        # A zip may hold two entries of one name, and neither may hide the other.
        if unpacked.files.get(path, data) != data:
            name = PurePosixPath(path)
            path = f"{name.parent}/{name.stem} ({len(unpacked.files)}){name.suffix}"
        unpacked.files[path] = data
        return
    try:
        if depth == limits.ARCHIVE_DEPTH:
            raise BadArchive(f"lies inside {depth} other archives, which is past the limit")
        _open(unpacked, path, data, depth + 1)
        unpacked.archives.append(path)
    except BadArchive as error:
        unpacked.problems.append(f"{path} {error}.")


def _open(unpacked: Unpacked, path: str, data: bytes, depth: int) -> None:
    if archives.is_zip(data):
        with archives.open_zip(data) as members:
            _add_members(unpacked, path, members, depth)
    elif archives.is_tar(data):
        _add_members(unpacked, path, archives.tar_members(data), depth)
    else:
        # Charged in full beforehand, since a stream that fails has cost as much.
        _charge(unpacked, path, limits.FILE_BYTES)
        content = archives.gunzip(data, limits.FILE_BYTES)
        unpacked.size -= limits.FILE_BYTES - len(content)
        inside = path if archives.is_tar(content) else f"{path}/{PurePosixPath(path).stem}"
        _add(unpacked, inside, content, depth)


def _add_members(unpacked: Unpacked, path: str, members: list[Member], depth: int) -> None:
    unpacked.entries += len(members)
    if unpacked.entries > limits.ENTRIES:
        raise Unreadable(
            f"The archives have more than the limit of {limits.ENTRIES:,} entries. "
            "Hand in the notebook alone."
        )
    wanted = [member for member in members if not archives.is_clutter(member.path)]
    for member in wanted:
        if member.size > limits.FILE_BYTES:
            raise Unreadable(limits.too_large(f"{path}/{member.path}"))
    _charge(unpacked, path, sum(member.size for member in wanted))
    for member in wanted:
        _add(unpacked, f"{path}/{member.path}", member.read(), depth)


def _charge(unpacked: Unpacked, path: str, size: int) -> None:
    unpacked.size += size
    if unpacked.size > limits.TOTAL_BYTES:
        raise Unreadable(limits.too_large(f"Once unpacked, {path}", limits.TOTAL_BYTES))
