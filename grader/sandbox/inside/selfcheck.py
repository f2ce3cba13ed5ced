"""The `selfcheck` that a notebook imports while it is graded: data and numbers, but no checks."""

import copy
import functools
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.sandbox.inside.standins import Inert, stand_in
from grader.student import wire
from grader.student.personal import Bundle, normal_id, variant_of
from grader.student.values import plain


def selfcheck_module(support: Path, names: dict[str, Any], student: str) -> ModuleType:
    """`student` is the id to use if the notebook has none."""

    @functools.cache
    def read(part: str) -> dict[str, Any]:
        return wire.loads((support / part).read_bytes())

    def my_numbers(exercise: str) -> Bundle:
        pool = read("pools")[exercise]
        typed = normal_id(plain(names.get("student_id"))) or student
        return Bundle(pool[variant_of(typed, exercise, len(pool))])

    def load(name: str) -> Bundle:
        return Bundle(copy.deepcopy(read("data")[name]))

    module = stand_in("selfcheck")
    offered = {
        **dict.fromkeys(("check", "example", "explore", "progress"), Inert()),
        "evaluate": module.evaluate,
        "load": load,
        "my_numbers": my_numbers,
        "ready": lambda *exercises: True,
    }
    vars(module).update(offered, __all__=list(offered))
    return module
