"""`proxgrade mark`: Formgrader for the written answers, and fresh feedback when it closes."""

import contextlib
from argparse import Namespace

from grader.authoring.compiler import load_plan
from grader.course_folder import Course
from grader.errors import UserError
from grader.pages.publishing import publish
from grader.plugin.server import serve
from grader.standing import standings
from grader.wording import counted


def run(options: Namespace) -> None:
    course = Course.find()
    if not course.gradebook_file.exists():
        raise UserError("There is nothing to mark yet. Run `proxgrade grade` first.")
    with contextlib.chdir(course.root):
        serve(
            course,
            options.port,
            confined=not options.no_sandbox,
            open_browser=not options.no_browser,
        )
    with course.locked():
        for assignment in filter(course.students, course.assignments()):
            plan = load_plan(course, assignment)
            everybody = standings(course, plan)
            publish(course, plan, everybody)
            waiting = sum(bool(each.unmarked or each.review) for each in everybody)
            print(f"{assignment}: feedback is up to date; {counted(waiting, 'submission')} to do.")
