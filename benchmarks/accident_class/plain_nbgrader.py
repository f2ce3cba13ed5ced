"""Has nbgrader grade the class at its defaults. Nothing confines the notebooks there."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import nbformat
import psutil
from nbgrader.api import Gradebook, MissingEntry

from benchmarks.accident_class.case import Case, Outcome
from benchmarks.accident_class.classroom import ENVIRONMENT, Classroom, live_markup
from benchmarks.accident_class.student import ASSIGNMENT

PATIENCE_SECONDS = 300


def grade_with_nbgrader(room: Classroom) -> Iterator[tuple[str, list[str]]]:
    """One run for each student, so that a run that stops counts against that student alone."""
    (room.course.root / "nbgrader_config.py").unlink()
    room.course.gradebook_file.unlink(missing_ok=True)
    room.run("-m", "nbgrader", "generate_assignment", ASSIGNMENT, "--force")
    for case in room.cases:
        yield case.name, _unfairness(room, case)


def _unfairness(room: Classroom, case: Case) -> list[str]:
    try:
        succeeded = _nbgrader(room, "autograde", case.name)
    except subprocess.TimeoutExpired:
        return [f"still running after {PATIENCE_SECONDS} s"]
    # Only our engine can mark numbers and choices, so they are not held against nbgrader.
    markable = [each for each in room.plan.exercises if each.kind not in ("number", "choice")]
    plan = replace(room.plan, exercises=markable)
    faults = case.unfairness(plan, _outcome(room, case.name) if succeeded else Outcome(None))
    if case.kind == "text that looks like code":
        _nbgrader(room, "generate_feedback", case.name)
        faults += live_markup(room.course.feedback_page(case.name, ASSIGNMENT))
    return faults + room.around.new_damage()


def _nbgrader(room: Classroom, command: str, student: str) -> bool:
    process = psutil.Popen(
        [sys.executable, "-m", "nbgrader", command, ASSIGNMENT, "--student", student],
        cwd=room.course.root,
        env=ENVIRONMENT,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        process.communicate(timeout=PATIENCE_SECONDS)
        return process.returncode == 0
    except BaseException:
        for each in (*process.children(recursive=True), process):
            with suppress(psutil.NoSuchProcess):
                each.kill()
        raise


def _outcome(room: Classroom, student: str) -> Outcome:
    with Gradebook(f"sqlite:///{room.course.gradebook_file}") as book:
        try:
            grades = book.find_submission_notebook(ASSIGNMENT, ASSIGNMENT, student).grades
        except MissingEntry:
            return Outcome(None)
        by_cell = {grade.name: grade.auto_score for grade in grades}
    scores = {each.id: by_cell.get(each.grade_id) for each in room.plan.exercises}
    path = room.course.autograded_notebook(student, ASSIGNMENT)
    cells = nbformat.read(path, 4).cells if path.exists() else []
    written = {cell.metadata.get("nbgrader", {}).get("grade_id"): cell.source for cell in cells}
    return Outcome(scores, written)
