"""Warns, before hand-in, of a function that leans on a package that grading will not offer."""

from __future__ import annotations

import dis
import inspect
from collections.abc import Iterator
from types import CodeType
from typing import Any


def _instructions(code: CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _instructions(constant)


def _reached(thing: Any, home: str, seen: set[int]) -> Iterator[str]:
    """Dotted names of the library objects that a function calls, itself or through helpers."""
    thing = getattr(thing, "pyfunc", getattr(thing, "func", thing))
    if id(thing) in seen:
        return
    seen.add(id(thing))
    if not inspect.isfunction(thing) or thing.__module__ != home:
        if callable(thing):
            yield f"{getattr(thing, '__module__', '')}.{getattr(thing, '__name__', '')}"
        return
    module = ""
    for step in _instructions(thing.__code__):
        if step.opname == "LOAD_GLOBAL":
            value = thing.__globals__.get(step.argval)
            module = value.__name__ if inspect.ismodule(value) else ""
            yield from _reached(value, home, seen)
        elif step.opname == "IMPORT_NAME":
            module = step.argval
        elif module and step.opname in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):
            yield (module := f"{module}.{step.argval}")
        elif not step.opname.startswith("STORE"):
            module = ""


def borrowed_package(function: Any, home: str, withheld: list[str]) -> str | None:
    """The first withheld package that the function, defined in module `home`, calls on."""
    reached = list(_reached(function, home, set()))
    return next(
        (each for each in withheld if any(name.startswith(each + ".") for name in reached)), None
    )
