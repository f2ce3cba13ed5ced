"""Gives an assignment's plan, from the cache when nothing that it is made from has changed."""

import contextlib
import pickle
from pathlib import Path

from grader.authoring.fingerprints import declarations_digest
from grader.authoring.variants import frozen_pools
from grader.course_folder import Course
from grader.files import write_atomically
from grader.plan import Plan


def _cache_file(course: Course, assignment: str) -> Path:
    return course.cache / f"{assignment}.plan"


def _is_current(course: Course, plan: Plan) -> bool:
    folder = course.source_notebook(plan.assignment).parent
    frozen = frozen_pools(course, plan.assignment)
    same_pools = all(frozen.get(name, pool) == pool for name, pool in plan.pools.items())
    return same_pools and all(
        (folder / name).read_bytes() == content for name, content in plan.files.items()
    )


def save_plan(course: Course, plan: Plan) -> None:
    import cloudpickle

    with course.locked():
        write_atomically(
            _cache_file(course, plan.assignment),
            plan.made_from.encode() + cloudpickle.dumps(plan),
            private=True,
        )


def load_plan(course: Course, assignment: str) -> Plan:
    made_from = declarations_digest(course, assignment)
    # Whatever is wrong with the cache, making the plan again mends it.
    with contextlib.suppress(Exception):
        cached = _cache_file(course, assignment).read_bytes()
        if cached.startswith(made_from.encode()):
            plan = pickle.loads(cached[len(made_from) :])
            if _is_current(course, plan):
                return plan
    from grader.authoring.building import build_plan

    plan = build_plan(course, assignment, made_from)
    save_plan(course, plan)
    return plan
