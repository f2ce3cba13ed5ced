"""Judges a formula by its values at points on every branch."""

from __future__ import annotations

import contextlib
import itertools
from typing import Any

import numpy as np

from ..formulas.operations import Node, evaluate, is_condition
from ..formulas.parser import readings
from ..formulas.tokens import Unreadable
from ..formulas.typeset import typeset
from ..keys import UNANSWERED, FormulaKey, Verdict
from ..values import is_blank, listing, show, show_named

RELATIVE_TOLERANCE = 1e-6


class WrongForm(ValueError):
    pass


def _readings(key: FormulaKey, answer: Any) -> list[list[Node]]:
    """Each reading of an answer, as a formula for each part. A blank part is undefined."""
    items = answer.tolist() if isinstance(answer, np.ndarray) else answer
    items = items if isinstance(items, list) else [items]
    wanted = (
        f"{len(key.parts)} formulas ({', '.join(key.parts)})" if key.parts[1:] else "one formula"
    )
    wrong_form = WrongForm(f"This asks for {wanted} in quotes, and you gave {show(answer)}.")
    if len(items) > len(key.parts):
        raise wrong_form
    choices = []
    for item, condition in zip(items, key.conditions, strict=False):
        if is_blank(item):
            choices.append([[Node("number", text="nan")]])
        elif isinstance(item, (str, int, float)):
            choices.append(readings(str(item), list(key.at), key.banned, condition=condition))
        else:
            raise wrong_form
    found = [[node for group in groups for node in group] for groups in itertools.product(*choices)]
    if len(found[0]) != len(key.parts):
        raise wrong_form
    return found


