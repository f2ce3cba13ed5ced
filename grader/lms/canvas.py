"""Canvas's gradebook sheet."""

import re
from pathlib import Path

from grader.errors import UserError
from grader.lms.filling import fill_column
from grader.lms.roster import is_canvas_header, people_in
from grader.lms.sheets import Sheet, label_of, number_in, read_sheet, write_csv
from grader.lms.tables import Class
from grader.plan import Plan
from grader.standing import Standing
from grader.wording import listing

_CANVAS_ID = re.compile(r"\s*\((\d+)\)$")
_COMPUTED = re.compile(r"(current|final|override) (score|points|grade|status)$", re.IGNORECASE)
_NO_ASSIGNMENT = (
    *("student", "lastname", "firstname", "id", "sisuserid", "sisloginid"),
    *("integrationid", "rootaccount", "section", "notes"),
)
_HOMEWORK = re.compile(r"(ps|pset|problemset|hw|homework|assignment)0*(\d+)")


def filled_sheet(path: Path, classes: list[Class], column: str | None) -> tuple[bytes, list[str]]:
    sheet = read_sheet(
        path, is_canvas_header, "the CSV from Grades > Export in Canvas, which begins Student,ID"
    )
    people, lines = people_in(sheet), []
    people = {row: person for row, person in people.items() if person.number or person.ids}
    # "Points Possible", in whatever language, is the last row above the students.
    above = range(sheet.header_row + 1, min(people, default=0))
    possible = [row for row in above if re.search(r"\d", sheet.records[row])][-1:]
    for plan, everybody in classes:
        place = _column(sheet, plan, column, lone=len(classes) == 1)
        maximum = sheet.maximum(possible, place)
        lines += fill_column(sheet, place, people, plan, everybody, maximum)
    return sheet.to_bytes(), lines


def new_sheet(plan: Plan, everybody: list[Standing], column: str | None) -> str:
    """For want of the instructor's own. Canvas offers to create a column that it does not know."""
    rows: list[list[str | float | None]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column or plan.assignment],
        ["    Points Possible", "", "", "", "", plan.points],
    ]
    for each in everybody:
        person = each.person
        number = person.number if person.lms == "canvas" else ""
        rows.append([each.name, number, person.org_id, person.login, "", each.total])
    return write_csv(rows)


def _column(sheet: Sheet, plan: Plan, wanted: str | None, *, lone: bool) -> int:
    others = sheet.columns(*_NO_ASSIGNMENT)
    titles = {
        place: title
        for place, title in enumerate(sheet.header)
        if title and place not in others and not _COMPUTED.search(title)
    }
    names = [wanted] if wanted else [plan.assignment, plan.title]
    fits = {place: max(_fit(title, name) for name in names) for place, title in titles.items()}
    best = [place for place, fit in fits.items() if fit and fit == max(fits.values())]
    if not best and not wanted and lone and len(titles) == 1:
        # The only assignment in the sheet will do, so long as that overwrites nothing.
        best = [
            place
            for place in titles
            if all(number_in(sheet.cell(row, place)) is None for row in people_in(sheet))
        ]
    if len(best) != 1:
        choices = listing([repr(titles[place]) for place in best or titles], 30) or "none"
        raise UserError(
            f"Cannot tell which column of {sheet.path} is {wanted or plan.assignment}. "
            f"Name the assignment, and its column with --column. The choices are: {choices}."
        )
    return best[0]


def _fit(title: str, name: str) -> int:
    """How surely a column is this assignment's, from 0 (not at all) to 4."""
    canvas_id = _CANVAS_ID.search(title)
    if label_of(title) == label_of(name) or (canvas_id and canvas_id[1] == name.strip()):
        return 4
    title = _CANVAS_ID.sub("", title)
    if label_of(title) == label_of(name):
        return 3
    if label_of(name) in _phrases(title):
        return 2
    return int(bool(_homework_numbers(title) & _homework_numbers(name)))


def _phrases(text: str) -> set[str]:
    """Every run of whole words, so that "ps1" is found in "PS 1: Lasso" but not in "PS 10"."""
    words = [label_of(word) for word in re.findall(r"[^\W\d_]+|\d+", text[:300])]
    ends = range(len(words) + 1)
    return {"".join(words[start:end]) for start in ends for end in ends if start < end}


def _homework_numbers(text: str) -> set[str]:
    phrases = _phrases(text)
    return {match[2] for phrase in phrases if (match := _HOMEWORK.fullmatch(phrase))}
