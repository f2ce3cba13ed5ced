"""A small plan written out by hand, so that these tests need no sandbox."""

import json
import os
import sys
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest
from nbgrader import api
from nbgrader.utils import compute_checksum

from grader.course_folder import Course
from grader.gradebook.book import Gradebook
from grader.plan import Outline, Plan, check_id
from grader.results import Mark, Result

POINTS = {"mean": 4.0, "why": 3.0}


def tagged(kind, name, source, **tags):
    cell = getattr(nbformat.v4, f"new_{kind}_cell")(source, id=name)
    flags = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    cell.metadata.nbgrader = flags | tags | {"grade_id": name}
    cell.metadata.nbgrader["checksum"] = compute_checksum(cell)
    return cell


class Desk:
    """An instructor at work on the assignment `hw`, in which `why` is the written exercise."""

    def __init__(self, root):
        self.course = Course(root)

    def plan(self, points=POINTS):
        cells, outlines = [tagged("code", "student_id", 'student_id = ""', solution=True)], []
        for name, worth in points.items():
            graded = {"grade": True, "points": worth}
            if name == "why":
                cells.append(tagged("markdown", name, "YOUR ANSWER HERE", solution=True, **graded))
            else:
                cells.append(tagged("code", name, f"{name} = ...", solution=True))
                cells.append(tagged("code", check_id(name), "check()", locked=True, **graded))
            outlines.append(Outline(name, name, "written" if name == "why" else "number", worth))
        notebook = json.loads(json.dumps(nbformat.v4.new_notebook(cells=cells)))
        return Plan("hw", "Homework", "", outlines, notebook, notebook, {}, {})

    def result(self, points=POINTS, student="sim-1", why="Because.", **fields):
        marks = {
            name: Mark(None, worth, answer=why)
            if name == "why"
            else Mark(worth / 2, worth, "Half right.", answer=f"{name} = 1")
            for name, worth in points.items()
        }
        return Result(student, "hw", marks, **fields)

    def unreadable(self):
        marks = {name: Mark(None, worth) for name, worth in POINTS.items()}
        return Result("sim-1", "hw", marks, review=["The file is cut short."])

    def store(self, result):
        plan = self.plan({name: mark.points for name, mark in result.marks.items()})
        with Gradebook(self.course) as book:
            book.store(plan, [(result, "print")])

    def entry(self):
        with Gradebook(self.course) as book:
            (entry,) = book.entries("hw")
        return entry

    @contextmanager
    def nbgrader(self):
        with api.Gradebook(f"sqlite:///{self.course.gradebook_file}") as book:
            yield book
            book.db.commit()

    def mark(self, cell, score, comment=None, extra_credit=None):
        """Does what Formgrader does."""
        with self.nbgrader() as book:
            grade = book.find_grade(cell, "hw", "hw", "sim-1")
            grade.manual_score, grade.extra_credit = score, extra_credit
            grade.needs_manual_grade = False
            if comment:
                name = cell.removeprefix("check_")
                book.find_comment(name, "hw", "hw", "sim-1").manual_comment = comment


@pytest.fixture
def desk(tmp_path, monkeypatch):
    # nbgrader runs `alembic` when it makes a gradebook.
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return Desk(tmp_path)
