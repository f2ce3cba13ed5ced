"""Calls a student's function on plain data, and reports what happened as plain data."""

from __future__ import annotations
import __future__

import functools
import io
import re
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from . import figures
from .values import as_array, plain

BLOWN_UP = 1e20
"""No test problem has numbers of this size, so an iteration that reaches it has diverged."""


@functools.cache
def _define(name: str, source: str) -> Callable[..., Any]:
    namespace: dict[str, Any] = {"np": np}
    exec(compile(source, "<check>", "exec", __future__.annotations.compiler_flag), namespace)
    return namespace[name]


@dataclass
class Portable:
    """One of the course's own small functions, as source, with some keyword arguments fixed."""

    name: str
    source: str
    fixed: dict[str, Any]

    def function(self) -> Callable[..., Any]:
        return functools.partial(_define(self.name, self.source), **self.fixed)


@dataclass(eq=False)
class Call:
    args: list[Any]
    kwargs: dict[str, Any]


@dataclass
class Outcome:
    kind: str = "value"
    """value, error, unanswered, diverged, withheld, unavailable, or stopped by the sandbox."""
    value: Any = None
    error: str = ""
    """The type of the exception."""
    detail: str = ""
    changed: list[int] = field(default_factory=list)
    """The places of the arguments that the function altered."""

    @property
    def gist(self) -> str:
        """How its error message starts, with nothing particular to the code or the input."""
        general = re.sub(r"'[^']*'|, at `.*", "", self.detail)
        return " ".join(re.findall(r"[A-Za-z]+", general)[:3])


class Diverged(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class Withheld(ImportError):
    """The answer uses a package that would do the exercise for it."""


class Discard(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


def _stop_if_diverged(problem: str, flag: int) -> None:
    """Runs on overflow. That is harmless in a discarded branch, so look at the live arrays."""
    for frame, _ in traceback.walk_stack(sys._getframe(1)):
        if frame.f_code is invoke.__code__:
            return
        for value in frame.f_locals.values():
            if isinstance(value, np.ndarray) and value.dtype.kind == "f":
                sizes = np.abs(value[np.isfinite(value)])
                # Sentinels such as 1e300 fill an array with one value; an iteration does not.
                if len(set(sizes[sizes > 1e100].tolist())) > 1:
                    raise Diverged


def _fresh(argument: Any) -> Any:
    if isinstance(argument, Portable):
        return argument.function()
    return argument.copy() if isinstance(argument, (np.ndarray, list)) else argument


def _altered(before: Any, after: Any) -> bool:
    return isinstance(before, (np.ndarray, list)) and not np.array_equal(before, after)


def failure(error: BaseException) -> Outcome:
    """The outcome that an exception from the student's code amounts to."""
    kinds = {
        NotImplementedError: "unanswered",
        Diverged: "diverged",
        Withheld: "withheld",
        ModuleNotFoundError: "unavailable",
    }
    detail = str(error).partition("\n")[0][:200]
    own_lines = [
        frame.line
        for frame in traceback.extract_tb(error.__traceback__, limit=-40)
        if frame.line
        and (frame.filename.startswith(("<cell", "<ipython")) or "ipykernel_" in frame.filename)
    ]
    if own_lines:
        detail += f", at `{own_lines[-1][:120]}`"
    return Outcome(kinds.get(type(error), "error"), error=type(error).__name__, detail=detail)


def invoke(function: Callable[..., Any], call: Call, *, draws: bool = False) -> Outcome:
    """Neither warnings nor printing affect the outcome, and `call` itself is never altered."""
    originals = [*call.args, *call.kwargs.values()]
    copies = [_fresh(argument) for argument in originals]
    args, kwargs = (
        copies[: len(call.args)],
        dict(zip(call.kwargs, copies[len(call.args) :], strict=True)),
    )
    try:
        with (
            warnings.catch_warnings(),
            redirect_stdout(Discard()),
            redirect_stderr(Discard()),
            np.errstate(all="ignore", over="call", call=_stop_if_diverged),
        ):
            warnings.simplefilter("ignore")
            if draws:
                with figures.offstage() as drawn:
                    returned = function(*args, **kwargs)
                value = figures.describe(figures.figures_of(returned, drawn))
            else:
                value = plain(function(*args, **kwargs))
    except (Exception, SystemExit, Diverged) as error:
        return failure(error)
    array = as_array(value)
    if array is not None and (np.abs(array[np.isfinite(array)]) > BLOWN_UP).any():
        return Outcome("diverged")
    changed = [
        place for place, pair in enumerate(zip(originals, copies, strict=True)) if _altered(*pair)
    ]
    return Outcome(value=value, changed=changed)
