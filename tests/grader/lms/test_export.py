import json
import random
import zipfile

import pytest

from grader.lms.sheets import read_sheet, write_csv
from grader.results import Mark
from tests.grader.lms.office import ASSIGNMENT, enter_mark, result_of, rows_of

CANVAS = (
    "\ufeffStudent,ID,SIS Login ID,Section,PS 10 (7),PS 1: Means (5),Current Score\r\n"
    "    Points Possible,,,,5.00,20.00,(read only)\r\n"
    '"One, Sim",11,sim-1,"A",4.50,{},90\r\n'
    '"One, Sim",12,sim-2,A,,,\r\n'
    '"Sim, ""Zoë""",13,sim-3,A,1,EX,\r\n'
    '"Four, Sim",14,sim-4,A,1,,\r\n'
    '"Five, Sim",15,sim-5,A,1,{},'
)
MOODLE = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"\n'
    '"Participant 41","Sim One",a@example.edu,Submitted,{},10.00,Yes,'
    '"Monday, 5 February 2024, 11:58 PM",-,"two\nlines"\n'
    '"Participant 42","Sim One",b@example.edu,Submitted,{},10.00,Yes,'
    '"Tuesday, 6 February 2024, 1:00 AM",-,\n'
    '"Participant 43","Sim Three",c@example.edu,"No submission",,10.00,Yes,-,-,\n'
)
GERMAN = (
    "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;"
    "Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung)\n"
    "Teilnehmer/in41;Sim One;Abgegeben;{};10,00;Ja;Montag, 5. Februar 2024, 23:58;-\n"
    "Teilnehmer/in42;Sim One;Abgegeben;{};10,00;Ja;Dienstag, 6. Februar 2024, 01:00;-\n"
)
MOODLE_FILES = {f"Sim One_{n}_assignsubmission_file/ps1.ipynb": str(n) for n in (41, 42)}
POLICY = '[due]\nps1 = "2024-02-05 23:59"\n[late]\npercent_per_day = 10\n'


def test_json_has_the_promised_shape(office):
    office.file("roster.csv", "id\nsim-1\nsim-2\n")
    office.grade(result_of("sim-1", by_hand=Mark(0.5, 2, "Divide.", "sum")))
    enter_mark(office.course, "sim-1", "check_mean", 4, "Slow.")
    data = json.loads(office.export("json").out)
    one, two = data["students"]
    assert data["assignment"] == ASSIGNMENT
    assert one.items() >= {"id": "sim-1", "status": "graded", "notes": [], "late": False}.items()
    expected = {"score": 0.5, "points": 2.0, "mistake": "sum", "message": "Divide."}
    assert one["exercises"]["by_hand"].items() >= expected.items()
    assert [each["score"] for each in one["exercises"].values()] == [0.5, 4, None]
    assert (two["status"], list(two["exercises"])) == ("missing", ["by_hand", "mean", "why"])


def test_csv_keeps_formulas_as_text_and_review_blank(office):
    office.file("roster.csv", "id,name\nsim-1,=SUM(A1)\nsim-2,@x\n")
    office.grade(result_of("sim-1"), result_of("sim-2", review=["+cmd"]))
    output = office.export("csv")
    header, *rows = rows_of(output.out)
    one, two = (dict(zip(header, row, strict=True)) for row in rows)
    assert (one["name"], one["total"], one["mean"], one["why"]) == ("'=SUM(A1)", "7", "5", "")
    assert (two["name"], two["total"], two["notes"]) == ("'@x", "", "'+cmd")
    assert "1 row filled in, 1 blank" in output.err
    assert "Still lacking written marks: 1 row" in output.err


def test_canvas_sheet_changes_in_no_other_byte(office):
    office.collect({f"x_{n}_9{n}_ps1.ipynb": "a" for n in (11, 12, 13, 19)})
    office.grade(result_of("12", review=["Empty."]), result_of("sim-5"))
    enter_mark(office.course, "11", "why", 1.25)
    output = office.export("canvas", "--template", office.file("in.csv", CANVAS.format("", "3")))
    assert output.out == CANVAS.format("16.5", "14")
    for told in ("2 rows filled in, 2 blank", "scaled", "Excused", "by hand: 19"):
        assert told in output.err


@pytest.mark.parametrize(
    ("titles", "chosen"),
    [
        (["Quiz 1 (1)", f"{ASSIGNMENT} (2)", "PS1 corrections (3)"], 1),
        (["Homework 11 (1)", "Homework 01 (2)"], 1),
        (["Notebook (1)"], 0),
        (["PS1 part A (1)", "PS1 part B (2)"], None),
        (["Quiz (1)", "Exam (2)"], None),
    ],
)
def test_the_canvas_column_is_found_or_asked_for(office, titles, chosen):
    office.grade(result_of("11"))
    sheet = office.file("in.csv", f"Student,ID,Section,{','.join(titles)}\nSim,11,A\n")
    if chosen is None:
        assert "--column" in office.export("canvas", "--template", sheet, fails=True).err
    options = ["--column", "2"] if chosen is None else []
    row = rows_of(office.export("canvas", "--template", sheet, *options).out)[1]
    assert row.index("7") == 3 + (1 if chosen is None else chosen)


