"""Stores and reads results in nbgrader's `gradebook.db`, without importing nbgrader."""

import json
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Self

from grader.course_folder import Course
from grader.files import write_atomically
from grader.gradebook.autograded import autograded_notebook
from grader.gradebook.cells import Layout, exercise_of, sync_cells
from grader.gradebook.database import connect, explained, find_or_add, row_id, transaction
from grader.gradebook.entry import Entry, Manual
from grader.gradebook.receipts import copy_receipts, submission_time
from grader.gradebook.record import Grade, Record
from grader.plan import Plan
from grader.results import Result

_SUBMISSIONS = """
    FROM assignment
    JOIN submitted_assignment AS handed ON handed.assignment_id = assignment.id
    JOIN submitted_notebook AS submission ON submission.assignment_id = handed.id
    JOIN proxgrade_result ON submission_id = submission.id
    WHERE assignment.name = ? ORDER BY student_id
"""


class Gradebook:
    """Every transaction is short, because Formgrader waits only five seconds for its turn."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._path = course.gradebook_file
        with explained(self._path):
            self._db = connect(self._path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    def sync(self, plan: Plan) -> None:
        """Makes the assignment's cells match the plan. No manual mark or comment is lost."""
        with explained(self._path), transaction(self._db):
            sync_cells(self._db, plan)

    def fingerprints(self, assignment: str) -> dict[str, str]:
        """What `store` was given for each student whose autograded notebook is still there."""
        with explained(self._path):
            query = f"SELECT student_id, fingerprint {_SUBMISSIONS}"
            rows = self._db.execute(query, [assignment]).fetchall()
        return {
            student: fingerprint
            for student, fingerprint in rows
            if self._course.autograded_notebook(student, assignment).is_file()
        }

    def store(self, plan: Plan, graded: Iterable[tuple[Result, str]]) -> None:
        """Stores each result with its fingerprint, all or none, and writes its notebook."""
        graded = list(graded)
        with explained(self._path):
            # Notebooks first: if the run dies between the two, the next one grades these again.
            for result, _ in graded:
                self._write_notebook(plan, result)
            with transaction(self._db):
                layout = sync_cells(self._db, plan)
                for result, fingerprint in graded:
                    submission = self._submission(layout, result)
                    self._store_result(layout, submission, result, fingerprint)

    def entries(self, assignment: str) -> Iterator[Entry]:
        """Every submission that has been graded, in order of student id."""
        with explained(self._path):
            query = f"SELECT submission.id, timestamp, flagged {_SUBMISSIONS}"
            for submission, time, flagged in self._db.execute(query, [assignment]).fetchall():
                with transaction(self._db, writing=False):
                    record = self._record(submission)
                    if record is None:
                        continue
                    manual = self._manual(submission, record)
                submitted_at = datetime.fromisoformat(time).replace(tzinfo=UTC) if time else None
                yield Entry(record.result, manual, submitted_at, bool(flagged))

    def _write_notebook(self, plan: Plan, result: Result) -> None:
        path = self._course.autograded_notebook(result.student, plan.assignment)
        write_atomically(path, json.dumps(autograded_notebook(plan, result), ensure_ascii=False))
        copy_receipts(self._course.submitted(result.student, plan.assignment), path.parent)

    def _submission(self, layout: Layout, result: Result) -> str:
        # A folder's name need not be valid Unicode, but SQLite's text must be.
        name = result.student.encode(errors="backslashreplace").decode()
        student = find_or_add(self._db, "student", {"id": name})
        key = {"assignment_id": layout.assignment, "student_id": student}
        handed = find_or_add(self._db, "submitted_assignment", key)
        time = submission_time(self._course.submitted(result.student, result.assignment))
        self._db.execute(
            "UPDATE submitted_assignment SET timestamp = ? WHERE id = ?",
            [time and time.replace(tzinfo=None).isoformat(" ", "microseconds"), handed],
        )
        key = {"assignment_id": handed, "notebook_id": layout.notebook}
        return find_or_add(self._db, "submitted_notebook", key, flagged=False)

    def _store_result(
        self, layout: Layout, submission: str, result: Result, fingerprint: str
    ) -> None:
        grades, earlier = self._grades(submission), self._record(submission)
        record = earlier.followed_by(result, grades) if earlier else Record(result)
        self._db.execute(
            "REPLACE INTO proxgrade_result VALUES (?, ?, ?)",
            [submission, fingerprint, record.to_json()],
        )
        rows = []
        for exercise, cell in layout.grade_cells.items():
            mark = result.marks[exercise]
            by_hand = exercise in grades and grades[exercise].score is not None
            undecided = mark.score is None and mark.points > 0 and not by_hand
            waiting = undecided or exercise in record.outdated
            rows.append((row_id(submission, cell), submission, cell, mark.score, waiting))
        self._db.executemany(
            "INSERT INTO grade (id, notebook_id, cell_id, auto_score, needs_manual_grade) "
            "VALUES (?, ?, ?, ?, ?) ON CONFLICT (cell_id, notebook_id) DO UPDATE "
            "SET auto_score = excluded.auto_score, "
            "needs_manual_grade = excluded.needs_manual_grade",
            rows,
        )
        self._db.executemany(
            "INSERT OR IGNORE INTO comment (id, notebook_id, cell_id) VALUES (?, ?, ?)",
            [(row_id(submission, c), submission, c) for c in layout.solution_cells.values()],
        )

    def _record(self, submission: str) -> Record | None:
        query = "SELECT record FROM proxgrade_result WHERE submission_id = ?"
        row = self._db.execute(query, [submission]).fetchone()
        return row and Record.from_json(row[0])

    def _grades(self, submission: str) -> dict[str, Grade]:
        """Only those in which a person has entered something."""
        rows = self._db.execute(
            "SELECT name, cell_type, manual_score, extra_credit, needs_manual_grade FROM grade "
            "JOIN base_cell ON base_cell.id = cell_id JOIN grade_cells ON grade_cells.id = cell_id "
            "WHERE grade.notebook_id = ? AND (manual_score IS NOT NULL OR extra_credit)",
            [submission],
        )
        return {exercise_of(name, kind): Grade(*grade) for name, kind, *grade in rows}

    def _manual(self, submission: str, record: Record) -> dict[str, Manual]:
        grades = self._grades(submission)
        comments = dict(
            self._db.execute(
                "SELECT name, manual_comment FROM comment JOIN base_cell ON base_cell.id = cell_id "
                "WHERE comment.notebook_id = ? AND manual_comment != ''",
                [submission],
            )
        )
        manual = {}
        for name in sorted(grades.keys() | comments.keys()):
            grade = grades.get(name, Grade(None, None, False))
            outdated = record.is_outdated(name, grade)
            comment = comments.get(name, "")
            manual[name] = Manual(grade.score, grade.extra_credit or 0.0, comment, outdated)
        return manual
