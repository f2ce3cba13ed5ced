import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from grader.authoring.compiler import load_plan
from grader.authoring.simulation import notebook_with


@pytest.fixture(autouse=True)
def own_jupyter(tmp_path, monkeypatch):
    """Jupyter's files stay in the test's folder, and its programs are this environment's."""
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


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
