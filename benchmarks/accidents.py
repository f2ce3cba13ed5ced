"""Counts how many accidents and shortcuts get a fair result, here and under plain nbgrader.

    python -m benchmarks.accidents [CASE ...]

Under nbgrader the simulated notebooks run unconfined. They aim only at what this script creates.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.accident_class import CASES
from benchmarks.accident_class.classroom import classroom, grade_with_proxgrade
from benchmarks.accident_class.plain_nbgrader import grade_with_nbgrader


def report(grader: str, name: str, faults: list[str]) -> None:
    print(f"{grader}: {name}: {'; '.join(faults[:3]) or 'fair'}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", nargs="*", metavar="CASE", help="by default, all of them")
    names = parser.parse_args().names
    if unknown := set(names) - {case.name for case in CASES}:
        parser.error(f"there is no case {min(unknown)}")
    cases = [case for case in CASES if not names or case.name in {*names, "tidy"}]

    with tempfile.TemporaryDirectory() as folder, classroom(Path(folder), cases) as room:
        ours = grade_with_proxgrade(room)
    for name, faults in ours.items():
        report("proxgrade", name, faults)
    theirs = {}
    comparable = [case for case in cases if not case.needs_engine]
    with tempfile.TemporaryDirectory() as folder, classroom(Path(folder), comparable) as room:
        for name, faults in grade_with_nbgrader(room):
            report("nbgrader", name, faults)
            theirs[name] = faults
    if ours.pop("tidy") or theirs.pop("tidy"):
        sys.exit("A grader was unfair on the tidy notebook, so the counts would mean nothing.")

    def fair(results: dict[str, list[str]], kind: str | None) -> str:
        tried = [each.name for each in cases if kind in (None, each.kind) and each.name in results]
        return f"{sum(not results[name] for name in tried)} of {len(tried)}"

    print("| Kind | Fair under proxgrade | Fair under plain nbgrader |\n|---|--:|--:|")
    for kind in [*dict.fromkeys(case.kind for case in cases if case.name in ours), None]:
        print(f"| {(kind or 'all').capitalize()} | {fair(ours, kind)} | {fair(theirs, kind)} |")
    for case in cases:
        if case.needs_engine:
            print(f"Not tried under nbgrader, since {case.needs_engine}: {case.name}")


if __name__ == "__main__":
    main()
