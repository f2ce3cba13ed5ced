"""Judges a choice of one lettered option, or of all that apply."""

from __future__ import annotations

import re
from typing import Any

from ..keys import UNANSWERED, ChoiceKey, Verdict
from ..values import is_blank, listing, show


def read_letters(answer: Any, options: str) -> set[str] | None:
    """The letters in "b", "(B)", "a, c", "a and c", "ac", ["a", "c"] or "b) its text"."""
    if isinstance(answer, list) and all(isinstance(item, str) for item in answer):
        answer = " ".join(answer)
    if not isinstance(answer, str):
        return None
    text = answer.casefold()
    letters = set(re.sub(r"\b(and|options?|only)\b|[\W_]", "", text))
    labels = re.findall(r"(?:^|[\s,;])\(?([a-z])[).:]\s", text)
    for found in (letters, set(labels)):
        if found and found <= set(options):
            return found
    return None


def judge_choice(key: ChoiceKey, answer: Any) -> Verdict:
    if is_blank(answer):
        return UNANSWERED
    chosen = read_letters(answer, key.options)
    if chosen is None or (len(chosen) > 1 and not key.several):
        wanted = "every letter that applies" if key.several else "one letter"
        message = (
            f"Give {wanted}, from {', '.join(key.options)}, in quotes. You gave {show(answer)}."
        )
        return Verdict("wrong", message, mistake="wrong-form")
    said = f"You chose {listing(sorted(chosen))}."
    if key.expected is None:
        return Verdict("recorded", said)
    expected = set(key.expected)
    if chosen == expected:
        return Verdict("right", said, 1.0)
    # Ticking everything earns nothing, and guessing nothing on average.
    wrong_options = max(1, len(key.options) - len(expected))
    fraction = max(
        0.0, len(chosen & expected) / len(expected) - len(chosen - expected) / wrong_options
    )
    # A slip is about the options on which it differs from the right answer.
    errors = chosen ^ expected if key.several else chosen
    for exactly in (True, False):
        for slip in key.slips:
            for letters in map(set, slip.results):
                if letters == chosen if exactly else letters ^ expected <= errors:
                    return Verdict("wrong", f"{said} {slip.hint}", fraction, slip.name)
    return Verdict("wrong", f"{said} That is not it. Try each option on a small example.", fraction)
