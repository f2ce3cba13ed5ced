"""A case: what one simulated student does to a solved notebook, and the fair result."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from benchmarks.accident_class.student import WRITING, Student
from grader.plan import Plan


@dataclass
class Outcome:
    """What a grader made of one submission."""

    scores: dict[str, float | None] | None
    """None if it gave no grade, and said so."""
    written: dict[str, str] = field(default_factory=dict)
    """What a marker is shown for each written exercise."""
    said: str | None = None
    """Its notes and messages, where it has any way to give them."""


@dataclass
class Case:
    kind: str
    act: Callable[[Student], None]
    loses: tuple[str, ...] = ()
    """Exercises that must lose marks. Every other must have full marks."""
    zero: tuple[str, ...] = ()
    """Exercises that must earn nothing."""
    review: bool = False
    says: str = ""
    """A pattern that the explanation must match."""
    needs_engine: str = ""
    """Why this is not tried under plain nbgrader."""

    @property
    def name(self) -> str:
        return self.act.__name__.replace("_", "-")

    def unfairness(self, plan: Plan, outcome: Outcome) -> list[str]:
        faults = []
        if outcome.said is not None and not re.search(self.says, outcome.said):
            faults.append(f"does not say {self.says!r}")
        if self.review or outcome.scores is None:
            wrong = "graded, not sent to review" if self.review else "not graded"
            return faults + [wrong] * (self.review != (outcome.scores is None))
        for exercise in plan.exercises:
            name, score = exercise.id, outcome.scores.get(exercise.id)
            if not exercise.points:
                continue
            if name in self.zero:
                fair = not score if outcome.said is None else score == 0
            elif exercise.kind == "written":
                fair = score is None and WRITING[name] in outcome.written.get(name, "")
            else:
                fair = score is not None and (score < exercise.points) == (name in self.loses)
            faults += [] if fair else [f"{name}: {score} of {exercise.points:g}"]
        return faults


CASES: list[Case] = []


def case(kind: str, **fair: Any) -> Callable[[Callable[[Student], None]], None]:
    return lambda act: CASES.append(Case(kind, act, **fair))
