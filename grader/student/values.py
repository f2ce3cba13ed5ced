"""Turns whatever an answer is into plain data, and plain data into words."""

from __future__ import annotations

import numbers
from typing import Any

import numpy as np

MOST_ENTRIES = 200_000
MOST_CHARACTERS = 5_000


def plain(value: Any, depth: int = 0) -> Any:
    """None, a string, a number, a float array or a list of these; else {"type": its name}.

    Nothing of the object survives, so one that claims to equal everything gains nothing.
    """
    if value is None or value is ...:
        return None
    if isinstance(value, str):
        return str.__str__(value)[:MOST_CHARACTERS]
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    try:
        if isinstance(value, numbers.Integral) and abs(int(value)) < 10**30:
            return int(value)
        if isinstance(value, (list, tuple, set, frozenset, range)):
            if depth < 4 and len(value) <= MOST_ENTRIES:
                return [plain(item, depth + 1) for item in value]
        elif getattr(value, "free_symbols", None):
            return str(value)[:MOST_CHARACTERS]  # a SymPy expression reads as a formula
        elif hasattr(value, "__array__") or isinstance(value, complex):
            array = np.real_if_close(np.ma.filled(value, np.nan))
            if array.dtype.kind in "US":
                return plain(array.tolist(), depth)
            if array.dtype.kind != "c" and array.size <= MOST_ENTRIES:
                return np.array(array, dtype=float) if array.ndim else float(array)
        elif hasattr(value, "__float__"):
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    return {"type": type(value).__name__[:40]}


def is_blank(value: Any) -> bool:
    """Whether a plain value is still the placeholder, or empty."""
    if isinstance(value, list):
        return all(map(is_blank, value))
    return value is None or (isinstance(value, str) and not value.strip(" .…\n"))


def _numeric(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_numeric, value))
    return isinstance(value, (int, float, np.ndarray))


def as_array(value: Any) -> np.ndarray | None:
    """The numbers in a plain value, if it is a number or a rectangular block of them."""
    try:
        return np.asarray(value, dtype=float) if _numeric(value) else None
    except (ValueError, OverflowError):
        if isinstance(value, list) and all(getattr(item, "size", 1) == 1 for item in value):
            # Single numbers, some of them wrapped in an array.
            items = [item.item() if isinstance(item, np.ndarray) else item for item in value]
            if all(isinstance(item, float) or item == 0 for item in items):
                return np.array(items, dtype=float)
        return None


def show(value: Any) -> str:
    """A short description of a plain value, for a message."""
    if isinstance(value, dict):
        return "a figure" if "axes" in value else f"an object of type {value.get('type')}"[:60]
    if isinstance(value, str):
        return repr(value if len(value) <= 60 else value[:60] + "…")
    array = as_array(value)
    if array is None or isinstance(value, bool):
        return f"{len(value)} separate things" if isinstance(value, list) else repr(value)[:60]
    if array.ndim == 0:
        return f"{float(array) + 0.0:.6g}"
    if 0 < array.size <= 8:
        return "[" + ", ".join(show(row if row.ndim else float(row)) for row in array) + "]"
    return f"an array of shape {array.shape}"


def listing(items: list[str]) -> str:
    """`a`, `a and b`, or `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def show_named(values: dict[str, Any]) -> str:
    return listing([f"{name} = {show(value)}" for name, value in values.items()])
