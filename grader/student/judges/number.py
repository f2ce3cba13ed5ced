"""Judges one number, or a few, worked out by hand."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..formulas.operations import evaluate
from ..formulas.parser import readings
from ..formulas.tokens import Unreadable
from ..keys import UNANSWERED, NumberKey, Variant, Verdict
from ..values import as_array, is_blank, listing, show, show_named

ROUNDED_CREDIT = 0.5


def read_numbers(answer: Any) -> list[float] | None:
    """The numbers in an answer, with NaN for a blank. Arithmetic in a string, "1/7", counts."""
    if is_blank(answer):
        return [np.nan]
    if isinstance(answer, str):
        return [float(evaluate(part, {})) for part in readings(answer, [])[0]]
    if isinstance(answer, list):
        items = [read_numbers(item) for item in answer]
        return None if None in items else [number for item in items for number in item or []]
    array = as_array(answer)
    return None if array is None else array.ravel().tolist()


def matches(got: Any, wanted: Any, tolerance: float) -> np.ndarray:
    """Which parts agree. Zero is not a rounding of anything, so there it must be exact."""
    got, wanted = np.asarray(got), np.asarray(wanted)
    with np.errstate(invalid="ignore"):
        return (got == wanted) | (
            np.abs(got - wanted) <= np.where(wanted, tolerance * (1 + 1e-9), 1e-6)
        )


def _diagnose(
    key: NumberKey, variant: Variant, got: np.ndarray, right: np.ndarray
) -> tuple[str | None, str, float]:
    """The mistake's name, its hint, and the share of the wrong parts' marks that it keeps."""
    expected = np.array(variant.expected)
    candidates = [
        (matches(got, result, key.tolerance), slip)
        for slip in variant.slips
        for result in slip.results
    ]
    if candidates:
        same, slip = max(candidates, key=lambda pair: ((pair[0] & ~right).sum(), pair[0].sum()))
        if (same & ~right).any():
            return slip.name, slip.hint, slip.credit if same.all() else 0.0
    if np.isnan(got[~right]).all():
        return "incomplete", "Fill in every part.", 0.0
    if (right | (matches(got, expected, 5 * key.tolerance) & (got != 0))).all():
        return (
            "rounded",
            "That is close. Keep more digits, and round only at the end.",
            ROUNDED_CREDIT,
        )
    if (right | matches(-got, expected, key.tolerance)).all():
        return "wrong-sign", "The size is right. Follow the sign through each step.", 0.0
    if matches(np.sort(got), np.sort(expected), key.tolerance).all():
        return "wrong-order", f"The order is: {', '.join(key.parts)}.", 0.0
    return None, "Work it again one step at a time, writing down each intermediate value.", 0.0


def judge_number(key: NumberKey, variant: Variant, answer: Any) -> Verdict:
    if is_blank(answer):
        return UNANSWERED
    try:
        numbers = read_numbers(answer)
    except Unreadable as error:
        return Verdict("wrong", f"That cannot be read as a number: {error}", mistake="unreadable")
    if numbers is None or len(numbers) != len(key.parts):
        wanted = (
            f"{len(key.parts)} numbers ({', '.join(key.parts)})" if key.parts[1:] else "one number"
        )
        message = f"This asks for {wanted}, and you gave {show(answer)}. Decimals take a point."
        return Verdict("wrong", message, mistake="wrong-form")
    got = np.array(numbers)
    named = [
        f"{part} = {show(number)}" if part else show(number)
        for part, number in zip(key.parts, numbers, strict=True)
    ]
    setting = f"With {show_named(variant.given)} you" if variant.given else "You"
    said = f"{setting} gave {listing(named)}."
    if variant.expected is None:
        if np.isnan(got).any():
            return Verdict("wrong", f"{said} Fill in every part.", mistake="incomplete")
        return Verdict("recorded", said)
    right = matches(got, variant.expected, key.tolerance)
    if right.all():
        return Verdict("right", said, 1.0)
    mistake, hint, credit = _diagnose(key, variant, got, right)
    wrong = [part for part, good in zip(key.parts, right, strict=True) if not good]
    if key.parts[1:]:
        said += f" Look again at {listing(wrong)}."
    elif not mistake:
        said += " That is not it."
    return Verdict("wrong", f"{said} {hint}", float(np.where(right, 1, credit).mean()), mistake)
