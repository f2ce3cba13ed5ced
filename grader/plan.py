"""An assignment compiled for grading: all that a worker needs, with no course folder behind it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grader.student.keys import Key

Notebook = dict[str, Any]
"""nbformat 4.5 as plain dictionaries, with each cell's source as one string."""

STUDENT_ID = "student_id"
SETUP_CELL = "setup"


def check_id(exercise: str) -> str:
    """The nbgrader `grade_id` of the test cell that carries an automatic exercise's points."""
    return f"check_{exercise}"


@dataclass(frozen=True)
class Outline:
    """What pages, exports and the gradebook know of an exercise."""

    id: str
    title: str
    kind: str
    """number, choice, formula, function, figure or written."""
    points: float
    """0 for a practice question."""
    section: str = ""
    """The notebook heading under which it stands."""
    hints: dict[str, str] = field(default_factory=dict)
    """The hint of each declared mistake. Slips that any answer can make are not listed."""
    rubric: tuple[tuple[float, str], ...] = ()
    """Staff only: (points, what earns them) for a written answer, in Markdown."""
    explanation: str = ""
    """Staff only: the reasoning, in Markdown, for the worked solutions."""

    @property
    def grade_id(self) -> str:
        """The nbgrader cell that carries the points."""
        return self.id if self.kind == "written" else check_id(self.id)


@dataclass
class Plan:
    assignment: str
    title: str
    fingerprint: str
    """Changes whenever anything that could change a score does, `course.toml` aside."""
    exercises: list[Outline]
    handout: Notebook
    """The notebook as students receive it."""
    model: Notebook
    """The same cells with the model answers in, and the solution markers out."""
    keys: dict[str, Key]
    """How each automatic exercise is marked, on hidden inputs."""
    public_keys: dict[str, Key]
    """What the students' self-check knows."""
    made_from: str = ""
    """A digest of the declarations, notebook and secret, under which the plan is cached."""
    pools: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    """The personal numbers of each exercise that has them."""
    data: dict[str, dict[str, Any]] = field(default_factory=dict)
    """The data sets behind `load`."""
    files: dict[str, bytes] = field(default_factory=dict)
    """The instructor's own support files, by path relative to the notebook."""
    withheld: tuple[str, ...] = ()
    """Packages that answers may not use."""
    references: tuple[str, ...] = ()
    """Packages that the declarations take answers from. Student code cannot read them."""
    doubts: dict[str, str] | None = None
    """Why each exercise whose model answer fails does so. None until that has been tried."""

    @property
    def points(self) -> float:
        return sum(exercise.points for exercise in self.exercises)
