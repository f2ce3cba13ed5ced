"""Work that no LMS has named: a folder for each student, or a file named after each."""

import re
from collections.abc import Iterator

from grader.gradebook.receipts import TIMESTAMP
from grader.lms.download import File
from grader.lms.ledger import Receipt
from grader.lms.naming import Piece, small_text, stamp_time

GRADABLE = (".ipynb", ".py", ".zip", ".tar", ".gz", ".tgz")
_SUFFIX = re.compile(r"(\.(ipynb|py|zip|tar|gz|tgz|pdf|json|txt))+$", re.IGNORECASE)


def plain(files: list[File], assignment: str, assignments: list[str]) -> Iterator[Piece]:
    depth = _wrapping(files, assignment, assignments)
    pieces = []
    for file in files:
        parts, meant = file.parts[depth:], None
        if len(parts) > 1:
            key, own = parts[0], parts[1:]
            if own[1:] and own[0] in assignments:
                meant, own = own[0], own[1:]
        elif parts and _is_work(parts[0]) and (owner := _owner(parts[0], assignment)):
            key, own = owner, parts
        else:
            continue
        receipt = Receipt("folder", key, key if re.search("[ ,]", key) else "")
        pieces.append(Piece(file, "/".join(own), receipt, meant))
    times = {
        (piece.receipt.key, piece.assignment): stamp_time(small_text(piece.file))
        for piece in pieces
        if piece.path == TIMESTAMP
    }
    for piece in pieces:
        piece.receipt.time = times.get((piece.receipt.key, piece.assignment))
        yield piece


def _is_work(name: str) -> bool:
    return any(f"{suffix}." in f"{name.lower()}." for suffix in (*GRADABLE, ".pdf"))


def _owner(name: str, assignment: str) -> str:
    """What remains of "ps1_jdoe (1).ipynb" without the assignment and the copy's number."""
    stem = re.sub(r" ?\(\d+\)|-checkpoint|^Copy of |^Untitled\d*", "", _SUFFIX.sub("", name))
    words = re.split("[-_ ]", assignment)
    for title in ("[-_ ]?".join(map(re.escape, words)), re.escape(words[0])):
        stem, found = re.subn(
            rf"(?<![^\W_]){title}(-\d$)?(?![^\W_])", "", stem, flags=re.IGNORECASE
        )
        if found:
            break
    return stem.strip("-_ .")


def _wrapping(files: list[File], assignment: str, assignments: list[str]) -> int:
    """How many folders enclose the whole class. The folder of a lone student is not one."""
    work = [file.parts for file in files if _is_work(file.parts[-1])]
    depth = 0
    while work and all(len(parts) > depth + 1 and parts[depth] == work[0][depth] for parts in work):
        inside = [parts[depth + 1 :] for parts in work]
        folders = {parts[0] for parts in inside if parts[1:]}
        loose = [parts[0] for parts in inside if not parts[1:] and not parts[0].endswith(".py")]
        owners = {_owner(name, assignment) for name in loose}
        for_class = work[0][depth] in (assignment, "submitted", "submissions")
        crowd = len(owners - {""}) > 1 or (folders and not loose)
        one_student = folders & set(assignments) or ("" in owners and len(owners) < 3)
        if (not for_class and (one_student or not crowd)) or not (folders or loose):
            break
        depth += 1
    return depth