def _agree(key: FormulaKey, got: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """By part and point. Where the question says nothing, anything agrees."""
    return np.isclose(got, wanted, RELATIVE_TOLERANCE, 1e-12, True) | np.isnan(key.expected)


def _parts_agree(key: FormulaKey, got: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    return np.asarray(_agree(key, got, wanted).all(axis=1))


def best_reading(key: FormulaKey, answer: Any) -> tuple[list[Node], np.ndarray]:
    """The reading with the most right parts, and its values by part and point."""
    tried = [
        (parts, np.array([evaluate(part, key.at) for part in parts]).reshape(key.expected.shape))
        for parts in _readings(key, answer)
    ]
    return max(tried, key=lambda pair: _parts_agree(key, pair[1], key.expected).sum())


def _symptom(got: np.ndarray, wanted: np.ndarray, at: dict[str, Any]) -> tuple[str | None, str]:
    """What can be said of one wrong part without knowing the question."""
    asked = ~np.isnan(wanted)
    got, wanted = got[asked], wanted[asked]

    def same(one: Any, other: Any) -> bool:
        return bool(np.allclose(one, other, RELATIVE_TOLERANCE, 1e-12))

    with np.errstate(all="ignore"):
        if same(-got, wanted):
            return "wrong-sign", "The size is right everywhere, but the sign is not."
        if same(np.abs(got), np.abs(wanted)):
            return "sign-lost", "The size is right. What should happen to the sign?"
        ratio = got[wanted != 0] / wanted[wanted != 0]
        if ratio.size and ratio[0] != 0 and same(got, ratio[0] * wanted):
            return (
                "constant-factor",
                "It is off by a constant factor. Look for a lost or extra one.",
            )
        if same(got, wanted + got[0] - wanted[0]):
            return "constant-term", "It is off by a constant. Look for a lost or extra term."
        if same(got * wanted, 1):
            return "inverted", "It is upside down. Check which side you divided by."
        for name, values in at.items():
            for power in (1, -1, 2, -2):
                scaled = wanted * values[asked] ** power
                usable = np.isfinite(scaled) & (scaled != 0)
                ratio = got[usable] / scaled[usable]
                if ratio.size > 5 and ratio[0] != 0 and same(ratio, ratio[0]):
                    return "variable-factor", f"Check the power of {name} that multiplies it all."
    if not np.isfinite(got).all():
        return (
            "undefined",
            "It must have a value there. Look at what you divide by or take the log of.",
        )
    if (
        np.isclose(got, wanted, RELATIVE_TOLERANCE, 0)[wanted != 0].sum()
        > 0.25 * (wanted != 0).sum()
    ):
        return "one-case-only", "It is right at some other points. Which case have you not covered?"
    return None, "Put those numbers into your derivation, and find the first line that fails."


def _diagnose(
    key: FormulaKey, parts: list[Node], got: np.ndarray, wrong: list[int]
) -> tuple[int, str | None, str, float]:
    """The part to talk about, the mistake's name, its hint and the credit that it keeps."""
    candidates = [
        (_parts_agree(key, got, result), slip) for slip in key.slips for result in slip.results
    ]
    if candidates:
        same, slip = max(candidates, key=lambda pair: (pair[0][wrong].sum(), pair[0].sum()))
        if same[wrong].any():
            return (
                next(part for part in wrong if same[part]),
                slip.name,
                slip.hint,
                slip.credit * same.all(),
            )
    part = wrong[0]
    if parts[part].text == "nan":
        return part, "incomplete", "Fill in every part.", 0
    if key.parts[1:] and _agree(key, got[::-1], key.expected).all():
        return part, "wrong-order", f"The order is: {', '.join(key.parts)}.", 0
    if key.conditions[part] != is_condition(parts[part]):
        form = "a condition, with <, > or =" if key.conditions[part] else "a value, not a condition"
        return part, "wrong-form", f"This asks for {form}.", 0
    if key.conditions[part]:
        if _agree(key, 1 - got, key.expected)[part].all():
            return part, "reversed", "The boundary is right, but this is the other side of it.", 0
        return part, "wrong-boundary", "Where exactly does this case begin and end?", 0
    return part, *_symptom(got[part], key.expected[part], key.at), 0


def _readable_share(key: FormulaKey, answer: Any) -> float:
    """What the other parts earn when one cannot be read."""
    if not isinstance(answer, list) or len(answer) != len(key.parts) or len(answer) == 1:
        return 0.0
    right = 0
    for part, item in enumerate(answer):
        alone = [item if place == part else None for place in range(len(answer))]
        with contextlib.suppress(Unreadable, WrongForm):
            right += _parts_agree(key, best_reading(key, alone)[1], key.expected)[part]
    return float(right / len(answer))


def judge_formula(key: FormulaKey, answer: Any) -> Verdict:
    if is_blank(answer):
        return UNANSWERED
    try:
        parts, got = best_reading(key, answer)
    except Unreadable as error:
        message = f"The formula cannot be read: {error}"
        return Verdict("wrong", message, _readable_share(key, answer), "unreadable")
    except WrongForm as error:
        return Verdict("wrong", str(error), mistake="wrong-form")
    latex = r", \quad ".join(r"\ldots" if part.text == "nan" else typeset(part) for part in parts)
    agreement = _agree(key, got, key.expected)
    right = agreement.all(axis=1)
    if right.all():
        return Verdict("right", "It agrees at every point tried.", 1.0, latex=latex)
    wrong = np.flatnonzero(~right).tolist()
    part, mistake, hint, credit = _diagnose(key, parts, got, wrong)
    point = int(np.argmin(agreement[part]))
    value = float(got[part, point])
    gives = f"is {bool(value)}".lower() if is_condition(parts[part]) else f"gives {show(value)}"
    where = show_named({name: float(values[point]) for name, values in key.at.items()})
    said = (
        f"With {where} your {key.parts[part] or 'formula'} {gives}." if where else f"Yours {gives}."
    )
    others = [key.parts[each] for each in wrong if each != part]
    advice = hint + (f" Look again at the {listing(others)} too." if others else "")
    fraction = float(np.where(right, 1, credit).mean())
    return Verdict("wrong", f"{said} {advice}", fraction, mistake, latex, advice=advice)
