"""Scores and feedback for a simulated class, beside plain nbgrader on the same notebooks.

    python -m benchmarks.grading [ASSIGNMENT ...] [--students 300] [--sample 10] [--otter PATH]

Plain nbgrader needs about half an hour for each assignment's 300, so by default it grades the
first ten, and its time is scaled up with its start-up counted once. `--sample 300` scales nothing.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from benchmarks.otter import seconds_each
from benchmarks.timing import timed
from grader.authoring.release import release
from grader.authoring.simulation import simulate_class
from grader.cli.init import make_course
from grader.course_folder import Course


def plain_nbgrader(course: Course, assignment: str, students: list[str], folder: Path) -> float:
    """Seconds for `autograde` and `generate_feedback` in a course that does not know proxgrade."""
    shutil.copytree(course.root / "source" / assignment, folder / "source" / assignment)
    for student in students:
        shutil.copytree(
            course.submitted(student, assignment), Course(folder).submitted(student, assignment)
        )
    timed(folder, "nbgrader", "generate_assignment", assignment)
    seconds = sum(
        timed(folder, "nbgrader", step, assignment).seconds
        for step in ("autograde", "generate_feedback")
    )
    assert len(list(folder.glob("feedback/*/*/*.html"))) == len(students)
    return seconds


def compare(course: Course, assignment: str, options: argparse.Namespace, spare: Path) -> None:
    count, sample = options.students, options.sample
    release(course, assignment)
    students = simulate_class(course, assignment, count)
    ours = timed(course.root, "proxgrade", "grade", assignment).seconds
    rerun = timed(course.root, "proxgrade", "grade", assignment).seconds
    shutil.copytree(
        course.submitted(students[0], assignment), course.submitted("sim-late", assignment)
    )
    late = timed(course.root, "proxgrade", "grade", assignment).seconds
    one = plain_nbgrader(course, assignment, students[:1], spare / "one")
    some = plain_nbgrader(course, assignment, students[:sample], spare / "some")
    theirs = one + (some - one) * (count - 1) / (sample - 1)
    print(
        f"| {assignment} | {ours:.1f} s | {theirs:.0f} s | {theirs / ours:.0f}× "
        f"| {rerun:.2f} s ({rerun / ours:.1%}) | {late:.1f} s / {one:.1f} s |",
        flush=True,
    )
    if options.otter:
        each = seconds_each(options.otter, course, assignment, students[:sample], spare / "otter")
        print(f"Otter: {each * count:.0f} s, {each * count / ours:.0f}×", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*")
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--sample", type=int, default=10, help="how many plain nbgrader grades")
    parser.add_argument("--otter", type=Path, metavar="PATH", help="time this `otter` command too")
    options = parser.parse_args()
    if not 2 <= options.sample <= options.students:
        parser.error("--sample must lie between 2 and --students")
    print("| Assignment | proxgrade | nbgrader | Ratio | Rerun | One late: ours / nbgrader |")
    print("|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as temporary:
        course = make_course(Path(temporary, "course"))
        for name in options.assignments or [None]:
            for assignment in course.assignments(name):
                compare(course, assignment, options, Path(temporary, assignment))


if __name__ == "__main__":
    main()
