"""Fixtures for the whole suite, built on the example assignment of the authoring guide."""

import dataclasses
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import sync_playwright

from grader.authoring.compiler import load_plan
from grader.authoring.release import release
from grader.authoring.simulation import as_submission, notebook_with
from grader.course_folder import Course
from grader.engine.grading import grade_work
from grader.engine.policy import course_policy
from grader.sandbox.limits import Limits
from grader.submissions.reading import read_work

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def own_jupyter(tmp_path_factory, monkeypatch):
    """Jupyter's files stay in the tests' folder, and its programs are this environment's."""
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path_factory.getbasetemp() / name))
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


@pytest.fixture
def page():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.route(lambda url: not url.startswith("http://127.0.0.1:"), lambda route: route.abort())
        page.set_default_timeout(60_000)
        yield page
        browser.close()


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


@pytest.fixture(scope="session")
def plan(released_example):
    return load_plan(released_example, "warmup")


@pytest.fixture(scope="session")
def policy(released_example):
    """With short limits, so that endless loops end soon."""
    limits = Limits(cell_cpu_seconds=1.5, cell_wall_seconds=1, memory_mb=400, disk_mb=5, files=50)
    return dataclasses.replace(course_policy(released_example), limits=limits)


@pytest.fixture
def grade(plan, policy):
    """Grades the solved example with some cells replaced, and others added before or after."""

    def run(before=(), after=(), typed="sim-001", **answers):
        notebook = notebook_with(plan, answers, typed)
        first, last = ([new_code_cell(source) for source in each] for each in (before, after))
        notebook["cells"] = [*notebook["cells"][:3], *first, *notebook["cells"][3:], *last]
        work = read_work(as_submission(plan, notebook, "sim-001"), plan)
        return grade_work(plan, work, "sim-001", policy)

    return run
