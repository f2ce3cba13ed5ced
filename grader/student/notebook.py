"""What a student's notebook calls."""

from __future__ import annotations

import copy
import functools
import html
import os
import sys
import textwrap
from pathlib import Path
from typing import Any

from .borrowing import borrowed_package
from .calls import Portable, invoke
from .export import FILE_NAME, Export
from .formulas.operations import evaluate as evaluate_node
from .judges.choice import judge_choice
from .judges.formula import best_reading, judge_formula
from .judges.function import arguments_of, judge_function
from .judges.number import judge_number
from .judges.symptoms import HINTS
from .keys import (
    UNANSWERED,
    ChoiceKey,
    FormulaKey,
    FunctionKey,
    NumberKey,
    Variant,
    Verdict,
    WrittenKey,
)
from .personal import Bundle, normal_id, variant_of
from .sliders import explore
from .values import listing, plain, show_named

__all__ = ["check", "evaluate", "example", "explore", "load", "my_numbers", "progress", "ready"]

NO_ID = "Type your id into the `student_id` cell near the top and run it. Then run this cell again."


@functools.lru_cache(maxsize=1)
def _export() -> Export:
    return Export.from_bytes(Path(__file__).with_name(FILE_NAME).read_bytes())


def _notebook() -> dict[str, Any]:
    """The globals of whoever called the function that calls this."""
    return sys._getframe(2).f_globals


def _variant(key: NumberKey, names: dict[str, Any]) -> Variant | None:
    if not key.personal:
        return key.variants[0]
    typed = normal_id(plain(names.get("student_id")))
    return key.variants[variant_of(typed, key.id, len(key.variants))] if typed else None


def _verdict(exercise: str, names: dict[str, Any]) -> Verdict:
    key, answer = _export().key(exercise), names.get(exercise)
    if isinstance(key, NumberKey):
        variant = _variant(key, names)
        return (
            judge_number(key, variant, plain(answer)) if variant else Verdict("unanswered", NO_ID)
        )
    if isinstance(key, ChoiceKey):
        return judge_choice(key, plain(answer))
    if isinstance(key, FormulaKey):
        return judge_formula(key, plain(answer))
    if not isinstance(key, FunctionKey) or answer is None:
        return UNANSWERED
    if not callable(answer):
        return Verdict(
            "wrong", f"`{exercise}` is not a function. Run the cell that defines it again."
        )
    withheld = [*_export().withheld, __name__.partition(".")[0]]
    if package := borrowed_package(answer, names.get("__name__", ""), withheld):
        return Verdict("wrong", f"Your function uses {package}. {HINTS['library-shortcut']}")
    return judge_function(key, [invoke(answer, call, draws=key.draws) for call in key.calls])


def _panel(colour: str, heading: str, text: str) -> None:
    from IPython.display import display

    # A translucent tint and the theme's own text colour suit light and dark themes alike.
    style = f"border-left: 4px solid {colour}; background: {colour}22; padding: 0.5em 0.8em"
    page = f'<div style="{style}"><b>{html.escape(heading)}</b> {html.escape(text)}</div>'
    display({"text/html": page, "text/plain": f"{heading} {text}"}, raw=True)


def check(exercise: str) -> None:
    """Tries your answer on the public examples, and gives a hint if it is wrong."""
    from IPython.display import Math, display

    verdict = _verdict(exercise, _notebook())
    if verdict.latex:
        display(Math(rf"\text{{Read as: }} \quad {verdict.latex}"))
    # nbgrader counts a test cell as failed exactly when it raises or writes to stderr.
    if verdict.state == "right":
        _panel("#2e9e5b", "✓ Correct.", verdict.message)
    elif verdict.state == "recorded" and os.environ.get("NBGRADER_EXECUTION") == "autograde":
        print("Only proxgrade's engine can mark this. Restore nbgrader_config.py.", file=sys.stderr)
    elif verdict.state == "recorded":
        _panel("#3b82d6", "Recorded.", f"{verdict.message} It is marked after you hand in.")
    elif verdict is UNANSWERED:
        print(
            f"○ {exercise} is not answered yet. Fill in the cell above, and run it.",
            file=sys.stderr,
        )
    else:
        rerun = f'\nexample("{exercise}") gives you these arguments.' * (verdict.call is not None)
        # Left to itself, Jupyter breaks a long line in the middle of a word.
        hint = textwrap.fill(f"✗ Not yet. {verdict.message}", 88, break_on_hyphens=False)
        print(hint + rerun, file=sys.stderr)


def example(exercise: str) -> Bundle:
    """The arguments of the call that your function's hint is about, to try for yourself."""
    key = _export().key(exercise)
    if not isinstance(key, FunctionKey):
        raise ValueError(f"{exercise} is not a function, so it has no example call.")
    arguments = arguments_of(key, key.calls[_verdict(exercise, _notebook()).call or 0])
    return Bundle(
        {
            name: value.function() if isinstance(value, Portable) else copy.deepcopy(value)
            for name, value in arguments.items()
        }
    )


def ready(*exercises: str) -> bool:
    """Whether these answers pass their checks, so that a demonstration can be built on them."""
    names = _notebook()
    waiting = [
        each for each in exercises if _verdict(each, names).state not in ("right", "recorded")
    ]
    if waiting:
        _panel("#888888", "Waiting.", f"Finish {listing(waiting)}, then run this cell again.")
    return not waiting


def my_numbers(exercise: str) -> Bundle | None:
    """Shows your personal numbers for an exercise, and returns them."""
    key = _export().key(exercise)
    if not isinstance(key, NumberKey):
        raise ValueError(f"{exercise} has no personal numbers.")
    variant = _variant(key, _notebook())
    if variant is None:
        _panel("#d68a1e", "No numbers yet.", NO_ID)
        return None
    _panel("#8b5cd6", "Your numbers:", show_named(variant.given))
    return Bundle(variant.given)


def load(name: str) -> Bundle:
    """One of the assignment's data sets."""
    return _export().data_set(name)


def evaluate(exercise: str, **values: Any) -> Any:
    """Your own formula for an exercise, at these numbers or arrays."""
    key, names = _export().key(exercise), _notebook()
    if not isinstance(key, FormulaKey) or set(values) != set(key.at):
        raise ValueError(f"{exercise} is not a formula in {listing(list(values))}.")
    parts, _ = best_reading(key, plain(names.get(exercise)))
    results = [evaluate_node(part, values)[()] for part in parts]
    return results if key.parts[1:] else results[0]


def progress() -> None:
    """Lists every graded exercise and where it stands."""
    from IPython.display import display

    names = _notebook()
    words = {
        "right": "✓ passes its check",
        "recorded": "✓ recorded",
        "wrong": "✗ not right yet",
        "unanswered": "○ not answered",
    }
    rows = [
        (
            key.title,
            key.id,
            f"{key.points:g}",
            "✎ written: see to it yourself"
            if isinstance(key, WrittenKey)
            else words[_verdict(key.id, names).state],
        )
        for key in _export().keys.values()
        if key.points
    ]
    cells = "".join(
        "<tr>"
        + "".join(f'<{tag} style="text-align: left">{html.escape(text)}</{tag}>' for text in row)
        + "</tr>"
        for tag, row in [
            ("th", ("Exercise", "Name", "Points", "State")),
            *(("td", row) for row in rows),
        ]
    )
    text = "\n".join(f"{state}: {name} ({points})" for _, name, points, state in rows)
    display({"text/html": f"<table>{cells}</table>", "text/plain": text}, raw=True)
