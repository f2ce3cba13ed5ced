"""The class of accidents and shortcuts, graded in one run of the real command."""

import random

import pytest

from benchmarks.accident_class import CASES
from benchmarks.accident_class.classroom import classroom, grade_with_proxgrade
from benchmarks.accident_class.student import NOTEBOOK, WRITING, Student
from grader.engine.grading import grade_submission
from grader.engine.policy import course_policy
from grader.submissions.work import Submission

HARMLESS = {
    "code": ["", "x = 3\nprint(x)", "import math", "%ls", "oops(", "1 / 0", "plt.plot([1, 2])"],
    "markdown": ["", "## Notes", "Ask about this.", "```python\nenet_cd = None\n```"],
    "raw": ["to do", "zero_case = 0"],
}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    with classroom(tmp_path_factory.mktemp("accidents"), CASES) as room:
        yield room


def test_every_result_is_fair(room):
    faults = grade_with_proxgrade(room)
    assert len(faults) == len(CASES) >= 60
    assert {name: found for name, found in faults.items() if found} == {}


def rearrange(student, generator):
    names = [cell["id"] for cell in student.cells]
    answers = {each.id for each in student.plan.exercises} | {"student_id"}
    strips = generator.random() < 0.4
    # With no metadata, only its place says which question a written answer is to.
    anchors = {*WRITING, *(f"ask_{name}" for name in WRITING)}
    landings = [name for name in names if name not in anchors]
    for name in generator.sample(names, 40):
        action = generator.choice(["duplicate", "delete", "move", "retype", "add"])
        other = generator.choice([each for each in landings if each != name])
        if action == "duplicate":
            student.duplicate(name)
        elif action == "delete" and name not in answers | anchors:
            student.delete(name)
            landings.remove(name)
        elif action == "move" and not (strips and name in anchors):
            student.move(name, after=other)
        elif action == "retype" and (student[name]["cell_type"] == "code" or name in WRITING):
            student.retype(student[name], generator.choice(["raw", "markdown"]))
        else:
            kind = generator.choice(list(HARMLESS))
            student.add(generator.choice(HARMLESS[kind]), after=other, kind=kind)
    if strips:
        student.strip()


def test_rearranging_a_notebook_never_changes_its_score(room):
    def graded(seed):
        student = Student("sim-001", room.course, room.plan, room.around)
        student.replace("soft_threshold", "np.sign(z) * ", "")
        student.blank("tie_by_hand")
        if seed is not None:
            rearrange(student, random.Random(seed))
        submission = Submission("sim-001", {NOTEBOOK: student.data()})
        result = grade_submission(room.plan, submission, course_policy(room.course))
        assert all(text in result.marks[name].answer for name, text in WRITING.items()), seed
        return {name: mark.score for name, mark in result.marks.items()}, result.review

    tidy = graded(None)
    assert tidy[0]["soft_threshold"] < 6 and tidy[0]["enet_cd"] == 15
    for seed in range(15):
        assert graded(seed) == tidy, seed
