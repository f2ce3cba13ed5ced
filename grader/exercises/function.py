"""A function that the student writes, or a figure that such a function draws."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from grader.exercises.base import Exercise, Setting
from grader.exercises.code import defining, portable
from grader.student.calls import Call, Portable, invoke
from grader.student.criteria import Close, Criterion, Holds
from grader.student.judges.function import attempt
from grader.student.keys import Attempt, FunctionKey, Slip, Trial


def call(*args: Any, **kwargs: Any) -> Call:
    """Arguments are numbers, strings, lists, arrays or `portable` functions."""
    return Call(list(args), kwargs)


@dataclass
class Case:
    """One call, or several judged together. Cases that share a call object share its result."""

    aspect: str | None
    """A key of `aspects`; None for a probe that carries no marks but tells mistakes apart."""
    calls: Call | Sequence[Call]
    expect: Criterion | None = None
    """By default, `Close` to what the reference returns."""
    blame: str | None = None
    """The mistake that failing this case shows, when nothing more specific does."""
    note: str = ""
    """What is special about the inputs, for the message."""

    @property
    def is_public(self) -> bool:
        return not isinstance(self.expect, Holds) or isinstance(self.expect.test, Portable)


@dataclass(kw_only=True)
class Function(Exercise):
    """`cases(rng)` runs once for the self-check and once, from the course's secret, for marks.

    Answers are source strings or plain functions. They see `np` and the functions in `uses`.
    """

    parameters: Sequence[str]
    aspects: Mapping[str, float]
    """Kinds of input or behaviour, each with its share of the points."""
    cases: Callable[[np.random.Generator], Iterable[Case]]
    reference: Callable[..., Any] | None = None
    uses: Sequence[str] = ()
    """Earlier functions that an answer may call without paying again for their mistakes."""

    kind = "function"
    draws: ClassVar[bool] = False

    def cell_for(self, answer: Any, given: dict[str, Any]) -> str:
        return defining(self.id, answer)

    def _trial(self, case: Case, calls: list[Call]) -> Trial:
        """Adds the case's calls to `calls`, unless they are there already."""
        own = [case.calls] if isinstance(case.calls, Call) else list(case.calls)
        calls += [each for each in dict.fromkeys(own) if each not in calls]
        if case.aspect is not None and case.aspect not in self.aspects:
            raise ValueError(f"a case has the aspect {case.aspect!r}, which `aspects` lacks")
        if case.blame and case.blame not in (mistake.name for mistake in self.mistakes):
            raise ValueError(f"a case blames {case.blame!r}, which `mistakes` lacks")
        expect = case.expect
        if expect is None:
            if self.reference is None:
                raise ValueError("a case without `expect` needs a `reference`")
            outcome = invoke(self.reference, own[0])
            if outcome.kind != "value":
                raise ValueError(f"the reference failed: {outcome.error} {outcome.detail}")
            expect = Close(outcome.value)
        return Trial(
            case.aspect, [calls.index(each) for each in own], expect, case.blame, case.note
        )

    def _namespace(self) -> dict[str, Any]:
        return {"np": np}

    def _attempt(self, key: FunctionKey, answer: Any, setting: Setting) -> Attempt:
        namespace = {**self._namespace(), **setting.helpers}
        exec(self.cell_for(answer, {}), namespace)
        outcomes = [invoke(namespace[self.id], each, draws=self.draws) for each in key.calls]
        for outcome in outcomes:
            outcome.detail = outcome.gist
        return attempt(key, outcomes)

    def key(self, setting: Setting) -> FunctionKey:
        calls: list[Call] = []
        cases = [case for case in self.cases(setting.rng) if case.is_public or not setting.public]
        trials = [self._trial(case, calls) for case in cases]
        tried = {trial.aspect for trial in trials}
        if not setting.public and (untried := set(self.aspects) - tried):
            raise ValueError(f"no case has the aspect {untried.pop()!r}")
        aspects = {name: share for name, share in self.aspects.items() if name in tried}
        key = FunctionKey(
            self.id,
            self.title,
            self.points,
            list(self.parameters),
            aspects,
            calls,
            trials,
            [],
            list(self.uses),
            self.draws,
        )
        for mistake in self.mistakes:
            results = [self._attempt(key, answer, setting) for answer in mistake.answers]
            spot = portable(mistake.spot) if mistake.spot else None
            key.slips.append(Slip(mistake.name, mistake.hint, results, mistake.credit, spot))
        return key


@dataclass(kw_only=True)
class Figure(Function):
    """A function that draws with matplotlib. Answers see `plt` too, and need return nothing."""

    kind = "figure"
    draws = True

    def _namespace(self) -> dict[str, Any]:
        import matplotlib.pyplot as plt

        plt.switch_backend("agg")
        return {"np": np, "plt": plt}
