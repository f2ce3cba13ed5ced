"""Sorts the files of a download into each student's attempts, and the files that are nobody's."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from grader.errors import UserError
from grader.gradebook.receipts import TIMESTAMP
from grader.lms import naming
from grader.lms.download import File
from grader.lms.ledger import Receipt
from grader.lms.naming import BLACKBOARD_NOTE, Piece
from grader.lms.plain import GRADABLE, plain
from grader.submissions.archives import is_clutter, safe_path

_LONGEST_NAME = 60
"""In characters, which take up to four bytes each of the 255 that file systems allow."""


@dataclass
class Attempt:
    receipt: Receipt
    files: dict[str, File] = field(default_factory=dict)

    @property
    def gradable(self) -> bool:
        return any(path.lower().endswith(GRADABLE) for path in self.files)


@dataclass
class Sorted:
    lms: str
    attempts: dict[str, list[Attempt]]
    """By the student's key in that LMS, the earliest first."""
    unplaced: list[tuple[File, str]]
    """Each with the reason."""


def sort_download(files: list[File], assignment: str, assignments: list[str]) -> Sorted:
    files = [file for file in files if not _is_system_file(file)]
    pieces = _traced(files, assignment, assignments)
    traced = {id(piece.file) for piece in pieces}
    unplaced = [
        (file, "its name does not say whose it is")
        for file in files
        if id(file) not in traced and not is_clutter(file.path)
    ]
    by_student = defaultdict(list)
    for piece in pieces:
        if piece.assignment not in (None, assignment):
            unplaced.append((piece.file, f"it was handed in for {piece.assignment}"))
        else:
            by_student[piece.receipt.key].append(piece)
    _check_assignment(
        [each for own in by_student.values() for each in own], assignment, assignments
    )
    attempts = {key: _attempts(own) for key, own in by_student.items()}
    return Sorted(pieces[0].receipt.lms if pieces else "folder", attempts, unplaced)


def _is_system_file(file: File) -> bool:
    parts = file.parts
    return "__MACOSX" in parts or parts[-1].startswith("._") or parts[-1] == ".DS_Store"


def _traced(files: list[File], assignment: str, assignments: list[str]) -> list[Piece]:
    """By the LMS whose names fit the most. One student's odd file name cannot sway that."""
    readers = (naming.moodle, naming.blackboard, naming.brightspace, naming.exchange, naming.canvas)
    named = max((list(read(files)) for read in readers), key=len)
    visible = [file for file in files if not is_clutter(file.path)]
    unnamed = list(plain(visible, assignment, assignments))
    traced = {id(piece.file) for piece in named}
    strangers = {piece.receipt.key for piece in unnamed if id(piece.file) not in traced}
    students = {piece.receipt.key for piece in named}
    return named if named and len(students) >= len(strangers) else unnamed


def _check_assignment(pieces: list[Piece], assignment: str, assignments: list[str]) -> None:
    def meant(path: str) -> str:
        return max((name for name in assignments if name in path), key=len, default="")

    notebooks = Counter(meant(piece.path) for piece in pieces if piece.path.endswith(".ipynb"))
    for other, count in notebooks.items():
        if other not in ("", assignment) and count > max(2, notebooks.total() / 2):
            raise UserError(
                f"Most of these notebooks are named after {other}, not {assignment}, so nothing "
                f"was collected. Did you mean `proxgrade collect {other}`?"
            )


def _attempts(pieces: list[Piece]) -> list[Attempt]:
    useful = [each for each in pieces if each.path == BLACKBOARD_NOTE or not is_clutter(each.path)]
    attempts: list[Attempt] = []
    uploads: dict[str, str] = {}
    for piece in sorted(useful or pieces, key=_upload_order):
        receipt, last = piece.receipt, attempts[-1] if attempts else None
        # Canvas numbers a file that is uploaded again: ps1.ipynb, then ps1-1.ipynb.
        original = re.sub(r"(-\d+| ?\(\d+\))+(?=\.\w+$)", "", piece.path.casefold())
        if last is None or (last.receipt.time, last.receipt.late) != (receipt.time, receipt.late):
            attempts.append(Attempt(receipt))
            uploads = {}
        elif original in uploads and last.receipt.serial != receipt.serial:
            kept = {path: file for path, file in last.files.items() if path != uploads[original]}
            attempts.append(Attempt(receipt, kept))
        attempt = attempts[-1]
        modified = max(attempt.receipt.modified, piece.file.modified)
        attempt.receipt = replace(receipt, modified=modified)
        uploads[original] = _add(attempt, piece)
    for attempt in attempts:
        if list(attempt.files) == [BLACKBOARD_NOTE]:
            attempt.files = {"submission.txt": attempt.files[BLACKBOARD_NOTE]}
    return attempts


def _upload_order(piece: Piece) -> tuple[str, int]:
    return piece.receipt.time or "", piece.receipt.serial or 0


def _add(attempt: Attempt, piece: Piece) -> str:
    path = "/".join(_shortened(part) for part in safe_path(piece.path).split("/")) or "unnamed"
    # Through an LMS, a timestamp.txt is the student's own say-so.
    if path.casefold() == TIMESTAMP and piece.receipt.lms not in ("folder", "exchange"):
        path = f"uploaded-{path}"
    if path in attempt.files:
        path = f"copy-{len(attempt.files)}/{path}"
    attempt.files[path] = piece.file
    return path


def _shortened(name: str) -> str:
    return name if len(name.encode()) < 240 else f"{name[: _LONGEST_NAME - 12]}~{name[-10:]}"
