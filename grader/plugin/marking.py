"""Adds what a marker needs to Formgrader's page, as it is opened. None of it is ever saved."""

import base64
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader
from markupsafe import escape
from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from grader.authoring.compiler import load_plan
from grader.course_folder import Course
from grader.engine.grading import draw_figures
from grader.engine.policy import course_policy
from grader.errors import UserError
from grader.lms.sheets import show_number
from grader.pages.markup import inline_markdown, markdown
from grader.plan import Plan
from grader.plugin.options import Proxgrade
from grader.submissions.loading import load_submission

# Formgrader's template writes these into the page as they are.
_UNESCAPED = ("student", "first_name", "last_name", "notebook_path")


class MarkingAids(Preprocessor):
    def preprocess(
        self, nb: NotebookNode, resources: dict[str, Any]
    ) -> tuple[NotebookNode, dict[str, Any]]:
        # Only Formgrader's page has this. Any other could go to a student.
        if "submission_id" not in resources:
            return nb, resources
        student = resources["student"]
        resources.update({name: escape(resources[name] or "") for name in _UNESCAPED})
        try:
            course = Course.find(Path(resources["metadata"]["path"]))
            plan = load_plan(course, resources["assignment_id"])
        except UserError as error:
            nb.cells.insert(0, _html(_pieces().trouble(error)))
            return nb, resources

        figures = self._figures(course, plan, student)
        prose = {cell["source"] for cell in plan.handout["cells"]}
        model = {cell["id"]: cell["source"] for cell in plan.model["cells"]}
        written = {each.id: each for each in plan.exercises if each.kind == "written"}
        cells = [_html(_pieces().head().replace("\n", " "))]
        for cell in nb.cells:
            name = cell.get("id")
            if cell.cell_type == "markdown":
                cell.source = _verbatim(markdown(cell.source, cell.source in prose))
            if name in written:
                cells.append(_html(_pieces().guide(written[name], model[name])))
            cells.append(cell)
            if name in figures:
                cells.append(_html(figures[name]))
        nb.cells = cells
        return nb, resources

    def _figures(self, course: Course, plan: Plan, student: str) -> dict[str, str]:
        names = [each.id for each in plan.exercises if each.kind == "figure"]
        if not names:
            return {}
        try:
            submission = load_submission(course.submitted(student, plan.assignment), student)
            policy = course_policy(course, confined=Proxgrade(parent=self).sandbox)
            drawn = draw_figures(plan, submission, policy)
        except (UserError, OSError) as error:
            return dict.fromkeys(names, _pieces().trouble(error))
        pictures = {name: base64.b64encode(png).decode() for name, png in drawn.items()}
        return {name: _pieces().figure(pictures.get(name)) for name in names}


def _verbatim(html: str) -> str:
    """nbconvert's Markdown leaves a block of one line alone, and MathJax leaves this class."""
    line = str(html).replace("\n", "&#10;").replace("[", "&#91;")
    return f'<div class="tex2jax_ignore">{line}</div>'


def _html(html: str) -> NotebookNode:
    return new_markdown_cell(_verbatim(html))


@cache
def _pieces() -> Any:
    environment = Environment(loader=PackageLoader("grader.plugin", "."), autoescape=True)
    environment.filters |= {"markdown": markdown, "inline": inline_markdown, "number": show_number}
    return environment.get_template("marking.html").module
