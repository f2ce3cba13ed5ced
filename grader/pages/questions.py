"""The exercises as the handout poses them."""

import re
from itertools import pairwise

from grader.plan import Plan

_NUMBERED_HEADING = re.compile(r"^#{3,} +(\d+(?:\.\d+)+)\b", re.MULTILINE)


def prompts(plan: Plan) -> dict[str, str]:
    """The Markdown that stands just above each answer cell. Empty where there is none."""
    above = {
        cell["id"]: before["source"]
        for before, cell in pairwise(plan.handout["cells"])
        if before["cell_type"] == "markdown"
        and not before["metadata"].get("nbgrader", {}).get("solution")
    }
    return {exercise.id: above.get(exercise.id, "") for exercise in plan.exercises}


def numbered_titles(plan: Plan) -> dict[str, str]:
    """Each title after its number in the notebook, by which hints refer to it."""
    posed = prompts(plan)
    return {
        exercise.id: " ".join([*_NUMBERED_HEADING.findall(posed[exercise.id])[-1:], exercise.title])
        for exercise in plan.exercises
    }
