"""`proxgrade release`"""

import argparse

from grader.authoring.release import release
from grader.course_folder import Course


def run(options: argparse.Namespace) -> None:
    course = Course.find()
    for assignment in course.assignments(options.assignment):
        plan = release(course, assignment, not options.no_sandbox)
        automatic = sum(each.points for each in plan.exercises if each.kind != "written")
        print(
            f"{assignment}: {plan.points:g} points, {automatic:g} automatic. "
            f"Give students {course.release_zip(assignment)}"
        )
