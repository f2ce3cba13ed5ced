"""Times whatever a person waits for, and how it grows with the class.

python -m benchmarks.commands class [--sizes 300 3000]   one assignment's week
python -m benchmarks.commands course                     what does not depend on a class
"""

import argparse
import json
import shutil
import tempfile
import time
import zipfile
from datetime import datetime
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from benchmarks.timing import Measured, timed
from grader.authoring.compiler import load_plan
from grader.authoring.release import release
from grader.authoring.simulation import notebook_with, simulate_class
from grader.cli.init import make_course
from grader.course_folder import Course

ASSIGNMENT = "ps1-elastic-net"


def canvas_download(course: Course, size: int) -> None:
    with zipfile.ZipFile(course.root / "download.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for number, student in enumerate(simulate_class(course, ASSIGNMENT, size), 10_000):
            notebook = course.submitted(student, ASSIGNMENT) / f"{ASSIGNMENT}.ipynb"
            archive.write(notebook, f"simulated_{number}_{7 * number}_{notebook.name}")
    shutil.rmtree(course.root / "submitted")


def week(folder: Path, size: int) -> dict[str, Measured]:
    course = make_course(folder)
    release(course, ASSIGNMENT)
    canvas_download(course, size)

    def run(*arguments: str) -> Measured:
        return timed(course.root, "proxgrade", arguments[0], ASSIGNMENT, *arguments[1:])

    times = {"`collect`": run("collect", "download.zip"), "`grade`": run("grade")}
    times["`grade`, nothing changed"] = run("grade")
    course.report_page(ASSIGNMENT).unlink()
    times["The same, making the report and its copying check"] = run("grade")
    for form in ("csv", "json", "canvas", "feedback"):
        times[f"`export --format {form}`"] = run("export", "--format", form, "--output", "out")
    times["`nbgrader autograde --force`"] = timed(
        course.root, "nbgrader", "autograde", ASSIGNMENT, "--force"
    )
    return times


def time_classes(folder: Path, sizes: list[int]) -> None:
    small, large = (week(folder / str(size), size) for size in sizes)
    print(f"| Command | {sizes[0]:,} students | {sizes[1]:,} students | Growth | Peak memory |")
    print("|---|--:|--:|--:|--:|")
    for name, few in small.items():
        many = large[name]
        print(
            f"| {name} | {few.seconds:.2f} s | {many.seconds:.1f} s "
            f"| {many.seconds / few.seconds:.1f}× | {many.megabytes:.0f} MB |"
        )


def solved_notebook(course: Course, assignment: str) -> tuple[float, float]:
    """Seconds in a real kernel for the whole notebook, and for its slowest check."""
    plan = load_plan(course, assignment)
    notebook = nbformat.reads(json.dumps(notebook_with(plan, {}, "sim-001")), as_version=4)
    started = time.perf_counter()
    NotebookClient(notebook, resources={"metadata": {"path": course.release(assignment)}}).execute()
    whole = time.perf_counter() - started
    stamps = [
        cell.metadata.execution for cell in notebook.cells if cell.source.startswith("check(")
    ]
    return whole, max(
        (
            datetime.fromisoformat(each["iopub.status.idle"])
            - datetime.fromisoformat(each["iopub.status.busy"])
        ).total_seconds()
        for each in stamps
    )


def time_course(folder: Path) -> None:
    for arguments in (["--help"], ["init", "course"], ["demo"]):
        print(f"`proxgrade {arguments[0]}`: {timed(folder, 'proxgrade', *arguments).seconds:.2f} s")
    course = Course(folder / "course")
    print("| Assignment | `release` | `audit` | Solved notebook | Its slowest check |")
    print("|---|--:|--:|--:|--:|")
    for name in course.assignments():
        releasing, auditing = (
            timed(course.root, "proxgrade", command, name).seconds
            for command in ("release", "audit")
        )
        whole, slowest = solved_notebook(course, name)
        print(
            f"| {name} | {releasing:.1f} s | {auditing:.0f} s | {whole:.1f} s | {slowest:.2f} s |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=("class", "course"))
    parser.add_argument("--sizes", type=int, nargs=2, default=[300, 3000])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        if options.part == "class":
            time_classes(Path(temporary), options.sizes)
        else:
            time_course(Path(temporary))


if __name__ == "__main__":
    main()
