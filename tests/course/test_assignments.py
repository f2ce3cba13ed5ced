"""What must hold of every assignment, in a course with a secret of its own."""

import json
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from grader.authoring.compiler import load_plan
from grader.authoring.release import release
from grader.authoring.simulation import notebook_with, sources
from grader.cli.init import TEMPLATE, make_course
from grader.course_folder import Course
from grader.student.export import FILE_NAME, Export

# A student's computer has none of these.
WITHOUT_US = "import sys; sys.modules.update(dict.fromkeys(['grader', 'solutions', 'nbgrader', 'sklearn', 'numba']))"


@pytest.fixture(scope="module")
def real_course(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("real") / "course")
    course.secret_file.write_text("a fixed secret, so that the tests repeat")
    return course


@pytest.fixture(scope="module", params=Course(TEMPLATE).assignments())
def released(request, real_course):
    release(real_course, request.param)
    return load_plan(real_course, request.param)


@pytest.fixture
def unzipped(real_course, released, tmp_path):
    zipfile.ZipFile(real_course.release_zip(released.assignment)).extractall(tmp_path)
    return tmp_path / released.assignment


def run_in_a_kernel(notebook, folder):
    """Each cell's outputs, by its id. A traceback fails the test."""
    notebook = nbformat.reads(json.dumps(notebook), as_version=4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(WITHOUT_US))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": folder}}).execute()
    return {cell.id: cell.get("outputs", []) for cell in notebook.cells}


def said(outputs):
    return " ".join(each.get("text") or each.data.get("text/plain", "") for each in outputs)


def automatic(plan):
    return [each for each in plan.exercises if each.kind != "written"]


def test_most_of_its_100_points_are_automatic(released):
    assert released.points == 100
    assert sum(each.points for each in automatic(released)) >= 80


def test_the_audit_finds_no_fault(real_course, released, proxgrade):
    done = proxgrade(real_course.root, "audit", released.assignment)
    assert "0 misjudged, 0 surviving mutants" in done.stdout


def test_the_untouched_zip_runs_and_asks_for_every_answer(released, unzipped):
    handout = json.loads((unzipped / f"{released.assignment}.ipynb").read_bytes())
    outputs = run_in_a_kernel(handout, unzipped)
    for exercise in automatic(released):
        assert {each.name for each in outputs[exercise.grade_id]} == {"stderr"}, exercise.id


def test_the_solved_zip_passes_and_draws(released, unzipped):
    outputs = run_in_a_kernel(notebook_with(released, {}, "sim-001"), unzipped)
    for exercise in automatic(released):
        text = said(outputs[exercise.grade_id])
        assert "Correct." in text or "Recorded." in text, (exercise.id, text)
    everything = [each for cell in outputs.values() for each in cell]
    assert not [each for each in everything if each.get("name") == "stderr"]
    assert "Waiting." not in said(everything)
    assert sum("image/png" in each.get("data", {}) for each in everything) >= 4


def test_the_zip_holds_no_answer(released, unzipped):
    export = Export.from_bytes((unzipped / "selfcheck" / FILE_NAME).read_bytes())
    texts = [path.read_text() for path in unzipped.rglob("*.py")]
    everything = "\n".join([*texts, repr(export), *sources(released.handout).values()])
    model = sources(released.model)
    for exercise in (each for each in released.exercises if each.points):
        assert model[exercise.id] not in everything
        assert not exercise.explanation or exercise.explanation not in everything
        assert not any(text in everything for _, text in exercise.rubric)
        key = export.keys[exercise.id]
        if exercise.kind == "number":
            assert all(each.expected is None and not each.slips for each in key.variants)
        if exercise.kind == "choice":
            assert key.expected is None and not key.slips
