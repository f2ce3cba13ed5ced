"""A cell as separate statements, with the global names that it binds and needs."""

import __future__

import ast
import dis
import linecache
import re
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType

TRANSPARENT_MAGIC = re.compile(
    r"\A\s*(#.*\n\s*)*%%(time|capture|prun)\b.*|^(?P<indent>[ \t]*)%time[ \t]+", re.MULTILINE
)


@dataclass
class Cell:
    statements: list[CodeType]
    binds: set[str]
    reads: set[str]
    """Needed from other cells, now or when one of its functions is called."""


def _is_blank(value: ast.expr | None) -> bool:
    if isinstance(value, ast.Tuple | ast.List):
        return bool(value.elts) and all(map(_is_blank, value.elts))
    return isinstance(value, ast.Constant) and value.value in (..., "...")


def _is_stub(node: ast.stmt) -> bool:
    """A leftover copy of the handout's blank must not replace the student's answer."""
    if isinstance(node, ast.FunctionDef):
        *before, last = node.body
        only_text = all(
            isinstance(getattr(each, "value", None), ast.Constant) and isinstance(each, ast.Expr)
            for each in before
        )
        return only_text and _is_stub(last) and isinstance(last, ast.Raise)
    if isinstance(node, ast.Raise):
        return ast.unparse(node).startswith("raise NotImplementedError")
    return isinstance(node, ast.Assign) and _is_blank(node.value)


def _globals_within(code: CodeType) -> set[str]:
    names: set[str] = set()
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            loads = ("LOAD_GLOBAL", "LOAD_NAME")
            names |= {step.argval for step in dis.get_instructions(inner) if step.opname in loads}
            names |= _globals_within(inner)
    return names


def split(source: str, filename: str, translate: Callable[[str], str]) -> Cell:
    """Raises SyntaxError. `translate` turns IPython's syntax into Python."""
    try:
        tree = ast.parse(source, filename)
    except SyntaxError:
        source = translate(TRANSPARENT_MAGIC.sub(lambda match: match["indent"] or "", source))
        tree = ast.parse(source, filename)
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    cell = Cell([], set(), set())
    later: set[str] = set()
    for node in tree.body:
        if _is_stub(node):
            continue
        code = compile(
            ast.Module([node], []), filename, "exec", __future__.annotations.compiler_flag
        )
        cell.statements.append(code)
        for step in dis.get_instructions(code):
            if step.opname in ("STORE_NAME", "STORE_GLOBAL"):
                cell.binds.add(step.argval)
            elif step.opname in ("LOAD_NAME", "LOAD_GLOBAL") and step.argval not in cell.binds:
                cell.reads.add(step.argval)
        later |= _globals_within(code)
    cell.reads |= later - cell.binds
    return cell
