"""What `run_autograder` runs, inside Gradescope's container."""

import json
import os
import pickle
import sys
from dataclasses import replace
from pathlib import Path

from grader.engine.grading import grade_submission
from grader.engine.policy import policy_for
from grader.errors import UserError
from grader.files import write_atomically
from grader.gradescope.layout import ANSWERS, PLAN, Layout
from grader.gradescope.report import results_json
from grader.plan import Plan
from grader.results import Result
from grader.sandbox.policy import Policy
from grader.sandbox.readable import secret_paths
from grader.submissions.loading import load_submission
from grader.submissions.work import Submission

# Of the container's 768 MB, the rest is for the judge, the fork server and the files handed in.
STUDENT_MEMORY_MB = 400


def main(root: str, option: str = "") -> None:
    layout = Layout(Path(root).resolve())
    plan, policy = _load(layout)
    if option == "--prove":
        _prove(plan, policy)
        return
    layout.results_file.unlink(missing_ok=True)
    result = _grade(plan, load_submission(layout.submission, _student(layout)), policy)
    write_atomically(layout.results_file, json.dumps(results_json(plan, result), indent=1))


def _load(layout: Layout) -> tuple[Plan, Policy]:
    sys.path.append(str(layout.source / ANSWERS))
    plan, limits, packages = pickle.loads((layout.source / PLAN).read_bytes())
    limits = replace(limits, memory_mb=min(limits.memory_mb, STUDENT_MEMORY_MB))
    policy = Policy("landlock", limits, tuple(map(str, layout.hidden())), packages)
    layout.close_to_others(list(secret_paths(policy_for(plan, policy))))
    return plan, policy


def _grade(plan: Plan, submission: Submission, policy: Policy) -> Result:
    """Under Landlock where the container has it, and else as an unprivileged user."""
    if os.environ.get("AUTOGRADER_SANDBOX") == "user":
        policy = replace(policy, method="user")
    try:
        result = grade_submission(plan, submission, policy)
    except UserError as error:
        if policy.method == "user":
            raise
        print(f"Landlock cannot be used here. {error}")
        return _grade(plan, submission, replace(policy, method="user"))
    if result.retry:
        raise UserError(result.review[0])
    print(f"Sandbox: {policy.method}.")
    return result


def _prove(plan: Plan, policy: Policy) -> None:
    """Fails the image's build, rather than the students, if the model answers lose marks."""
    files = {f"{plan.assignment}.ipynb": json.dumps(plan.model).encode()}
    marks = _grade(plan, Submission("model", files), policy).marks
    # The model notebook has no student's id, so its personal answers are for no student.
    for name in plan.keys.keys() - plan.pools.keys():
        if (score := marks[name].score) is not None and score < marks[name].points:
            raise UserError(f"The model answer to {name} loses marks here: {marks[name].message}")
    print(f"The autograder for {plan.assignment} is ready.")


def _student(layout: Layout) -> str:
    """Stands in for the id where the notebook has none."""
    try:
        return json.loads(layout.metadata_file.read_bytes())["users"][0]["email"].partition("@")[0]
    except (OSError, ValueError, LookupError, AttributeError):
        return "student"


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except UserError as error:
        # With no results.json, Gradescope reports a failure of the autograder and not a zero.
        sys.exit(f"proxgrade: {error}")
