"""Puts each student's latest attempt under submitted/, and keeps all others under collected/."""

import hashlib
import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, tzinfo
from itertools import count
from pathlib import Path

from grader.course_folder import Course
from grader.gradebook.receipts import TIMESTAMP, submission_time
from grader.lms.attempts import Attempt, Sorted
from grader.lms.download import File
from grader.lms.ledger import Ledger, Receipt, collected_folder
from grader.lms.people import Directory, Person
from grader.submissions import limits
from grader.submissions.archives import BadArchive, is_clutter
from grader.submissions.loading import load_submission
from grader.times import in_utc

NEW, UPDATED, UNCHANGED, OLDER = "new", "updated", "unchanged", "older"


@dataclass
class Collector:
    course: Course
    assignment: str
    ledger: Ledger
    zone: tzinfo | None
    overrule: bool = False
    """The download's latest attempt counts, even if what is there is newer."""
    outcomes: dict[str, str] = field(default_factory=dict)
    unreadable: list[tuple[File, str]] = field(default_factory=list)

    def collect(self, download: Sorted, roster: list[Person]) -> None:
        for key, student in self._folders(download, roster).items():
            attempts = download.attempts[key]
            # A PDF or a remark sent afterwards does not displace the notebook.
            last = ([each for each in attempts if each.gradable] or attempts)[-1]
            before = self.course.submitted(student, self.assignment).is_dir()
            place = attempts.index(last)
            outcomes = [self._take(student, each, each is last) for each in attempts[: place + 1]]
            for attempt in attempts[place + 1 :]:
                self._set_aside(student, self._read(attempt)[0])
            changed = UPDATED in outcomes
            self.outcomes[student] = NEW if not before else UPDATED if changed else outcomes[-1]

    def _folders(self, download: Sorted, roster: list[Person]) -> dict[str, str]:
        """A student keeps the first folder given, because marks are stored under its name."""
        receipts = self.ledger.receipts
        known = {(each.lms, each.key): student for student, each in receipts.items()}
        latest = {key: attempts[-1].receipt for key, attempts in download.attempts.items()}
        links = Directory(roster).link([self.ledger.person(each) for each in latest.values()])
        taken = {name.casefold() for (lms, _), name in known.items() if lms == download.lms}
        folders = {}
        for index, (key, receipt) in enumerate(latest.items()):
            if (receipt.lms, key) in known:
                folders[key] = known[receipt.lms, key]
                continue
            listed = roster[links[index]].ids if index in links and receipt.person.number else ()
            usual = f"{receipt.name.lower()}-{key}" if receipt.lms == "moodle" else key
            names = (folder_name(each) for each in (*listed[:1], usual))
            name = next((each for each in names if each.casefold() not in taken), None)
            folders[key] = name or f"{folder_name(usual)}-{_digest([key.encode()])[:6]}"
            taken.add(folders[key].casefold())
        return folders

    def _take(self, student: str, attempt: Attempt, final: bool) -> str:
        files, new = self._read(attempt)
        folder = self.course.submitted(student, self.assignment)
        old = self.ledger.receipts.get(student) or self._found_in(folder, new)
        if old and folder.is_dir():
            order = self._order(new, old)
            if new.digest == old.digest and not (self.overrule and final):
                self.ledger.receipts[student] = _confirmed(old, new)
                return UNCHANGED
            known_to_be_older = new.digest in old.earlier or new.modified < old.modified
            older = order < 0 or (order == 0 and (known_to_be_older or bool(new.problems)))
            if older and not (self.overrule and final):
                self._set_aside(student, files)
                return OLDER
        if old:
            new.earlier = list(dict.fromkeys([*old.earlier, old.digest]))
            new.after = None if self.overrule else old.time or old.after
            if new.lms == "folder":  # Work sent by hand is still that of the student in the LMS.
                new = replace(new, lms=old.lms, key=old.key, name=old.name, prefix=old.prefix)
        self._install(student, files)
        self.ledger.receipts[student] = new
        return UPDATED

    def _read(self, attempt: Attempt) -> tuple[dict[str, bytes], Receipt]:
        files, problems, room = {}, [], limits.TOTAL_BYTES
        folders = {path[: cut.start()] for path in attempt.files for cut in re.finditer("/", path)}
        for path, file in attempt.files.items():
            try:
                if file.size > (limit := min(limits.FILE_BYTES, room)):
                    raise BadArchive(f"is past the size limit of {limit // limits.MB} MB")
                files[f"{path}~" if path in folders else path] = file.read()
                room -= file.size
            except BadArchive as error:
                problems.append(f"{path} could not be collected: it {error}.")
                self.unreadable.append((file, f"it {error}"))
        now = datetime.now(UTC).isoformat()
        digest = _digest_of(files)
        return files, replace(attempt.receipt, digest=digest, collected=now, problems=problems)

    def _found_in(self, folder: Path, new: Receipt) -> Receipt | None:
        """A receipt for work that was put there by hand or by nbgrader."""
        if not folder.is_dir():
            return None
        digest = _digest_of(load_submission(folder, "").files)
        if digest == new.digest:
            return new
        time = submission_time(folder)
        stamped = time.isoformat() if time else None
        return Receipt(new.lms, new.key, new.name, stamped, prefix=new.prefix, digest=digest)

    def _order(self, new: Receipt, old: Receipt) -> float:
        """Positive if the LMS shows `new` to be the later one, and 0 if it does not say."""
        if new.time and old.time:
            times = [in_utc(datetime.fromisoformat(t), self.zone) for t in (new.time, old.time)]
            return (times[0] - times[1]).total_seconds()
        return new.serial - old.serial if new.serial and old.serial else 0

    def _install(self, student: str, files: dict[str, bytes]) -> None:
        folder, staged = self.course.submitted(student, self.assignment), self._staged(files)
        if folder.exists():
            digest = _digest_of(load_submission(folder, student).files)
            names = (self._archive(student) / f"{digest[:12]}{'+' * extra}" for extra in count())
            self._move(folder, next(name for name in names if not name.exists()))
        self._move(staged, folder)

    def _set_aside(self, student: str, files: dict[str, bytes]) -> None:
        place = self._archive(student) / _digest_of(files)[:12]
        if files and not place.exists():
            self._move(self._staged(files), place)

    def _archive(self, student: str) -> Path:
        return collected_folder(self.course, self.assignment) / "other-attempts" / student

    def _staged(self, files: dict[str, bytes]) -> Path:
        """Written elsewhere first, so that a full disk never leaves half a submission."""
        staged = collected_folder(self.course, self.assignment) / ".staged"
        shutil.rmtree(staged, ignore_errors=True)
        staged.mkdir(parents=True)
        for path, content in files.items():
            (staged / path).parent.mkdir(parents=True, exist_ok=True)
            (staged / path).write_bytes(content)
        return staged

    @staticmethod
    def _move(source: Path, target: Path) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source, target)


def folder_name(text: str) -> str:
    """Safe as one part of a path, in nbgrader's patterns and on a command line."""
    return re.sub(r"[^\w.@-]+", "-", text).strip(".-")[:50] or "unnamed"


def _confirmed(old: Receipt, new: Receipt) -> Receipt:
    """The same work again keeps its first time. Canvas may have changed its verdict on it."""
    if new.serial == old.serial and new.late is not None and new.modified >= old.modified:
        return replace(old, late=new.late, modified=new.modified, problems=new.problems)
    return replace(old, time=old.time or new.time)


def _digest_of(files: dict[str, bytes]) -> str:
    """Of the contents alone: a file that was only renamed is the same work."""
    return _digest(
        content for path, content in files.items() if path != TIMESTAMP and not is_clutter(path)
    )


def _digest(contents: Iterable[bytes]) -> str:
    parts = sorted(hashlib.sha256(content).digest() for content in contents)
    return hashlib.sha256(b"".join(parts)).hexdigest()[:32]
