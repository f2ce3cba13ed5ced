import json
import subprocess
import sys

import pytest

from grader.authoring.compiler import load_plan
from grader.authoring.simulation import notebook_with


@pytest.fixture
def nbgrader(course):
    """Runs the real command, and returns all that it said."""

    def run(*arguments, succeeds=True, folder=course.root):
        command = [sys.executable, "-m", "nbgrader", *map(str, arguments)]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=600)
        assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
        return done.stdout + done.stderr

    return run


@pytest.fixture
def hand_in(course):
    """Hands in the model's notebook with some answers replaced, saved in any way."""
    plan = load_plan(course, "warmup")

    def write(student, answers=None, name="warmup.ipynb", save=str.encode):
        path = course.submitted(student, "warmup") / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(save(json.dumps(notebook_with(plan, answers or {}, student))))
        return path

    return write


@pytest.fixture
def exported(proxgrade):
    def read(root):
        data = json.loads(proxgrade(root, "export", "warmup", "--format", "json").stdout)
        return {student["id"]: student for student in data["students"]}

    return read
