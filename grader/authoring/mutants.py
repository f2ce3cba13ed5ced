"""Small mechanical changes to a model answer. Each should lose marks, or be right for a reason."""

import ast
import copy
from collections.abc import Iterator

import numpy as np

from grader.student.formulas.operations import COMPARISONS, Node, evaluate
from grader.student.judges.formula import best_reading
from grader.student.keys import FormulaKey

OPPOSITES: dict[type, type] = {
    **{ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult, ast.Pow: ast.Mult},
    **{ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE},
    **{ast.Eq: ast.NotEq, ast.NotEq: ast.Eq, ast.And: ast.Or, ast.Or: ast.And},
}
OPPOSITE_NAMES = {
    "max": "min",
    "min": "max",
    "maximum": "minimum",
    "minimum": "maximum",
    "sum": "mean",
    "mean": "sum",
}
DROPPABLE = {"abs", "exp", "log", "sign", "sqrt"}
OPPOSITE_SIGNS = {
    "+": "-",
    "-": "+",
    "*": "/",
    "/": "*",
    "<": ">",
    ">": "<",
    "<=": ">=",
    ">=": "<=",
    "max": "min",
    "min": "max",
    "and": "or",
}


def _changed(node: ast.AST, **fields: object) -> ast.AST:
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    if type(node) in OPPOSITES:
        yield OPPOSITES[type(node)]()
    match node:
        case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
            yield ast.Constant(number + 1)
        case ast.UnaryOp(op=ast.USub() | ast.Not()):
            yield node.operand
        case ast.BinOp(op=ast.Add() | ast.Sub() | ast.Mult()):
            yield from (node.left, node.right)
        case ast.BinOp(op=ast.Div()):
            yield node.left
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[only]) if (
            name in DROPPABLE
        ):
            yield only
        case ast.Call(func=ast.Attribute(attr="copy", value=original), args=[]):
            yield original
        case ast.Name(id=name) if name in OPPOSITE_NAMES:
            yield _changed(node, id=OPPOSITE_NAMES[name])
        case ast.Attribute(attr=name) if name in OPPOSITE_NAMES:
            yield _changed(node, attr=OPPOSITE_NAMES[name])


def _variants(node: ast.AST, skipped: tuple[type, ...]) -> Iterator[ast.AST]:
    """The tree with one node replaced, in every way."""
    if isinstance(node, skipped):
        return
    yield from _replacements(node)
    for name, child in ast.iter_fields(node):
        if isinstance(child, ast.AST):
            yield from (_changed(node, **{name: each}) for each in _variants(child, skipped))
        for place, item in enumerate(child if isinstance(child, list) else []):
            for each in _variants(item, skipped) if isinstance(item, ast.AST) else ():
                yield _changed(node, **{name: [*child[:place], each, *child[place + 1 :]]})


def code_mutants(source: str, *, draws: bool) -> dict[str, str]:
    """Each mutant's source, named by its changed line. Signatures and styling are left alone."""
    tree = ast.parse(source)
    lines = ast.unparse(tree).splitlines()
    mutants: dict[str, str] = {}
    for variant in _variants(tree, (ast.arguments, ast.keyword) if draws else (ast.arguments,)):
        text = ast.unparse(variant)
        for old, new in zip(lines, text.splitlines(), strict=False):
            if old != new and text not in mutants.values():
                name = new.strip()
                while name in mutants:
                    name += " (again)"
                mutants[name] = text
                break
    return mutants


def _formula_variants(node: Node) -> Iterator[Node]:
    if node.operation in OPPOSITE_SIGNS:
        yield node._replace(operation=OPPOSITE_SIGNS[node.operation])
    if node.operation == "number":
        yield node._replace(text=f"{float(node.text) + 1:g}")
    elif node.operation == "name":
        yield Node("negative", (node,))
    elif node.operation not in COMPARISONS:
        yield from node.operands
    for place, operand in enumerate(node.operands):
        for each in _formula_variants(operand):
            yield node._replace(
                operands=(*node.operands[:place], each, *node.operands[place + 1 :])
            )


def _typed(node: Node) -> str:
    operands = [_typed(each) for each in node.operands]
    if node.operation in ("+", "-", "*", "/", "and", "or", *COMPARISONS):
        return f"({operands[0]} {node.operation} {operands[1]})"
    if node.operation == "negative":
        return f"(-{operands[0]})"
    return node.text or f"{node.operation}({', '.join(operands)})"


def formula_mutants(dense: FormulaKey, answer: object) -> dict[str, tuple[str, bool]]:
    """Each mutant's source, and whether it equals the model at every point of a far denser key."""
    parts, values = best_reading(dense, answer)
    mutants = {}
    for place, part in enumerate(parts):
        asked = ~np.isnan(dense.expected[place])
        for variant in _formula_variants(part):
            typed = [_typed(each) for each in (*parts[:place], variant, *parts[place + 1 :])]
            same = np.allclose(
                evaluate(variant, dense.at).ravel()[asked], values[place][asked], 1e-9, 1e-12
            )
            mutants[typed[place]] = (f"{dense.id} = {typed!r}", bool(same))
    return mutants
