"""Keeps the gradebook's cells of an assignment in step with its plan.

nbgrader refuses to add or remove a cell once there are submissions. Here a removed cell's
marks go to a shelf, by exercise, and come back with the exercise.
"""

import json
import sqlite3
from dataclasses import dataclass

from grader.gradebook.database import find_or_add
from grader.plan import Plan, check_id


@dataclass(frozen=True)
class Layout:
    """The gradebook's ids for one assignment."""

    assignment: str
    notebook: str
    grade_cells: dict[str, str]
    """By exercise."""
    solution_cells: dict[str, str]
    """By exercise. These are the cells that take a comment."""


@dataclass(frozen=True)
class _Role:
    """A type of nbgrader cell, and the row that each submission has for it."""

    type: str
    table: str
    rows: str
    columns: str
    blank: str


_GRADE = _Role(
    "GradeCell",
    "grade_cells",
    "grade",
    "auto_score, manual_score, extra_credit, needs_manual_grade",
    "NULL, NULL, NULL, 1",
)
_SOLUTION = _Role(
    "SolutionCell", "solution_cells", "comment", "auto_comment, manual_comment", "NULL, NULL"
)


def exercise_of(grade_id: str, cell_type: str) -> str:
    """The exercise whose points a grade cell carries."""
    return grade_id if cell_type == "markdown" else grade_id.removeprefix(check_id(""))


def sync_cells(db: sqlite3.Connection, plan: Plan) -> Layout:
    """Writes nothing when nothing has changed."""
    name = plan.assignment
    course = find_or_add(db, "course", {"id": "default_course"})
    assignment = find_or_add(db, "assignment", {"name": name}, course_id=course)
    kernelspec = json.dumps(plan.handout["metadata"].get("kernelspec", {}))
    key = {"name": name, "assignment_id": assignment}
    notebook = find_or_add(db, "notebook", key, kernelspec=kernelspec)

    grades, solutions, sources = {}, {}, set()
    for cell in plan.handout["cells"]:
        tags, kind = cell["metadata"].get("nbgrader", {}), cell["cell_type"]
        if tags.get("grade"):
            grades[tags["grade_id"]] = (float(tags["points"]), kind)
        if tags.get("solution"):
            solutions[tags["grade_id"]] = ()
        if tags.get("grade") or tags.get("solution") or tags.get("locked"):
            locked = not tags.get("solution")
            sources.add((tags["grade_id"], kind, locked, cell["source"], tags.get("checksum")))
    _sync_sources(db, notebook, sources)
    return Layout(
        assignment,
        notebook,
        _sync_role(db, notebook, _GRADE, grades),
        _sync_role(db, notebook, _SOLUTION, solutions),
    )


def _sync_sources(db: sqlite3.Connection, notebook: str, wanted: set[tuple]) -> None:
    columns = "name, cell_type, locked, source, checksum"
    present = db.execute(f"SELECT {columns} FROM source_cell WHERE notebook_id = ?", [notebook])
    if set(present) != wanted:
        db.execute("DELETE FROM source_cell WHERE notebook_id = ?", [notebook])
        db.executemany(
            f"INSERT INTO source_cell (id, notebook_id, {columns}) "
            "VALUES (row_id(?, ?), ?, ?, ?, ?, ?, ?)",
            [(notebook, row[0], notebook, *row) for row in sorted(wanted)],
        )


def _sync_role(
    db: sqlite3.Connection, notebook: str, role: _Role, wanted: dict[str, tuple]
) -> dict[str, str]:
    """`wanted` gives each cell's row in `role.table` by name. Returns the ids by exercise."""

    def exercise(name: str, details: tuple) -> str:
        return exercise_of(name, details[-1]) if role is _GRADE else name

    rows = db.execute(
        f"SELECT name, cell.* FROM base_cell JOIN {role.table} AS cell USING (id) "
        "WHERE notebook_id = ?",
        [notebook],
    )
    present = {name: (cell, tuple(details)) for name, cell, *details in rows}
    for name in present.keys() - wanted.keys():
        cell, details = present[name]
        _remove(db, role, cell, exercise(name, details))

    ids = {}
    for name, details in wanted.items():
        key = {"name": name, "notebook_id": notebook, "type": role.type}
        cell = ids[exercise(name, details)] = find_or_add(db, "base_cell", key)
        if present.get(name) != (cell, details):
            places = ", ?" * len(details)
            db.execute(f"REPLACE INTO {role.table} VALUES (?{places})", [cell, *details])
        if name not in present:
            _add_rows(db, role, notebook, cell, exercise(name, details))
    return ids


def _remove(db: sqlite3.Connection, role: _Role, cell: str, exercise: str) -> None:
    db.execute(
        f"REPLACE INTO proxgrade_shelved_{role.rows} "
        f"SELECT notebook_id, ?, {role.columns} FROM {role.rows} "
        "WHERE cell_id = ? AND notebook_id IS NOT NULL",
        [exercise, cell],
    )
    db.execute(f"DELETE FROM {role.rows} WHERE cell_id = ?", [cell])
    db.execute(f"DELETE FROM {role.table} WHERE id = ?", [cell])
    db.execute("DELETE FROM base_cell WHERE id = ?", [cell])


def _add_rows(db: sqlite3.Connection, role: _Role, notebook: str, cell: str, exercise: str) -> None:
    """Gives every submission its row for a new cell: from the shelf, or else a blank one."""
    names = {"notebook": notebook, "cell": cell, "exercise": exercise}
    insert = f"INSERT OR IGNORE INTO {role.rows} (id, notebook_id, cell_id, {role.columns})"
    submissions = "FROM submitted_notebook WHERE notebook_id = :notebook"
    shelved = (
        f"FROM proxgrade_shelved_{role.rows} "
        f"WHERE exercise = :exercise AND submission_id IN (SELECT id {submissions})"
    )
    db.execute(
        f"{insert} SELECT row_id(submission_id, :cell), submission_id, :cell, {role.columns} "
        + shelved,
        names,
    )
    db.execute(f"DELETE {shelved}", names)
    db.execute(f"{insert} SELECT row_id(id, :cell), id, :cell, {role.blank} {submissions}", names)
