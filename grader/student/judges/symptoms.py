"""What can be said of a wrong function without knowing the exercise."""

from __future__ import annotations

import numpy as np

from ..calls import Outcome
from ..criteria import Close, Criterion, Curves, Labelled, shaped_like
from ..values import as_array

HINTS = {
    "argument-changed": "Your function alters an argument, so the caller's data is spoiled. "
    "Work on a copy: `a += b` and `a[i] = b` both change a in place.",
    "constant-factor": "Every entry is off by the same factor. Look for a lost or extra one.",
    "constant-term": "Every entry is off by the same amount. Look for a lost or extra term.",
    "diverges": "The iteration diverges: its numbers grow without bound, so it was stopped. "
    "Check the direction and the length of a step.",
    "extra-values": "Return only what the exercise asks for, as one array or number.",
    "fractions-lost": "The fractions have been cut off. An array made like an array of integers "
    "holds integers only, and `//` rounds down.",
    "left-unfilled": "Some entries are right, and the rest are still 0. Does your loop reach "
    "them all, or return too soon?",
    "library-shortcut": "This exercise asks you to write the method yourself, with numpy.",
    "missing-labels": "Label both axes, and name the curves in a legend where there are several.",
    "no-return": "Nothing came back. Is there a `return` on every path, outside any loop?",
    "not-finite": "It holds NaN or infinity. Look for 0/0, the log of a number that is not "
    "positive, or such a value multiplied by a mask.",
    "nothing-drawn": "Nothing was drawn. Make the figure inside the function.",
    "raises-error": "Run that call yourself and read the last line of the traceback.",
    "some-signs-wrong": "The sizes are right, but some signs are not.",
    "stopped": "Look for a loop that never ends, or an array that keeps growing.",
    "transposed": "The entries are there, but rows and columns are swapped.",
    "unfinished": "Delete the line `raise NotImplementedError`, here or in your helper.",
    "wrong-curves": "The curves that the exercise asks for are not all there. "
    "Check what goes on each axis.",
    "wrong-order": "The entries are right, but in the wrong places. Check how you sort, index or "
    "reshape.",
    "wrong-shape": "That is not the shape that the exercise asks for. Print the shape of each "
    "intermediate array: a column and a row broadcast into a matrix.",
    "wrong-sign": "The sizes are right, but every sign is wrong.",
}
BY_KIND = {
    "diverged": "diverges",
    "error": "raises-error",
    "stopped": "stopped",
    "unanswered": "unfinished",
    "unavailable": "raises-error",
    "withheld": "library-shortcut",
}


def symptom(criterion: Criterion, outcome: Outcome) -> str | None:
    """A key of HINTS for an outcome that fails the criterion, if one fits."""
    value = outcome.value
    if outcome.kind != "value":
        return BY_KIND[outcome.kind]
    if isinstance(value, dict) and "axes" in value:
        if not any(axes["curves"] or axes["contours"] for axes in value["axes"]):
            return "nothing-drawn"
        return {Curves: "wrong-curves", Labelled: "missing-labels"}.get(type(criterion))
    if value is None:
        return "no-return"
    array = as_array(value)
    if array is None:
        return "extra-values"
    if not np.isfinite(array).all():
        return "not-finite"
    if not isinstance(criterion, Close):
        return None
    got = shaped_like(array, criterion.expected)
    if criterion.met([array.T]):
        return "transposed"
    return "wrong-shape" if got is None else _pattern(criterion, got)


def _pattern(criterion: Close, got: np.ndarray) -> str | None:
    """A simple relation between wrong values of the right shape and the right ones."""
    expected = criterion.expected
    if criterion.met([-got]):
        return "wrong-sign"
    if np.count_nonzero(expected) < 2 or not got.any():
        return None
    factor = np.abs(expected).max() / np.abs(got).max()
    if abs(factor - 1) > 0.01 and criterion.met([factor * got]):
        return "constant-factor"
    if np.array_equal(got, np.trunc(expected)) or np.array_equal(got, np.floor(expected)):
        return "fractions-lost"
    if criterion.through is not None:
        return None
    reordered = np.empty(got.size)
    reordered[np.argsort(expected, axis=None)] = np.sort(got, axis=None)
    repairs = {
        "some-signs-wrong": np.copysign(got, expected),
        "wrong-order": reordered.reshape(got.shape),
        "left-unfilled": np.where(got == 0, expected, got),
    }
    shift = np.mean(expected - got)
    if abs(shift) > 0.01 * np.abs(expected).max() and np.ptp(expected):
        repairs["constant-term"] = got + shift
    return next((name for name, repaired in repairs.items() if criterion.met([repaired])), None)
