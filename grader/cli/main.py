"""Reads the command line. It imports nothing heavy, so that `--help` is instant."""

import argparse
import io
import os
import sys
from importlib import import_module
from pathlib import Path

from grader.errors import UserError

EXPORT_FORMATS = (
    "csv",
    "json",
    "canvas",
    "moodle",
    "brightspace",
    "feedback",
    "solutions",
    "gradescope",
)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="proxgrade",
        description="Set and grade Jupyter homework. A week is: release, collect, grade, export.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, *, sandboxed: bool = False) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        if sandboxed:
            sub.add_argument(
                "--no-sandbox",
                action="store_true",
                help="run notebooks unconfined: they can then read the answers and your files",
            )
        return sub

    def any_assignment(sub: argparse.ArgumentParser) -> None:
        sub.add_argument("assignment", nargs="?", help="by default, all of them")

    demo = command("demo", "make a course and a simulated class, and grade it", sandboxed=True)
    demo.add_argument("folder", nargs="?", type=Path, default=Path("proxgrade-demo"))
    demo.add_argument("--students", type=int, default=30, metavar="N", help="default: 30")

    init = command("init", "make a course folder with all the assignments and a new secret")
    init.add_argument("folder", type=Path)

    release = command(
        "release", "prove the model answers and write the students' zip", sandboxed=True
    )
    any_assignment(release)

    collect = command("collect", "read an LMS download into submitted/")
    collect.add_argument("assignment")
    collect.add_argument("path", type=Path, help="the downloaded zip, or a folder")
    collect.add_argument(
        "--template", type=Path, metavar="FILE", help="Moodle's grading worksheet, for the times"
    )
    collect.add_argument(
        "--replace", action="store_true", help="take this work even if it is older"
    )

    grade = command("grade", "grade what changed; write feedback and the report", sandboxed=True)
    any_assignment(grade)
    grade.add_argument("--force", action="store_true", help="grade unchanged work too")
    grade.add_argument("--jobs", type=int, metavar="N", help="by default, one for each core")
    grade.add_argument("--scheduler", metavar="ADDRESS", help="grade on this Dask cluster")

    mark = command("mark", "open Formgrader for the written answers", sandboxed=True)
    mark.add_argument("--port", type=int, metavar="N", help="by default, a free one from 8888")
    mark.add_argument("--no-browser", action="store_true", help="only print the address")

    export = command("export", "write grades, feedback, solutions or a Gradescope bundle")
    any_assignment(export)
    export.add_argument("--format", choices=EXPORT_FORMATS, default="csv", help="default: csv")
    export.add_argument("--output", type=Path, metavar="FILE", help="by default, standard output")
    export.add_argument("--template", type=Path, metavar="FILE", help="the sheet from your LMS")
    export.add_argument("--column", metavar="TITLE", help="the assignment's column in your LMS")
    export.add_argument("--force", action="store_true", help="solutions, even before the deadline")

    audit = command("audit", "grade known right and wrong answers, and mutants", sandboxed=True)
    any_assignment(audit)
    audit.add_argument("--only", nargs="+", metavar="ID", help="just these exercises")
    return parser


def main(arguments: list[str] | None = None) -> int:
    options = build_parser().parse_args(arguments)
    # Our own arrays are tiny, and the cores are for students' code.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return import_module(f"grader.cli.{options.command}").run(options) or 0
    except (UserError, OSError) as error:
        print(f"proxgrade: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nproxgrade: interrupted. Run the same command again to go on.", file=sys.stderr)
        return 130
