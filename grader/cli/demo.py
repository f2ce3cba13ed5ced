"""`proxgrade demo`"""

import argparse
import sys
from collections import Counter
from pathlib import Path

from grader.authoring.release import release
from grader.authoring.simulation import simulate_class
from grader.cli.init import make_course
from grader.course_folder import Course
from grader.engine.batch import ClassRun, grade_class
from grader.engine.policy import course_policy
from grader.errors import UserError

MARKER = ".demo"
COMMONEST = 4


def _demo_course(folder: Path) -> Course:
    """An earlier demo is used again, with whatever was changed in it; a real course never is."""
    if (folder / MARKER).exists():
        return Course(folder.resolve())
    course = make_course(folder)
    (folder / MARKER).touch()
    return course


def _print_scores(runs: list[ClassRun]) -> None:
    print("Automatic scores of the simulated class")
    print(" " * 10 + "".join(f"{run.plan.assignment:>18}" for run in runs))
    for row in zip(*(run.standings for run in runs), strict=False):
        print(f"{row[0].student:10}" + "".join(f"{each.earned or 0:18.1f}" for each in row))
    automatic = (
        sum(each.points for each in run.plan.exercises if each.kind != "written") for run in runs
    )
    print(f"{'out of':10}" + "".join(f"{points:18.1f}" for points in automatic))


def _print_mistakes(run: ClassRun) -> None:
    mistakes = Counter(
        (name, mark.mistake)
        for standing in run.standings
        for name, mark in (standing.entry.result.marks.items() if standing.entry else ())
        if mark.mistake and mark.points
    )
    print(f"\nCommonest mistakes in {run.plan.assignment}")
    for (name, mistake), count in mistakes.most_common(COMMONEST):
        print(f"{count:4}  {name}: {mistake}")


def run(options: argparse.Namespace) -> None:
    if options.students < 1:
        raise UserError("--students must be at least 1.")
    course = _demo_course(options.folder)
    policy = course_policy(course, not options.no_sandbox)
    for assignment in course.assignments():
        print(f"Releasing {assignment}", file=sys.stderr)
        release(course, assignment, not options.no_sandbox)
        simulate_class(course, assignment, options.students)
    runs = [grade_class(course, assignment, policy) for assignment in course.assignments()]
    _print_scores(runs)
    for each in runs:
        _print_mistakes(each)
    first = runs[0].plan.assignment
    ranked = sorted(runs[0].standings, key=lambda standing: standing.earned or 0)
    print("\nOpen these:")
    print(f"  a feedback page    {course.feedback_page(ranked[len(ranked) // 3].student, first)}")
    print(f"  the class report   {course.report_page(first)}")
    print(f"  the notebook       {course.release(first) / first}.ipynb")
