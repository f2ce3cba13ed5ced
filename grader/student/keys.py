"""Keys: all that the judge needs to mark an exercise, computed beforehand from its declaration."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from .calls import Call, Outcome, Portable
from .criteria import Close, Criterion, Curves, Holds, Labelled


@dataclass
class Verdict:
    state: str
    """right, wrong, unanswered, or recorded: well formed, but this key cannot tell more."""
    message: str
    fraction: float = 0.0
    mistake: str | None = None
    latex: str | None = None
    call: int | None = None
    """Which of a function's calls the message is about."""
    advice: str = ""
    """The part of the message that quotes neither an input nor the student's code."""


UNANSWERED = Verdict("unanswered", "Not answered.")


@dataclass
class Slip:
    """A named mistake, and what each way of making it gives on the key's inputs."""

    name: str
    hint: str
    results: list[Any]
    credit: float = 0.0
    spot: Portable | None = None


@dataclass
class Key:
    id: str
    title: str
    points: float


@dataclass
class WrittenKey(Key):
    """Only so that a student's summary can list the exercise."""


@dataclass
class Variant:
    given: dict[str, Any]
    expected: list[float] | None = None
    slips: list[Slip] = field(default_factory=list)


@dataclass
class NumberKey(Key):
    parts: list[str]
    tolerance: float
    variants: list[Variant]
    personal: bool


@dataclass
class ChoiceKey(Key):
    options: str
    several: bool
    expected: str | None
    slips: list[Slip]


@dataclass
class FormulaKey(Key):
    parts: list[str]
    conditions: list[bool]
    at: dict[str, Any]
    """The value of each variable at each point."""
    expected: Any
    """By part and point. NaN where the question does not say."""
    banned: list[str]
    slips: list[Slip]


@dataclass
class Trial:
    aspect: str | None
    """None for a trial that only helps to tell mistakes apart."""
    calls: list[int]
    criterion: Criterion
    blame: str | None
    note: str


@dataclass
class Attempt:
    """How one function did on a key: the outcome of each call, and which trials it passed."""

    outcomes: list[Outcome]
    passed: list[bool]


@dataclass
class FunctionKey(Key):
    parameters: list[str]
    aspects: dict[str, float]
    calls: list[Call]
    trials: list[Trial]
    slips: list[Slip]
    uses: list[str]
    draws: bool


KEY_TYPES = (
    *(Attempt, Call, Outcome, Portable, Slip, Trial, Variant),
    *(Close, Curves, Holds, Labelled),
    *(ChoiceKey, FormulaKey, FunctionKey, NumberKey, WrittenKey),
)
