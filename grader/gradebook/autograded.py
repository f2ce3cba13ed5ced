"""The notebook that Formgrader shows: the handout with one student's answers and verdicts."""

from typing import Any

from grader.gradebook.inert import inert_markdown
from grader.plan import STUDENT_ID, Notebook, Plan, check_id
from grader.results import Mark, Result

Cell = dict[str, Any]


def autograded_notebook(plan: Plan, result: Result) -> Notebook:
    """None of the student's own outputs or metadata are in it, and their Markdown is inert."""
    checks = {check_id(name): mark for name, mark in result.marks.items()}
    cells = _notice(result)
    for cell in plan.handout["cells"]:
        tags = cell["metadata"].get("nbgrader", {})
        name = tags.get("grade_id")
        if name == STUDENT_ID and result.typed_id is not None:
            cell = cell | {"source": f"{STUDENT_ID} = {result.typed_id!r}"}
        elif tags.get("solution") and name in result.marks:
            cell = cell | {"source": _answer(cell, result.marks[name])}
        elif name in checks:
            cell = cell | {"outputs": _verdict(checks[name])}
        cells.append(cell)
    if result.extra_cells:
        cells.append(new_cell("markdown", "proxgrade-other", "## Other cells in this submission"))
    for number, (kind, source) in enumerate(result.extra_cells):
        shown = ("code", source) if kind == "code" else ("markdown", inert_markdown(source))
        cells.append(new_cell(shown[0], f"proxgrade-other-{number}", shown[1]))
    return plan.handout | {"cells": cells}


def new_cell(kind: str, name: str, source: str) -> Cell:
    cell = {"cell_type": kind, "id": name, "metadata": {}, "source": source}
    return cell | {"execution_count": None, "outputs": []} if kind == "code" else cell


def _notice(result: Result) -> list[Cell]:
    lines = [f"Review: {reason}" for reason in result.review]
    lines += [f"Note: {note}" for note in result.notes]
    if not lines:
        return []
    cell = new_cell("code", "proxgrade-notes", "# From the grader")
    return [cell | {"outputs": [_stream("stderr" if result.review else "stdout", lines)]}]


def _answer(cell: Cell, mark: Mark) -> str:
    if cell["cell_type"] == "code":
        return mark.answer or cell["source"]
    if mark.answer:
        return inert_markdown(mark.answer)
    # nbgrader gives 0 to a written cell that is as released, and leaves any other undecided.
    return cell["source"] if mark.score == 0 else "*No answer was found. See the submitted file.*"


def _verdict(mark: Mark) -> list[dict[str, Any]]:
    """nbgrader reads anything on stderr as no credit, and the cell's value as the score."""
    if mark.score is None:
        return [_stream("stderr", ["A person has to score this.", mark.message])]
    if mark.score == 0 and mark.points:
        return [_stream("stderr", [mark.message or "No credit."])]
    value = {
        "output_type": "execute_result",
        "execution_count": None,
        "metadata": {},
        "data": {"text/plain": repr(float(mark.score))},
    }
    return [_stream("stdout", [mark.message]), value] if mark.message else [value]


def _stream(name: str, lines: list[str]) -> dict[str, Any]:
    return {"output_type": "stream", "name": name, "text": "\n".join(lines)}
