"""What an instructor changes after grading takes effect, and costs no manual mark."""

import json

import nbformat
import pytest
from nbgrader.api import Gradebook

from grader.authoring.compiler import load_plan
from grader.authoring.simulation import notebook_with
from tests.grader.lms.office import write_zip

SETTINGS = 'timezone = "UTC"\n[due]\nwarmup = "2024-02-05 23:59"\n[late]\npercent_per_day = 10\n'


class Week:
    """Two simulated students. sim-2 is a day late, answers (a), and defines `largest` unasked."""

    def __init__(self, course, proxgrade):
        self.course, self.proxgrade = course, proxgrade

    def run(self, *arguments):
        return self.proxgrade(self.course.root, *arguments).stdout

    def edit(self, path, old, new):
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new, 1))

    def collect_grade_and_mark(self):
        self.course.settings_file.write_text(SETTINGS)
        plan = load_plan(self.course, "warmup")
        right = {"shift_effect": 'shift_effect = "b"'}
        other = {"shift_effect": 'shift_effect = "a"\nlargest = 7'}
        files = {
            f"Warm-up_{student}_attempt_2024-02-0{day}-12-00-00_warmup.ipynb": json.dumps(
                notebook_with(plan, answers, student)
            )
            for student, day, answers in (("sim-1", 5, right), ("sim-2", 6, other))
        }
        self.run("collect", "warmup", write_zip(self.course.root.parent / "all.zip", files))
        self.run("grade")
        with Gradebook(f"sqlite:///{self.course.gradebook_file}") as book:
            where = ("warmup", "warmup", "sim-2")
            book.find_grade("why_squares", *where).manual_score = 4
            book.find_grade("check_average", *where).manual_score = 2
            book.find_comment("why_squares", *where).manual_comment = "Nearly there."
            book.db.commit()
        self.numbers = self.course.variants_file("warmup").read_bytes()

    def totals(self):
        """Also checks what no change may disturb."""
        students = json.loads(self.run("export", "warmup", "--format", "json"))["students"]
        exercises = students[1]["exercises"]
        assert (exercises["why_squares"]["score"], exercises["average"]["score"]) == (4, 2)
        page = self.course.feedback_page("sim-2", "warmup").read_text()
        assert "Nearly there." in page
        assert students[1]["total"] is None or f"<b>{students[1]['total']:g}</b>" in page
        assert self.course.variants_file("warmup").read_bytes() == self.numbers
        return [student["total"] for student in students]


@pytest.fixture
def week(course, proxgrade):
    return Week(course, proxgrade)


def test_a_wrong_exercise_is_fixed_after_grading(week):
    declarations, source = week.course.declarations("warmup"), week.course.source_notebook("warmup")
    right = declarations.read_text(), source.read_text()
    week.edit(declarations, 'answer="b"', 'answer="a"')
    week.edit(declarations, '"a", "c")', '"b", "c")')
    week.edit(declarations, '["B", "(b)"]', "[]")
    week.edit(source, r"shift_effect = \"b\"", r"shift_effect = \"a\"")
    week.collect_grade_and_mark()
    assert week.totals() == [14, 16.2]
    declarations.write_text(right[0])
    source.write_text(right[1])
    assert week.totals() == [None, None]
    told = week.run("grade")
    assert "sim-1: shift_effect 0 -> 1" in told
    assert "sim-2: shift_effect 1 -> 0" in told
    assert week.totals() == [15, 15.3]


def test_an_exercise_is_added_and_one_reweighted_after_collection(week):
    week.collect_grade_and_mark()
    declarations, source = week.course.declarations("warmup"), week.course.source_notebook("warmup")
    added = 'Number("largest", "The larger of 2 and 7", points=3, reference=lambda: 7),'
    week.edit(declarations, "exercises=[", f"exercises=[{added}")
    week.edit(declarations, "points=4,", "points=6,")
    notebook = nbformat.read(source, 4)
    answer = nbformat.v4.new_code_cell("### BEGIN SOLUTION\nlargest = 7\n### END SOLUTION")
    answer.metadata.nbgrader = {"grade_id": "largest", "solution": True}
    notebook.cells[6:6] = [answer, nbformat.v4.new_code_cell('check("largest")')]
    nbformat.write(notebook, source)
    assert "largest 0 -> 3" in week.run("grade")
    assert week.totals() == [17, 19.8]


def test_an_extension_is_granted_afterwards(week):
    week.collect_grade_and_mark()
    assert week.totals() == [15, 15.3]
    week.course.settings_file.write_text(SETTINGS + '[extensions.warmup]\nsim-2 = "1 day"\n')
    told = week.run("grade")
    assert "0 graded, 2 unchanged" in told
    assert week.totals() == [15, 17]
