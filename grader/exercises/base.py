"""What every kind of exercise declares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from grader.plan import Outline
from grader.student.keys import Key, WrittenKey


class Mistake:
    """A named wrong answer, in one or more forms, and the plain-text hint that it earns.

    `credit` is the share of the marks that it keeps. For a function, `spot(got, expected,
    arguments)` can recognise forms whose values differ from one student to the next.
    """

    def __init__(
        self,
        name: str,
        hint: str,
        *answers: Any,
        credit: float = 0.0,
        spot: Callable[..., Any] | None = None,
    ) -> None:
        if not answers:
            raise ValueError(f"the mistake {name!r} needs at least one answer that makes it")
        if not 0 <= credit < 1:
            raise ValueError(f"the mistake {name!r} needs a credit from 0 up to, not including, 1")
        self.name, self.hint, self.answers = name, hint, answers
        self.credit, self.spot = credit, spot


@dataclass
class Setting:
    """What a key is built from, besides the declaration."""

    rng: np.random.Generator
    public: bool
    pool: list[dict[str, Any]] = field(default_factory=list)
    """The exercise's personal numbers."""
    helpers: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """Right versions of the earlier functions that it uses."""


@dataclass
class Exercise:
    id: str
    title: str
    _: KW_ONLY
    points: float
    mistakes: Sequence[Mistake] = ()
    variations: Sequence[Any] = ()
    """Right answers, written differently from the model."""
    explanation: str = ""
    equivalent: Mapping[str, str] = field(default_factory=dict)
    """Mutants of the model answer that are right too, as the audit names them, each with why."""

    kind: ClassVar[str]

    @property
    def blank(self) -> str:
        """What students find after `name =`."""
        return '"..."'

    def key(self, setting: Setting) -> Key:
        raise NotImplementedError

    def cell_for(self, answer: Any, given: dict[str, Any]) -> str:
        """An answer cell that gives a declared answer, for a student with these numbers."""
        return f"{self.id} = {answer!r}"

    def outline(self, section: str) -> Outline:
        hints = {mistake.name: mistake.hint for mistake in self.mistakes}
        return Outline(
            self.id,
            self.title,
            self.kind,
            float(self.points),
            section,
            hints,
            explanation=self.explanation,
        )


def blank_parts(one: str, parts: Sequence[str]) -> str:
    return f"({', '.join([one] * len(parts))})  # {', '.join(parts)}" if len(parts) > 1 else one


@dataclass(kw_only=True)
class Written(Exercise):
    """An answer in prose, which a person marks against the rubric."""

    rubric: Sequence[tuple[float, str]]

    kind = "written"

    def key(self, setting: Setting) -> Key:
        return WrittenKey(self.id, self.title, self.points)

    def outline(self, section: str) -> Outline:
        # The rubric gives shares, so that reweighting the exercise means changing one number.
        scale = self.points / sum(points for points, _ in self.rubric)
        rubric = tuple((round(points * scale, 2), text) for points, text in self.rubric)
        return replace(super().outline(section), rubric=rubric)
