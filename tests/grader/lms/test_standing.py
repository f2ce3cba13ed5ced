from dataclasses import replace
from shutil import rmtree

import pytest

from grader.standing import standings
from tests.grader.lms.office import ASSIGNMENT, PLAN, enter_mark, result_of

DUE = '[due]\nps1 = "2024-03-08 23:59"\n'
POLICY = DUE + "[late]\ngrace_minutes = 15\npercent_per_day = 10\nmax_percent = 25\n"


def test_statuses(office):
    office.file("roster.csv", "id\nsim-1\nsim-2\nsim-3\n")
    office.grade(result_of("sim-1"), result_of("sim-2", review=["It is a PDF."]))
    found = [(each.status, each.total, each.notes) for each in office.standings().values()]
    assert found == [("graded", 7, []), ("review", None, ["It is a PDF."]), ("missing", None, [])]
    for cell in ("check_by_hand", "check_mean", "why"):
        enter_mark(office.course, "sim-2", cell, 2)
    assert office.standings()["sim-2"].total == 6


def test_work_that_is_new_or_changed_has_no_total(office):
    office.grade(result_of("sim-1"), result_of("sim-2"))
    office.file(f"submitted/sim-2/{ASSIGNMENT}/work.ipynb", "changed")
    office.hand_in("sim-3")
    assert [each.total for each in office.standings().values()] == [7, None, None]
    assert "2 submissions not graded yet, or changed since" in office.export("csv").err
    assert "assignment changed" in standings(office.course, replace(PLAN, fingerprint="x"))[0].stale


@pytest.mark.parametrize(
    ("time", "late", "total"),
    [
        ("2024-03-09 04:59:00 UTC", False, 7),
        ("2024-03-09 05:14:00 UTC", False, 7),
        ("2024-03-09 05:14:01 UTC", True, 6.3),
        ("2024-03-09 23:59:00 EST", True, 6.3),
        ("2024-03-10 05:00:00", True, 5.6),
        ("2024-04-01 00:00:00 UTC", True, 5.25),
    ],
)
def test_grace_rate_and_cap(office, time, late, total):
    office.configure(POLICY)
    office.hand_in("sim-1", time)
    office.grade()
    standing = office.standings()["sim-1"]
    assert (standing.lateness.late, standing.total) == (late, total)


@pytest.mark.parametrize("name", ["SIM.1", '"Sim One"', '"one@example.edu"'])
def test_an_extension_by_any_name(office, name):
    office.file("roster.csv", "id,name,email\nsim.1,Sim One,one@example.edu\n")
    office.configure(f"{POLICY}[extensions.ps1]\n{name} = 2\nnobody = 1\n")
    office.hand_in("sim.1", "2024-03-11 03:59:00 UTC")
    office.grade()
    assert office.standings()["sim.1"].total == 7
    assert "a date for nobody, but" in office.export("json").err


def test_an_extension_that_fits_two_students_helps_neither_silently(office):
    office.file("roster.csv", "id,name\nsim-1,Sim One\nsim-2,Sim One\n")
    office.configure(f'{POLICY}[extensions.ps1]\n"Sim One" = 9\n')
    office.hand_in("sim-1", "2024-03-11 03:59:00 UTC")
    office.grade()
    assert "more than one student" in office.standings()["sim-1"].review[0]


@pytest.mark.parametrize(
    ("settings", "late", "total"),
    [
        ("", True, 7),
        (POLICY, True, None),
        (POLICY + "assumed_days = 2", True, 5.6),
        (POLICY + '[received.ps1]\n11 = "2024-03-09 08:00"', True, 6.3),
        (POLICY + "[extensions.ps1]\nsim-1 = 3", False, 7),
    ],
)
def test_late_by_an_unknown_time(office, settings, late, total):
    office.configure(settings)
    office.collect({"a_LATE_11_901_ps1.ipynb": "a"})
    office.grade(result_of("11", "sim-1"))
    standing = office.standings()["11"]
    assert (standing.lateness.late, standing.total) == (late, total)
    assert "late" in " ".join(standing.notes)


def test_an_unknown_time_is_said(office):
    office.configure(POLICY)
    office.grade(result_of("sim-1"))
    assert "No hand-in time for 1 submission" in office.export("csv").err


def test_a_time_zone_set_after_collecting_applies(office):
    office.collect({"PS1_sim-1_attempt_2024-03-08-23-30-00_ps1.ipynb": "a"})
    office.course.settings_file.write_text(f'timezone = "Asia/Tokyo"\n{POLICY}')
    assert not office.standings()["sim-1"].lateness.late


def test_shared_and_foreign_ids_are_noted_and_graded_as_usual(office):
    typed = {"sim-1": "sim-1", "sim-2": "sim-1", "sim-3": "other", "sim-4": "sim-4", "1234": "x"}
    office.grade(*(result_of(*pair) for pair in typed.items()))
    found = office.standings()
    assert {name: len(each.notes) for name, each in found.items()} == {
        **{"sim-1": 1, "sim-2": 2, "sim-3": 1, "sim-4": 0, "1234": 0}
    }
    assert {each.total for each in found.values()} == {7}


def test_a_class_that_types_another_kind_of_id_is_not_suspected(office):
    office.grade(*(result_of(f"sim-{n}", f"{9000 + n}") for n in range(8)))
    assert not any(each.notes for each in office.standings().values())


def test_two_folders_of_one_person_wait_until_one_is_removed(office):
    office.collect({"onesim_11_901_ps1.ipynb": "a"})
    office.file("roster.csv", "id,name,canvas id\nsim-1,Sim One,11\n")
    office.grade(result_of("sim-1"))
    assert {each.status for each in office.standings().values()} == {"review"}
    rmtree(office.course.root / "submitted" / "11")
    assert office.standings()["sim-1"].total == 7
