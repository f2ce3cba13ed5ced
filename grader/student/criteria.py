"""What a returned value must satisfy. Each criterion sees plain data only."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .calls import Portable
from .values import as_array


def shaped_like(value: Any, model: np.ndarray) -> np.ndarray | None:
    """The value in the model's shape. Axes of length 1 may differ; nothing is broadcast."""
    array = as_array(value)
    if array is None or array.squeeze().shape != model.squeeze().shape:
        return None
    return array.reshape(model.shape)


class Criterion:
    def met(self, values: list[Any]) -> bool:
        """`values` has what each of the case's calls returned."""
        raise NotImplementedError

    def alike(self, one: list[Any], other: list[Any]) -> bool | None:
        """Whether two wrong results are wrong in the same way; None if that cannot be told."""
        return None


@dataclass
class Close(Criterion):
    """Each entry is within `atol + rtol * |expected|`, of this value or of an alternative."""

    expected: Any
    rtol: float = 1e-6
    atol: float = 1e-9
    alternatives: list[Any] = field(default_factory=list)
    exact_zeros: bool = False
    """Where the expected entry is 0, nearly 0 will not do."""
    through: Any = None
    """A matrix to apply to both sides first, to compare fitted values and not coefficients."""

    def __post_init__(self) -> None:
        self.expected = np.asarray(self.expected, dtype=float)

    def _agree(self, got: np.ndarray, wanted: np.ndarray, *, equal_nan: bool = False) -> bool:
        with np.errstate(all="ignore"):
            if self.through is not None and got.shape == self.expected.shape:
                got, wanted = self.through @ got, self.through @ wanted
            near = np.abs(got - wanted) <= self.atol + self.rtol * np.abs(wanted)
        if equal_nan:
            near = np.where(
                np.isfinite(got) & np.isfinite(wanted),
                near,
                np.isfinite(got) == np.isfinite(wanted),
            )
        return bool(near.all())

    def met(self, values: list[Any]) -> bool:
        got = shaped_like(values[0], self.expected)
        if got is None or (self.exact_zeros and got[self.expected == 0].any()):
            return False
        return any(
            self._agree(got, np.asarray(each)) for each in (self.expected, *self.alternatives)
        )

    def alike(self, one: list[Any], other: list[Any]) -> bool | None:
        theirs = as_array(other[0])
        if theirs is None:
            return None if as_array(one[0]) is None else False
        if shaped_like(theirs, self.expected) is not None:
            theirs = theirs.reshape(self.expected.shape)
        mine = shaped_like(one[0], theirs)
        if mine is None or not self._agree(mine, theirs, equal_nan=True):
            return False
        # Many different mistakes end in all zeros or all NaN.
        return True if np.nan_to_num(theirs, posinf=0, neginf=0).any() else None


@dataclass
class Holds(Criterion):
    """`test(*results)` is true. With a `shape`, it only ever sees finite arrays of that shape.

    A case whose test is not portable stays out of the students' self-check.
    """

    test: Portable | Callable[..., Any]
    shape: Any = None
    """One shape for every call of the case, or a list with the shape of each."""

    def met(self, values: list[Any]) -> bool:
        if self.shape is not None:
            several = len(self.shape) > 0 and isinstance(self.shape[0], (list, tuple))
            shapes = self.shape if several else [self.shape] * len(values)
            values = [
                shaped_like(value, np.empty(shape))
                for value, shape in zip(values, shapes, strict=True)
            ]
            if any(array is None or not np.isfinite(array).all() for array in values):
                return False
        test = self.test.function() if isinstance(self.test, Portable) else self.test
        with np.errstate(all="ignore"):
            return bool(test(*values))


def _in_order(curve: np.ndarray) -> np.ndarray:
    return curve[np.lexsort(np.round(curve.T[::-1], 9))]


def _same_curve(one: np.ndarray, other: np.ndarray) -> bool:
    return one.shape == other.shape and np.allclose(
        _in_order(one), _in_order(other), 1e-6, 1e-9, True
    )


def _curves(figure: dict[str, Any]) -> list[np.ndarray]:
    return [curve for axes in figure["axes"] for curve in axes["curves"]]


@dataclass
class Curves(Criterion):
    """The figure shows each (x, y), as a line or as points, in any order, among anything else.

    On an axis named in `log`, a logarithmic scale and plotted logarithms both count. With
    `log_required` false, so do the plain values on a linear scale. `not_named` is a pattern for
    the legend entries that belong to other curves.
    """

    curves: list[Any]
    log: str = ""
    log_required: bool = True
    not_named: str = ""

    def _readings(self, values: np.ndarray, axis: str, scale: str) -> list[np.ndarray]:
        if axis not in self.log or scale != "linear":
            return [values]
        with np.errstate(all="ignore"):
            logs = [sign * log(values) for log in (np.log, np.log10, np.log2) for sign in (1, -1)]
        return logs if self.log_required else [values, *logs]

    def _shown(self, x: np.ndarray, y: np.ndarray, axes: dict[str, Any]) -> bool:
        return any(
            _same_curve(curve, np.column_stack([across, up]))
            for across in self._readings(x, "x", axes["xscale"])
            for up in self._readings(y, "y", axes["yscale"])
            for curve, name in zip(axes["curves"], axes["names"], strict=True)
            if not (self.not_named and re.search(self.not_named, name, re.IGNORECASE))
        )

    def met(self, values: list[Any]) -> bool:
        return all(
            any(self._shown(np.asarray(x), np.asarray(y), axes) for axes in values[0]["axes"])
            for x, y in self.curves
        )

    def alike(self, one: list[Any], other: list[Any]) -> bool | None:
        mine, theirs = _curves(one[0]), _curves(other[0])
        if not theirs:
            return False if mine else None
        shown = all(any(_same_curve(curve, each) for each in mine) for curve in theirs)
        # With extra curves on my side, the match is suggestive only.
        return shown and (True if len(mine) == len(theirs) else None)


@dataclass
class Labelled(Criterion):
    """Something is drawn, both axes are labelled, and at least `legend` curves are named."""

    legend: int = 0

    def met(self, values: list[Any]) -> bool:
        panels = [axes for axes in values[0]["axes"] if axes["curves"] or axes["contours"]]
        return (
            any(axes["xlabel"].strip() for axes in panels)
            and any(axes["ylabel"].strip() for axes in panels)
            and sum(len(axes["legend"]) + len(axes["texts"]) for axes in panels) >= self.legend
        )
