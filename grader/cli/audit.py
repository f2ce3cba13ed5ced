"""`proxgrade audit`"""

import argparse
from itertools import groupby

from grader.authoring.audit import Sample, audit
from grader.course_folder import Course
from grader.engine.policy import course_policy
from grader.errors import UserError
from grader.wording import counted


def _report(exercise: str, samples: list[Sample]) -> None:
    kinds = [sample.kind for sample in samples]
    right = kinds.count("model") + kinds.count("variation")
    tried = [
        counted(right, "right answer"),
        *(
            counted(kinds.count(kind), kind)
            for kind in ("mistake", "shortcut", "mutant")
            if kind in kinds
        ),
    ]
    print(f"  {exercise}: {', '.join(tried)}")
    for sample in samples:
        assert sample.mark
        if sample.fault:
            print(f"    FAULT  {sample.kind} `{sample.name}` {sample.fault}")
        elif sample.mistake:
            score = f"{sample.mark.score:g}/{sample.mark.points:g}"
            print(f"    caught {sample.name}, {score}: {sample.mistake.hint}")
        elif sample.kind == "mutant" and sample.mark.right:
            print(f"    equivalent `{sample.name}`: {sample.excuse}")


def run(options: argparse.Namespace) -> int:
    course = Course.find()
    policy = course_policy(course, not options.no_sandbox)
    audited: list[Sample] = []
    for assignment in course.assignments(options.assignment):
        samples = audit(course, assignment, policy, options.only)
        print(assignment)
        for exercise, own in groupby(samples, lambda sample: sample.exercise):
            _report(exercise, list(own))
        audited += samples
    if unknown := set(options.only or ()) - {sample.exercise for sample in audited}:
        raise UserError(
            f"There is no automatic exercise {unknown.pop()!r}. Leave out --only to list them."
        )
    faults = [sample.kind for sample in audited if sample.fault]
    survivors = faults.count("mutant")
    print(
        f"{counted(len(audited), 'answer')} graded: {len(faults) - survivors} misjudged, "
        f"{counted(survivors, 'surviving mutant')}."
    )
    if survivors:
        print(
            "Add a case that catches each, or list it under `equivalent` if it is a right answer."
        )
    return 1 if faults else 0
