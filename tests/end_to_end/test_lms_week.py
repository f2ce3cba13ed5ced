"""From a messy download of 300 simulated students to a sheet that can be uploaded."""

import csv
import io
import json
import random
import zipfile
from dataclasses import dataclass

import pytest

from grader.authoring.compiler import load_plan
from grader.authoring.simulation import notebook_with
from tests.grader.lms.office import rows_of, write_zip

# A wrong or unanswered cell, and what it costs of the 15 automatic points.
SLIPS = [
    ({"shift_effect": 'shift_effect = "a"'}, 1),
    ({"distance_formula": 'distance_formula = "|x - mu| / v"'}, 2),
    ({"variance": "def variance(x):\n    return x.var(ddof=1)"}, 2),
    ({"average": "def average(x):\n    return x.sum() // len(x)"}, 3),
    ({"variance_by_hand": ""}, 2),
]
MESSES = ["renamed", "utf-16", "zipped", "with-pdf", "pdf", "empty", "cut", "absent", "again"]
UNGRADABLE = ("pdf", "empty", "cut")


@dataclass
class Student:
    number: int
    first: str
    last: str
    late: bool
    mess: str | None
    files: dict[str, bytes]
    score: int

    @property
    def grade(self):
        return "" if self.mess in (*UNGRADABLE, "absent") else str(self.score)


def saved(notebook, mess):
    content = json.dumps(notebook)
    zipped = write_zip(io.BytesIO(), {"hw/warmup.ipynb": content, "__MACOSX/._warmup.ipynb": ""})
    return {
        "renamed": {"Copy of warmup_2024_1_15 (2).ipynb": content},
        "utf-16": {"warmup.ipynb": content.encode("utf-16")},
        "zipped": {"work.zip": zipped.getvalue()},
        "with-pdf": {"warmup.ipynb": content, "warmup.pdf": "%PDF-1.4"},
        "pdf": {"warmup.pdf": "%PDF-1.4"},
        "empty": {"warmup.ipynb": ""},
        "cut": {"warmup.ipynb": content[:900]},
        "absent": {},
    }.get(mess, {"warmup.ipynb": content})


@pytest.fixture
def students(course):
    course.settings_file.write_text('[due]\nwarmup = "2024-02-05 23:59"\n')
    plan, chooser, result = load_plan(course, "warmup"), random.Random(6), []
    for index in range(300):
        slips = chooser.sample(SLIPS, chooser.randrange(3))
        if index % 25:  # Drawing is the slow part, so few do.
            slips.append(({"plot_deviations": ""}, 3))
        answers = {name: cell for cells, _ in slips for name, cell in cells.items()}
        mess = MESSES[index // 5 % len(MESSES)] if index % 5 == 0 else None
        student = Student(
            number=4000 + index,
            first="Simulated",
            last=f"{chooser.choice(['Student', 'Étudiant', '学生', 'de l’Essai'])} {index % 140}",
            late=index % 13 == 0,
            mess=mess,
            files=saved(notebook_with(plan, answers, f"sim-{index:03}"), mess),
            score=15 - sum(cost for _, cost in slips),
        )
        result.append(student)
    return result


def first_download(course, students):
    """An earlier attempt by those who later hand in again."""
    blank = json.dumps(load_plan(course, "warmup").handout)
    return [(student, blank) for student in students if student.mess == "again"]


def check_the_rest(course, proxgrade, students, told):
    blank = sum(not student.grade for student in students)
    assert f"{300 - blank} rows filled in, {blank} blank" in told
    assert f"Still lacking written marks: {300 - blank} rows" in told
    exported = json.loads(proxgrade(course.root, "export", "warmup", "--format", "json").stdout)
    found = {each["lms_id"]: each for each in exported["students"]}
    present = [student for student in students if student.mess != "absent"]
    for student in present:
        each = found[str(student.number)]
        assert each["late"] == student.late
        assert each["status"] == ("review" if student.mess in UNGRADABLE else "graded")
        assert "typed id" not in " ".join(each["notes"])
    proxgrade(course.root, "export", "warmup", "--format", "feedback", "--output", "pages.zip")
    with zipfile.ZipFile(course.root / "pages.zip") as pages:
        named = {
            s.number: name for s in present for name in pages.namelist() if f"_{s.number}_" in name
        }
        assert len(pages.namelist()) == len(named) == len(present)
        for student in present:
            score = f"<b>{student.grade or 'No score yet'}</b>"
            assert score.encode() in pages.read(named[student.number])
    assert "Review queue" in course.report_page("warmup").read_text()


def sheet_file(path, rows):
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file).writerows(rows)
    return path


def test_canvas(course, proxgrade, students, tmp_path):
    def prefix(student, upload, late):
        name = "".join(filter(str.isalnum, student.last + student.first)).lower()
        return f"{name}{'_LATE' * late}_{student.number}_{upload}{student.number}_"

    early = {prefix(s, 70, False) + "warmup.ipynb": b for s, b in first_download(course, students)}
    files = {
        prefix(student, 80 + place, student.late) + name: content
        for student in students
        for place, (name, content) in enumerate(student.files.items())
    }
    proxgrade(course.root, "collect", "warmup", write_zip(tmp_path / "early.zip", early))
    download = write_zip(tmp_path / "submissions.zip", files | {"notes to self.txt": ""})
    assert "notes to self.txt" in proxgrade(course.root, "collect", "warmup", download).stdout
    proxgrade(course.root, "grade", "warmup")

    def gradebook(filled):
        return [
            ["Student", "ID", "SIS Login ID", "Section", "Quiz (7)", "Warm-up (8)", "Final Score"],
            ["    Points Possible", "", "", "", "5.00", "20.00", "(read only)"],
            *(
                [f"{s.last}, {s.first}", str(s.number), "", "A", "4.50", s.grade * filled, "90"]
                for s in reversed(students)
            ),
        ]

    template = sheet_file(tmp_path / "Grades.csv", gradebook(False))
    done = proxgrade(course.root, "export", "warmup", "--format", "canvas", "--template", template)
    assert rows_of(done.stdout) == gradebook(True)
    check_the_rest(course, proxgrade, students, done.stderr)


def test_moodle(course, proxgrade, students, tmp_path):
    def folder(student):
        return f"{student.first} {student.last}_{student.number}_assignsubmission_file_/"

    early = {folder(s) + "warmup.ipynb": blank for s, blank in first_download(course, students)}
    files = {folder(s) + name: content for s in students for name, content in s.files.items()}
    for name, content in (("early.zip", early), ("all.zip", files), ("early.zip", early)):
        proxgrade(course.root, "collect", "warmup", write_zip(tmp_path / name, content))
    assert "No hand-in time" in proxgrade(course.root, "grade", "warmup").stderr

    def row(student, filled):
        day = "Tuesday, 6" if student.late else "Monday, 5"
        time = f"{day} February 2024, 9:{student.number % 60:02} PM" if student.files else "-"
        who = [f"Participant {student.number}", f"{student.first} {student.last}"]
        return [*who, "Submitted", student.grade * filled, "20.00", "Yes", time, "-"]

    header = ["Identifier", "Full name", "Status", "Grade", "Maximum Grade", "Grade can be changed"]
    header += ["Last modified (submission)", "Last modified (grade)"]
    template = sheet_file(tmp_path / "Grades.csv", [header, *(row(s, False) for s in students)])
    done = proxgrade(course.root, "export", "warmup", "--format", "moodle", "--template", template)
    assert rows_of(done.stdout) == [header, *(row(student, True) for student in students)]
    check_the_rest(course, proxgrade, students, done.stderr)
