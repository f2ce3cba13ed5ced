"""Marks one notebook.

Hidden inputs and quoted output never meet in one process: the marking run is never quoted, and
the run that explains a wrong function sees public inputs only.
"""

import math
import re
from typing import Any

from grader.engine.answers import (
    Showing,
    best_showing,
    candidates,
    has_odd_results,
    last_and_own,
    read_value,
    try_definition,
)
from grader.engine.notebook_run import NotebookRun, Script
from grader.engine.schedule import Step
from grader.plan import STUDENT_ID
from grader.results import Mark, Result
from grader.student.calls import Outcome
from grader.student.judges.choice import judge_choice
from grader.student.judges.formula import judge_formula
from grader.student.judges.number import judge_number, matches, read_numbers
from grader.student.keys import (
    UNANSWERED,
    ChoiceKey,
    FormulaKey,
    FunctionKey,
    Key,
    NumberKey,
    Verdict,
)
from grader.student.personal import normal_id, variant_of
from grader.student.values import listing

ILL_FORMED = ("wrong-form", "unreadable")
ONLY_HIDDEN = "It passes the self-check's examples, but not other inputs of the same kinds."
MOST_CELL_NOTES = 20


def describe(number: int, problem: Outcome) -> str:
    if problem.kind == "stopped":
        return f"Cell {number} {problem.detail}, so that statement was skipped."
    return f"Cell {number} raised {problem.error}: {problem.detail.lstrip(', ') or 'no message'}."


