"""Grades whatever changed in a class. This process alone writes the gradebook."""

import sys
import time
from collections.abc import Collection, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from typing import TypeVar

from grader.authoring.compiler import load_plan
from grader.authoring.fingerprints import digest
from grader.course_folder import Course
from grader.gradebook.book import Gradebook
from grader.pages.publishing import publish
from grader.plan import Plan
from grader.results import Result
from grader.sandbox.policy import Policy
from grader.settings import read_settings
from grader.standing import Standing, standings
from grader.submissions.loading import fingerprint, load_submission

STORE_EVERY_SECONDS = 1.0

T = TypeVar("T")


@dataclass
class ClassRun:
    plan: Plan
    graded: list[str]
    """The students whose work was graded in this run."""
    standings: list[Standing]
    before: dict[str, dict[str, float | None]] = field(default_factory=dict)
    """The earlier automatic scores of those who were graded again."""


def with_progress(items: Iterable[T], total: int, label: str) -> Iterable[T]:
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # its thread would rule out forking
    return tqdm(items, label, total, unit="", mininterval=0.2 if sys.stderr.isatty() else 10)


def _results(
    course: Course,
    plan: Plan,
    policy: Policy,
    students: list[str],
    jobs: int | None,
    scheduler: str | None,
) -> Generator[Result, None, None]:
    from grader.authoring.proof import prove
    from grader.engine.workers import grade_locally, grade_on

    submissions = (
        load_submission(course.submitted(each, plan.assignment), each) for each in students
    )
    if scheduler is None:
        prove(course, plan, policy)
        yield from grade_locally(plan, policy, submissions, len(students), jobs)
    else:
        from grader.engine.cluster import ClusterWorkers, check_address

        tls = read_settings(course).tls
        check_address(scheduler, tls)
        prove(course, plan, policy)
        yield from grade_on(ClusterWorkers(plan, policy, scheduler, tls), plan, submissions)


def _store(book: Gradebook, plan: Plan, results: Iterable[Result], stamps: dict[str, str]) -> None:
    """In small transactions, so that an interrupted run keeps nearly all that it has done."""
    waiting, stored_at = [], time.monotonic()
    for result in results:
        waiting.append((result, stamps[result.student] + ":retry" * result.retry))
        if time.monotonic() - stored_at > STORE_EVERY_SECONDS:
            book.store(plan, waiting)
            waiting, stored_at = [], time.monotonic()
    book.store(plan, waiting)


def grade_class(
    course: Course,
    assignment: str,
    policy: Policy,
    students: Collection[str] | None = None,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> ClassRun:
    with course.locked():
        plan = load_plan(course, assignment)
        rules = digest([repr((policy.limits, policy.packages, policy.method)).encode()])
        # Joined, not hashed together, so that an export can tell which part has changed.
        stamps = {
            student: ":".join(
                [plan.fingerprint, rules, fingerprint(course.submitted(student, assignment))]
            )
            for student in course.students(assignment)
            if students is None or student in students
        }
        with Gradebook(course) as book:
            book.sync(plan)
            stored = book.fingerprints(assignment)
            due = [each for each, stamp in stamps.items() if force or stored.get(each) != stamp]
            again = stored.keys() & due
            before = {
                entry.result.student: {
                    name: mark.score for name, mark in entry.result.marks.items()
                }
                for entry in (book.entries(assignment) if again else ())
                if entry.result.student in again
            }
            if due:
                with closing(_results(course, plan, policy, due, jobs, scheduler)) as results:
                    _store(book, plan, with_progress(results, len(due), assignment), stamps)
        everybody = standings(course, plan)
        publish(course, plan, everybody)
    return ClassRun(plan, due, everybody, before)
