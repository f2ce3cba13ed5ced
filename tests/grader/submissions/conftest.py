"""A small handout, built by hand so that these tests need no engine."""

import copy
import io
import json
import zipfile

import pytest

from grader.plan import Outline, Plan
from grader.submissions.reading import read_work
from grader.submissions.work import Submission

STUB = "# YOUR CODE HERE\n    raise NotImplementedError()"
CELLS = [
    ("title", "markdown", "# Week 1: circles\n\nRun every cell in order, and save often."),
    ("setup", "code", "import numpy as np\nfrom selfcheck import check"),
    ("ask_id", "markdown", 'Type your id, like this:\n\n```python\nstudent_id = "abc123"\n```'),
    ("student_id", "code", 'student_id = "..."'),
    ("ask_area", "markdown", "## Area\n\nWrite `area(r)`, which gives\n$$\n\\pi r^2\n$$"),
    ("area", "code", f"def area(r):\n    {STUB}"),
    ("check_area", "code", 'check("area")'),
    ("ask_why", "markdown", "## Doubling\n\nWhy does doubling the radius quadruple the area?"),
    ("why", "markdown", "YOUR ANSWER HERE"),
    ("ask_sides", "markdown", "## Sides\n\nHow many sides does a hexagon have?"),
    ("sides", "code", "sides = ..."),
    ("check_sides", "code", 'check("sides")'),
    ("ask_limit", "markdown", "## Many sides\n\nWhat happens as a polygon gains more sides?"),
    ("limit", "markdown", "YOUR ANSWER HERE"),
    ("closing", "markdown", "## Handing in\n\nSave the notebook and upload it to the course page."),
]
ANSWERS = {
    "student_id": 'student_id = "sim-001"',
    "area": 'def area(r):\n    """The area of a circle."""\n\n    return np.pi * r**2',
    "why": "Area grows with the square of $r$,\nand 2² is 4.",
    "sides": "sides = 6",
    "limit": "It looks more and more like a circle.\n\nIts area tends to $\\pi r^2$.",
}


def new_cell(kind, source, id_=None):
    cell = {"cell_type": kind, "metadata": {}, "source": source} | ({"id": id_} if id_ else {})
    return cell | ({"outputs": [], "execution_count": None} if kind == "code" else {})


class Draft:
    """A notebook that a test edits."""

    def __init__(self, answers):
        self.cells = [new_cell(kind, answers.get(id_, text), id_) for id_, kind, text in CELLS]
        for cell in self.cells:
            if cell["id"] in ANSWERS:
                cell["metadata"]["nbgrader"] = {"grade_id": cell["id"], "solution": True}
        self.named = {cell["id"]: cell for cell in self.cells}

    def __getitem__(self, id_):
        return self.named[id_]

    def add(self, after, kind, source):
        place = next(i for i, cell in enumerate(self.cells) if cell is self[after])
        self.cells.insert(place + 1, new_cell(kind, source))

    def remove(self, id_):
        self.cells = [cell for cell in self.cells if cell is not self[id_]]

    def strip(self):
        for cell in self.cells:
            cell["metadata"] = {}
            cell.pop("id", None)

    def notebook(self):
        cells = copy.deepcopy(self.cells)
        return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}

    def data(self):
        return json.dumps(self.notebook(), indent=1, ensure_ascii=False).encode()


@pytest.fixture(scope="session")
def draft():
    return lambda **changes: Draft(ANSWERS | changes)


@pytest.fixture
def solved(draft):
    return draft()


@pytest.fixture
def blank():
    return Draft({})


@pytest.fixture(scope="session")
def answers():
    return ANSWERS


@pytest.fixture(scope="session")
def written():
    return {name: ANSWERS[name] for name in ("why", "limit")}


@pytest.fixture(scope="session")
def read():
    exercises = [
        Outline("area", "Area", "function", 4),
        Outline("why", "Doubling", "written", 2),
        Outline("sides", "Sides", "number", 2),
        Outline("limit", "Many sides", "written", 2),
    ]
    handout, model = Draft({}).notebook(), Draft(ANSWERS).notebook()
    plan = Plan("week1", "Circles", "", exercises, handout, model, {}, {})
    plan.files["data/radii.csv"] = b"1\n"

    def read(files):
        files = {"week1.ipynb": files.data()} if isinstance(files, Draft) else files
        return read_work(Submission("sim-001", files), plan)

    return read


@pytest.fixture(scope="session")
def zipped():
    def zipped(files, method=zipfile.ZIP_DEFLATED):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", method) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return buffer.getvalue()

    return zipped
