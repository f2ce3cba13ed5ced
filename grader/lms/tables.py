"""The exports that need no sheet from an LMS: JSON, and CSV with a column for each exercise."""

from typing import Any

from grader.lms.sheets import write_csv
from grader.plan import Outline, Plan
from grader.standing import Standing

Class = tuple[Plan, list[Standing]]
"""An assignment with everybody's standing in it."""

FORMAT = 1


def as_data(plan: Plan, everybody: list[Standing]) -> dict[str, Any]:
    return {
        "assignment": plan.assignment,
        "format": FORMAT,
        "title": plan.title,
        "points": plan.points,
        "students": [_student(plan, standing) for standing in everybody],
    }


def exercise_csv(classes: list[Class]) -> str:
    exercises = list(
        dict.fromkeys(each.id for plan, _ in classes for each in plan.exercises if each.points)
    )
    before = ["id", "name", "assignment", "status", "total", "points"]
    after = ["earned", "late", "days_late", "penalty_percent", "submitted", "unmarked", "notes"]
    rows: list[list[Any]] = [[*before, *exercises, *after]]
    for plan, everybody in classes:
        for standing in everybody:
            student = _student(plan, standing)
            scores = [student["exercises"].get(name, {}).get("score") for name in exercises]
            student |= {
                "assignment": plan.assignment,
                "late": "yes" if student["late"] else "no",
                "unmarked": " ".join(student["unmarked"]),
                "notes": " ".join(student["notes"]),
            }
            rows.append([*map(student.get, before), *scores, *map(student.get, after)])
    return write_csv(rows)


def _student(plan: Plan, standing: Standing) -> dict[str, Any]:
    lateness = standing.lateness
    return {
        "id": standing.student,
        "name": standing.name,
        "lms_id": standing.person.number or None,
        "typed_id": standing.entry.result.typed_id if standing.entry else None,
        "status": standing.status,
        "notes": standing.notes,
        "late": lateness.late,
        "submitted": lateness.submitted and lateness.submitted.isoformat(),
        "days_late": lateness.days,
        "penalty_percent": lateness.percent,
        "earned": standing.earned,
        "total": standing.total,
        "points": standing.points,
        "unmarked": standing.unmarked,
        "exercises": {each.id: _exercise(each, standing) for each in plan.exercises},
    }


def _exercise(exercise: Outline, standing: Standing) -> dict[str, Any]:
    entry = standing.entry
    mark = entry.result.marks.get(exercise.id) if entry else None
    manual = entry.by_hand(exercise.id) if entry else None
    return {
        "score": _real(entry.score(exercise.id)) if entry else None,
        "points": float(exercise.points),
        "mistake": mark.mistake if mark else None,
        "message": mark.message if mark else "",
        "kind": exercise.kind,
        "automatic_score": _real(mark.score) if mark else None,
        "comment": manual.comment if manual else "",
    }


def _real(score: float | None) -> float | None:
    return None if score is None else float(score)
