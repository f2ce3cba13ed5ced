"""The source notebook, checked against its declarations, as students and as staff see it."""

import copy
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbgrader.preprocessors import (
    ClearHiddenTests,
    ClearMarkScheme,
    ClearOutput,
    ClearSolutions,
    ComputeChecksums,
    LockCells,
)

from grader.errors import UserError
from grader.exercises import Exercise
from grader.plan import SETUP_CELL, STUDENT_ID, Notebook, check_id
from grader.text import decode

POINTS_CELL = "points"
STATED_POINTS = re.compile(r"\([\d.]+ points?\)")
TABLE = re.compile(r"(^\|.*\n?)+", re.MULTILINE)
SECTION = re.compile(r"^## +(.+)", re.MULTILINE)
MARKER_LINE = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


def _role(cell: Any) -> dict[str, Any]:
    return cell.metadata.get("nbgrader", {})


def _metadata(grade_id: str, *, solution: bool, points: float | None) -> dict[str, Any]:
    graded = {} if points is None else {"points": points}
    return {
        "grade": points is not None,
        "grade_id": grade_id,
        "locked": not solution,
        **graded,
        "schema_version": 3,
        "solution": solution,
        "task": False,
    }


class SourceNotebook:
    """Points are declared once: every figure that the notebook states is set from there."""

    def __init__(self, path: Path, exercises: Mapping[str, Exercise]) -> None:
        self.path, self.exercises = path, exercises
        try:
            self.notebook = nbformat.reads(decode(path.read_bytes()), as_version=4)
        except ValueError as error:
            raise UserError(f"{path} is not a notebook ({error}). Save it from Jupyter.") from None
        self.notebook.nbformat_minor = 5
        self.sections: dict[str, str] = {}
        """The heading over each exercise, in the notebook's order."""
        self._identify_cells()
        self._check_cells()
        self._state_points()

    def _fault(self, problem: str) -> UserError:
        return UserError(f"{self.path}: {problem}")

    def _identify_cells(self) -> None:
        """Gives answer and test cells their ids and nbgrader metadata."""
        code = [cell for cell in self.notebook.cells if cell.cell_type == "code"]
        for number, cell in enumerate(self.notebook.cells, 1):
            name = _role(cell).get("grade_id")
            checked = re.fullmatch(r"""\s*check\(["'](\w+)["']\)\s*""", cell.source)
            if _role(cell).get("solution"):
                if name not in (STUDENT_ID, *self.exercises):
                    raise self._fault(f"the answer cell {name!r} has no declaration. Declare it.")
                written = name != STUDENT_ID and self.exercises[name].kind == "written"
                if written != (cell.cell_type == "markdown"):
                    raise self._fault(f"{name} must be a {'Markdown' if written else 'code'} cell.")
                points = self.exercises[name].points if written else None
                cell.metadata.nbgrader = _metadata(name, solution=True, points=points)
            elif checked and checked[1] in self.exercises:
                name, points = check_id(checked[1]), self.exercises[checked[1]].points
                cell.metadata.nbgrader = _metadata(name, solution=False, points=points)
            elif _role(cell).get("grade") or _role(cell).get("task"):
                raise self._fault(
                    f'cell {number} carries points, but is not `check("<a declared exercise>")`.'
                )
            elif "BEGIN SOLUTION" in cell.source:
                raise self._fault(f"cell {number} holds a solution. Mark it as an answer cell.")
            else:
                name = SETUP_CELL if code and cell is code[0] else cell.get("id", f"cell-{number}")
            cell.id = name

    def _check_cells(self) -> None:
        ids = [cell.id for cell in self.notebook.cells]
        if twice := [name for name in ids if ids.count(name) > 1]:
            raise self._fault(f"two cells have the id {twice[0]!r}. Delete one of them.")
        for name, exercise in self.exercises.items():
            if name not in ids:
                raise self._fault(f"{name} has no answer cell. Add one with that nbgrader id.")
            if exercise.kind != "written" and check_id(name) not in ids[ids.index(name) :]:
                raise self._fault(f'{name} has no test. Add the cell check("{name}") below it.')
            if getattr(exercise, "personal", False) and STUDENT_ID not in ids:
                raise self._fault(f"{name} has personal numbers. Add a {STUDENT_ID} answer cell.")

    def _state_points(self) -> None:
        section, prompt = "", None
        totals: dict[str, float] = {}
        for cell in self.notebook.cells:
            if exercise := self.exercises.get(cell.id):
                self.sections[cell.id] = section
                totals[section] = totals.get(section, 0) + exercise.points
                if prompt:
                    stated = f"({exercise.points:g} point{'s' * (exercise.points != 1)})"
                    prompt.source = STATED_POINTS.sub(stated, prompt.source, count=1)
                prompt = None
            elif cell.cell_type == "markdown":
                section = (SECTION.findall(cell.source) or [section])[-1].strip()
                prompt = cell if STATED_POINTS.search(cell.source) else prompt
        rows = [f"| {name} | {points:g} |" for name, points in totals.items()]
        total = f"| **Total** | **{sum(totals.values()):g}** |"
        table = "\n".join(["| Part | Points |", "|:--|--:|", *rows, total, ""])
        for cell in self.notebook.cells:
            if cell.id == POINTS_CELL:
                cell.source = TABLE.sub(lambda _: table, cell.source, count=1).rstrip()

    def _passed_through(self, notebook: Any, *steps: type) -> Notebook:
        for step in steps:
            notebook, _ = step().preprocess(notebook, {"nbgrader": {}, "language": "python"})
        notebook.metadata.pop("widgets", None)
        return json.loads(json.dumps(notebook))

    def model(self) -> Notebook:
        notebook = copy.deepcopy(self.notebook)
        for cell in notebook.cells:
            cell.source = MARKER_LINE.sub("", cell.source).rstrip("\n")
        return self._passed_through(notebook, ClearOutput, ClearMarkScheme)

    def handout(self) -> Notebook:
        notebook = copy.deepcopy(self.notebook)
        for cell in notebook.cells:
            if _role(cell).get("solution"):
                exercise = self.exercises.get(cell.id)
                clear = ClearSolutions()
                if not (exercise and exercise.kind in ("function", "figure")):
                    blank = exercise.blank if exercise else '"..."'
                    clear.code_stub = {"python": f"{cell.id} = {blank}"}
                clear.preprocess_cell(cell, {"language": "python"}, 0)
                cell.pop("attachments", None)
        steps = (LockCells, ClearOutput, ClearHiddenTests, ClearMarkScheme, ComputeChecksums)
        return self._passed_through(notebook, *steps)
