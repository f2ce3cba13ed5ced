"""`proxgrade export`: grades, feedback, worked solutions or a Gradescope bundle."""

import json
import sys
from argparse import Namespace
from datetime import UTC, datetime

from grader.authoring.compiler import load_plan
from grader.course_folder import Course
from grader.errors import UserError
from grader.files import write_atomically
from grader.lms import brightspace, canvas, moodle, tables
from grader.lms.feedback_zip import feedback_zip
from grader.lms.filling import summary_of
from grader.lms.tables import Class
from grader.pages.publishing import publish
from grader.plan import Plan
from grader.settings import read_settings
from grader.standing import class_warnings, standings
from grader.times import show_time

Export = tuple[str | bytes, list[str]]
"""The file, and what to tell the instructor about it."""


def run(options: Namespace) -> None:
    course = Course.find()
    _check(options)
    with course.locked():
        content, lines = _export(course, _assignments(course, options), options)
    if options.output:
        write_atomically(options.output, content)
        lines.append(f"Wrote {options.output}")
    else:
        sys.stdout.buffer.write(
            content.encode(errors="replace") if isinstance(content, str) else content
        )
        sys.stdout.flush()
    print(*lines, sep="\n", file=sys.stderr)


def _check(options: Namespace) -> None:
    if options.template and options.format not in ("canvas", "moodle"):
        raise UserError("--template goes with --format canvas or --format moodle.")
    if options.format == "moodle" and not options.template:
        raise UserError(
            'Moodle takes grades only in its own worksheet. Choose "Download grading worksheet" '
            "on the assignment's page, and give that file with --template FILE."
        )
    if options.format in ("feedback", "gradescope") and not options.output and sys.stdout.isatty():
        raise UserError(f"This export is a zip. Add --output {options.format}.zip")
    if options.output and options.output.is_dir():
        raise UserError(f"{options.output} is a folder. Give --output the name of a file.")
    if options.output and options.output.suffix.lower() in (".xlsx", ".xls"):
        raise UserError("Sheets are written as CSV. Give --output a name that ends in .csv")


def _assignments(course: Course, options: Namespace) -> list[str]:
    names = course.assignments(options.assignment)
    if options.format not in ("json", "solutions", "gradescope"):
        names = [name for name in names if course.students(name)] or names
    holds_several = options.format in ("json", "csv", "feedback") or (
        options.format == "canvas" and options.template and not options.column
    )
    if not names or (len(names) > 1 and not holds_several):
        raise UserError(
            f"This export is for one assignment. Name it, from: {', '.join(names) or 'none yet'}."
        )
    return names


def _export(course: Course, assignments: list[str], options: Namespace) -> Export:
    plans = [load_plan(course, assignment) for assignment in assignments]
    if options.format == "solutions":
        return _solutions(course, plans[0], options.force)
    if options.format == "gradescope":
        from grader.gradescope.bundle import build_bundle

        return build_bundle(course, plans[0]), []
    worksheet = moodle.read_worksheet(options.template) if options.format == "moodle" else None
    if worksheet:
        moodle.remember(course, assignments[0], worksheet)
    classes, warnings = [(plan, standings(course, plan)) for plan in plans], []
    for plan, everybody in classes:
        publish(course, plan, everybody)
        warnings += class_warnings(course, plan, everybody)
    if worksheet:
        content, lines = moodle.filled_sheet(worksheet, *classes[0], options.column)
        return content, lines + warnings
    grades, lines = _grades(course, classes, options)
    return grades, lines + warnings


def _grades(course: Course, classes: list[Class], options: Namespace) -> Export:
    if options.format == "feedback":
        return feedback_zip(course, classes)
    if options.format == "brightspace":
        return brightspace.import_sheet(*classes[0], options.column)
    if options.template:
        return canvas.filled_sheet(options.template, classes, options.column)
    lines = summary_of([standing for _, everybody in classes for standing in everybody])
    if options.format == "canvas":
        return canvas.new_sheet(*classes[0], options.column), lines
    if options.format == "csv":
        return tables.exercise_csv(classes), lines
    data = [tables.as_data(*each) for each in classes]
    return json.dumps(data[0] if len(data) == 1 else data, indent=1) + "\n", lines


def _solutions(course: Course, plan: Plan, force: bool) -> Export:
    from grader.pages.worked import worked_solutions

    settings = read_settings(course)
    schedule = settings.schedule(plan.assignment)
    if schedule.last_deadline is None:
        return worked_solutions(plan), [
            f"course.toml gives no due date for {plan.assignment}. "
            "Share these solutions only once all the work is in."
        ]
    if datetime.now(UTC) <= schedule.last_deadline + settings.late.grace and not force:
        raise UserError(
            f"The last deadline of {plan.assignment}, extensions included, is "
            f"{show_time(schedule.last_deadline, schedule.zone)}. "
            "Export the solutions after that, or now with --force."
        )
    return worked_solutions(plan), []
