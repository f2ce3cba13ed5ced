"""Notebooks as students might hand them in, made from an assignment's declared answers."""

import json
import random
from collections.abc import Mapping
from typing import Any

from grader.authoring.compiler import load_plan
from grader.course_folder import Course
from grader.exercises import Exercise
from grader.exercises.assignment import load_assignment
from grader.files import write_atomically
from grader.plan import STUDENT_ID, Notebook, Plan
from grader.student.personal import normal_id, variant_of
from grader.submissions.work import Submission

SIMULATED_WRITING = (
    "This is a simulated answer. It would start from the definition and argue in two steps.",
    "A simulated answer with some mathematics: for $0 < t < 1$, compare $f(ta + (1-t)b)$ with "
    "$t f(a) + (1-t) f(b)$.",
    "A simulated answer that states the result and gives no reason.",
)


def sources(notebook: Notebook) -> dict[str, str]:
    return {cell["id"]: cell["source"] for cell in notebook["cells"]}


def notebook_with(
    plan: Plan, answers: Mapping[str, str], student_id: str, *, solved: bool = True
) -> Notebook:
    """The handout with these cells' sources, and elsewhere the model's answers if `solved`."""
    filled = {
        **(sources(plan.model) if solved else {}),
        STUDENT_ID: f"{STUDENT_ID} = {student_id!r}",
        **answers,
    }
    notebook = json.loads(json.dumps(plan.handout))
    for cell in notebook["cells"]:
        if cell["id"] in answers or cell["metadata"].get("nbgrader", {}).get("solution"):
            cell["source"] = filled.get(cell["id"], cell["source"])
    return notebook


def as_submission(plan: Plan, notebook: Notebook, student: str) -> Submission:
    return Submission(student, {f"{plan.assignment}.ipynb": json.dumps(notebook).encode()})


def declared_cell(plan: Plan, exercise: Exercise, answer: Any, student_id: str) -> str:
    """The cell with which this student would give one of the exercise's declared answers."""
    pool = plan.pools.get(exercise.id) or [dict(getattr(exercise, "given", {}))]
    return exercise.cell_for(
        answer, pool[variant_of(normal_id(student_id) or "", exercise.id, len(pool))]
    )


def _answers(plan: Plan, exercises: list[Exercise], student: str) -> dict[str, str]:
    """About four in five are right. Some students stop early, and early mistakes are commonest."""
    rng = random.Random(f"{plan.assignment} {student}")
    skill = rng.betavariate(6, 1.3)
    reached = (
        len(exercises)
        if rng.random() < 0.85
        else rng.randrange(len(exercises) // 2, len(exercises) + 1)
    )
    model, answers = sources(plan.model), {}
    for exercise in exercises[:reached]:
        if exercise.kind == "written":
            answers[exercise.id] = rng.choice(SIMULATED_WRITING)
        elif exercise.mistakes and rng.random() > skill:
            weights = [1 / rank for rank in range(1, len(exercise.mistakes) + 1)]
            (mistake,) = rng.choices(exercise.mistakes, weights)
            answers[exercise.id] = declared_cell(
                plan, exercise, rng.choice(mistake.answers), student
            )
        elif exercise.variations and rng.random() < 0.6:
            answers[exercise.id] = declared_cell(
                plan, exercise, rng.choice(exercise.variations), student
            )
        else:
            answers[exercise.id] = model[exercise.id]
    return answers


def simulate_class(course: Course, assignment: str, count: int) -> list[str]:
    """Writes the work of `count` simulated students into `submitted`, and gives their ids."""
    plan = load_plan(course, assignment)
    exercises = list(load_assignment(course, assignment).exercises)
    students = [f"sim-{number:03}" for number in range(1, count + 1)]
    for student in students:
        notebook = notebook_with(plan, _answers(plan, exercises, student), student, solved=False)
        file = course.submitted(student, assignment) / f"{assignment}.ipynb"
        write_atomically(file, json.dumps(notebook, indent=1))
    return students
