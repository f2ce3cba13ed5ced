"""What `collect` knows of each submission, kept in collected/<assignment>/ledger.json."""

import json
from dataclasses import asdict, dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path

from grader.course_folder import Course
from grader.errors import UserError
from grader.files import write_atomically
from grader.gradebook.receipts import TIMESTAMP, submission_time
from grader.lms.people import Person
from grader.times import in_utc

FORMAT = 1


@dataclass
class Receipt:
    """One attempt. Times are ISO text, with no zone if the LMS gave none."""

    lms: str
    key: str
    """Who this is in that LMS: its number, a username or a folder's name."""
    name: str = ""
    time: str | None = None
    late: bool | None = None
    """The LMS's own verdict, if it gives one."""
    serial: int | None = None
    """Larger for a later upload, where the LMS numbers them."""
    prefix: str = ""
    """How the LMS begins this student's file names. It knows returned feedback by the same."""
    modified: str = ""
    """The newest file's own time, which orders two attempts when nothing else does."""
    digest: str = ""
    problems: list[str] = field(default_factory=list)
    """Files that could not be collected."""
    after: str | None = None
    """The time of the attempt before, if this one came without a time."""
    collected: str | None = None
    """When `collect` first saw it, so the latest that it can have been handed in."""
    stamp: str | None = None
    """The time written to timestamp.txt. Another one there is the instructor's, and counts."""
    earlier: list[str] = field(default_factory=list)
    """Digests of the attempts that this one supersedes."""

    @property
    def person(self) -> Person:
        if self.lms in ("canvas", "moodle", "brightspace"):
            return Person(self.name, lms=self.lms, number=self.key)
        return Person(self.name, (self.key,))


@dataclass
class Participant:
    """A row of Moodle's grading worksheet."""

    name: str
    ids: list[str]
    time: str | None


@dataclass
class Ledger:
    receipts: dict[str, Receipt] = field(default_factory=dict)
    """By the student's folder under submitted/."""
    participants: dict[str, Participant] = field(default_factory=dict)
    """By Moodle's participant number, which holds for this assignment only."""

    def person(self, receipt: Receipt) -> Person:
        listed = self.participant(receipt)
        if listed is None:
            return receipt.person
        return receipt.person.with_details_of(Person(listed.name, tuple(listed.ids)))

    def participant(self, receipt: Receipt) -> Participant | None:
        return self.participants.get(receipt.key) if receipt.lms == "moodle" else None

    def newer_time(self, receipt: Receipt) -> str | None:
        """The time in Moodle's worksheet, if it is later than any known for this student."""
        listed = self.participant(receipt)
        if listed and listed.time and listed.time > (receipt.time or receipt.after or ""):
            return listed.time
        return None


def stamp(folder: Path, receipt: Receipt, zone: tzinfo | None) -> None:
    """Writes the receipt's time where nbgrader looks for it, unless the instructor has."""
    if receipt.time and not receipt.stamp and folder.is_dir() and not submission_time(folder):
        time = in_utc(datetime.fromisoformat(receipt.time), zone)
        write_atomically(folder / TIMESTAMP, f"{time:%Y-%m-%d %H:%M:%S.%f} UTC")
        receipt.stamp = time.isoformat()


def collected_folder(course: Course, assignment: str) -> Path:
    return course.root / "collected" / assignment


def read_ledger(course: Course, assignment: str) -> Ledger:
    path = collected_folder(course, assignment) / "ledger.json"
    if not path.exists():
        return Ledger()
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise UserError(f"{path} was written by a later proxgrade. Upgrade proxgrade.")
        return Ledger(
            {student: Receipt(**each) for student, each in stored["receipts"].items()},
            {number: Participant(**each) for number, each in stored["participants"].items()},
        )
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(
            f"{path} is damaged ({error}). Restore it, or delete it and collect the download again."
        ) from None


def write_ledger(course: Course, assignment: str, ledger: Ledger) -> None:
    text = json.dumps({"format": FORMAT, **asdict(ledger)}, indent=1)
    write_atomically(collected_folder(course, assignment) / "ledger.json", text)
