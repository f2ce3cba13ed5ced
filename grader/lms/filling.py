"""Entering totals in one column of a grade sheet, and accounting for every row."""

import re
from collections import defaultdict

from grader.errors import UserError
from grader.lms.people import Directory, Person
from grader.lms.sheets import Sheet, label_of, show_number
from grader.plan import Plan
from grader.standing import Standing
from grader.wording import counted, listing

_DECIMAL_COMMA = re.compile(r"[\d. ]+,\d\d?")
_EXCUSED = {"ex", "excused"}


def fill_column(
    sheet: Sheet,
    column: int,
    people: dict[int, Person],
    plan: Plan,
    everybody: list[Standing],
    maximum: float | None,
    *,
    capped: bool = False,
) -> list[str]:
    """Changes only the cells of students with a total. Returns what the instructor should know."""
    handed_in = [each for each in everybody if not each.missing]
    rows = list(people)
    links = Directory(list(people.values())).link([each.person for each in handed_in])
    if handed_in and not links:
        raise UserError(
            f"No row of {sheet.path} fits anybody who handed in {plan.assignment}. Download the "
            "sheet of this course and assignment, or add a roster that gives the students' ids."
        )
    owners = defaultdict(list)
    for index, place in links.items():
        owners[rows[place]].append(handed_in[index])

    scale = maximum / plan.points if maximum and plan.points else 1
    comma = any(_DECIMAL_COMMA.fullmatch(cell) for row in sheet.rows for cell in row)
    filled, waiting, excused, kept, cut, absent = [], [], [], [], [], 0
    for row in rows:
        label, before = people[row].name or f"row {row + 1}", sheet.cell(row, column)
        total = owners[row][0].total if len(owners[row]) == 1 else None
        if label_of(before) in _EXCUSED:
            excused.append(label)
        elif total is not None:
            value = total * scale
            if capped and maximum and value > maximum + 0.005:
                cut.append(label)
                value = maximum
            sheet.set(row, column, show_number(value).replace(".", "," if comma else "."))
            filled.append(owners[row][0])
        elif before not in ("", "-"):
            kept.append(label)
        elif owners[row]:
            waiting.append(label)
        else:
            absent += 1

    lines = [f"{plan.assignment} goes into the column {sheet.header[column]!r}."]
    lines += summary(filled, waiting, absent)
    if scale != 1:
        lines.append(f"Totals out of {plan.points:g} are scaled to the sheet's {maximum:g}.")
    doubled = [people[row].name for row in rows if len(owners[row]) > 1]
    unlisted = [each.student for index, each in enumerate(handed_in) if index not in links]
    for names, what in (
        (excused, "Excused, and left so"),
        (kept, "Missing or awaiting review, so the grade already in the sheet is left"),
        (cut, "Extra credit is cut to the maximum, since Moodle takes no more"),
        (doubled, "Two folders under submitted/ fit one row, so neither is entered"),
        (unlisted, "Handed in, but no row is clearly theirs; enter these by hand"),
    ):
        if names:
            lines.append(f"{what}: {listing(names, 20)}.")
    return lines


def summary(filled: list[Standing], waiting: list[str], absent: int) -> list[str]:
    lines = [f"{counted(len(filled), 'row')} filled in, {len(waiting) + absent:,} blank."]
    if absent:
        lines.append(f"Blank with no submission: {absent:,}.")
    if waiting:
        lines.append(f"Blank and awaiting review: {len(waiting):,} ({listing(waiting)}).")
    if unmarked := sum(bool(each.unmarked) for each in filled):
        lines.append(
            f"Still lacking written marks: {counted(unmarked, 'row')}, whose totals are "
            "incomplete. Run `proxgrade mark`, then export again."
        )
    if late := [each for each in filled if each.lateness.late]:
        charged = sum(bool(each.lateness.percent) for each in late)
        lines.append(f"Late: {len(late):,}, of which {charged:,} with a penalty from course.toml.")
    return lines


def summary_of(everybody: list[Standing]) -> list[str]:
    """For an export that has a row for each student."""
    return summary(
        [each for each in everybody if each.total is not None],
        [each.student for each in everybody if each.status == "review"],
        sum(each.missing for each in everybody),
    )
