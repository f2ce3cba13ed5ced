"""Makes a plan: every expected value, and every declared mistake's, computed once."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

import numpy as np

from grader.authoring.fingerprints import digest, reference_packages
from grader.authoring.handout import SourceNotebook
from grader.authoring.variants import frozen_pools
from grader.course_folder import Course
from grader.errors import UserError
from grader.exercises import Assignment, Function, Number
from grader.exercises.assignment import blaming_the_author, load_assignment
from grader.exercises.base import Setting
from grader.plan import Plan


def _generator(*labels: str) -> np.random.Generator:
    seed = hashlib.sha256("\n".join(labels).encode()).digest()
    return np.random.default_rng(int.from_bytes(seed))


def _support_files(course: Course, assignment: str, declared: Assignment) -> dict[str, bytes]:
    folder = course.source_notebook(assignment).parent.resolve()
    for name in declared.files:
        path = (folder / name).resolve()
        if not path.is_file() or not path.is_relative_to(folder) or path.suffix == ".ipynb":
            raise UserError(
                f"{assignment} lists the file {name!r}. It must be in {folder}, and no notebook."
            )
    return {name: (folder / name).read_bytes() for name in declared.files}


def _pool(course: Course, assignment: str, exercise: Number) -> list[dict[str, Any]]:
    drawn = exercise.draw_pool(_generator(course.secret(), "pool", assignment, exercise.id))
    frozen = frozen_pools(course, assignment).get(exercise.id, drawn)
    if frozen[0].keys() != drawn[0].keys():
        raise UserError(
            f"{exercise.id} was released with the numbers {', '.join(frozen[0])}, and now draws "
            f"{', '.join(drawn[0])}. Keep the old names, or give the exercise a new id. If no "
            f"student has it yet, delete its pool from {course.variants_file(assignment)}."
        )
    return frozen


def build_plan(course: Course, assignment: str, made_from: str) -> Plan:
    declared = load_assignment(course, assignment)
    exercises = {exercise.id: exercise for exercise in declared.exercises}
    source = SourceNotebook(course.source_notebook(assignment), exercises)
    plan = Plan(
        assignment,
        declared.title,
        fingerprint="",
        exercises=[exercises[name].outline(section) for name, section in source.sections.items()],
        handout=source.handout(),
        model=source.model(),
        keys={},
        public_keys={},
        made_from=made_from,
        data={name: dict(values) for name, values in declared.data.items()},
        files=_support_files(course, assignment, declared),
        withheld=tuple(declared.withheld),
        references=reference_packages(course),
    )
    helpers: dict[str, Callable[..., Any]] = {
        name: each.reference
        for name, each in exercises.items()
        if isinstance(each, Function) and each.reference
    }
    for name in source.sections:
        exercise = exercises[name]
        with blaming_the_author(course, f"The exercise {name}"):
            if isinstance(exercise, Number) and exercise.personal:
                plan.pools[name] = _pool(course, assignment, exercise)
            pool = plan.pools.get(name, [])
            hidden = _generator(course.secret(), "hidden", assignment, name)
            plan.keys[name] = exercise.key(Setting(hidden, False, pool, helpers))
            plan.public_keys[name] = exercise.key(
                Setting(_generator("public", name), True, pool, helpers)
            )
    plan.fingerprint = digest(
        [made_from.encode(), json.dumps(plan.pools).encode(), *plan.files.values()]
    )
    return plan
