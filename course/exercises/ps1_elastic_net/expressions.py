"""Wrong expressions, written once and used as formulas, as code and as hand computations."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from grader.exercises import Mistake
from grader.student.formulas.operations import evaluate
from grader.student.formulas.parser import readings


def recast(mistakes: Iterable[Mistake], convert: Callable[[str], Any]) -> list[Mistake]:
    """The same mistakes, with each expression turned into another exercise's kind of answer."""
    return [
        Mistake(
            each.name, each.hint, *map(convert, each.answers), credit=each.credit, spot=each.spot
        )
        for each in mistakes
    ]


def only(mistakes: Sequence[Mistake], *names: str) -> list[Mistake]:
    by_name = {each.name: each for each in mistakes}
    return [by_name[name] for name in names]


def function_of(expression: str, *variables: str) -> Callable[..., Any]:
    """The expression as a function of these variables, in this order."""
    [node] = readings(expression, variables)[0]
    return lambda *values: evaluate(node, dict(zip(variables, values, strict=True)))


def as_python(expression: str) -> str:
    return expression.replace("S(", "soft_threshold(")


def code_of(expression: str, *parameters: str) -> str:
    return f"def answer({', '.join(parameters)}):\n    return {as_python(expression)}"
