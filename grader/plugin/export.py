"""`nbgrader export` with our totals: our late penalties, and no 0 for undecided work."""

from datetime import datetime
from pathlib import Path

from nbgrader.api import Gradebook, Student
from nbgrader.plugins import ExportPlugin

from grader.authoring.compiler import load_plan
from grader.course_folder import Course
from grader.errors import UserError
from grader.files import write_atomically
from grader.lms.filling import summary_of
from grader.lms.sheets import write_csv
from grader.plugin.options import course_of
from grader.standing import Standing, class_warnings, standings

Row = list[str | float | None]

NBGRADER_COLUMNS = [
    *["assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"],
    *["raw_score", "late_submission_penalty", "score", "max_score"],
]


class StandingsExport(ExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        destination = Path(self.to or "grades.csv")
        try:
            course = course_of(self.parent.coursedir)
            known = {student.id: student for student in gradebook.students}
            rows = [row for name in self._names(course) for row in self._rows(course, name, known)]
            write_atomically(
                destination, write_csv([[*NBGRADER_COLUMNS, "status", "unmarked"], *rows])
            )
        except (UserError, OSError) as error:
            self.parent.fail("%s", error)
        self.log.info("Wrote %s", destination)

    def _names(self, course: Course) -> list[str]:
        asked = [course.assignments(str(name))[0] for name in self.assignment]
        return asked or list(filter(course.students, course.assignments()))

    def _rows(self, course: Course, assignment: str, known: dict[str, Student]) -> list[Row]:
        plan = load_plan(course, assignment)
        everybody = standings(course, plan)
        wanted = set(map(str, self.student))
        chosen = [each for each in everybody if not wanted or each.student in wanted]
        for line in [*summary_of(chosen), *class_warnings(course, plan, everybody)]:
            self.log.info("%s: %s", assignment, line)
        return [_row(assignment, each, known.get(each.student)) for each in chosen]


def _row(assignment: str, standing: Standing, student: Student | None) -> Row:
    names = [student.last_name, student.first_name] if student else []
    earned, total = standing.earned, standing.total
    undecided = earned is None or total is None or (standing.unmarked and not earned)
    return [
        assignment,
        _as_nbgrader_writes(standing.lateness.deadline),
        _as_nbgrader_writes(standing.lateness.submitted),
        standing.student,
        *(names if any(names) else [standing.name, None]),
        student.email if student else None,
        *([None] * 3 if undecided else [earned, max(0, (earned or 0) - (total or 0)), total]),
        standing.points,
        standing.status,
        " ".join(standing.unmarked),
    ]


def _as_nbgrader_writes(time: datetime | None) -> str | None:
    return str(time.replace(tzinfo=None)) if time else None
