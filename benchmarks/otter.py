"""Otter on the same notebooks, without Docker, with the students' self-checks as its tests."""

import json
import shutil
from pathlib import Path

from benchmarks.timing import timed
from grader.authoring.compiler import load_plan
from grader.course_folder import Course

TEST = """
from otter.test_files import test_case

OK_FORMAT = False
name = {name!r}

@test_case(points={points})
def test(env):
    from selfcheck.notebook import _verdict
    assert _verdict({name!r}, env).state in ("right", "recorded")
"""


def seconds_each(
    otter: Path, course: Course, assignment: str, students: list[str], folder: Path
) -> float:
    shutil.copytree(course.release(assignment) / "selfcheck", folder / "selfcheck")
    (folder / "tests").mkdir()
    for exercise in load_plan(course, assignment).exercises:
        if exercise.points and exercise.kind != "written":
            test = TEST.format(name=exercise.id, points=exercise.points)
            (folder / "tests" / f"{exercise.id}.py").write_text(test)
    timed(folder, otter, "generate", "selfcheck")
    seconds = 0.0
    for student in students:
        notebook = course.submitted(student, assignment) / f"{assignment}.ipynb"
        seconds += timed(folder, otter, "run", notebook).seconds
        tests = json.loads((folder / "results.json").read_bytes())["tests"]
        assert any(test.get("score") for test in tests), "Otter gave no marks"
    return seconds / len(students)
