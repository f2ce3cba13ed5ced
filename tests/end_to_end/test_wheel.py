"""The built wheel, installed inside the course folder, with the answers among its packages."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from grader.authoring.compiler import load_plan
from grader.authoring.simulation import notebook_with
from grader.course_folder import Course

ROOT = Path(__file__).parents[2]
ASSIGNMENT = "ps1-elastic-net"


@pytest.fixture
def packages(tmp_path):
    folder = tmp_path / "course" / "venv" / "site-packages"
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "zipfile", "--extract", wheel, folder], check=True)
    return folder


def test_the_demo_works_and_students_cannot_read_the_wheel(
    packages, proxgrade, monkeypatch, tmp_path
):
    monkeypatch.setenv("PYTHONPATH", str(packages), prepend=os.pathsep)
    where = [sys.executable, "-c", "import grader; print(grader.__file__)"]
    assert str(packages) in subprocess.check_output(where, cwd=tmp_path, text=True)

    printed = proxgrade(tmp_path, "demo", "course", "--students", 3).stdout
    course = Course(tmp_path / "course")
    assert len(course.assignments()) == 4
    assert all(f"Commonest mistakes in {name}" in printed for name in course.assignments())
    pages = [line.split()[-1] for line in printed.partition("Open these:\n")[2].splitlines()]
    assert len(pages) == 3 and all(Path(page).is_file() for page in pages)

    answers = [
        packages / "solutions" / "proximal.py",
        packages / "grader" / "template" / "source" / ASSIGNMENT / f"{ASSIGNMENT}.ipynb",
    ]
    assert all(path.is_file() for path in answers)
    cells = {
        "enet_objective": f"open({str(answers[0])!r})",
        "enet_update": f"open({str(answers[1])!r})",
        "soft_threshold": "from solutions import soft_threshold",
    }
    file = course.submitted("sim-001", ASSIGNMENT) / f"{ASSIGNMENT}.ipynb"
    file.write_text(json.dumps(notebook_with(load_plan(course, ASSIGNMENT), cells, "sim-001")))
    proxgrade(course.root, "grade", ASSIGNMENT)
    exported = proxgrade(course.root, "export", ASSIGNMENT, "--format", "json").stdout
    student = json.loads(exported)["students"][0]
    assert [student["exercises"][name]["score"] for name in cells] == [0, 0, 0]
    assert sum("PermissionError" in note for note in student["notes"]) == 2
