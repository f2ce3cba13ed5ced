"""What each LMS's file names say: whose a file is, and when it was handed in."""

import os.path
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from statistics import median

from grader.lms.download import File
from grader.lms.ledger import Receipt
from grader.submissions.archives import BadArchive
from grader.text import decode
from grader.times import parse_time

BLACKBOARD_NOTE = ".blackboard.txt"

_MOODLE = re.compile(r"(?P<name>.*?)_(?P<key>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_BLACKBOARD = re.compile(
    r"(?P<head>.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.*)|(?P<note>\.txt))"
)
_BRIGHTSPACE = re.compile(
    r"(?P<first>\d+)-(?P<second>\d+) - (?P<name>.+?) ?- (?P<time>[^-]*\d{4}[^-]*?)"
    r"(?: - (?P<file>.+))?"
)
_EXCHANGE = re.compile(
    r"(?P<key>.+)\+(?P<assignment>[^+]+)\+(?P<time>\d{4}-\d\d-\d\d .+?)(?:\+[\w=-]{8,})?"
)
_CANVAS = re.compile(
    r"(?:^|_)(?=(?P<key>anon_[a-z0-9]+|[1-9]\d*)_"
    r"(?:(?P<serial>[1-9]\d*)_(?P<file>.+)|(?P<entry>(?:text|link)\.html))$)",
    re.IGNORECASE,
)


@dataclass
class Piece:
    """A file that has been traced to its student."""

    file: File
    path: str
    """Where it goes in the student's folder."""
    receipt: Receipt
    assignment: str | None = None
    """Which one it was handed in for, if the download says."""


def moodle(files: list[File]) -> Iterator[Piece]:
    for file, match, path in _matches(files, _MOODLE.fullmatch):
        prefix = f"{match['name']}_{match['key']}_assignsubmission_file_/"
        yield Piece(file, path, Receipt("moodle", match["key"], match["name"], prefix=prefix))


def blackboard(files: list[File]) -> Iterator[Piece]:
    found = list(_matches(files, _BLACKBOARD.fullmatch))
    people = {match["head"]: _noted_person(file) for file, match, _ in found if match["note"]}
    # Both the assignment's title and a username may hold underscores.
    titles = [
        head.removesuffix(who[1]) for head, who in people.items() if who and head.endswith(who[1])
    ]
    shared = os.path.commonprefix(titles or [match["head"] for _, match, _ in found])  # noqa: RUF071
    title = shared[: shared.rfind("_") + 1]
    for file, match, path in found:
        with suppress(ValueError):
            time = datetime.strptime(match["time"], "%Y-%m-%d-%H-%M-%S").isoformat()
            name, key = people.get(match["head"]) or ("", match["head"].removeprefix(title))
            receipt = Receipt("blackboard", key, name, time)
            yield Piece(file, BLACKBOARD_NOTE if match["note"] else path, receipt)


def brightspace(files: list[File]) -> Iterator[Piece]:
    found = list(_matches(files, _BRIGHTSPACE.fullmatch))
    # Sites differ on which number is the student's. The other is the same for everybody.
    distinct = {part: len({match[part] for _, match, _ in found}) for part in ("first", "second")}
    names = {match["name"] for _, match, _ in found}
    part = "second" if distinct["first"] == 1 and len(names) > 1 else "first"
    for file, match, path in found:
        # The time has lost its colon, as in "Feb 5, 2027 1158 PM".
        text = re.sub(r"(?<= )(\d\d?)[_.]?(\d\d)( ?[AP]M)?$", r"\1:\2\3", match["time"].strip())
        time = None if text.isdigit() else _time_in(text)
        prefix = f"{match['first']}-{match['second']} - {match['name']} - {match['time']}/"
        receipt = Receipt("brightspace", match[part], match["name"], time, prefix=prefix)
        yield Piece(file, path, receipt)


def exchange(files: list[File]) -> Iterator[Piece]:
    for file, match, path in _matches(files, _EXCHANGE.fullmatch):
        receipt = Receipt(
            "exchange", match["key"], time=stamp_time(match["time"].replace("_", ":"))
        )
        yield Piece(file, path, receipt, match["assignment"])


def canvas(files: list[File]) -> Iterator[Piece]:
    plain = [
        match
        for file in files
        if len(readings := list(_CANVAS.finditer(file.parts[-1]))) == 1
        and (match := readings[0])["serial"]
    ]
    usual = {
        part: median([len(match[part]) for match in plain] or [6]) for part in ("key", "serial")
    }

    def likeliest(name: str) -> re.Match[str] | None:
        """Names and file names can hold numbers too. The ids look like everybody else's."""

        def oddness(match: re.Match[str]) -> tuple[bool, float]:
            anchored = _is_late(name[: match.start()]) or not match["key"].isdigit()
            lengths = [abs(len(match[part]) - usual[part]) for part in usual if match[part]]
            return not anchored, sum(lengths)

        return min(_CANVAS.finditer(name), key=oddness, default=None)

    pieces, names = [], defaultdict(set)
    for file, match, path in _matches(files, likeliest):
        head = match.string[: match.start()]
        name = head[:-4].rstrip("_") if _is_late(head) else head
        serial = int(match["serial"]) if match["serial"] else None
        prefix = match.string[: match.start("file" if serial else "entry")]
        receipt = Receipt("canvas", match["key"], name, None, _is_late(head), serial, prefix)
        pieces.append(Piece(file, path if serial else match["entry"], receipt))
        names[receipt.key].add(name)
    # If many names share a number, as in jdoe_2027_12_05.ipynb, it is no user id.
    shared = sum(len(names[piece.receipt.key]) > 1 for piece in pieces)
    # Nor is it if there are more folders than students.
    folders = {piece.file.path.partition(piece.receipt.prefix)[0] for piece in pieces}
    if 2 * shared <= len(pieces) and len(folders) <= len(names):
        yield from pieces


def stamp_time(text: str) -> str | None:
    """From nbgrader's form, in which a time with no zone is in UTC."""
    if not (time := _time_in(text)):
        return None
    moment = datetime.fromisoformat(time)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).isoformat()


def small_text(file: File) -> str:
    with suppress(BadArchive):
        return decode(file.read()) if file.size < 1_000_000 else ""
    return ""


def _matches(
    files: list[File], find: Callable[[str], re.Match[str] | None]
) -> Iterator[tuple[File, re.Match[str], str]]:
    """Each file whose name, or whose folder's, fits, with the path that the student gave it."""
    for file in files:
        parts = file.parts
        for depth, part in enumerate(parts):
            if match := find(part):
                own = [match.groupdict().get("file"), *parts[depth + 1 :]]
                own[0] = re.sub(r"^\.", "_.", own[0] or "")
                yield file, match, "/".join(filter(None, own)) or part
                break


def _is_late(head: str) -> bool:
    """In lower case and on its own, it is a name."""
    return head == "LATE" or head.lower().endswith("_late")


def _noted_person(file: File) -> tuple[str, str] | None:
    match = re.match(r"[^:\n]{1,30}: *(.{0,200}) \((\S+)\)\s*$", small_text(file), re.MULTILINE)
    return (match[1], match[2]) if match else None


def _time_in(text: str) -> str | None:
    with suppress(ValueError):
        return parse_time(text).isoformat()
    return None
