"""The bundle, run in a local copy of Gradescope's folder layout."""

import io
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from grader.authoring.compiler import load_plan
from grader.authoring.simulation import notebook_with, simulate_class
from grader.gradescope.bundle import build_bundle
from grader.gradescope.layout import Layout

SYSTEM_PYTHON = Path("/usr/bin/python{}.{}".format(*sys.version_info))

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
as_root = pytest.mark.skipif(
    os.geteuid() != 0 or not SYSTEM_PYTHON.exists(),
    reason="changing user takes root, and a Python that everybody can read",
)


class Container:
    def __init__(self, root):
        self.root = root
        self.environment = {"AUTOGRADER_PYTHON": sys.executable}
        for name in ("submission", "results"):
            (root / name).mkdir()
        metadata = {"users": [{"email": "sim-900@school.example"}]}
        (root / "submission_metadata.json").write_text(json.dumps(metadata))

    def upload(self, course, plan):
        zipfile.ZipFile(io.BytesIO(build_bundle(course, plan))).extractall(self.root / "source")
        shutil.copy(self.root / "source" / "run_autograder", self.root)

    def drop_landlock(self):
        """Our packages, under an interpreter that an unprivileged user can read."""
        runtime = self.root / "runtime" / "packages"
        subprocess.run([SYSTEM_PYTHON, "-m", "venv", "--without-pip", runtime], check=True)
        (packages,) = runtime.glob("lib/*/site-packages")
        (packages / "ours.pth").write_text(sysconfig.get_path("purelib"))
        self.environment = {"AUTOGRADER_SANDBOX": "user"}

    def run(self, script, *arguments):
        command = ["bash", self.root / script, *arguments]
        self.done = subprocess.run(
            command, env=os.environ | self.environment, capture_output=True, text=True
        )

    def grade(self, content):
        (self.root / "submission" / "warmup.ipynb").write_text(content)
        self.run("run_autograder")
        results = self.root / "results" / "results.json"
        return json.loads(results.read_text()) if results.exists() else None


@pytest.fixture
def container():
    # Not tmp_path, whose parents are closed to other users.
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Container(Path(folder))


@pytest.fixture
def plan(course):
    return load_plan(course, "warmup")


def scores(results):
    tests = results["tests"][1:]
    return {test["extra_data"]["exercise"]: test["extra_data"]["score"] for test in tests}


def prying(plan, path):
    """A notebook whose answer is right just if it can read the file."""
    source = f"open({str(path)!r}).close()\ndef average(x):\n    return x.mean()"
    indented = source.replace("\n", "\n    ")
    return json.dumps(notebook_with(plan, {"average": f"if True:\n    {indented}"}, "sim-001"))


def test_the_scores_are_those_of_the_grade_command(course, plan, container, proxgrade):
    simulate_class(course, "warmup", 12)
    proxgrade(course.root, "grade")
    rows = json.loads(proxgrade(course.root, "export", "--format", "json").stdout)["students"]
    by_total = {sum(each["score"] or 0 for each in row["exercises"].values()): row for row in rows}
    container.upload(course, plan)
    for total in (min(by_total), max(by_total)):
        row = by_total[total]
        results = container.grade(
            (course.submitted(row["id"], "warmup") / "warmup.ipynb").read_text()
        )
        expected = {
            name: each["score"] for name, each in row["exercises"].items() if each["points"]
        }
        assert scores(results) == expected
        assert results["score"] == pytest.approx(total)
        assert [test["visibility"] for test in results["tests"]].count("visible") == 1
    assert min(by_total) < max(by_total)


def test_an_unreadable_file_is_explained_at_once(course, plan, container):
    container.upload(course, plan)
    results = container.grade('{"cells": [')
    receipt = results["tests"][0]
    assert (receipt["visibility"], receipt["status"]) == ("visible", "failed")
    assert "cut short" in receipt["output"]
    assert results["extra_data"]["status"] == "review"


def test_the_bundle_carries_what_no_registry_has(course, plan):
    plan = replace(plan, references=("solutions", "jinja2"))
    bundle = zipfile.ZipFile(io.BytesIO(build_bundle(course, plan)))
    assert {"answers/solutions/__init__.py", "engine/grader/plan.py"} < set(bundle.namelist())
    requirements = bundle.read("requirements.txt").decode().lower()
    assert "jinja2==" in requirements and "proxgrade" not in requirements
    assert bundle.getinfo("run_autograder").external_attr >> 16 & 0o111


@as_root
def test_without_landlock_an_unprivileged_user_cannot_read_the_answers(course, plan, container):
    container.upload(course, replace(plan, withheld=()))
    container.drop_landlock()
    source = container.root / "source"
    assert scores(container.grade(prying(plan, source / "requirements.txt")))["average"] == 3
    assert scores(container.grade(prying(plan, source / "answers/plan.pickle")))["average"] == 0
    assert "Sandbox: user" in container.done.stdout


@as_root
def test_no_score_is_given_if_the_canary_can_read_a_withheld_package(course, plan, container):
    container.upload(course, plan)
    container.drop_landlock()
    assert container.grade(json.dumps(plan.model)) is None
    assert container.done.returncode and "scipy/optimize" in container.done.stderr


def test_only_packages_inside_the_container_are_closed(container, tmp_path):
    inside, outside = container.root / "withheld", tmp_path / "withheld"
    for folder in (inside, outside):
        folder.mkdir()
        folder.chmod(0o755)
    Layout(container.root).close_to_others([inside, outside])
    assert [folder.stat().st_mode & 0o777 for folder in (inside, outside)] == [0o700, 0o755]


@as_root
@pytest.mark.skipif(
    "TEST_INSTALL" not in os.environ, reason="set TEST_INSTALL to download packages"
)
def test_setup_installs_all_that_is_needed(course, plan, container):
    container.upload(course, plan)
    container.environment = {"AUTOGRADER_SANDBOX": "user"}
    container.run("source/setup.sh")
    assert container.done.returncode == 0, container.done.stderr
    assert scores(container.grade(json.dumps(plan.model)))["average"] == 3
