"""The class report, for staff only."""

from collections import Counter
from itertools import groupby
from statistics import fmean, median
from urllib.parse import quote

from grader.pages.copying import borrowed_numbers, shared_code
from grader.pages.questions import numbered_titles
from grader.pages.rendering import render
from grader.pages.statistics import histogram, misconceptions, summaries
from grader.plan import Plan
from grader.settings import Schedule
from grader.standing import Standing
from grader.times import show_time


def class_report(
    plan: Plan, everybody: list[Standing], schedule: Schedule, warnings: list[str]
) -> str:
    # Scores are left out only where the notebook is in doubt, not merely its lateness.
    current = [each.entry for each in everybody if each.entry and not each.stale]
    entries = [entry for entry in current if not entry.review]
    totals = [entry.total for entry in entries]
    results = [entry.result for entry in current]
    exercises = summaries(plan, entries)
    return render(
        "report.html",
        title=plan.title,
        titles=numbered_titles(plan),
        assignment=plan.assignment,
        points=plan.points,
        due=show_time(schedule.due, schedule.zone) if schedule.due else None,
        warnings=warnings,
        everybody=everybody,
        statuses=Counter(each.status for each in everybody),
        late=[each for each in everybody if each.lateness.late],
        unmarked=sum(bool(entry.undecided) for entry in entries),
        counted=len(entries),
        mean=fmean(totals) if totals else None,
        median=median(totals) if totals else None,
        bins=histogram(totals, plan.points),
        sections=[
            (name, list(group))
            for name, group in groupby(exercises, lambda summary: summary.exercise.section)
        ],
        misconceptions=misconceptions(plan, entries),
        borrowed=borrowed_numbers(plan, results),
        shared=shared_code(plan, results),
        links={
            each.student: "../feedback/"
            + quote(f"{each.student}/{plan.assignment}/{plan.assignment}.html", errors="replace")
            for each in everybody
            if each.entry
        },
    )
