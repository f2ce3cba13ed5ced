"""A course whose plan and results are written out by hand, so that tests need no sandbox."""

import csv
import io
import json
import sqlite3
import zipfile
from contextlib import closing

import nbformat
import pytest
from nbgrader.utils import compute_checksum

from grader.cli.main import main
from grader.course_folder import Course
from grader.gradebook.book import Gradebook
from grader.plan import Outline, Plan, check_id
from grader.results import Mark, Result
from grader.standing import standings
from grader.submissions.loading import fingerprint

ASSIGNMENT = "ps1-means"
EXERCISES = [
    Outline("by_hand", "A mean by hand", "number", 2, "Means", {"sum": "Divide by the count."}),
    Outline("mean", "The mean", "function", 5, "Means", explanation=r"SECRET-REASON $\bar x$"),
    Outline("why", "Why it is so", "written", 3, "Reasons", rubric=((3, "SECRET-RUBRIC"),)),
]


def write_zip(path, files, written=(2024, 2, 7, 9, 0, 0)):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, written), content)
    return path


def rows_of(text, **dialect):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""), **dialect))


def enter_mark(course, student, cell, score, comment=None, extra_credit=None):
    """What Formgrader stores, without the seconds that importing nbgrader's ORM takes."""
    where = (
        "WHERE cell_id IN (SELECT id FROM base_cell WHERE name = ?) AND notebook_id IN "
        "(SELECT n.id FROM submitted_notebook n JOIN submitted_assignment a "
        "ON a.id = n.assignment_id WHERE student_id = ?)"
    )
    with closing(sqlite3.connect(course.gradebook_file)) as db, db:
        changed = db.execute(
            f"UPDATE grade SET manual_score = ?, extra_credit = ?, needs_manual_grade = 0 {where}",
            [score, extra_credit, cell, student],
        )
        assert changed.rowcount == 1
        answer = cell.removeprefix("check_")
        db.execute(f"UPDATE comment SET manual_comment = ? {where}", [comment, answer, student])


def _cell(kind, name, source, **tags):
    cell = getattr(nbformat.v4, f"new_{kind}_cell")(source, id=name)
    if tags:
        flags = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        cell.metadata.nbgrader = flags | tags | {"grade_id": name}
        cell.metadata.nbgrader["checksum"] = compute_checksum(cell)
    return cell


def _notebook(answer):
    cells = []
    for each in EXERCISES:
        graded = {"grade": True, "points": each.points}
        cells.append(_cell("markdown", f"ask-{each.id}", f"**{each.title}.** Take $x_1$."))
        if each.kind == "written":
            cells.append(_cell("markdown", each.id, answer, solution=True, **graded))
        else:
            cells.append(_cell("code", each.id, f"{each.id} = {answer!r}", solution=True))
            cells.append(_cell("code", check_id(each.id), "check()", locked=True, **graded))
    return json.loads(json.dumps(nbformat.v4.new_notebook(cells=cells)))


PLAN = Plan(
    ASSIGNMENT,
    "Problem Set 1: Means",
    "the-plan",
    EXERCISES,
    _notebook("..."),
    _notebook("SECRET-MODEL"),
    {},
    {},
    pools={"by_hand": [{"x": x} for x in range(40)]},
)


def result_of(student, typed_id=None, review=(), notes=(), **marks):
    """Seven automatic points of seven, and a written answer that awaits its mark."""
    usual = {
        "by_hand": Mark(2, 2, "Right.", answer="by_hand = 1"),
        "mean": Mark(5, 5, "Right.", answer="def mean(x): return sum(x) / len(x)"),
        "why": Mark(None, 3, answer="Because."),
    }
    if review:
        usual = {name: Mark(None, mark.points) for name, mark in usual.items()}
    return Result(student, ASSIGNMENT, usual | marks, list(review), list(notes), typed_id)


class Office:
    def __init__(self, folder, capture):
        self.folder, self.capture = folder, capture
        self.course = Course(folder / "course")
        for name in (ASSIGNMENT, "ps2-medians"):
            self.course.source_notebook(name).parent.mkdir(parents=True)
            self.course.source_notebook(name).touch()
        self.configure("")

    def configure(self, text):
        self.course.settings_file.write_text(f'timezone = "America/New_York"\n{text}')

    def file(self, name, content):
        path = self.course.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, *arguments, fails=False):
        self.capture.readouterr()
        code = main([str(each) for each in arguments])
        output = self.capture.readouterr()
        assert code == int(fails), output.err
        return output

    def collect(self, files, *options, fails=False, **how):
        download = write_zip(self.folder / "download.zip", files, **how)
        output = self.run("collect", "ps1", download, *options, fails=fails)
        return output.err if fails else output.out

    def export(self, form, *options, fails=False):
        return self.run("export", "ps1", "--format", form, *options, fails=fails)

    def submitted(self):
        return {
            student: {
                path.relative_to(folder).as_posix(): path.read_text()
                for path in folder.rglob("*")
                if path.is_file() and path.name != "timestamp.txt" and path.name[0] != "."
            }
            for student in self.course.students(ASSIGNMENT)
            for folder in [self.course.submitted(student, ASSIGNMENT)]
        }

    def hand_in(self, student, time=None):
        self.file(f"submitted/{student}/{ASSIGNMENT}/work.ipynb", "{}")
        if time:
            self.file(f"submitted/{student}/{ASSIGNMENT}/timestamp.txt", time)

    def grade(self, *results):
        """Stores these results, and the usual one for everybody else who has handed in."""
        given = {result.student: result for result in results}
        for student in given.keys() - set(self.course.students(ASSIGNMENT)):
            self.hand_in(student)
        graded = [
            (
                given.get(student) or result_of(student),
                f"{PLAN.fingerprint}:{fingerprint(self.course.submitted(student, ASSIGNMENT))}",
            )
            for student in self.course.students(ASSIGNMENT)
        ]
        with Gradebook(self.course) as book:
            book.store(PLAN, graded)

    def standings(self):
        return {each.student: each for each in standings(self.course, PLAN)}


@pytest.fixture
def office(tmp_path, capsys, monkeypatch):
    office = Office(tmp_path, capsys)
    monkeypatch.chdir(office.course.root)
    monkeypatch.setattr("grader.cli.export.load_plan", lambda *_: PLAN)
    return office
