"""Runs a notebook's statements, and then its answers. Each public method is a request."""

import base64
import builtins
import ctypes
import io
import mmap
import random
import signal
import sys
import threading
import warnings
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from grader.sandbox.channel import Channel
from grader.sandbox.inside.peer import Peer
from grader.sandbox.inside.selfcheck import selfcheck_module
from grader.sandbox.inside.shell import make_shell
from grader.sandbox.inside.statements import Cell, split
from grader.sandbox.limits import Limits
from grader.student import figures
from grader.student.calls import Call, Discard, Outcome, failure, invoke
from grader.student.values import plain

SPARE_MEMORY = 48 * 2**20
BUILTINS = frozenset(name for name in dir(builtins) if not name.startswith("_"))

Reply = dict[str, Any]


class Fatal(BaseException):
    """Names the limit whose breach has left this process unfit to judge answers in."""


class _Output(Discard):
    def __init__(self, most: float) -> None:
        self.room = most

    def write(self, text: str) -> int:
        self.room -= len(text) + 16
        if self.room < 0:
            raise Fatal("output")
        return len(text)


def _reseed() -> None:
    """The same submission must always get the same score, even from an unseeded generator."""
    random.seed(0)
    np.random.seed(0)
    vars(np.random.bit_generator)["randbits"] = random.getrandbits


class Runner:
    def __init__(self, limits: Limits, work: Path, support: Path) -> None:
        self.limits, self.work, self.support = limits, work, support
        self.shell = make_shell(str(work))
        self.names: dict[str, Any] = self.shell.user_ns
        self.link: Channel | None = None
        self.answers: list[str] = []
        self.cells: dict[int, Cell] = {}
        self.after_cell: dict[int, dict[str, Any]] = {}
        """The namespace as each cell that bound an answer left it."""
        self.at_end: dict[str, Any] = {}
        self.modules: dict[str, ModuleType] = {}
        """Each name that has held a module."""
        self.borrowed: dict[str, Any] = {}

    def begin(self, answers: list[str], student: str, borrowed: list[str]) -> Reply:
        self.answers = answers
        sys.modules["selfcheck"] = selfcheck_module(self.support, self.names, student)
        if answers:
            sys.path.insert(0, str(self.work))
        if self.link:
            self.peer = Peer(self.link, {})
            self.borrowed = {name: self.peer.proxy(name) for name in borrowed}
            self.names.update(self.borrowed)
        warnings.simplefilter("ignore")
        _reseed()
        return {}

    def parse(self, number: int, source: str) -> Reply:
        try:
            cell = split(source, f"<cell {number}>", self.shell.transform_cell)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            line = getattr(error, "lineno", None)
            detail = f"{getattr(error, 'msg', error)}{f', on line {line}' if line else ''}"
            return {"failure": vars(Outcome("error", None, type(error).__name__, detail))}
        self.cells[number] = cell
        return {
            "statements": len(cell.statements),
            "binds": sorted(cell.binds),
            "reads": sorted(cell.reads),
        }

    def run(self, number: int, index: int, source: str | None) -> Reply:
        if source is not None and number not in self.cells:
            self.parse(number, source)
        statements = self.cells[number].statements
        before = {name: self.names.get(name) for name in self.answers}
        reply: Reply = {}
        sys.stdout = sys.stderr = _Output(self.limits.output_mb * 2**20)
        try:
            exec(statements[index], self.names)
        except (Fatal, MemoryError):
            raise
        except BaseException as error:
            reply["failure"] = vars(failure(error))
        self._recover(end_of_cell=index == len(statements) - 1)
        reply["bound"] = [name for name, old in before.items() if self.names.get(name) is not old]
        self.names.update(self.borrowed)
        if reply["bound"] or number in self.after_cell:
            self.after_cell[number] = self.names.copy()
        for name in self.cells[number].binds if len(statements) < 100 else ():
            if isinstance(self.names.get(name), ModuleType):
                self.modules[name] = self.names[name]
        return reply

    def _recover(self, *, end_of_cell: bool) -> None:
        """Keeps what one cell leaves behind from being blamed on a later one."""
        sys.settrace(None)
        sys.setprofile(None)
        sys.setrecursionlimit(max(1000, sys.getrecursionlimit()))
        try:
            mmap.mmap(-1, SPARE_MEMORY).close()
        except OSError:
            raise MemoryError from None
        if threading.active_count() > self.limits.processes:
            raise Fatal("processes")
        if end_of_cell:
            signal.setitimer(signal.ITIMER_REAL, 0)
            for thread in threading.enumerate():
                # The idle workers of a thread pool are harmless, and an answer may need them.
                if thread is not threading.main_thread() and "ThreadPool" not in thread.name:
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(
                        ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
                    )

    def value(self, name: str, number: int) -> Reply:
        return {"value": plain(self.after_cell.get(number, {}).get(name))}

    def select(self, name: str, number: int, as_defined: bool, needs: list[str]) -> Reply:
        """Puts one definition of an answer in place, among the names of then or of the end.

        As it was defined, a later cell that rebinds a helper, a builtin or `np` does it no harm.
        """
        self.at_end = self.at_end or self.names.copy()
        snapshot = self.after_cell.get(number, {})
        then = {
            each: self.modules.get(each, value) if not isinstance(value, ModuleType) else value
            for each, value in (self.at_end | snapshot).items()
            if each not in BUILTINS or callable(snapshot.get(each))
        }
        end = self.at_end | {name: snapshot.get(name)}
        self.names.clear()
        self.names.update(then if as_defined else end)
        differs = any(then.get(each) is not end.get(each) for each in needs)
        return {"differs": differs, "callable": callable(snapshot.get(name))}

    def call(self, name: str, call: Call, draws: bool) -> Reply:
        _reseed()
        outcome = invoke(self.names[name], call, draws=draws)
        if outcome.error == "MemoryError":
            raise MemoryError
        self._recover(end_of_cell=False)
        return vars(outcome)

    def picture(self, name: str, call: Call) -> Reply:
        png = io.BytesIO()
        returned: list[Any] = []
        with figures.offstage() as drawn:
            invoke(lambda *args, **kwargs: returned.append(self.names[name](*args, **kwargs)), call)
        for figure in figures.figures_of(returned[0] if returned else None, drawn)[:1]:
            figure.savefig(png, format="png", dpi=90, bbox_inches="tight")
        return {"png": base64.b64encode(png.getvalue()).decode()}

    def offer(self, names: list[str]) -> Reply:
        """Makes this child the one that lends right helpers to the other."""
        self.peer.offered.update({name: self.names[name] for name in names})
        return {}

    def serve(self) -> None:
        with np.errstate(all="ignore"):
            self.peer.serve()
