"""Grades one submission: a function from plain data to plain data, which touches no database."""

import base64
import contextlib
from collections.abc import Collection

from grader.engine import replies
from grader.engine.answers import Definition, candidates
from grader.engine.marking import Marking
from grader.engine.notebook_run import NotebookRun, Script
from grader.engine.sandboxes import proven_sandbox
from grader.errors import UserError
from grader.plan import Plan
from grader.results import Mark, Result
from grader.sandbox.host import Sandbox
from grader.sandbox.policy import Policy
from grader.sandbox.session import Clock, OutOfTime, Stopped
from grader.student.keys import UNANSWERED, FunctionKey, WrittenKey
from grader.submissions.reading import read_work
from grader.submissions.work import Submission, Unreadable, Work

UNDECIDED = "A person will mark this."
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"


def undecided(plan: Plan, student: str, *review: str, retry: bool = False) -> Result:
    marks = {
        each.id: Mark(None if each.points else 0.0, each.points, UNDECIDED if each.points else "")
        for each in plan.exercises
    }
    return Result(student, plan.assignment, marks, review=list(review), retry=retry)


def our_fault(plan: Plan, student: str, cause: str) -> Result:
    reason = f"The grader failed on this submission ({cause}). It will try again on the next run."
    return undecided(plan, student, reason, retry=True)


def _script(plan: Plan, work: Work, student: str, sandbox: Sandbox) -> Script:
    limits = sandbox.policy.limits
    return Script(
        plan,
        work,
        student,
        sandbox,
        Clock(limits.submission_cpu_seconds, limits.submission_wall_seconds),
    )


def _take_in_writing(plan: Plan, work: Work, result: Result) -> None:
    for name in (each.id for each in plan.exercises if each.kind == "written"):
        mark = result.marks[name]
        mark.answer = work.written.get(name, "")
        if name in work.doubts:
            result.review.append(f"{name}: {work.doubts[name]}")
        elif not mark.answer:
            mark.score, mark.message = 0.0, UNANSWERED.message
    result.extra_cells += [("markdown", remark) for remark in work.remarks]


def _withhold_doubtful_marks(plan: Plan, result: Result) -> None:
    """An exercise whose own model answer fails cannot be trusted to fail anybody."""
    for name in plan.doubts or ():
        mark = result.marks[name]
        if mark.answer and mark.score is not None and mark.score < mark.points:
            mark.score, mark.mistake, mark.message = None, None, UNDECIDED
            result.review.append(
                f"{name}: the exercise itself is faulty, since its model answer fails."
            )


def grade_work(
    plan: Plan, work: Work, student: str, policy: Policy, only: Collection[str] | None = None
) -> Result:
    """With `only`, every other exercise is left undecided. A fault of ours is raised."""
    result = undecided(plan, student)
    result.file, result.notes = work.file, list(work.notes)
    keys = [
        key
        for key in plan.keys.values()
        if not isinstance(key, WrittenKey) and (only is None or key.id in only)
    ]
    with proven_sandbox(plan, policy) as sandbox:
        marking = Marking(_script(plan, work, student, sandbox), result, keys)
        try:
            marking.mark_all()
        except OutOfTime:
            marking.give_up()
    _take_in_writing(plan, work, result)
    _withhold_doubtful_marks(plan, result)
    return result


def grade_submission(plan: Plan, submission: Submission, policy: Policy) -> Result:
    """Raises UserError if there is no working sandbox, and nothing else."""
    for _ in range(2):
        try:
            return grade_work(plan, read_work(submission, plan), submission.student, policy)
        except Unreadable as error:
            return undecided(plan, submission.student, str(error))
        except UserError:
            raise
        except Exception as error:
            # Only the type: the message of an error in the judge could quote a hidden input.
            cause = type(error).__name__
    return our_fault(plan, submission.student, cause)


def draw_figures(plan: Plan, submission: Submission, policy: Policy) -> dict[str, bytes]:
    """Each figure that the student's code draws from the first public input, as a PNG."""
    pictures = {}
    keys = [key for key in plan.public_keys.values() if isinstance(key, FunctionKey) and key.draws]
    with (
        contextlib.suppress(Unreadable, OutOfTime),
        proven_sandbox(plan, policy) as sandbox,
        NotebookRun(_script(plan, read_work(submission, plan), submission.student, sandbox)) as run,
    ):
        for key in keys:
            for step in candidates(run, key.id)[:1]:
                with contextlib.suppress(Stopped, ValueError):
                    Definition(step).select(run, key.id)
                    reply = run.session.ask("picture", key.id, key.calls[0])
                    pictures[key.id] = base64.b64decode(replies.text(reply.get("png"), 2**22))
    return {name: png for name, png in pictures.items() if png.startswith(PNG_SIGNATURE)}
