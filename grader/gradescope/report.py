"""A result as Gradescope's results.json."""

from typing import Any

from grader.plan import Outline, Plan
from grader.results import Mark, Result
from grader.student.keys import UNANSWERED
from grader.submissions.pictures import DATA_URI
from grader.wording import listing

MOST_CHARACTERS = 10_000


def results_json(plan: Plan, result: Result) -> dict[str, Any]:
    """Marks show only once published: with resubmission, they would give away hand answers."""
    graded = [exercise for exercise in plan.exercises if exercise.points]
    tests = [_test(exercise, result.marks[exercise.id]) for exercise in graded]
    return {
        "score": round(sum(test.get("score", 0) for test in tests), 6),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "tests": [_receipt(graded, result), *tests],
        "extra_data": {
            "status": "review" if result.review else "graded",
            "review": result.review,
            "notes": result.notes,
            "student_id": result.typed_id,
        },
    }


def _receipt(graded: list[Outline], result: Result) -> dict[str, Any]:
    """What the student sees at once, while there is still time to hand in again."""
    if result.file is None:
        name, lines = "NOT GRADED: please hand in again", result.review
    else:
        name = "Received, and NEEDS REVIEW by staff" if result.review else "Received"
        blank = [each.id for each in graded if result.marks[each.id].message == UNANSWERED.message]
        lines = [
            f"{result.file} was read. Marks appear when they are published.",
            f"Not answered: {listing(blank, len(blank))}." if blank else "Nothing is unanswered.",
            *result.notes,
        ]
    return {
        "name": name,
        "status": "failed" if result.review else "passed",
        "output": "\n".join(lines)[:MOST_CHARACTERS],
        "visibility": "visible",
    }


def _test(exercise: Outline, mark: Mark) -> dict[str, Any]:
    test = {
        "name": f"{exercise.title} ({exercise.id})",
        "output": mark.message[:MOST_CHARACTERS],
        "visibility": "after_published",
        "extra_data": {"exercise": exercise.id, "score": mark.score, "mistake": mark.mistake},
    }
    if exercise.kind == "written":
        answer = DATA_URI.sub("in the submitted file", mark.answer)[:MOST_CHARACTERS]
        return test | {"output": answer or mark.message, "visibility": "hidden"}
    return test | {"score": mark.score or 0, "max_score": exercise.points}
