"""`proxgrade grade`"""

import argparse
import statistics
import sys
from collections.abc import Iterator

from grader.course_folder import Course
from grader.engine.batch import ClassRun, grade_class
from grader.engine.policy import course_policy
from grader.errors import UserError
from grader.standing import class_warnings
from grader.wording import counted


def _shown(score: float | None) -> str:
    return "undecided" if score is None else f"{score:g}"


def _printable(text: str) -> str:
    """Students choose some of this text, and a terminal obeys control characters."""
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def _moves(run: ClassRun) -> Iterator[str]:
    for standing in run.standings:
        if standing.entry and (before := run.before.get(standing.student)):
            after = {name: mark.score for name, mark in standing.entry.result.marks.items()}
            moved = [
                f"{name} {_shown(before.get(name, 0))} -> {_shown(after.get(name, 0))}"
                for name in before | after
                if before.get(name, 0) != after.get(name, 0)
            ]
            if moved:
                yield f"moved: {standing.student}: {', '.join(moved)}"


def summarise(course: Course, run: ClassRun) -> None:
    plan, handed_in = run.plan, [each for each in run.standings if not each.missing]
    totals = [each.total for each in handed_in if each.total is not None]
    median = f" Median {statistics.median(totals):.1f} of {plan.points:g}." if totals else ""
    print(
        f"{plan.assignment}: {len(run.graded)} graded, "
        f"{len(handed_in) - len(run.graded)} unchanged.{median}"
    )
    reviews = [f"review: {each.student}: {each.review[0]}" for each in handed_in if each.review]
    for line in (*_moves(run), *reviews):
        print(f"  {_printable(line)}")
    if unmarked := sum(bool(each.unmarked) and not each.review for each in handed_in):
        print(f"  Written answers to mark in {counted(unmarked, 'submission')}: proxgrade mark")
    print(f"  Report: {course.report_page(plan.assignment)}")
    doubts = [
        f"{name}: {reason} Answers that fail it await review."
        for name, reason in (plan.doubts or {}).items()
    ]
    for warning in (*doubts, *class_warnings(course, plan, run.standings)):
        print(f"proxgrade: {_printable(warning)}", file=sys.stderr)


def run(options: argparse.Namespace) -> None:
    course = Course.find()
    if options.jobs is not None and options.jobs < 1:
        raise UserError("--jobs must be at least 1.")
    policy = course_policy(course, not options.no_sandbox)
    for assignment in course.assignments(options.assignment):
        if course.students(assignment):
            summarise(
                course,
                grade_class(
                    course, assignment, policy, None, options.force, options.jobs, options.scheduler
                ),
            )
        else:
            print(f"{assignment}: nothing has been handed in.")