class Marking:
    """Fills in `result` as it goes, so that what was decided survives running out of time."""

    def __init__(self, script: Script, result: Result, keys: list[Key]) -> None:
        self.keys = keys
        self.script, self.result, self.plan = script, result, script.plan
        self.problems: dict[int, list[Outcome]] = {}
        self.wrong_functions: dict[str, Showing] = {}
        self.odd_helpers: set[str] = set()
        """Right functions whose results come as a list, or in a shape that may trip a caller."""
        self.settled: set[str] = set()
        """The wrong functions that follow-through marking has finished with."""
        self.answer_cells: set[int] = set()

    def mark_all(self) -> None:
        with NotebookRun(self.script) as run:
            self._note_cells(run)
            typed = [
                normal_id(read_value(run, STUDENT_ID, step))
                for step in candidates(run, STUDENT_ID)[:5]
            ]
            self.result.typed_id = next(filter(None, typed), None)
            # Values are quoted, so they are all read before the first hidden call.
            for key in sorted(self.keys, key=lambda key: isinstance(key, FunctionKey)):
                self._mark(run, key)
            self.result.extra_cells += [
                ("code", step.source)
                for step in run.schedule.steps
                if not step.given
                and step.number not in self.answer_cells
                and STUDENT_ID not in step.binds
                and step.source.strip()
            ]
        explain = []
        for name in self.wrong_functions:
            explain += [] if self._follow_through(name) else [name]
            self.settled.add(name)
        with NotebookRun(self.script) as run:
            for name in explain:
                self._explain(run, name)

    def give_up(self) -> None:
        """Out of time: a function that follow-through might have saved is left to a person too."""
        for name in self.wrong_functions.keys() - self.settled:
            self._refer(self.plan.keys[name], "the time ran out before it was fully tried.")
        slow = [describe(number, each[0]) for number, each in self.script.problems.items()]
        self.result.notes += [
            note for note in slow[:MOST_CELL_NOTES] if note not in self.result.notes
        ]
        if any(self.result.marks[key.id].score is None for key in self.keys):
            self.result.review.append("The notebook as a whole ran past its time limit.")

    def _note_cells(self, run: NotebookRun) -> None:
        _ = run.session
        for found in (self.script.problems, run.failures):
            for number, problems in found.items():
                self.problems.setdefault(number, []).extend(problems)
        given = {step.number for step in run.schedule.steps if step.given}
        notes = [
            describe(number, problems[0])
            for number, problems in sorted(self.problems.items())
            if number not in given
        ]
        self.result.notes += notes[:MOST_CELL_NOTES]

    def _record(self, key: Key, verdict: Verdict, step: Step | None = None) -> Mark:
        mark = self.result.marks[key.id]
        # Rounded down, so that a flawed answer never shows full marks.
        mark.score = (
            key.points
            if verdict.state == "right"
            else math.floor(100 * key.points * verdict.fraction + 1e-6) / 100
        )
        mark.message, mark.mistake, mark.latex = verdict.message, verdict.mistake, verdict.latex
        mark.right = verdict.state == "right"
        if step:
            mark.answer = step.source
            self.answer_cells.add(step.number)
        return mark

    def _refer(self, key: Key, reason: str) -> None:
        """Leaves the score to a person."""
        if key.points:
            mark = self.result.marks[key.id]
            mark.score, mark.mistake = None, None
            mark.message = f"A person will mark this: {reason}"
            self.result.review.append(f"{key.id}: {reason}")

    def _mark(self, run: NotebookRun, key: Key) -> None:
        steps = candidates(run, key.id)
        if not steps:
            self._mark_absent(run, key)
        elif isinstance(key, FunctionKey):
            showing = best_showing(run, key, steps)
            if showing.verdict.state == "wrong":
                self.wrong_functions[key.id] = showing
                showing.verdict.message = showing.verdict.advice
            elif has_odd_results(key, showing.outcomes):
                self.odd_helpers.add(key.id)
            self._record(key, showing.verdict, showing.definition.step)
        elif isinstance(key, FormulaKey):
            self._mark_formula(run, key, steps)
        else:
            self._mark_hand_answer(run, key, steps)

    def _mark_absent(self, run: NotebookRun, key: Key) -> None:
        defines = re.compile(rf"^\s*(def\s+{key.id}\b|{key.id}\s*=)", re.MULTILINE)
        tries = [
            step
            for step in run.schedule.steps
            if not step.given and (step.origin == key.id or defines.search(step.source))
        ]
        failed = [step for step in tries if self.problems.get(step.number)]
        if not failed:
            stub = not tries or any(defines.search(step.source) for step in tries)
            message = (
                f"Cell {tries[-1].number} does not define `{key.id}`. Keep that exact name."
                if not stub
                else ""
            )
            self._record(
                key,
                UNANSWERED if stub else Verdict("wrong", message, mistake="wrong-name"),
                tries[-1] if tries else None,
            )
            return
        step = failed[-1]
        problem = self.problems[step.number][-1]
        message = f"{describe(step.number, problem)} That left `{key.id}` undefined."
        self._record(key, Verdict("wrong", message, mistake="cell-failed"), step)
        kinds = ("unavailable",) if isinstance(key, FunctionKey) else ("unavailable", "withheld")
        self._refer_if_lacking_a_package(run, key, step, kinds)

    def _refer_if_lacking_a_package(
        self, run: NotebookRun, key: Key, step: Step, kinds: tuple[str, ...]
    ) -> None:
        for each in run.schedule.behind([step]):
            for problem in self.problems.get(each.number, []):
                if problem.kind in kinds:
                    self._refer(
                        key, f"it needs something that the grader lacks ({problem.detail})."
                    )
                    return

    def _mark_formula(self, run: NotebookRun, key: FormulaKey, steps: list[Step]) -> None:
        answers = [(step, read_value(run, key.id, step)) for step in last_and_own(steps, key.id)]
        judged = [(judge_formula(key, answer), step, answer) for step, answer in answers]
        verdict, step, answer = max(
            judged, key=lambda each: (each[0].fraction, each[0].latex is not None)
        )
        if verdict.advice:
            public_key = self.plan.public_keys[key.id]
            assert isinstance(public_key, FormulaKey)
            public = judge_formula(public_key, answer)
            quotable = public.advice and public.mistake == verdict.mistake
            verdict.message = (
                public.message if quotable else f"It is wrong at some points. {verdict.advice}"
            )
        self._record(key, verdict, step)

    def _mark_hand_answer(self, run: NotebookRun, key: Key, steps: list[Step]) -> None:
        """The last well-formed value counts: these cannot be checked, so there is one chance."""
        student = self.result.typed_id or normal_id(self.script.student) or ""
        variant = (
            variant_of(student, key.id, len(key.variants)) if isinstance(key, NumberKey) else 0
        )

        def judge(answer: Any) -> Verdict:
            if isinstance(key, ChoiceKey):
                return judge_choice(key, answer)
            assert isinstance(key, NumberKey)
            return judge_number(key, key.variants[variant], answer)

        answers = [(step, read_value(run, key.id, step)) for step in steps[:5]]
        judged = [(judge(answer), step, answer) for step, answer in answers]
        verdict, step, answer = min(
            judged, key=lambda each: (each[0] is UNANSWERED, each[0].mistake in ILL_FORMED)
        )
        mark = self._record(key, verdict, step)
        if not (isinstance(key, NumberKey) and key.personal):
            return
        mark.variant = variant
        if verdict.state == "wrong" and verdict.mistake not in ILL_FORMED:
            numbers = read_numbers(answer)
            mark.right_for = [
                place
                for place, each in enumerate(key.variants)
                if matches(numbers, each.expected, key.tolerance).all()
            ]
            if self.result.typed_id is None:
                self._refer(key, "the notebook has no student_id, so its numbers are unknown.")

    def _follow_through(self, name: str) -> bool:
        """Marks a wrong function again with right helpers. True if that settles it."""
        key, showing = self.plan.keys[name], self.wrong_functions[name]
        assert isinstance(key, FunctionKey) and self.script.schedule
        reads = {
            each
            for step in self.script.schedule.behind([showing.definition.step])
            for each in step.reads | step.binds
        }
        wrong = [each for each in key.uses if each in reads and not self._right_unaided(each)]
        if not wrong:
            return False
        with NotebookRun(self.script, wrong) as run:
            verdict = try_definition(run, key, showing.definition).verdict
        if verdict.fraction < showing.verdict.fraction:
            return False
        helpers = listing([f"`{each}`" for each in wrong])
        if verdict.state == "right" and self.odd_helpers.issuperset(wrong):
            verdict.message = f"Right, given arrays of the usual shape from {helpers}."
        elif verdict.state == "right":
            verdict.message = f"Right, given a correct {helpers}. That slip costs marks only once."
        elif (
            verdict.mistake == showing.verdict.mistake
            and verdict.fraction == showing.verdict.fraction
        ):
            return False
        else:
            verdict.message = f"Even with a correct {helpers} it is not right. {verdict.advice}"
        self._record(key, verdict)
        return True

    def _right_unaided(self, name: str) -> bool:
        doubtful = name in self.wrong_functions or name in self.odd_helpers
        return self.result.marks[name].right and not doubtful

    def _explain(self, run: NotebookRun, name: str) -> None:
        key, hidden, mark = (
            self.plan.public_keys[name],
            self.wrong_functions[name],
            self.result.marks[name],
        )
        assert isinstance(key, FunctionKey)
        if not hidden.outcomes:
            return
        if hidden.verdict.mistake == "stopped":
            # Running it again would only spend the time limit twice.
            stop = next(each for each in hidden.outcomes if each.kind == "stopped")
            cell = hidden.definition.step.number
            mark.message = f"Your function in cell {cell} {stop.detail}. {hidden.verdict.advice}"
            return
        public = try_definition(run, key, hidden.definition)
        if public.verdict.state != "wrong":
            mark.message = f"{ONLY_HIDDEN} {hidden.verdict.advice}"
        elif public.verdict.mistake or not hidden.verdict.mistake:
            mark.message, mark.mistake = public.verdict.message, public.verdict.mistake
        else:
            mark.message = public.verdict.message.replace(
                public.verdict.advice, hidden.verdict.advice
            )
        for outcome in public.outcomes:
            if outcome.kind == "unavailable":
                return self._refer(
                    key, f"it needs something that the grader lacks ({outcome.detail})."
                )
            if outcome.error == "NameError":
                broken = [
                    step
                    for step in run.schedule.behind([hidden.definition.step])
                    if self.problems.get(step.number)
                ]
                mark.message += "".join(
                    f" {describe(step.number, self.problems[step.number][0])}"
                    for step in broken[:1]
                )
                return self._refer_if_lacking_a_package(
                    run, key, hidden.definition.step, ("unavailable",)
                )
