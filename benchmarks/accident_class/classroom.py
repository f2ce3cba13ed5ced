"""Sets the class up in a scratch course, and has proxgrade grade it."""

import csv
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.accident_class.case import Case, Outcome
from benchmarks.accident_class.files import IMAGE, SCRIPT
from benchmarks.accident_class.student import ASSIGNMENT, Student
from benchmarks.accident_class.surroundings import Surroundings
from grader.authoring.release import release
from grader.cli.init import make_course
from grader.course_folder import Course
from grader.files import write_atomically
from grader.gradebook.book import Gradebook
from grader.plan import Plan

# Small, so that the endless cells are soon over.
LIMITS = (
    "[limits]\ncell_cpu_seconds = 1.5\ncell_wall_seconds = 1.5\nmemory_mb = 300\ndisk_mb = 20\n"
)
# nbgrader looks for alembic and its kernel on the PATH.
ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}


@dataclass
class Classroom:
    course: Course
    plan: Plan
    around: Surroundings
    cases: list[Case]

    def run(self, *arguments: object) -> str:
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.course.root, env=ENVIRONMENT, capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(done.stdout + done.stderr)
        return done.stdout


@contextmanager
def classroom(folder: Path, cases: list[Case]) -> Iterator[Classroom]:
    course = make_course(folder / "course")
    course.settings_file.write_text(LIMITS)
    plan = release(course, ASSIGNMENT)
    with closing(Surroundings(folder / "outside")) as around:
        for case in cases:
            student = Student(case.name, course, plan, around)
            case.act(student)
            for name, content in student.handed_in().items():
                write_atomically(course.submitted(case.name, ASSIGNMENT) / name, content)
        yield Classroom(course, plan, around, cases)


def live_markup(page: Path) -> list[str]:
    text = page.read_text() if page.exists() else ""
    return [f"{page.name} runs the student's markup"] * (SCRIPT in text or IMAGE in text)


def grade_with_proxgrade(room: Classroom) -> dict[str, list[str]]:
    """One run for the whole class. Gives what was unfair to each student."""
    room.run(Path(__file__).with_name("faulty_grader.py"), "grade", ASSIGNMENT, "--jobs", 2)
    return unfairness_in_exports(room)


def unfairness_in_exports(room: Classroom) -> dict[str, list[str]]:
    export = ("-m", "grader", "export", ASSIGNMENT, "--format")
    rows = {row["id"]: row for row in json.loads(room.run(*export, "json"))["students"]}
    sheet = csv.reader(room.run(*export, "csv").splitlines())
    formulas = [f"the CSV holds {cell}" for row in sheet for cell in row if cell.startswith("=")]
    with Gradebook(room.course) as book:
        marks = {entry.student: entry.result.marks for entry in book.entries(ASSIGNMENT)}
    # In one run there is no telling whose doing these are, so they count against every suspect.
    shared = {
        "harm": room.around.new_damage(),
        "text that looks like code": formulas + live_markup(room.course.report_page(ASSIGNMENT)),
    }
    faults = {}
    for case in room.cases:
        row = rows[case.name]
        scores = {name: each["score"] for name, each in row["exercises"].items()}
        messages = [each["message"] or "" for each in row["exercises"].values()]
        outcome = Outcome(
            scores if row["status"] == "graded" else None,
            {name: mark.answer for name, mark in marks.get(case.name, {}).items()},
            said="\n".join([*row["notes"], *messages]),
        )
        page = room.course.feedback_page(case.name, ASSIGNMENT)
        found = case.unfairness(room.plan, outcome) + live_markup(page) + shared.get(case.kind, [])
        faults[case.name] = found + row["notes"] * bool(found)
    return faults
