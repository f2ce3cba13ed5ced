"""Turns what a child says into values that the judge can handle without surprises."""

from typing import Any

import numpy as np

from grader.student.calls import Outcome
from grader.student.values import as_array

KINDS = ("value", "error", "unanswered", "diverged", "withheld", "unavailable")
MOST_ITEMS = 2000
UNUSABLE = {"type": "unusable result"}


def text(value: Any, most: int = 400) -> str:
    return value[:most].encode(errors="replace").decode() if isinstance(value, str) else ""


def items(value: Any, kind: type) -> list[Any]:
    return (
        [each for each in value[:MOST_ITEMS] if isinstance(each, kind)]
        if isinstance(value, list)
        else []
    )


def _points(values: Any) -> list[np.ndarray]:
    return [each.astype(float) for each in items(values, np.ndarray) if each.shape[1:] == (2,)]


def _axes(described: dict[str, Any]) -> dict[str, Any]:
    contours = [
        {"levels": items(each.get("levels"), float), "points": points}
        for each in items(described.get("contours"), dict)
        for points in _points([each.get("points")])
    ]
    curves = _points(described.get("curves"))
    return {
        "curves": curves,
        "names": [*items(described.get("names"), str), *[""] * len(curves)][: len(curves)],
        "contours": contours,
        **{name: text(described.get(name)) for name in ("xscale", "yscale", "xlabel", "ylabel")},
        **{name: items(described.get(name), str) for name in ("legend", "texts")},
    }


def value(received: Any, depth: int = 0) -> Any:
    """The same shapes as `values.plain` gives, however the child was tampered with."""
    if isinstance(received, list):
        # A long list is of use only as a block of numbers.
        if len(received) > 20 or depth > 1:
            try:
                block = as_array(received)
            except RecursionError:
                block = None
            return UNUSABLE if block is None else block
        return [value(each, depth + 1) for each in received]
    if isinstance(received, dict):
        return {"type": text(received.get("type"), 40)}
    if isinstance(received, int) and abs(received) >= 10**30:
        return UNUSABLE
    return text(received, 5000) if isinstance(received, str) else received


def outcome(reply: Any, *, draws: bool = False) -> Outcome:
    reply = reply if isinstance(reply, dict) else {}
    kind, received = text(reply.get("kind")), reply.get("value")
    if draws:
        described = items(received.get("axes"), dict) if isinstance(received, dict) else []
        result: Any = {"axes": list(map(_axes, described[:50]))}
    else:
        result = value(received)
    return Outcome(
        kind if kind in KINDS else "error",
        result,
        text(reply.get("error"), 60),
        text(reply.get("detail")),
        items(reply.get("changed"), int),
    )
