"""Hands `generate_assignment`, `autograde` and `generate_feedback` over to our engine.

nbgrader's converters parse each notebook, copy a student's files to where Formgrader serves them,
and delete their output on a failure, all outside any preprocessor. But each first makes an
exporter, whose class a course may choose. Ours take the whole job from their converter then.
"""

import glob
from contextlib import redirect_stdout
from fnmatch import fnmatchcase
from io import StringIO
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters import Autograde, NbGraderException
from nbgrader.converters.base import BaseConverter

from grader.authoring.compiler import load_plan
from grader.authoring.release import release
from grader.cli.grade import summarise
from grader.course_folder import Course
from grader.engine.batch import grade_class
from grader.engine.policy import course_policy
from grader.errors import UserError
from grader.pages.publishing import publish
from grader.plugin.options import Proxgrade, course_of
from grader.standing import standings


class Handover(Exporter):
    def __init__(self, parent: BaseConverter, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        self.converter = parent
        self.confined = Proxgrade(parent=self).sandbox
        parent.convert_notebooks = self.convert

    def register_preprocessor(self, preprocessor: Any, enabled: bool = False) -> None:
        """No preprocessor runs, so none is set up."""

    def convert(self) -> None:
        # Formgrader shows the log, and not what is printed.
        printed = StringIO()
        try:
            course = course_of(self.converter.coursedir)
            wanted = self.converter.coursedir.assignment_id
            matches = [name for name in course.assignments() if fnmatchcase(name, wanted)]
            with course.locked(), redirect_stdout(printed):
                for assignment in matches or course.assignments(wanted):
                    self.run(course, assignment)
        except (UserError, OSError) as error:
            self.converter.log.error("%s", error)
            raise NbGraderException(str(error)) from None
        finally:
            if summary := printed.getvalue().strip():
                self.converter.log.info("%s", summary)

    def run(self, course: Course, assignment: str) -> None:
        raise NotImplementedError


class Release(Handover):
    def run(self, course: Course, assignment: str) -> None:
        if course.release(assignment).exists() and not self.converter.force:
            print(f"Skipping {assignment}, which is released. Add --force to release it again.")
            return
        release(course, assignment, confined=self.confined)
        print(f"Released {course.release(assignment)}")


class Grade(Handover):
    def run(self, course: Course, assignment: str) -> None:
        folders = self.converter.coursedir
        wanted, excluded = folders.student_id, folders.student_id_exclude.split(",")
        everybody = course.students(assignment)
        pattern = glob.escape(wanted) if wanted in everybody else wanted
        chosen = [name for name in everybody if fnmatchcase(name, pattern)]
        if not chosen:
            if folders.assignment_id != assignment:  # One of several may well have no work yet.
                return
            raise UserError(f"There is no folder submitted/{wanted}/{assignment} to grade.")
        students = [name for name in chosen if name not in excluded]
        if students:
            policy = course_policy(course, confined=self.confined)
            run = grade_class(course, assignment, policy, set(students), self.converter.force)
            summarise(course, run)


class Feedback(Handover):
    def run(self, course: Course, assignment: str) -> None:
        plan = load_plan(course, assignment)
        publish(course, plan, standings(course, plan))
        print(f"The feedback on {assignment} is up to date.")


def _find_notebooks(converter: Autograde) -> None:
    if not issubclass(converter.exporter_class, Grade):
        BaseConverter.init_notebooks(converter)


# The one step that no setting reaches. Before it makes its exporter, nbgrader gives up unless it
# sees a file named *.ipynb, which would leave a student who handed in a zip ungraded.
Autograde.init_notebooks = _find_notebooks
