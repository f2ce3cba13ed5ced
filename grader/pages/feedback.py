"""One student's feedback page. It is given nothing that the student may not see."""

from dataclasses import dataclass
from datetime import tzinfo
from itertools import groupby

from grader.gradebook.entry import Entry, Manual
from grader.pages.questions import numbered_titles, prompts
from grader.pages.rendering import render
from grader.pages.statistics import state_of
from grader.plan import Outline, Plan
from grader.results import Mark
from grader.standing import Standing
from grader.times import show_time


@dataclass
class Item:
    id: str
    title: str
    kind: str
    section: str
    question: str
    points: float
    score: float | None
    automatic: float | None
    manual: Manual
    message: str
    answer: str
    latex: str | None
    state: str
    """right, partial, wrong, blank, waiting or practice."""


def feedback_page(plan: Plan, standing: Standing, zone: tzinfo | None) -> str:
    entry = standing.entry
    assert entry is not None
    questions, titles = prompts(plan), numbered_titles(plan)
    items = [
        _item(exercise, mark, entry, titles[exercise.id], questions[exercise.id])
        for exercise in plan.exercises
        if (mark := entry.result.marks.get(exercise.id))
        and (mark.points or exercise.id in entry.manual)
    ]
    submitted = standing.lateness.submitted
    return render(
        "feedback.html",
        title=plan.title,
        student=standing.student,
        name=standing.name,
        file=entry.result.file,
        submitted=show_time(submitted, zone) if submitted else None,
        points=sum(item.points for item in items),
        earned=standing.earned,
        total=standing.total,
        waiting=sum(item.points for item in items if item.score is None),
        stale=bool(standing.stale),
        in_review=bool(standing.review),
        causes=[cause for cause in entry.result.review if cause in standing.review],
        lateness=standing.lateness,
        notes=entry.result.notes,
        items=items,
        sections=[(name, list(group)) for name, group in groupby(items, lambda item: item.section)],
    )


def _item(exercise: Outline, mark: Mark, entry: Entry, title: str, question: str) -> Item:
    score = entry.score(exercise.id)
    return Item(
        id=exercise.id,
        title=title,
        kind=exercise.kind,
        section=exercise.section,
        question=question,
        points=mark.points,
        score=score,
        automatic=mark.score,
        manual=entry.by_hand(exercise.id),
        # That an answer awaits its mark is no news once it has one.
        message="" if mark.score is None and score is not None else mark.message,
        answer=mark.answer,
        latex=mark.latex,
        state=state_of(score, mark),
    )
