"""Fixtures for the whole suite, built on the example assignment of the authoring guide."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from grader.authoring.release import release
from grader.course_folder import Course

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="session")
def released_example(tmp_path_factory):
    """Shared by every test, so never to be altered: use `course` for that."""
    root = tmp_path_factory.mktemp("example") / "course"
    shutil.copytree(ROOT / "docs" / "example", root)
    for name in ("course.toml", "nbgrader_config.py"):
        shutil.copy(ROOT / "course" / name, root)
    release(Course(root), "warmup")
    return Course(root)


@pytest.fixture
def course(released_example, tmp_path):
    """A fresh course with the assignment `warmup` released."""
    return Course(shutil.copytree(released_example.root, tmp_path / "course"))


@pytest.fixture(scope="session")
def proxgrade():
    """Runs the real command in a folder, and by default requires that it succeeds."""

    def run(folder, *arguments, check=True):
        command = [sys.executable, "-m", "grader", *map(str, arguments)]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900)
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    return run
