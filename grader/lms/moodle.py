"""Moodle's offline grading worksheet. It takes the grades, and alone holds the hand-in times."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from grader.course_folder import Course
from grader.errors import UserError
from grader.lms.filling import fill_column
from grader.lms.ledger import Ledger, Participant, read_ledger, write_ledger
from grader.lms.people import Person
from grader.lms.roster import people_in
from grader.lms.sheets import Sheet, label_of, number_in, read_sheet
from grader.plan import Plan
from grader.settings import read_settings
from grader.standing import Standing
from grader.times import day_comes_first, in_utc, parse_time

_EXPECTED = 'the CSV from "Download grading worksheet" in Moodle, which begins Identifier,Full name'
_PARTICIPANT = re.compile(r"[^\W\d][^\d]*(\d+)")


@dataclass
class Worksheet:
    sheet: Sheet
    people: dict[int, Person]
    times: dict[int, str | None]
    grade_column: int | None
    maximum: float | None


def is_worksheet_header(cells: list[str]) -> bool:
    """In any language, it has two titles alike up to a bracket: "Last modified (...)"."""
    stems = [re.split(r"[(（]", cell)[0] for cell in cells if cell.endswith((")", "）"))]
    labels = set(map(label_of, cells))
    return {"identifier", "grade"} <= labels or (len(set(stems)) < len(stems) and len(cells) > 5)


def read_worksheet(path: Path, data: bytes | None = None) -> Worksheet:
    sheet = read_sheet(path, is_worksheet_header, _EXPECTED, data)
    filled = [place for place, title in enumerate(sheet.header) if title]
    identifier = _first(sheet.columns("identifier"), filled)
    name = _first(sheet.columns("fullname"), filled[1:])
    listed, people = people_in(sheet), {}
    for row in sheet.body():
        if match := _PARTICIPANT.fullmatch(sheet.cell(row, identifier)):
            ids = listed[row].ids if row in listed else ()
            people[row] = Person(sheet.cell(row, name), ids, "moodle", match[1])
    if not people:
        raise UserError(f'{path} has no row such as "Participant 12". It should be {_EXPECTED}.')

    def values(column: int) -> set[float | None]:
        return {number_in(sheet.cell(row, column)) for row in people}

    # Titles are translated, but the grade always stands just before a constant maximum.
    bracketed = [place for place in filled if sheet.header[place].endswith((")", "）"))]
    constant = [
        place for place in reversed(filled) if len(values(place)) == 1 and all(values(place))
    ]
    maximum = _first(sheet.columns("maximumgrade"), constant)
    grade = _first(sheet.columns("grade"), [maximum - 1] if maximum else [])
    time = _first(sheet.columns("lastmodifiedsubmission"), bracketed[-2:-1])
    return Worksheet(
        sheet,
        people,
        _times(sheet, people, time),
        grade,
        None if maximum is None else sheet.maximum(people, maximum),
    )


def enter_worksheet(
    ledger: Ledger, worksheet: Worksheet, assignment: str, arriving: Iterable[str] = ()
) -> None:
    collected = {
        *arriving,
        *(each.key for each in ledger.receipts.values() if each.lms == "moodle"),
    }
    if collected and not collected & {person.number for person in worksheet.people.values()}:
        raise UserError(
            f"{worksheet.sheet.path} has none of the participants who handed in {assignment}. "
            "Moodle numbers them anew for each assignment, so download this one's worksheet."
        )
    for row, person in worksheet.people.items():
        before = ledger.participants.get(person.number)
        time = max(
            filter(None, [worksheet.times[row], before.time if before else None]), default=None
        )
        ledger.participants[person.number] = Participant(person.name, list(person.ids), time)


def settle_times(ledger: Ledger, zone: tzinfo | None) -> None:
    """Gives each attempt that has no time the worksheet's, unless that is of a later upload."""
    now = datetime.now(UTC)
    for receipt in ledger.receipts.values():
        if not receipt.time and receipt.collected and (time := ledger.newer_time(receipt)):
            uploaded = in_utc(datetime.fromisoformat(time), zone)
            if not datetime.fromisoformat(receipt.collected) < uploaded <= now:
                receipt.time = time


def remember(course: Course, assignment: str, worksheet: Worksheet) -> None:
    """Keeps the times, so that feedback and later exports agree with this one."""
    ledger = read_ledger(course, assignment)
    enter_worksheet(ledger, worksheet, assignment)
    settle_times(ledger, read_settings(course).schedule(assignment).zone)
    write_ledger(course, assignment, ledger)


def filled_sheet(
    worksheet: Worksheet, plan: Plan, everybody: list[Standing], title: str | None
) -> tuple[bytes, list[str]]:
    sheet = worksheet.sheet
    column = _first(sheet.columns(label_of(title))) if title else worksheet.grade_column
    if sheet.columns("scale"):
        raise UserError(f"{sheet.path} grades on a scale. Set the assignment to points in Moodle.")
    if column is None:
        raise UserError(
            f"Cannot tell which column of {sheet.path} takes the grade. "
            f"Name it with --column, from: {', '.join(sheet.header)}."
        )
    lines = fill_column(
        sheet, column, worksheet.people, plan, everybody, worksheet.maximum, capped=True
    )
    return sheet.to_bytes(), lines


def _first(*choices: list[int]) -> int | None:
    return next((choice[0] for choice in choices if choice), None)


def _times(sheet: Sheet, rows: Iterable[int], column: int | None) -> dict[int, str | None]:
    texts = {row: sheet.cell(row, column) for row in rows}
    day_first = day_comes_first(texts.values())
    times: dict[int, str | None] = dict.fromkeys(texts)
    for row, text in texts.items():
        if any(map(str.isdigit, text)):
            try:
                times[row] = parse_time(text, day_first).isoformat()
            except ValueError as error:
                raise UserError(
                    f"Row {row + 1} of {sheet.path}: the time {text!r} {error}, "
                    "or use the worksheet just as Moodle gave it."
                ) from None
    return times
