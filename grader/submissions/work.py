"""A submission before and after it has been read."""

from dataclasses import dataclass, field


class Unreadable(Exception):
    """Nothing in the submission can be graded. The message gives the cause and the fix."""


@dataclass(frozen=True)
class Submission:
    student: str
    files: dict[str, bytes]
    """By path relative to `submitted/<student>/<assignment>`."""
    refusal: str | None = None
    """Why the files were not even loaded."""


@dataclass(frozen=True)
class CodeCell:
    number: int
    """The cell's place in the student's file, counting all cells from 1."""
    source: str
    origin: str | None = None
    """The id of the handout cell that this is, or is a copy of, if the file says so."""


@dataclass
class Work:
    file: str
    cells: list[CodeCell]
    """All the code to run, in the student's order."""
    written: dict[str, str] = field(default_factory=dict)
    """The Markdown of each written exercise that was answered."""
    remarks: list[str] = field(default_factory=list)
    """Markdown that the student added and that answers no written exercise."""
    files: dict[str, bytes] = field(default_factory=dict)
    """The student's own small modules and data files, to lay beside the notebook."""
    notes: list[str] = field(default_factory=list)
    """Each repair that was made."""
    doubts: dict[str, str] = field(default_factory=dict)
    """Written exercises whose answer a person must look for, and why."""
