"""The optional class list, and the people in any other sheet."""

import re
from pathlib import Path

from grader.course_folder import Course
from grader.errors import UserError
from grader.lms.people import Person, id_key
from grader.lms.sheets import Sheet, label_of, read_sheet
from grader.settings import Settings

_USERNAMES = ("username", "login", "loginid", "sisloginid", "netid", "uniqname", "user", "userid")
_ORG_IDS = ("orgdefinedid", "sisuserid", "sisid", "idnumber", "studentnumber", "studentno", "sid")
_EMAILS = ("email", "emailaddress", "mail", "emailadresse", "studentemail")
_IDS = ("studentid", "id", *_USERNAMES, *_ORG_IDS, "uid", "matrikelnummer", *_EMAILS)
_CANVAS_IDS = ("canvasid", "canvasuserid", "lmsid", "lmsuserid")
_FULL_NAMES = ("name", "fullname", "studentname", "student", "displayname", "sortablename")
_FIRST_NAMES = ("firstname", "givenname", "first", "forename", "vorname", "prenom")
_LAST_NAMES = ("lastname", "surname", "familyname", "last", "nachname", "nom")
_KNOWN = {*_IDS, *_CANVAS_IDS, *_FULL_NAMES, *_FIRST_NAMES, *_LAST_NAMES}
_NO_VALUE = {"", "-", "n/a", "#n/a", "null", "none"}
_NOBODY = {"pointspossible", "studenttest", "teststudent", "total", "totals", "grandtotal"}
_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".numbers")


def read_roster(course: Course, settings: Settings) -> list[Person]:
    """Empty if the course has none."""
    path = settings.roster or _find(course)
    if path is None:
        return []
    sheet = read_sheet(
        path,
        lambda cells: any(label_of(cell) in _KNOWN for cell in cells),
        "the class list as CSV or .xlsx, with a column headed id, username or email",
    )
    people: dict[str, Person] = {}
    for row, person in people_in(sheet).items():
        key = id_key(person.ids[0]) if person.ids else f"{person.name} {person.number}"
        if people.setdefault(key, person).name.casefold() != person.name.casefold():
            raise UserError(
                f"Row {row + 1} of {path} gives {person.name} the id {person.ids[0]}, "
                f"which {people[key].name} has too. Give each student an id of their own."
            )
    return list(people.values())


def people_in(sheet: Sheet) -> dict[int, Person]:
    """By row. Rows that are nobody, such as Canvas's "Points Possible", are left out."""
    id_columns, number_columns = sheet.columns(*_IDS), sheet.columns(*_CANVAS_IDS)
    if is_canvas_header(sheet.header):
        number_columns = sheet.columns("id")
        id_columns = [column for column in id_columns if column not in number_columns]
    full, first, last, usernames, org_ids = (
        sheet.columns(*labels)
        for labels in (_FULL_NAMES, _FIRST_NAMES, _LAST_NAMES, _USERNAMES, _ORG_IDS)
    )
    # Beside a column of first names, "Name" holds the surname.
    name_columns = first[:1] + (last or full)[:1] if first else (full or last)[:1]

    def values(row: int, columns: list[int]) -> list[str]:
        cells = (_identifier(sheet, row, column) for column in columns)
        return [cell for cell in cells if cell.casefold() not in _NO_VALUE]

    people = {}
    for row in sheet.body():
        name = " ".join(sheet.cell(row, column) for column in name_columns).strip()
        filled = [cell for cell in sheet.rows[row] if cell]
        remark = len(filled) == 1 and len(id_columns + name_columns) > 1 and " " in filled[0]
        if remark and (id_columns or number_columns) and filled[0] != name:
            continue
        if {label_of(name), label_of(filled[0])} & _NOBODY:
            continue
        ids = tuple(dict.fromkeys(values(row, id_columns)))
        number, username, org_id = (
            next(iter(values(row, columns)), "") for columns in (number_columns, usernames, org_ids)
        )
        if ids or name or number:
            people[row] = Person(name, ids, "canvas" if number else "", number, username, org_id)
    return people


def is_canvas_header(cells: list[str]) -> bool:
    labels = [label_of(cell) for cell in cells if cell]
    usual = labels[:2] == ["student", "id"] or labels[:3] == ["lastname", "firstname", "id"]
    from_sis = "sisloginid" in labels or "sisuserid" in labels
    return "id" in labels and (from_sis or (usual and "section" in labels))


def _identifier(sheet: Sheet, row: int, column: int) -> str:
    cell = sheet.cell(row, column)
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell):
        raise UserError(
            f"Row {row + 1} of {sheet.path} has the id {cell}: a spreadsheet has rounded it. "
            "Download the list again, or format that column as text."
        )
    # Excel guards text as ="007" or '007, and Brightspace writes #007.
    cell = re.sub(r'^="(.*)"$', r"\1", cell).lstrip("#'")
    return re.sub(r"^(\d+)[.,]0{1,2}$", r"\1", cell)


def _find(course: Course) -> Path | None:
    found = sorted(
        path
        for path in course.root.glob("[Rr][Oo][Ss][Tt][Ee][Rr].*")
        if path.suffix.lower() in _SUFFIXES
    )
    if len(found) > 1:
        raise UserError(
            f"There are two rosters, {found[0].name} and {found[1].name}. "
            f'Remove one, or choose with roster = "{found[0].name}" in course.toml.'
        )
    return found[0] if found else None
