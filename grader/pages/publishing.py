"""Writes the feedback pages and the class report, where what they show has changed."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from grader.course_folder import Course
from grader.files import write_atomically
from grader.gradebook.receipts import copy_receipts
from grader.plan import Plan
from grader.settings import read_settings
from grader.standing import Standing, class_warnings


def publish(course: Course, plan: Plan, standings: list[Standing]) -> None:
    schedule = read_settings(course).schedule(plan.assignment)
    warnings = class_warnings(course, plan, standings)
    basis = _digest(_design(), plan.fingerprint, plan.made_from, schedule.zone)
    digests = [_digest(basis, standing) for standing in standings]
    with course.locked():
        press = _Press(course.cache / f"{plan.assignment}.pages")
        for standing, digest in zip(standings, digests, strict=True):
            page = course.feedback_page(standing.student, plan.assignment)
            if standing.entry and press.update(
                page, digest, partial(_feedback, plan, standing, schedule.zone)
            ):
                copy_receipts(course.submitted(standing.student, plan.assignment), page.parent)
        press.update(
            course.report_page(plan.assignment),
            _digest(basis, digests, schedule.due, warnings),
            partial(_report, plan, standings, schedule, warnings),
        )
        press.save()


class _Press:
    """Remembers what each page was made from, so that an unchanged one costs only a `stat`."""

    def __init__(self, memory: Path) -> None:
        self._memory = memory
        self._before: Any = {}
        self._now: dict[str, str | None] = {}
        with suppress(OSError, ValueError):
            self._before = dict(json.loads(memory.read_bytes()))

    def update(self, page: Path, digest: str, make: Callable[[], str]) -> bool:
        state = self._state(page, digest)
        due = state is None or state != self._before.get(str(page))
        if due:
            content = make().encode(errors="replace")
            if state is None or page.read_bytes() != content:
                write_atomically(page, content)
                state = self._state(page, digest)
        self._now[str(page)] = state
        return due

    def save(self) -> None:
        if self._now != self._before:
            write_atomically(self._memory, json.dumps(self._now))

    @staticmethod
    def _state(page: Path, digest: str) -> str | None:
        with suppress(FileNotFoundError):
            status = page.stat()
            return f"{digest} {status.st_size} {status.st_mtime_ns}"
        return None


def _digest(*values: object) -> str:
    return hashlib.sha256(repr(values).encode(errors="replace")).hexdigest()[:32]


def _design() -> list[bytes]:
    """Pages are made again after an upgrade that changes how they look."""
    here = Path(__file__).parent
    return [path.read_bytes() for path in sorted([*here.glob("*.py"), *here.glob("templates/*")])]


# The renderers are imported late: a run with nothing to write does without them.
def _feedback(*arguments: Any) -> str:
    from grader.pages.feedback import feedback_page

    return feedback_page(*arguments)


def _report(*arguments: Any) -> str:
    from grader.pages.report import class_report

    return class_report(*arguments)
