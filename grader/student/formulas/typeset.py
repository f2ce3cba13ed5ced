"""A parsed formula as LaTeX, to show the student how it was read."""

from __future__ import annotations

from .operations import Node

GREEK = "alpha beta gamma delta epsilon eta theta kappa mu nu pi rho sigma tau phi omega"
NAMES = {"lam": r"\lambda", "inf": r"\infty", **{name: "\\" + name for name in GREEK.split()}}
INFIX = {
    # operation: (LaTeX, how tightly it binds)
    "or": (r"\text{ or }", 1),
    "and": (r"\text{ and }", 2),
    **{sign: (latex, 3) for sign, latex in [("<", r"\lt"), (">", r"\gt"), ("==", "=")]},
    **{sign: (latex, 3) for sign, latex in [("<=", r"\le"), (">=", r"\ge"), ("!=", r"\ne")]},
    "+": ("+", 4),
    "-": ("-", 4),
    "*": (r"\,", 5),
}
BINDING = {
    **{sign: level for sign, (_, level) in INFIX.items()},
    "not": 2,
    "negative": 4.5,
    "/": 6,
    "pow": 6,
}


def _name(name: str) -> str:
    stem, _, subscript = name.partition("_")
    stem = NAMES.get(stem, stem if len(stem) == 1 else rf"\mathit{{{stem}}}")
    return rf"{stem}_{{\mathrm{{{subscript.replace('_', ',')}}}}}" if subscript else stem


def _operand(node: Node, level: float) -> str:
    text = typeset(node)
    return rf"\left({text}\right)" if BINDING.get(node.operation, 9) < level else text


def typeset(node: Node) -> str:
    operation, operands = node.operation, node.operands
    if operation == "number":
        digits, _, exponent = node.text.lower().partition("e")
        return rf"\left({digits} \cdot 10^{{{exponent}}}\right)" if exponent else digits
    if operation == "name":
        return _name(node.text)
    if operation in INFIX:
        sign, level = INFIX[operation]
        left = _operand(operands[0], min(level, 4.5))
        right = _operand(operands[1], level + (0.75 if operation in "+-" else 0))
        if operation == "*" and (right[0] in "0123456789." or right.startswith(r"\frac")):
            sign = r"\cdot"
        return f"{left} {sign} {right}"
    if operation == "negative":
        return "-" + _operand(operands[0], 5)
    if operation == "pow":
        return f"{{{_operand(operands[0], 7)}}}^{{{typeset(operands[1])}}}"
    parts = [typeset(operand) for operand in operands]
    if operation == "/":
        return rf"\frac{{{parts[0]}}}{{{parts[1]}}}"
    if operation == "abs":
        return rf"\left|{parts[0]}\right|"
    if operation == "sqrt":
        return rf"\sqrt{{{parts[0]}}}"
    if operation == "where":
        return rf"\left({parts[1]} \text{{ if }} {parts[0]} \text{{, else }} {parts[2]}\right)"
    return rf"\operatorname{{{operation}}}\left({', '.join(parts)}\right)"
