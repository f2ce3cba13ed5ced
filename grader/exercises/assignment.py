"""An assignment's declaration, and how it is loaded from a course folder."""

import importlib
import importlib.machinery
import importlib.util
import sys
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from grader.course_folder import Course
from grader.errors import UserError
from grader.exercises.base import Exercise
from grader.exercises.function import Function
from grader.plan import STUDENT_ID

PACKAGE = "course_exercises"


@dataclass
class Assignment:
    title: str
    exercises: Sequence[Exercise]
    data: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Arrays, numbers, strings and lists that the notebook gets from `load(name)`."""
    files: Sequence[str] = ()
    """Files in source/<assignment>/ to release too. No other file there is released."""
    withheld: Sequence[str] = ()
    """Packages, or parts such as "scipy.optimize", that would do the exercises for a student."""

    def __post_init__(self) -> None:
        earlier: dict[str, Exercise] = {}
        for exercise in self.exercises:
            if exercise.id in (*earlier, STUDENT_ID) or not exercise.id.isidentifier():
                raise ValueError(
                    f"{exercise.id!r} must be a Python name that no other exercise has"
                )
            if not exercise.points >= 0:
                raise ValueError(f"{exercise.id} must be worth 0 points or more")
            for helper in exercise.uses if isinstance(exercise, Function) else ():
                if not isinstance(earlier.get(helper), Function):
                    raise ValueError(
                        f"{exercise.id} uses {helper!r}, which is not an earlier function"
                    )
            earlier[exercise.id] = exercise


@contextmanager
def blaming_the_author(course: Course, subject: str) -> Iterator[None]:
    """Reports an exception from the course's own code with its file and line."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename.startswith(str(course.exercises))]
        where = f" ({own[-1].filename}, line {own[-1].lineno})" if own else ""
        raise UserError(
            f"{subject} is declared wrongly{where}: {type(error).__name__}: {error}. "
            f"Correct it in {course.exercises}."
        ) from error


def load_assignment(course: Course, assignment: str) -> Assignment:
    """Imports `exercises/<assignment>` afresh, and leaves no trace of it among the modules."""
    file = course.declarations(assignment)
    if not file.is_file() and not file.with_suffix("").is_dir():
        raise UserError(f"{assignment} has no declarations. Write them in {file}.")
    spec = importlib.machinery.ModuleSpec(PACKAGE, None, is_package=True)
    spec.submodule_search_locations = [str(course.exercises)]
    sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    # Cached bytecode would miss an edit that keeps the size, made within the same second.
    writing, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    importlib.invalidate_caches()
    try:
        with blaming_the_author(course, assignment):
            return importlib.import_module(f"{PACKAGE}.{file.stem}").ASSIGNMENT
    finally:
        sys.dont_write_bytecode = writing
        for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
            del sys.modules[name]