@pytest.mark.parametrize(("sheet", "late"), [(MOODLE, "6.3"), (GERMAN, "6,3")])
def test_moodle_worksheet_gives_the_times_and_takes_the_grades(office, sheet, late):
    office.configure(POLICY)
    office.collect(MOODLE_FILES)
    office.grade()
    output = office.export("moodle", "--template", office.file("in.csv", sheet.format("", "")))
    assert output.out == sheet.format("7", late)
    assert office.standings()["sim-one-42"].total == 6.3
    assert "1 h 1 min after" in office.course.feedback_page("sim-one-42", ASSIGNMENT).read_text()


def test_a_worksheet_among_the_submissions_shows_who_is_missing(office):
    told = office.collect(MOODLE_FILES | {"Grades.csv": MOODLE.format("", "")})
    assert "Nothing handed in (1): c@example.edu" in told
    assert (office.course.submitted("sim-one-41", ASSIGNMENT) / "timestamp.txt").exists()


def test_a_later_upload_in_the_worksheet_holds_the_grade_until_it_is_collected(office):
    office.collect(MOODLE_FILES, "--template", office.file("in.csv", MOODLE.format("", "")))
    office.grade()
    later = MOODLE.replace("Tuesday, 6", "Wednesday, 7")
    sheet = office.file("in.csv", later.format("", ""))
    assert office.export("moodle", "--template", sheet).out == later.format("7", "")
    office.collect({"Sim One_42_assignsubmission_file/ps1.ipynb": "new"})
    office.grade()
    assert office.export("moodle", "--template", sheet).out == later.format("7", "7")


def test_another_assignments_worksheet_is_refused(office):
    office.collect(MOODLE_FILES)
    office.grade()
    sheet = office.file("in.csv", MOODLE.format("", "").replace("Participant 4", "Participant 9"))
    assert "anew for each" in office.export("moodle", "--template", sheet, fails=True).err
    assert "--template" in office.export("moodle", fails=True).err


@pytest.mark.parametrize(
    ("maximum", "grade"),
    [("1,000.50", "700.35"), ("1 000,5", "700,35"), ("2E+01", "14"), ("1,000", "")],
)
def test_the_sheets_maximum_is_read_or_refused(office, maximum, grade):
    office.grade(result_of("11"))
    sheet = office.file("in.csv", f"Student;ID;Section;PS1\nPunkte;;;{maximum}\nSim;11;A;\n")
    output = office.export("canvas", "--template", sheet, fails=not grade)
    assert output.out.endswith(f"Sim;11;A;{grade}\n") if grade else "Row 2" in output.err


def test_brightspace(office):
    office.collect({"71-5 - Sim One - Feb 5, 2024 903 AM/ps1.ipynb": "a"})
    office.grade()
    assert "Add a roster" in office.export("brightspace", fails=True).err
    office.file("roster.csv", "OrgDefinedId,Username,Last Name,First Name\n#007,#sim-1,One,Sim\n")
    assert rows_of(office.export("brightspace", "--column", "PS 1").out) == [
        ["OrgDefinedId", "Username", "PS 1 Points Grade", "End-of-Line Indicator"],
        ["007", "sim-1", "7", "#"],
    ]


def test_feedback_zip_is_current_and_named_for_the_lms(office):
    office.collect({"onesim_LATE_11_901_ps1.ipynb": "a"})
    office.grade(result_of("sim-2"))
    enter_mark(office.course, "11", "why", 3, "Well argued.")
    office.export("feedback", "--output", "pages.zip")
    with zipfile.ZipFile("pages.zip") as archive:
        page = f"{ASSIGNMENT}-feedback.html"
        assert archive.namelist() == [f"onesim_LATE_11_901_{page}", f"sim-2/{page}"]
        assert b"Well argued." in archive.read(archive.namelist()[0])


def test_solutions_wait_for_the_last_extension(office):
    office.configure(POLICY + '[extensions.ps1]\nsim-1 = "2999-01-01"')
    assert "--force" in office.export("solutions", fails=True).err
    page = office.export("solutions", "--force").out
    assert all(part in page for part in ("SECRET-MODEL", "SECRET-REASON", "SECRET-RUBRIC", "<math"))
    office.configure(POLICY)
    assert office.export("solutions").out == page


def test_setting_a_cell_agrees_with_the_csv_module(tmp_path):
    chooser = random.Random(3)
    for _ in range(200):
        cells = ["".join(chooser.choices('a,;"\n ', k=chooser.randrange(5))) for _ in range(4)]
        text = write_csv([["id", "b", "c", "d"], cells])
        sheet = read_sheet(tmp_path, lambda row: row[:1] == ["id"], "", text.encode())
        column = chooser.randrange(4)
        sheet.set(1, column, "1,5")
        cells[column] = "1,5"
        assert rows_of(sheet.to_bytes().decode())[1] == cells
