"""Spreads submissions over workers, and survives the death of any of them."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing
from typing import Protocol

from grader.engine.grading import grade_submission, our_fault
from grader.engine.sandboxes import discard_sandbox
from grader.errors import UserError
from grader.plan import Plan
from grader.results import Result
from grader.sandbox.policy import Policy
from grader.submissions.work import Submission

WORTH_A_WORKER = 4
"""Submissions. Starting a worker's sandbox takes about as long as grading this many."""


class Workers(Protocol):
    window: int
    """How many submissions to have under way, which bounds the caller's memory."""

    def submit(self, submission: Submission) -> Future[Result]: ...

    def close(self) -> None: ...


_task: tuple[Plan, Policy]


def _start_worker(plan: Plan, policy: Policy) -> None:
    global _task
    _task = plan, policy
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        # Not parent.join(): a worker forked later holds the other end of that pipe too.
        while os.getppid() == parent.pid:
            threading.Event().wait(0.1)
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _grade(submission: Submission) -> Result:
    plan, policy = _task
    return grade_submission(plan, submission, policy)


class LocalWorkers:
    def __init__(self, plan: Plan, policy: Policy, count: int) -> None:
        self.task, self.count = (plan, policy), count
        self.window = 3 * count
        self.busy: set[Future[Result]] = set()
        self.pool = self._new_pool()

    def _new_pool(self) -> ProcessPoolExecutor:
        discard_sandbox()
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context = multiprocessing.get_context("fork" if can_fork else "spawn")
        return ProcessPoolExecutor(self.count, context, _start_worker, self.task)

    def submit(self, submission: Submission) -> Future[Result]:
        try:
            future = self.pool.submit(_grade, submission)
        except BrokenProcessPool:
            self.pool.shutdown()
            self.pool = self._new_pool()
            future = self.pool.submit(_grade, submission)
        self.busy = {future, *(each for each in self.busy if not each.done())}
        return future

    def close(self) -> None:
        if not all(future.done() for future in self.busy):
            # Interrupted. Each worker's server sees it go, and tidies up.
            for process in list(self.pool._processes.values()):
                process.kill()
        self.pool.shutdown(cancel_futures=True)


def _finished(
    under_way: dict[Future[Result], Submission], lost: list[Submission]
) -> Iterator[Result]:
    for future in wait(under_way, return_when=FIRST_COMPLETED).done:
        submission = under_way.pop(future)
        try:
            result = future.result()
        except UserError:
            raise
        except Exception:
            lost.append(submission)
        else:
            yield result


def grade_on(workers: Workers, plan: Plan, submissions: Iterable[Submission]) -> Iterator[Result]:
    """A result for every submission, as each is finished."""
    under_way: dict[Future[Result], Submission] = {}
    lost: list[Submission] = []
    with closing(workers):
        for submission in submissions:
            under_way[workers.submit(submission)] = submission
            while len(under_way) >= workers.window:
                yield from _finished(under_way, lost)
        while under_way:
            yield from _finished(under_way, lost)
        # Singly, so that one submission that kills its worker takes no other with it.
        lost_twice: list[Submission] = []
        for submission in lost:
            yield from _finished({workers.submit(submission): submission}, lost_twice)
        for submission in lost_twice:
            yield our_fault(plan, submission.student, "its worker died twice")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def grade_locally(
    plan: Plan,
    policy: Policy,
    submissions: Iterable[Submission],
    count: int,
    jobs: int | None = None,
) -> Iterator[Result]:
    workers = min(jobs or available_cores(), count // WORTH_A_WORKER)
    if workers > 1:
        yield from grade_on(LocalWorkers(plan, policy, workers), plan, submissions)
    else:
        yield from (grade_submission(plan, each, policy) for each in submissions)
