"""Declared functions as source text, to be edited, put in a cell or sent to students."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from typing import Any

from grader.student.calls import Portable

Code = str | Callable[..., Any]


def source_of(code: Code) -> str:
    return textwrap.dedent(code if isinstance(code, str) else inspect.getsource(code)).strip("\n")


def edited(code: Code, *edits: str) -> str:
    """The source with each `old, new` pair applied. Each `old` must occur exactly once."""
    source = source_of(code)
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        if source.count(old) != 1:
            raise ValueError(f"{old!r} occurs {source.count(old)} times in the code, not once")
        source = source.replace(old, new)
    return source


def defining(name: str, code: Code) -> str:
    """Source that stands alone and defines `name`: if none does, its last function is renamed."""
    tree = ast.parse(source_of(code))
    for node in ast.walk(tree):
        # Annotations may name things that only the declaring module has.
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.arg):
            node.annotation = None
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    assigned = [ast.unparse(node.targets[0]) for node in tree.body if isinstance(node, ast.Assign)]
    if functions and name not in [*assigned, *(function.name for function in functions)]:
        old, functions[-1].name = functions[-1].name, name
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and node.id == old:
                node.id = name
    return ast.unparse(tree)


def portable(function: Callable[..., Any], /, **fixed: Any) -> Portable:
    """A function that students may read, with some keyword arguments fixed.

    It must be a plain `def` that needs no name from outside itself but `np`.
    """
    outside = inspect.getclosurevars(function)
    if needed := sorted({*outside.globals, *outside.nonlocals} - {"np"}):
        raise ValueError(f"{function.__name__} must take {', '.join(needed)} as arguments")
    return Portable(function.__name__, defining(function.__name__, function), fixed)
