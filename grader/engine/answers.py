"""Finds an answer by name in a running notebook, and puts it to a key."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.engine import replies
from grader.engine.notebook_run import NotebookRun
from grader.engine.schedule import Step
from grader.sandbox.session import Clock, Stopped
from grader.student.calls import Outcome
from grader.student.criteria import Close
from grader.student.judges.function import judge_function
from grader.student.keys import FunctionKey, Verdict

SHARE_AFTER_A_TIMEOUT = 0.05
"""Of a cell's time, for each later call of a function that has already run out of it."""
MOST_STOPS = 3


def candidates(run: NotebookRun, name: str) -> list[Step]:
    """The cells that may hold the answer, the last first.

    A helper of the same name in another exercise's cell counts only if there is nothing else.
    """
    _ = run.session
    steps = sorted(set(run.binders.get(name, [])), key=lambda step: -step.number)
    others = run.script.plan.keys.keys() - {name}
    return [step for step in steps if step.origin not in others and not step.given] or steps


def last_and_own(steps: list[Step], name: str) -> list[Step]:
    """The last definition, and the one in the answer's own cell.

    Students can check these answers as often as they like, so a second chance gives nothing away.
    """
    own = [step for step in steps if step.origin == name] or steps[-1:]
    return list(dict.fromkeys([*steps[:1], *own[:1]]))


def read_value(run: NotebookRun, name: str, step: Step) -> Any:
    try:
        return replies.value(run.session.ask("value", name, step.number).get("value"))
    except Stopped:
        return replies.UNUSABLE


@dataclass
class Definition:
    """One definition of a function, among the names as they were then or at the notebook's end."""

    step: Step
    as_defined: bool = True

    def select(self, run: NotebookRun, name: str) -> dict[str, Any]:
        needs = sorted(
            {each for step in run.schedule.behind([self.step]) for each in step.reads | step.binds}
        )
        return run.session.ask("select", name, self.step.number, self.as_defined, needs)


@dataclass
class Showing:
    """How one definition did on a key."""

    definition: Definition
    verdict: Verdict
    outcomes: list[Outcome]
    other_view_differs: bool = False


def try_definition(run: NotebookRun, key: FunctionKey, definition: Definition) -> Showing:
    outcomes: list[Outcome] = []
    limits = run.script.sandbox.policy.limits
    clock, selected_in, selection = Clock.of_a_cell(limits), None, {}
    stops: list[Outcome] = []
    for call in key.calls:
        if len(stops) >= MOST_STOPS:
            outcomes.append(stops[0])
            continue
        try:
            if run.session is not selected_in:
                selection, selected_in = definition.select(run, key.id), run.session
            if selection.get("callable") is not True:
                message = f"`{key.id}` must be a function, defined with `def`."
                return Showing(
                    definition, Verdict("wrong", message, mistake="wrong-form", advice=message), []
                )
            reply = run.session.ask("call", key.id, call, key.draws, clock=clock)
            outcomes.append(replies.outcome(reply, draws=key.draws))
        except Stopped as error:
            # Go on, since the function may be right for other kinds of input.
            stops.append(Outcome("stopped", detail=str(error)))
            outcomes.append(stops[-1])
            if error.slow:
                clock = Clock.of_a_cell(limits, SHARE_AFTER_A_TIMEOUT)
    return Showing(
        definition, judge_function(key, outcomes), outcomes, selection.get("differs") is True
    )


def has_odd_results(key: FunctionKey, outcomes: list[Outcome]) -> bool:
    results = (
        (outcomes[trial.calls[0]].value, trial.criterion.expected)
        for trial in key.trials
        if isinstance(trial.criterion, Close)
    )
    return any(isinstance(got, list) or np.shape(got) != wanted.shape for got, wanted in results)


def best_showing(run: NotebookRun, key: FunctionKey, steps: list[Step]) -> Showing:
    showings = []
    for step in last_and_own(steps, key.id):
        showings.append(try_definition(run, key, Definition(step)))
        if showings[-1].verdict.state != "right" and showings[-1].other_view_differs:
            showings.append(try_definition(run, key, Definition(step, as_defined=False)))
        if showings[-1].verdict.state == "right":
            break
    return max(showings, key=lambda showing: (showing.verdict.fraction, bool(showing.outcomes)))
