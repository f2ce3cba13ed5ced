"""One or a few numbers worked out by hand, perhaps from personal numbers."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from grader.exercises.base import Exercise, Setting, blank_parts
from grader.student.keys import NumberKey, Slip, Variant

POOL_SIZE = 40
SMALLEST_POOL = 8
MOST_DRAWS = 5000
SEPARATION = 10
"""In tolerances: how far apart the right answer and the mistakes lie in every variant."""


@dataclass(kw_only=True)
class Number(Exercise):
    """`reference(**given)` is the answer. A mistake's answers are such functions, or constants.

    `given` is fixed, or a function that draws personal numbers from a random generator, and
    may return None to draw again. Only practice, worth 0 points, is checked at once.
    """

    reference: Callable[..., Any]
    given: Mapping[str, Any] | Callable[[np.random.Generator], Mapping[str, Any] | None] = field(
        default_factory=dict
    )
    parts: Sequence[str] = ("",)
    """A short label for each number, where there are several. Each has an equal share."""
    tolerance: float = 1e-3

    kind = "number"

    @property
    def personal(self) -> bool:
        return callable(self.given)

    @property
    def blank(self) -> str:
        return blank_parts("...", self.parts)

    def _numbers(self, answer: Any, given: Mapping[str, Any]) -> list[float]:
        numbers = np.asarray(answer(**given) if callable(answer) else answer, dtype=float).ravel()
        if numbers.size != len(self.parts):
            raise ValueError(f"an answer has {numbers.size} numbers for {len(self.parts)} parts")
        return numbers.tolist()

    def _variant(self, given: Mapping[str, Any]) -> Variant:
        slips = [
            Slip(
                each.name,
                each.hint,
                [self._numbers(answer, given) for answer in each.answers],
                each.credit,
            )
            for each in self.mistakes
        ]
        return Variant(dict(given), self._numbers(self.reference, given), slips)

    def _tells_mistakes_apart(self, given: Mapping[str, Any]) -> bool:
        try:
            with np.errstate(all="ignore"):
                variant = self._variant(given)
        except ZeroDivisionError:
            return False
        groups: list[list[Any]] = [[variant.expected], *(slip.results for slip in variant.slips)]
        return all(np.isfinite(group).all() for group in groups) and all(
            np.abs(np.subtract(one, other)).max() > SEPARATION * self.tolerance
            for first, second in itertools.combinations(groups, 2)
            for one, other in itertools.product(first, second)
        )

    def draw_pool(self, rng: np.random.Generator) -> list[dict[str, Any]]:
        pool: list[dict[str, Any]] = []
        assert callable(self.given)
        for _ in range(MOST_DRAWS):
            drawn = self.given(rng) or {}
            given = {name: np.asarray(value).tolist() for name, value in drawn.items()}
            if given and given not in pool and self._tells_mistakes_apart(given):
                pool.append(given)
                if len(pool) == POOL_SIZE:
                    break
        if len(pool) < SMALLEST_POOL:
            raise ValueError(
                f"only {len(pool)} draws of `given` keep the right answer and all the mistakes "
                "apart; widen the ranges, or merge mistakes that coincide"
            )
        return pool

    def key(self, setting: Setting) -> NumberKey:
        pool = setting.pool if callable(self.given) else [dict(self.given)]
        secret = setting.public and self.points > 0
        variants = [Variant(given) if secret else self._variant(given) for given in pool]
        return NumberKey(
            self.id,
            self.title,
            self.points,
            list(self.parts),
            self.tolerance,
            variants,
            self.personal,
        )

    def cell_for(self, answer: Any, given: dict[str, Any]) -> str:
        if isinstance(answer, str):
            return super().cell_for(answer, given)
        numbers = self._numbers(answer, given)
        return super().cell_for(tuple(numbers) if numbers[1:] else numbers[0], given)
