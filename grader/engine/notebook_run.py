"""A student's notebook, alive in the sandbox.

Statements run one at a time. One that breaks a limit or kills the process is struck out, and
the rest are replayed in a new process, so it costs only the answers that needed it.
"""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from grader.engine import replies
from grader.engine.schedule import Schedule, Step
from grader.plan import SETUP_CELL, STUDENT_ID, Notebook, Plan
from grader.sandbox.host import Sandbox, SandboxFault
from grader.sandbox.session import Clock, Session, Stopped
from grader.student.calls import Outcome
from grader.student.keys import FunctionKey
from grader.student.personal import normal_id
from grader.submissions.work import Work

_handout_analyses: dict[str, Step] = {}
"""By source. Every student has these cells, and they are analysed before any code runs."""


def _tidied(source: str) -> str:
    return "\n".join(filter(None, map(str.rstrip, source.splitlines())))


def code_cells(notebook: Notebook) -> dict[str, str]:
    return {cell["id"]: cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"}


@dataclass
class Script:
    """What to run for one submission, and what has been learnt of it. Its runs share this."""

    plan: Plan
    work: Work
    student: str
    sandbox: Sandbox
    budget: Clock
    schedule: Schedule | None = None
    struck_out: set[tuple[int, int]] = field(default_factory=set)
    problems: dict[int, list[Outcome]] = field(default_factory=dict)
    """What went wrong in each cell, before any hidden input was in the process."""

    def analyse(self, session: Session) -> Schedule:
        handout = code_cells(self.plan.handout)
        by_text = {_tidied(source): name for name, source in handout.items()}
        steps = []
        for cell in self.work.cells:
            name = by_text.get(_tidied(cell.source))
            source = handout[name] if name else cell.source
            steps.append(Step(cell.number, source, name or cell.origin, given=bool(name)))
        # The setup cell always runs first. Other handout cells stand by in case they were deleted.
        present = {step.origin for step in steps if step.given} - {SETUP_CELL}
        steps += [
            Step(place - len(handout), source, name, given=True)
            for place, (name, source) in enumerate(handout.items())
            if name not in present
        ]
        return Schedule([self._analysed(step, session) for step in steps])

    def _analysed(self, step: Step, session: Session) -> Step:
        if known := _handout_analyses.get(step.source):
            return replace(step, statements=known.statements, binds=known.binds, reads=known.reads)
        if (step.number, -1) in self.struck_out:
            return step
        try:
            reply = session.ask("parse", step.number, step.source)
        except Stopped as error:
            self.strike_out(step, -1, error)
            raise
        if "failure" in reply:
            self.problems[step.number] = [replies.outcome(reply["failure"])]
            return step
        step = replace(
            step,
            statements=reply["statements"],
            binds=frozenset(reply["binds"]),
            reads=frozenset(reply["reads"]),
        )
        if step.given:
            _handout_analyses[step.source] = step
        return step

    def strike_out(self, step: Step, index: int, error: Stopped) -> None:
        if step.origin == SETUP_CELL and step.number < 0:
            raise SandboxFault(f"the setup cell {error}")
        self.struck_out.add((step.number, index))
        self.problems.setdefault(step.number, []).append(Outcome("stopped", detail=str(error)))


class NotebookRun:
    """Starts on first use. With `borrowed`, those functions are right ones in another process."""

    def __init__(self, script: Script, borrowed: Sequence[str] = ()) -> None:
        self.script, self.borrowed = script, list(borrowed)
        self._session: Session | None = None
        self.binders: dict[str, list[Step]] = {}
        """The cells that bound each answer."""
        self.failures: dict[int, list[Outcome]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._session:
            self._session.close()

    @property
    def session(self) -> Session:
        while not (self._session and self._session.open):
            self._session = Session(
                self.script.sandbox, self.script.budget, pair=bool(self.borrowed)
            )
            with contextlib.suppress(Stopped):
                self._start(self._session)
        return self._session

    @property
    def schedule(self) -> Schedule:
        if self.script.schedule is None:
            _ = self.session
        assert self.script.schedule
        return self.script.schedule

    def _start(self, session: Session) -> None:
        script, plan = self.script, self.script.plan
        if self.borrowed:
            self._start_lender(session)
        for name, content in (script.work.files | plan.files).items():
            path = script.sandbox.folder("work") / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        answers = [STUDENT_ID, *(each.id for each in plan.exercises if each.kind != "written")]
        _must_work(session, "begin", answers, normal_id(script.student) or "", self.borrowed)
        script.schedule = script.schedule or script.analyse(session)
        self.binders, self.failures = {}, {}
        for step in script.schedule.order:
            self._run(step, session)

    def _run(self, step: Step, session: Session) -> None:
        self.failures.pop(step.number, None)
        source: str | None = step.source
        for index in range(step.statements):
            if (step.number, index) in self.script.struck_out:
                continue
            try:
                reply = session.ask("run", step.number, index, source)
            except Stopped as error:
                self.script.strike_out(step, index, error)
                raise
            source = None
            if "failure" in reply:
                failure = replies.outcome(reply["failure"])
                if step.origin == SETUP_CELL and step.number < 0:
                    raise SandboxFault(f"the setup cell raised {failure.error}: {failure.detail}")
                self.failures.setdefault(step.number, []).append(failure)
            for name in replies.items(reply.get("bound"), str):
                self.binders.setdefault(name, []).append(step)

    def _start_lender(self, session: Session) -> None:
        plan = self.script.plan
        needed = {SETUP_CELL, *self.borrowed}
        for key in reversed(plan.keys.values()):
            if key.id in needed and isinstance(key, FunctionKey):
                needed.update(key.uses)
        _must_work(session, "begin", [], "", [], child=1)
        source = "\n".join(text for name, text in code_cells(plan.model).items() if name in needed)
        for index in range(_must_work(session, "parse", 0, source, child=1)["statements"]):
            _must_work(session, "run", 0, index, None, child=1)
        _must_work(session, "offer", self.borrowed, child=1)


def _must_work(session: Session, *request: Any, child: int = 0) -> dict[str, Any]:
    """For requests that involve none of the student's code."""
    try:
        return session.ask(*request, child=child)
    except Stopped as error:
        raise SandboxFault(f"the runner {error}") from None
