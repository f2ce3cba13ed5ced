"""Reads the cells of a notebook of any age, asking nothing of it that grading does not need."""

import json
import re
from typing import Any

from grader.submissions import limits
from grader.submissions.cells import Cell, check_size, tidy
from grader.submissions.pictures import attached_pictures, lift_pictures
from grader.submissions.work import Unreadable

KINDS = {"code": "code", "markdown": "Markdown", "heading": "Markdown"}
JSON_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)


def read_notebook(path: str, text: str) -> tuple[list[Cell], list[str]]:
    """The cells, and a note on each oddity of the file that was overlooked."""
    notebook = _parse(path, text)
    old = "cells" not in notebook
    sheets = _dictionaries(notebook.get("worksheets")) if old else [notebook]
    if not any(isinstance(sheet.get("cells"), list) for sheet in sheets):
        raise Unreadable(f"{path} is not a notebook: it has no list of cells.")
    entries = [entry for sheet in sheets for entry in _dictionaries(sheet.get("cells"))]
    check_size(path, cells=len(entries))
    cells = [_cell(number, entry, old) for number, entry in enumerate(entries, 1)]
    check_size(path, characters=sum(len(cell.source) for cell in cells))

    notes = ["The notebook is in a format older than nbformat 4. It was converted."] if old else []
    kernel = _lookup(notebook, "metadata", "kernelspec", "name")
    if isinstance(kernel, str) and kernel != "python3":
        notes.append(f"The notebook asks for the kernel {kernel[:60]!r}. The course's was used.")
    return cells, notes


def _parse(path: str, text: str) -> dict[str, Any]:
    # Only a huge file needs the slower count, which leaves out what lies inside strings.
    if _has_too_many_values(text) and _has_too_many_values(JSON_STRING.sub("", text)):
        raise Unreadable(
            f"{path} has more than the limit of {limits.JSON_VALUES:,} lines and values. "
            "Clear its outputs."
        )
    try:
        notebook = json.loads(text, strict=False)
    except RecursionError:
        raise Unreadable(f"{path} is nested too deeply to be a notebook.") from None
    except ValueError as error:
        if "\n<<<<<<< " in text:
            raise Unreadable(f"{path} holds an unresolved git merge conflict.") from None
        raise Unreadable(f"{path} is cut short or damaged ({error}).") from None
    return notebook if isinstance(notebook, dict) else {}


def _has_too_many_values(text: str) -> bool:
    return len(text) > limits.JSON_VALUES and sum(map(text.count, ",[{")) > limits.JSON_VALUES


def _cell(number: int, entry: dict[str, Any], old: bool) -> Cell:
    kind = KINDS.get(str(entry.get("cell_type", "code")).strip().lower(), "raw")
    source = _text(entry.get("source", entry.get("input")), old)
    if entry.get("cell_type") == "heading":
        source = f"# {source}"
    labels = (
        _lookup(entry, "metadata", "nbgrader", "grade_id"),
        entry.get("id"),
        _lookup(entry, "metadata", "id"),  # Colab keeps it here.
    )
    cell = Cell(number, kind, source, tuple(each for each in labels if isinstance(each, str)))
    if kind != "code":
        cell.source, cell.pictures = lift_pictures(source)
    cell.pictures |= attached_pictures(entry.get("attachments"))
    return cell


def _text(source: Any, old: bool) -> str:
    if isinstance(source, list):
        lines = [line for line in source if isinstance(line, str)]
        # The oldest notebooks stored lines without their ends.
        bare = old and lines and not lines[0].endswith(("\n", "\r"))
        source = ("\n" if bare else "").join(lines)
    return tidy(source) if isinstance(source, str) else ""


def _dictionaries(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def _lookup(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
