"""One graded submission: the automatic result together with what people did in Formgrader."""

from dataclasses import dataclass, field
from datetime import datetime

from grader.results import Result


@dataclass(frozen=True)
class Manual:
    """What a person entered for one exercise."""

    score: float | None = None
    """The mark of a written answer, or an override of an automatic one."""
    extra_credit: float = 0.0
    comment: str = ""
    """Meant for the student."""
    outdated: bool = False
    """The score was given for another answer, or out of more points, and is not yet confirmed."""


@dataclass
class Entry:
    result: Result
    manual: dict[str, Manual] = field(default_factory=dict)
    """By exercise id, only where a person entered something."""
    submitted_at: datetime | None = None
    """From the submission's `timestamp.txt`, in UTC with its time zone set."""
    flagged: bool = False
    """Formgrader's bookmark. It changes nothing."""

    @property
    def student(self) -> str:
        return self.result.student

    def by_hand(self, exercise: str) -> Manual:
        return self.manual.get(exercise, _UNTOUCHED)

    def score(self, exercise: str) -> float | None:
        """What counts, extra credit included. None while a person has yet to decide."""
        manual, mark = self.by_hand(exercise), self.result.marks.get(exercise)
        score = mark.score if mark and manual.score is None else manual.score
        return None if score is None else score + manual.extra_credit

    @property
    def total(self) -> float:
        """The sum of what has been decided, before any late penalty."""
        return sum(self.score(exercise) or 0.0 for exercise in self.result.marks)

    @property
    def undecided(self) -> list[str]:
        """The exercises with points that still wait for a person."""
        marks = self.result.marks.items()
        return [name for name, mark in marks if mark.points and self.score(name) is None]

    @property
    def review(self) -> list[str]:
        """Why a person must still look. A written answer that awaits its mark is no reason."""
        looked_at = any(manual.score is not None for manual in self.manual.values())
        reasons = [] if looked_at and not self.undecided else list(self.result.review)
        if outdated := [name for name, manual in self.manual.items() if manual.outdated]:
            reasons.append(
                f"The answer or the points of {', '.join(outdated)} changed after marking. "
                "The earlier mark stands until it is confirmed or changed in `proxgrade mark`."
            )
        return reasons


_UNTOUCHED = Manual()
