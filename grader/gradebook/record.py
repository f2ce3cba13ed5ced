"""What we store beside nbgrader's rows for one submission, and which answers were marked."""

import json
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.results import Mark, Result


class Grade(NamedTuple):
    """The part of nbgrader's grade row that Formgrader writes."""

    score: float | None
    extra_credit: float | None
    needs_attention: bool


class Marked(NamedTuple):
    """An exercise as a person saw it, and the score they gave, if any."""

    answer: str
    points: float
    score: float | None = None

    def differs_from(self, mark: Mark) -> bool:
        too_high = mark.points != self.points and (self.score or 0) > mark.points
        return too_high or self.answer.split() != mark.answer.split()


@dataclass
class Record:
    result: Result
    outdated: dict[str, Marked] = field(default_factory=dict)
    """What was marked by hand, where the result now holds something else."""
    removed: dict[str, Marked] = field(default_factory=dict)
    """The last answer to each exercise that has left the assignment, in case it comes back."""

    def is_outdated(self, exercise: str, grade: Grade) -> bool:
        """True until somebody confirms the score in Formgrader, or changes it."""
        marked = self.outdated.get(exercise)
        return marked is not None and bool(grade.needs_attention) and marked.score == grade.score

    def followed_by(self, result: Result, grades: dict[str, Grade]) -> "Record":
        """The record after regrading or a resubmission."""
        seen = self.removed | {
            name: Marked(mark.answer, mark.points) for name, mark in self.result.marks.items()
        }
        removed = {name: marked for name, marked in seen.items() if name not in result.marks}
        outdated = {name: marked for name, marked in self.outdated.items() if name in removed}
        for name, mark in result.marks.items():
            grade = grades.get(name)
            if grade is None or grade.score is None or name not in seen:
                continue
            marked = seen[name]._replace(score=grade.score)
            if self.is_outdated(name, grade):
                marked = self.outdated[name]
            if marked.differs_from(mark):
                outdated[name] = marked
        return Record(result, outdated, removed)

    def to_json(self) -> str:
        return json.dumps(self, default=vars)

    @classmethod
    def from_json(cls, text: str) -> "Record":
        data = json.loads(text)
        result = Result(**data["result"])
        result.marks = {name: Mark(**mark) for name, mark in data["result"]["marks"].items()}
        result.extra_cells = [(kind, source) for kind, source in result.extra_cells]
        outdated, removed = (
            {name: Marked(*marked) for name, marked in data[part].items()}
            for part in ("outdated", "removed")
        )
        return cls(result, outdated, removed)
