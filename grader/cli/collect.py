"""`proxgrade collect`: reads an LMS download into submitted/."""

import shutil
from argparse import Namespace
from collections import Counter
from contextlib import suppress
from pathlib import Path

from grader.course_folder import Course
from grader.errors import UserError
from grader.lms import moodle
from grader.lms.attempts import Sorted, sort_download
from grader.lms.collecting import OLDER, UPDATED, Collector
from grader.lms.download import open_download
from grader.lms.identity import identify
from grader.lms.ledger import collected_folder, read_ledger, stamp, write_ledger
from grader.lms.naming import small_text
from grader.lms.people import Person
from grader.lms.roster import read_roster
from grader.settings import read_settings
from grader.wording import counted, listing

_SOURCES = {"folder": "a plain folder", "exchange": "nbgrader's exchange"}


def run(options: Namespace) -> None:
    course = Course.find()
    [assignment] = course.assignments(options.assignment)
    settings = read_settings(course)
    roster = read_roster(course, settings)
    zone = settings.schedule(assignment).zone
    _check_place(course, options.path)
    with course.locked(), open_download(options.path) as files:
        download = sort_download(files, assignment, course.assignments())
        _check_download(course, download, options.path)
        worksheet = _worksheet(download, options.template)
        ledger = read_ledger(course, assignment)
        if worksheet:
            moodle.enter_worksheet(ledger, worksheet, assignment, download.attempts)
        collector = Collector(course, assignment, ledger, zone, options.replace)
        try:
            collector.collect(download, roster)
            moodle.settle_times(ledger, zone)
            for student, receipt in ledger.receipts.items():
                stamp(course.submitted(student, assignment), receipt, zone)
        finally:
            write_ledger(course, assignment, ledger)
        print(*_account(collector, download, roster), sep="\n")


def _check_place(course: Course, path: Path) -> None:
    place, submitted = path.resolve(), course.root / "submitted"
    if submitted.is_relative_to(place) or place.is_relative_to(submitted):
        raise UserError(
            f"{path} holds or is part of this course's submitted/ folder. "
            "Work that is there needs no collecting: run `proxgrade grade`."
        )


def _check_download(course: Course, download: Sorted, path: Path) -> None:
    if not download.attempts:
        names = listing([f"{file.path} ({why})" for file, why in download.unplaced], 10)
        raise UserError(
            f"No student's work was found in {path}. It holds: {names or 'no files'}. Give an "
            "LMS's download of all submissions, or a folder with a subfolder for each student."
        )
    attempts = [attempt for each in download.attempts.values() for attempt in each]
    size = sum(min(file.size, 10**9) for attempt in attempts for file in attempt.files.values())
    if size > shutil.disk_usage(course.root).free:
        raise UserError(f"{path} unpacks to {size / 1e9:.1f} GB. Free that much disk space first.")


def _worksheet(download: Sorted, path: Path | None) -> moodle.Worksheet | None:
    """The one named, or else one that lies among the submissions."""
    if path and download.lms != "moodle":
        raise UserError("Only a Moodle download takes --template here. Give yours to `export`.")
    if path:
        return moodle.read_worksheet(path)
    for file, why in download.unplaced if download.lms == "moodle" else ():
        if file.path.lower().endswith(".csv"):
            with suppress(UserError):
                worksheet = moodle.read_worksheet(Path(file.path), small_text(file).encode())
                download.unplaced.remove((file, why))
                return worksheet
    return None


def _account(collector: Collector, download: Sorted, roster: list[Person]) -> list[str]:
    course, assignment, ledger = collector.course, collector.assignment, collector.ledger
    outcomes = collector.outcomes
    source = _SOURCES.get(download.lms, download.lms.capitalize())
    tally = ", ".join(f"{count:,} {name}" for name, count in Counter(outcomes.values()).items())
    lines = [f"{assignment}: {counted(len(outcomes), 'submission')} from {source} ({tally})."]
    others = collected_folder(course, assignment).relative_to(course.root) / "other-attempts"
    receipts = {student: ledger.receipts[student] for student in outcomes}
    several = {key for key, attempts in download.attempts.items() if attempts[1:]}
    resubmitted = [
        s for s, each in receipts.items() if outcomes[s] == UPDATED or each.key in several
    ]
    everybody = identify(dict.fromkeys(course.students(assignment)), ledger, roster)
    for names, what in (
        ([s for s, each in receipts.items() if each.late], "Marked late"),
        (resubmitted, f"Handed in more than once, with the other attempts in {others}"),
        (
            [student for student in outcomes if outcomes[student] == OLDER],
            "Older than the work already here, which stays unless you add --replace",
        ),
        ([each.student for each in everybody if each.missing], "Nothing handed in"),
        ([each.student for each in everybody if each.notes], "Not found on the roster"),
    ):
        if names:
            lines.append(f"{what} ({len(names):,}): {listing(names, 10)}.")
    if download.lms == "moodle" and not ledger.participants:
        lines.append(
            "Moodle's download holds no hand-in times. They are read from its grading worksheet, "
            "when you give that to `export` or `collect` with --template."
        )
    if unplaced := [*download.unplaced, *dict.fromkeys(collector.unreadable)]:
        lines.append(f"Could not place {counted(len(unplaced), 'file')}:")
        lines += [f"  {file.path}: {why}" for file, why in unplaced]
    return [*lines, f"Next: proxgrade grade {assignment}"]
