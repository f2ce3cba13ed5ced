"""A typed formula, or a few, such as a value and the condition under which it holds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from grader.exercises.base import Exercise, Setting, blank_parts
from grader.student.judges.formula import best_reading
from grader.student.keys import FormulaKey, Slip

RANDOM_POINTS = 60
POINTS_PER_EDGE = 3
BESIDE_AN_EDGE = 1e-3

Point = dict[str, float]


def _draw(values: Sequence[float], rng: np.random.Generator) -> float:
    if not isinstance(values, tuple):
        return float(rng.choice(values))
    low, high = values
    return float(min(high, max(low, round(rng.uniform(low, high), 2))))


@dataclass(kw_only=True)
class Formula(Exercise):
    """`reference(**point)` gives each part's value: a number, a bool for a condition, or NaN
    where the question does not say. Answers are strings, or tuples with one for each part.
    """

    variables: Mapping[str, Sequence[float]]
    """For each, a tuple (lowest, highest), or a list or range of its only values."""
    reference: Callable[..., Any]
    edges: Callable[..., Sequence[Point]] | None = None
    """From a point, where the kinks are: `[{"x": 0}]`. Points are put on and beside each."""
    parts: Sequence[str] = ("",)
    banned: Sequence[str] = ()
    """Functions that the answer may not use, because they are the question."""

    kind = "formula"

    @property
    def blank(self) -> str:
        return blank_parts('"..."', self.parts)

    def _in_range(self, point: Point) -> bool:
        return all(
            values[0] <= point[name] <= values[1]
            if isinstance(values, tuple)
            else point[name] in values
            for name, values in self.variables.items()
        )

    def _points(self, rng: np.random.Generator, count: int) -> list[Point]:
        def draw() -> Point:
            return {name: _draw(values, rng) for name, values in self.variables.items()}

        points = [draw() for _ in range(count if self.variables else 1)]
        for base in points[:POINTS_PER_EDGE]:
            for edge in self.edges(**base) if self.edges else ():
                for offset in (-BESIDE_AN_EDGE, BESIDE_AN_EDGE, 0):
                    points.append(base | {name: value + offset for name, value in edge.items()})
        return list(filter(self._in_range, points))

    def _at(self, point: Point) -> list[Any]:
        values = self.reference(**point)
        return list(values) if len(self.parts) > 1 else [values]

    def _expected(self, point: Point) -> np.ndarray:
        """NaN on a jump, so that < and ≤ are both right there."""
        values = np.array(self._at(point), dtype=float)
        for name in point:
            for nudge in (-1e-9, 1e-9):
                if self._in_range(nearby := point | {name: point[name] + nudge}):
                    beside = np.array(self._at(nearby), dtype=float)
                    values[~np.isclose(beside, values, 1e-4, 1e-4)] = np.nan
        return values

    def key(self, setting: Setting, count: int = RANDOM_POINTS) -> FormulaKey:
        points = self._points(setting.rng, count)
        expected = np.array([self._expected(point) for point in points]).T
        if expected.shape[0] != len(self.parts) or np.isnan(expected).all(axis=1).any():
            raise ValueError("the reference must give every part a value at some point")
        key = FormulaKey(
            self.id,
            self.title,
            self.points,
            parts=list(self.parts),
            conditions=[isinstance(value, bool | np.bool_) for value in self._at(points[0])],
            at={name: np.array([point[name] for point in points]) for name in self.variables},
            expected=expected,
            banned=list(self.banned),
            slips=[],
        )
        for mistake in self.mistakes:
            answers = [list(each) if isinstance(each, tuple) else each for each in mistake.answers]
            results = [best_reading(key, answer)[1] for answer in answers]
            key.slips.append(Slip(mistake.name, mistake.hint, results, mistake.credit))
        return key
