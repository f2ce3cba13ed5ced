"""The class's results in figures."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from statistics import StatisticsError, correlation, fmean

from grader.gradebook.entry import Entry
from grader.plan import Outline, Plan
from grader.results import Mark

BINS = 10
FEWEST_FOR_CORRELATION = 8


@dataclass
class Summary:
    exercise: Outline
    states: Counter[str]
    mean: float | None
    """As a share of the points, over the answers that have a score."""
    discrimination: float | None
    """The correlation of the exercise's score with the total of all the others."""


@dataclass
class Misconception:
    exercise: Outline
    name: str
    hint: str
    students: list[str]


def state_of(score: float | None, mark: Mark) -> str:
    if not mark.points:
        return "practice"
    if score is None:
        return "waiting"
    if score >= mark.points - 1e-9:
        return "right"
    return "partial" if score > 0 else "wrong" if mark.answer else "blank"


def histogram(totals: list[float], points: float) -> list[int]:
    """Each bin includes its lower edge, and the last also full marks and extra credit."""
    bins = Counter(
        min(max(int(total * BINS / (points or 1) + 1e-9), 0), BINS - 1) for total in totals
    )
    return [bins[index] for index in range(BINS)]


def summaries(plan: Plan, entries: list[Entry]) -> list[Summary]:
    totals = [entry.total for entry in entries]
    result = []
    for exercise in plan.exercises:
        if not exercise.points:
            continue
        states: Counter[str] = Counter()
        scores, others = [], []
        for entry, total in zip(entries, totals, strict=True):
            score = entry.score(exercise.id)
            states[state_of(score, entry.result.marks[exercise.id])] += 1
            if score is not None:
                scores.append(score)
                others.append(round(total - score, 6))
        # Blank written answers get their 0 at once, so early on they are the only scores.
        telling = scores and states["waiting"] <= len(scores) - states["blank"]
        mean = fmean(scores) / exercise.points if telling else None
        result.append(
            Summary(exercise, states, mean, _correlation(scores, others) if telling else None)
        )
    return result


def misconceptions(plan: Plan, entries: list[Entry]) -> list[Misconception]:
    """The commonest first."""
    from grader.student.judges.symptoms import HINTS

    found: dict[tuple[str, str], Misconception] = {}
    for exercise in plan.exercises:
        for entry in entries if exercise.points else ():
            mark = entry.result.marks[exercise.id]
            if mark.mistake and state_of(entry.score(exercise.id), mark) != "right":
                hint = exercise.hints.get(mark.mistake) or HINTS.get(mark.mistake) or mark.message
                first = Misconception(exercise, mark.mistake, hint, [])
                found.setdefault((exercise.id, mark.mistake), first).students.append(entry.student)
    return sorted(found.values(), key=lambda each: -len(each.students))


def _correlation(scores: list[float], others: list[float]) -> float | None:
    if len(scores) >= FEWEST_FOR_CORRELATION and len(set(scores)) > 1 < len(set(others)):
        with suppress(StatisticsError):
            return correlation(scores, others)
    return None
