"""The pools of personal numbers. Once released, a pool never changes."""

import json
from typing import Any

from grader.course_folder import Course
from grader.errors import UserError
from grader.files import write_atomically
from grader.plan import Plan
from grader.text import decode

FORMAT = 1

Pools = dict[str, list[dict[str, Any]]]


def frozen_pools(course: Course, assignment: str) -> Pools:
    path = course.variants_file(assignment)
    if not path.exists():
        return {}
    try:
        stored = json.loads(decode(path.read_bytes()))
        if stored["format"] > FORMAT:
            raise UserError(f"{path} was written by a newer proxgrade. Upgrade to read it.")
        return dict(stored["pools"])
    except (ValueError, KeyError, TypeError) as error:
        raise UserError(
            f"{path} is damaged ({error}). It holds the numbers that students were given: "
            "restore it from a backup or from git."
        ) from None


def freeze(course: Course, plan: Plan) -> None:
    """Adds the plan's new pools. Those of removed exercises stay, in case they return."""
    frozen = frozen_pools(course, plan.assignment)
    if plan.pools.keys() - frozen.keys():
        content = json.dumps({"format": FORMAT, "pools": plan.pools | frozen}, indent=1)
        write_atomically(course.variants_file(plan.assignment), content + "\n")
