"""The `proxgrade` command, with a fault put in for two of the simulated students."""

import os
import sys
from typing import Any

from grader.cli.main import main
from grader.engine import grading

grade_work = grading.grade_work


def grade_work_with_faults(plan: Any, work: Any, student: str, *rest: Any) -> Any:
    if student == "judge-raises":
        raise ZeroDivisionError
    if student == "worker-dies":
        os._exit(1)
    return grade_work(plan, work, student, *rest)


grading.grade_work = grade_work_with_faults  # type: ignore[assignment]

if __name__ == "__main__":
    sys.exit(main())
