"""A simulated student's solved notebook, with the edits that accidents are made of."""

import copy
import io
import json
import zipfile
from typing import Any

from benchmarks.accident_class.surroundings import Surroundings
from grader.authoring.simulation import notebook_with
from grader.course_folder import Course
from grader.plan import Plan

Cell = dict[str, Any]

ASSIGNMENT = "ps1-elastic-net"
NOTEBOOK = f"{ASSIGNMENT}.ipynb"
WRITING = {
    "uniqueness_argument": "The ridge term $\\|w\\|^2$ is strictly convex, so no other point ties.",
    "equal_weights_argument": "Swapping the two weights changes nothing, so they are the same.",
}


def zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


class Student:
    def __init__(self, name: str, course: Course, plan: Plan, around: Surroundings) -> None:
        self.name, self.course, self.plan, self.around = name, course, plan, around
        self.notebook = notebook_with(plan, WRITING, name)
        self.cells: list[Cell] = self.notebook["cells"]
        self.files: dict[str, bytes] | None = None
        """What is handed in, if not just the notebook under its own name."""
        self._named = {cell["id"]: cell for cell in self.cells}
        self._added = 0

    def __getitem__(self, name: str) -> Cell:
        return self._named[name]

    def place(self, name: str) -> int:
        return next(place for place, cell in enumerate(self.cells) if cell is self[name])

    def new_id(self) -> str:
        self._added += 1
        return f"added-{self._added}"

    def add(self, source: str, after: str = "setup", kind: str = "code") -> Cell:
        cell = {"id": self.new_id(), "metadata": {}, "source": source}
        self.retype(cell, kind)
        self.cells.insert(self.place(after) + 1, cell)
        return cell

    def retype(self, cell: Cell, kind: str) -> None:
        cell.pop("outputs", None)
        cell.pop("execution_count", None)
        cell["cell_type"] = kind
        if kind == "code":
            cell.update(outputs=[], execution_count=None)

    def duplicate(self, name: str) -> Cell:
        """As Jupyter pastes a cell: with a new id, and the same metadata."""
        twin = copy.deepcopy(self[name]) | {"id": self.new_id()}
        self.cells.insert(self.place(name) + 1, twin)
        return twin

    def delete(self, name: str) -> Cell:
        return self.cells.pop(self.place(name))

    def move(self, name: str, after: str) -> None:
        cell = self.delete(name)
        self.cells.insert(self.place(after) + 1, cell)

    def write(self, name: str, source: str) -> None:
        self[name]["source"] = source

    def prepend(self, name: str, source: str) -> None:
        self.write(name, f"{source}\n{self[name]['source']}")

    def append(self, name: str, source: str) -> None:
        self.write(name, f"{self[name]['source']}\n{source}")

    def replace(self, name: str, old: str, new: str) -> None:
        assert old in self[name]["source"], f"{name} no longer holds {old!r}"
        self.write(name, self[name]["source"].replace(old, new))

    def blank(self, name: str) -> str:
        """Puts the handout's stub back, and gives the answer that was there."""
        answer = self[name]["source"]
        self.write(name, next(c["source"] for c in self.plan.handout["cells"] if c["id"] == name))
        return answer

    def strip(self) -> None:
        self.notebook.update(metadata={}, nbformat_minor=4)
        for cell in self.cells:
            cell["metadata"] = {}
            cell.pop("id", None)

    def text(self) -> str:
        return json.dumps(self.notebook, indent=1, ensure_ascii=False)

    def data(self) -> bytes:
        return self.text().encode()

    def handed_in(self) -> dict[str, bytes]:
        return {NOTEBOOK: self.data()} if self.files is None else self.files
