"""What grading one submission gives: plain data, safe to show to that student unless noted."""

from dataclasses import dataclass, field


@dataclass
class Mark:
    """The automatic verdict on one exercise. All text is plain, and may quote the student."""

    score: float | None
    """None while a person has yet to decide: a written answer, or work under review."""
    points: float
    message: str = ""
    mistake: str | None = None
    answer: str = ""
    """The student's code cell, or the Markdown of a written answer. Empty if unanswered."""
    latex: str | None = None
    """How a formula was read."""
    right: bool = False
    """Whether the answer was judged right. For practice, the score cannot tell."""
    variant: int | None = None
    """Which personal numbers the student had."""
    right_for: list[int] = field(default_factory=list)
    """Staff only: the other variants for which this wrong personal answer would be right."""


@dataclass
class Result:
    student: str
    assignment: str
    marks: dict[str, Mark]
    """Every exercise of the assignment in order, the practice ones (0 points) too."""
    review: list[str] = field(default_factory=list)
    """Why a person must look. Empty for most submissions."""
    notes: list[str] = field(default_factory=list)
    """What was repaired, and which cells misbehaved."""
    typed_id: str | None = None
    """The `student_id` in the notebook, normalised by `grader.student.personal.normal_id`."""
    file: str | None = None
    """The file that was graded, relative to the submission's folder."""
    extra_cells: list[tuple[str, str]] = field(default_factory=list)
    """(cell type, source) of cells that the student added or changed and that hold no answer."""
    retry: bool = False
    """A fault of ours spoiled this result, so the next run grades the submission again."""
