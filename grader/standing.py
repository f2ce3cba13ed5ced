"""Each student's final position in one assignment. Exports and pages all read it from here."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime

from grader.course_folder import Course
from grader.gradebook.book import Gradebook
from grader.gradebook.entry import Entry
from grader.gradebook.receipts import submission_time
from grader.lateness import TIME_UNKNOWN, Arrival, Lateness, lateness
from grader.lms.identity import Identity, identify, whom
from grader.lms.ledger import Ledger, read_ledger
from grader.lms.people import Person
from grader.lms.roster import read_roster
from grader.plan import Plan
from grader.settings import Schedule, read_settings
from grader.submissions.loading import fingerprint
from grader.times import in_utc
from grader.wording import counted, listing

NOT_GRADED = "This work has not been graded yet. Run `proxgrade grade`."
WORK_CHANGED = "The submitted files changed after they were graded. Run `proxgrade grade`."
PLAN_CHANGED = "The assignment changed after this work was graded. Run `proxgrade grade`."


@dataclass
class Standing:
    student: str
    person: Person
    points: float
    missing: bool = False
    entry: Entry | None = None
    """None if the work is missing or has never been graded."""
    stale: str | None = None
    """Why the work has to be graded, or graded again."""
    lateness: Lateness = field(default_factory=Lateness)
    holds: list[str] = field(default_factory=list)
    """Staff only: reasons for review that lie outside the notebook."""
    remarks: list[str] = field(default_factory=list)
    """Staff only: they may name other students."""
    named_as: list[str] = field(default_factory=list)
    """The names in course.toml that mean this student."""

    @property
    def name(self) -> str:
        return self.person.name

    @property
    def review(self) -> list[str]:
        """Why a person must look."""
        if self.stale:
            return [self.stale, *self.holds]
        return [*(self.entry.review if self.entry else []), *self.holds]

    @property
    def status(self) -> str:
        return "missing" if self.missing else "review" if self.review else "graded"

    @property
    def notes(self) -> list[str]:
        """Everything that the instructor should know, the reasons for review first."""
        repairs = self.entry.result.notes if self.entry else []
        return [*self.review, *filter(None, [self.lateness.note]), *self.remarks, *repairs]

    @property
    def unmarked(self) -> list[str]:
        """The exercises with points that still wait for a person."""
        return self.entry.undecided if self.entry else []

    @property
    def earned(self) -> float | None:
        """What has been decided so far, before any late penalty."""
        return round(self.entry.total, 6) if self.entry else None

    @property
    def total(self) -> float | None:
        """What counts. None if the work is missing or awaits review."""
        if self.earned is None or self.review:
            return None
        return round(self.earned * (1 - (self.lateness.percent or 0) / 100), 2)


def standings(course: Course, plan: Plan) -> list[Standing]:
    """Everybody who has handed in or is expected to, in order of id."""
    settings, ledger = read_settings(course), read_ledger(course, plan.assignment)
    schedule = settings.schedule(plan.assignment)
    present = set(course.students(plan.assignment))
    entries, graded_as = _stored(course, plan, present)
    typed = {
        student: entries[student].result.typed_id if student in entries else None
        for student in sorted(present | entries.keys())
    }
    everybody = identify(typed, ledger, read_roster(course, settings))
    named = whom([*schedule.extensions, *schedule.received], everybody)
    names_of = defaultdict(list)
    for name, places in named.items():
        for place in places:
            names_of[place].append(name)

    result = []
    for place, who in enumerate(everybody):
        standing = Standing(who.student, who.person, plan.points, who.missing, remarks=who.notes)
        standing.named_as = names_of[place]
        result.append(standing)
        if who.missing:
            continue
        standing.entry = entries.get(who.student)
        if who.student in present:
            standing.stale = _staleness(course, plan, standing, graded_as.get(who.student, ""))
        mine = [name for name in standing.named_as if len(named[name]) == 1]
        stated = _latest(schedule.received, mine)
        arrival = Arrival(stated) if stated else _arrival(course, plan, standing, ledger, schedule)
        extension = _latest(schedule.extensions, mine)
        standing.lateness = lateness(arrival, extension, schedule, settings.late)
        doubtful = [name for name in standing.named_as if name not in mine]
        receipt = ledger.receipts.get(who.student)
        superseded = bool(receipt and ledger.newer_time(receipt) and not stated)
        standing.holds = _holds(plan, standing, who, doubtful, superseded)
        standing.remarks += receipt.problems if receipt else []
    return sorted(result, key=lambda standing: standing.student)


def class_warnings(course: Course, plan: Plan, everybody: list[Standing]) -> list[str]:
    """What would otherwise go unnoticed, a line each."""
    schedule = read_settings(course).schedule(plan.assignment)
    warnings = []
    if stale := [each.student for each in everybody if each.stale]:
        warnings.append(
            f"{counted(len(stale), 'submission')} not graded yet, or changed since "
            f"({listing(stale)}). Run `proxgrade grade`."
        )
    untimed = [each for each in everybody if each.lateness.days is None]
    if late := [each for each in untimed if each.lateness.late]:
        held = any(each.lateness.percent is None for each in late)
        warnings.append(
            f"{counted(len(late), 'submission')} marked late by Canvas, which gives no times."
            + " They await review until course.toml has their times, or `assumed_days`." * held
        )
    if unknown := [each for each in untimed if each.lateness.note == TIME_UNKNOWN]:
        remedy = (
            "Moodle's grading worksheet has them: give it to `collect` or `export` with --template."
            if unknown[0].person.lms == "moodle"
            else f"Give them under [received.{plan.assignment}] in course.toml."
        )
        warnings.append(
            f"No hand-in time for {counted(len(unknown), 'submission')}, "
            f"so late work among them goes unnoticed. {remedy}"
        )
    used = {name for each in everybody for name in each.named_as}
    if idle := [name for name in {**schedule.extensions, **schedule.received} if name not in used]:
        warnings.append(
            f"course.toml has a date for {listing(idle)}, but nobody so called has handed in "
            f"{plan.assignment} or is on a roster. Check the spelling, unless the work is to come."
        )
    return warnings


def _stored(
    course: Course, plan: Plan, present: set[str]
) -> tuple[dict[str, Entry], dict[str, str]]:
    if not course.gradebook_file.exists():
        return {}, {}
    with Gradebook(course) as book:
        entries = {entry.student: entry for entry in book.entries(plan.assignment)}
        graded_as = book.fingerprints(plan.assignment)
    # Removing one folder withdraws that work. With all of them archived, the grades stand.
    kept = {name: entry for name, entry in entries.items() if name in present or not present}
    return kept, graded_as


def _staleness(course: Course, plan: Plan, standing: Standing, graded_as: str) -> str | None:
    if standing.entry is None or not graded_as:
        return NOT_GRADED
    if fingerprint(course.submitted(standing.student, plan.assignment)) not in graded_as:
        return WORK_CHANGED
    return None if plan.fingerprint in graded_as else PLAN_CHANGED


def _latest(times: dict[str, datetime], names: list[str]) -> datetime | None:
    return max((times[name] for name in names if name in times), default=None)


def _arrival(
    course: Course, plan: Plan, standing: Standing, ledger: Ledger, schedule: Schedule
) -> Arrival:
    def moment(text: str | None) -> datetime | None:
        return in_utc(datetime.fromisoformat(text), schedule.zone) if text else None

    folder = course.submitted(standing.student, plan.assignment)
    gone = standing.entry if not folder.exists() else None
    stamped = gone.submitted_at if gone else submission_time(folder)
    receipt = ledger.receipts.get(standing.student)
    if receipt is None or (stamped and stamped != moment(receipt.stamp)):
        return Arrival(stamped)
    # The LMS's own words are read again, since the course's time zone may have been set since.
    return Arrival(moment(receipt.time), receipt.late, moment(receipt.collected))


def _holds(
    plan: Plan, standing: Standing, who: Identity, doubtful: list[str], superseded: bool
) -> list[str]:
    holds = []
    if standing.lateness.percent is None:
        holds.append(
            f'Late by an unknown time. In course.toml, write "{who.student}" = "<the time>" under '
            f"[received.{plan.assignment}], or set `assumed_days` under [late]."
        )
    if doubtful and standing.lateness.late:
        holds.append(
            f"The date in course.toml for {listing(doubtful)} fits more than one student. "
            "Name the right one by id."
        )
    if who.twins:
        holds.append(
            f"The same person also has work in submitted/{who.twins[0]}. "
            "Remove the folder that should not count."
        )
    if superseded:
        holds.append(
            "Moodle's worksheet shows a later upload than the one collected. Collect a new "
            f"download, or keep this one by giving its time under [received.{plan.assignment}]."
        )
    return holds
