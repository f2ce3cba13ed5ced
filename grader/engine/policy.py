"""The sandbox policy of a course."""

import dataclasses
import sys

from grader.course_folder import Course
from grader.errors import UserError
from grader.plan import Plan
from grader.sandbox.policy import USUAL_PACKAGES, Method, Policy
from grader.settings import read_settings

PRIVATE = ("source", "exercises", "submitted", "autograded", "feedback", "reports", "collected")
METHODS: dict[str, Method] = {"linux": "landlock", "darwin": "seatbelt"}


def sandbox_method() -> Method:
    if sys.platform not in METHODS:
        raise UserError(
            "Grading needs Linux or macOS. On Windows, run proxgrade in WSL 2 or in a container."
        )
    return METHODS[sys.platform]


def course_policy(course: Course, confined: bool = True) -> Policy:
    settings, method = read_settings(course), sandbox_method()
    hidden = [
        *(course.root / name for name in PRIVATE),
        course.secret_file,
        course.gradebook_file,
        course.cache,
    ]
    return Policy(
        method if confined else "none",
        settings.limits,
        tuple(map(str, hidden)),
        tuple(settings.packages),
    )


def policy_for(plan: Plan, policy: Policy) -> Policy:
    """Adds what this assignment withholds, and the packages that its answers come from."""
    references = set(plan.references) - {*USUAL_PACKAGES, *policy.packages}
    withheld = tuple(sorted({*policy.withheld, *plan.withheld, *references}))
    return dataclasses.replace(policy, withheld=withheld)
