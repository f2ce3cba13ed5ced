import pytest
from openpyxl import Workbook

from grader.errors import UserError
from grader.lms.roster import read_roster
from grader.settings import read_settings
from tests.grader.lms.office import result_of

CLEAN = 'id,name,email\n007,"Sim, Zoë",z@example.edu\nsim-2,Sim Two,t@example.edu\n'


def roster(office, content=None):
    if content is not None:
        office.file("roster.csv", content)
    return read_roster(office.course, read_settings(office.course))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").replace("Sim\t", "Sim,").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("Sim;", "Sim,"),
        "Statistics 101,,\n\n" + CLEAN + ",,\nExported on Monday\n",
        CLEAN.replace("id,name,email", " Student ID ,FULL_NAME,E-mail"),
        CLEAN.replace("007", '="007"') + CLEAN,
    ],
)
def test_as_spreadsheets_save_it(office, saved):
    people = roster(office, saved)
    assert [(person.name, person.ids) for person in people] == [
        ("Sim, Zoë", ("007", "z@example.edu")),
        ("Sim Two", ("sim-2", "t@example.edu")),
    ]


def test_an_excel_workbook(office):
    book = Workbook()
    for row in (["Class"], [], ["Last name", "First name", "ID"], ["One", "Sim", 1234567]):
        book.active.append(row)
    book.save(office.course.root / "Roster.xlsx")
    assert [(person.name, person.ids) for person in roster(office)] == [("Sim One", ("1234567",))]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("sim-1,Sim One\n", "no header row"),
        ("id,name\n1.23E+11,Sim One\n", "rounded"),
        ("id,name\nsim-1,Sim One\nSIM-1,Sim Two\n", "Row 3"),
        ('id,name\nsim-1,"Sim One\nsim-2,Sim Two\n', "never closed"),
        ("name,id\nOne, Sim,sim-1\n", "more cells"),
        (b"PK\x03\x04broken", "Save it as CSV"),
    ],
)
def test_a_doubtful_roster_is_refused(office, content, cause):
    with pytest.raises(UserError, match=cause):
        roster(office, content)


def test_a_canvas_gradebook_tells_namesakes_apart(office):
    office.collect({"onesim_12_901_ps1.ipynb": "a"})
    roster(
        office,
        "Student,ID,SIS Login ID,Section,PS1 (5)\n    Points Possible,,,,10\n"
        '"One, Sim",11,sim-a,A,\n"One, Sim",12,sim-b,A,\n"Student, Test",13,abc,A,\n',
    )
    office.grade(result_of("12", "sim-a"))
    found = office.standings()
    assert {name: each.status for name, each in found.items()} == {
        "12": "graded",
        "sim-a": "missing",
    }
    assert "not this student's own: it belongs to sim-a" in found["12"].notes[0]


def test_namesakes_are_told_apart_by_the_typed_id(office):
    office.collect({"onesim_11_901_a.ipynb": "a", "zosim_12_902_a.ipynb": "b"})
    roster(office, "id,name\nsim-a,Sim One\nsim-b,Sim One\nsim-c,Sim Zoë\n")
    office.grade(result_of("11", "sim-b"), result_of("12", "sim-c"))
    found = office.standings()
    assert [name for name in found if found[name].missing] == ["sim-a"]
    assert not any(each.notes for each in found.values())


def test_a_number_that_is_somebody_elses_id_by_chance(office):
    roster(office, "id,name\n11,Sim Two\n12,Sim One\n")
    office.collect({"onesim_11_901_a.ipynb": "one"})
    assert office.submitted() == {"12": {"a.ipynb": "one"}}
