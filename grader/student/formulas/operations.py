"""Everything that a formula can compute, and evaluation at many points at once."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np


class Node(NamedTuple):
    operation: str
    """A key of OPERATIONS, or number or name."""
    operands: tuple[Node, ...] = ()
    text: str = ""


def _median_about_zero(centre: float, radius: float) -> float:
    return sorted((centre - radius, 0.0, centre + radius))[1] if radius >= 0 else math.nan


def _fold(pairwise: Any) -> Callable[..., Any]:
    return lambda *values: functools.reduce(pairwise, values)


COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}
LOGIC: dict[str, Any] = {"and": np.logical_and, "or": np.logical_or, "not": np.logical_not}
FUNCTIONS: dict[str, tuple[Any, int, float]] = {
    # name: (implementation, fewest arguments, most arguments)
    "S": (np.vectorize(_median_about_zero, otypes=[float]), 2, 2),
    "abs": (np.abs, 1, 1),
    "clip": (np.clip, 3, 3),
    "copysign": (np.copysign, 2, 2),
    "cos": (np.cos, 1, 1),
    "exp": (np.exp, 1, 1),
    "heaviside": (np.heaviside, 2, 2),
    "log": (np.log, 1, 1),
    "log10": (np.log10, 1, 1),
    "log1p": (np.log1p, 1, 1),
    "log2": (np.log2, 1, 1),
    "max": (_fold(np.maximum), 2, math.inf),
    "min": (_fold(np.minimum), 2, math.inf),
    "pow": (np.power, 2, 2),
    "sign": (np.sign, 1, 1),
    "sin": (np.sin, 1, 1),
    "sqrt": (np.sqrt, 1, 1),
    "square": (np.square, 1, 1),
    "tan": (np.tan, 1, 1),
    "tanh": (np.tanh, 1, 1),
    "where": (np.where, 3, 3),
}
OPERATIONS: dict[str, Any] = {
    **{"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "negative": np.negative},
    **COMPARISONS,
    **LOGIC,
    **{name: implementation for name, (implementation, _, _) in FUNCTIONS.items()},
}
CONSTANTS = {"e": math.e, "pi": math.pi, "inf": math.inf}


def is_condition(node: Node) -> bool:
    return node.operation in COMPARISONS or node.operation in LOGIC


def _value(node: Node, at: dict[str, Any]) -> np.ndarray:
    if node.operation == "number":
        return np.asarray(float(node.text))
    if node.operation == "name":
        return np.asarray(at[node.text] if node.text in at else CONSTANTS[node.text], dtype=float)
    values = [_value(operand, at) for operand in node.operands]
    result = OPERATIONS[node.operation](*values)
    if node.operation == "*":
        # An indicator switches its factor off, even where that factor is undefined.
        for operand, value in zip(node.operands, values, strict=True):
            if is_condition(operand):
                result = np.where(value, result, 0)
    return np.asarray(result, dtype=float)


def evaluate(node: Node, at: dict[str, Any]) -> np.ndarray:
    """The formula's value at each point. A condition gives 1 or 0, and the undefined NaN."""
    shape = np.broadcast_shapes(*map(np.shape, at.values()))
    with np.errstate(all="ignore"):
        return np.broadcast_to(_value(node, at), shape).copy()
