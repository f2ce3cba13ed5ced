"""Proves an assignment: its model answers earn every mark, and the untouched handout none."""

from grader.authoring.compiler import save_plan
from grader.course_folder import Course
from grader.errors import UserError
from grader.plan import Notebook, Plan
from grader.results import Result
from grader.sandbox.policy import Policy

MODEL_STUDENT = "instructor"


def _grade(plan: Plan, notebook: Notebook, policy: Policy) -> Result:
    from grader.authoring.simulation import as_submission
    from grader.engine.grading import grade_work
    from grader.submissions.reading import read_work

    try:
        return grade_work(
            plan,
            read_work(as_submission(plan, notebook, MODEL_STUDENT), plan),
            MODEL_STUDENT,
            policy,
        )
    except UserError:
        raise
    except Exception as error:
        raise UserError(
            f"{plan.assignment} cannot be graded: {type(error).__name__}: {error}. "
            "Check its first code cell and its declarations."
        ) from error


def _doubts(plan: Plan, policy: Policy) -> dict[str, str]:
    from grader.authoring.simulation import notebook_with

    doubts = {}
    model = _grade(plan, notebook_with(plan, {}, MODEL_STUDENT), policy)
    untouched = _grade(plan, plan.handout, policy)
    for exercise in plan.exercises:
        mark, blank = model.marks[exercise.id], untouched.marks[exercise.id]
        if blank.score != 0:
            doubts[exercise.id] = (
                "the untouched notebook does not score 0. "
                "Put the whole answer between BEGIN SOLUTION and END SOLUTION."
            )
        elif exercise.kind != "written" and not mark.right:
            doubts[exercise.id] = f"the model answer does not get full marks. {mark.message}"
    return doubts


def prove(course: Course, plan: Plan, policy: Policy) -> dict[str, str]:
    """What is wrong with each faulty exercise. A clean proof is remembered with the plan."""
    if plan.doubts is None:
        plan.doubts = _doubts(plan, policy)
        if not plan.doubts:
            save_plan(course, plan)
    return plan.doubts
