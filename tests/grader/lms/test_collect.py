import random
from datetime import UTC, datetime

import pytest
from nbgrader.coursedir import CourseDirectory

from grader.submissions import limits
from tests.grader.lms.office import ASSIGNMENT

EARLIER = (2024, 2, 5, 9, 0, 0)


def other_attempts(office):
    folder = office.course.root / "collected" / ASSIGNMENT / "other-attempts"
    return sorted(path.read_text() for path in folder.rglob("*.ipynb"))


def test_canvas_names_ids_and_late_marks(office):
    told = office.collect(
        {
            "bellbo_1021_900211_ps1.ipynb": "a",
            "bellbo_LATE_1022_900212_Copy of ps1 (2).ipynb": "namesake",
            "de_la_cruz_2_1023_900213_ps1_2024_12_5.ipynb": "digits on both sides",
            "late_1024_900214_ps1.ipynb": "is called Late",
            "_late_1025_900215_.ipynb": "no name",
            "müllerjörg_1026_900216_ps1.ipynb": "b",
            "müllerjörg_1026_900217_helper.py": "c",
            "kimjo_1027_text.html": "d",
            "LATE_anon_aB3x9_900218_ps1.ipynb": "e",
            "__MACOSX/._bellbo_1021_900211_ps1.ipynb": "clutter",
            "stray.ipynb": "whose?",
        }
    )
    assert office.submitted() == {
        "1021": {"ps1.ipynb": "a"},
        "1022": {"Copy of ps1 (2).ipynb": "namesake"},
        "1023": {"ps1_2024_12_5.ipynb": "digits on both sides"},
        "1024": {"ps1.ipynb": "is called Late"},
        "1025": {"_.ipynb": "no name"},
        "1026": {"ps1.ipynb": "b", "helper.py": "c"},
        "1027": {"text.html": "d"},
        "anon_aB3x9": {"ps1.ipynb": "e"},
    }
    late = [name for name, each in office.standings().items() if each.lateness.late]
    assert late == ["1022", "1025", "anon_aB3x9"]
    assert "Could not place 1 file:\n  stray.ipynb" in told


def test_canvas_resubmission_in_one_download(office):
    office.collect(
        {
            "a_11_903_ps1-1.ipynb": "second",
            "a_11_901_ps1.ipynb": "first",
            "a_11_902_helper.py": "help",
        }
    )
    assert office.submitted() == {"11": {"ps1-1.ipynb": "second", "helper.py": "help"}}
    assert other_attempts(office) == ["first"]


def test_moodle_folders_flat_names_and_namesakes(office):
    office.collect(
        {
            "wrap/Ann Lee_41_assignsubmission_file/ps1.ipynb": "a",
            "wrap/Ann Lee_42_assignsubmission_file_/work/ps1.ipynb": "b",
            "wrap/Ann Lee_42_assignsubmission_file_/.ipynb_checkpoints/ps1.ipynb": "clutter",
            "wrap/Ann Lee_42_assignsubmission_onlinetext_/onlinetext.html": "c",
            "wrap/. Mono_43_assignsubmission_file_my_1_2_ps1.ipynb": "d",
        }
    )
    assert office.submitted() == {
        "ann-lee-41": {"ps1.ipynb": "a"},
        "ann-lee-42": {"work/ps1.ipynb": "b", "onlinetext.html": "c"},
        "mono-43": {"my_1_2_ps1.ipynb": "d"},
    }


def test_blackboard_keeps_the_last_attempt_with_a_notebook(office):
    office.collect(
        {
            "Problem_Set 1_s_one_attempt_2024-02-05-10-00-00.txt": "Name: Sim One (s_one)\r\nx",
            "Problem_Set 1_s_one_attempt_2024-02-05-10-00-00_ps1.ipynb": "first",
            "Problem_Set 1_s_one_attempt_2024-02-05-23-30-00_ps1.ipynb": "second",
            "Problem_Set 1_s_one_attempt_2024-02-06-08-00-00_scan.pdf": "afterthought",
            "Problem_Set 1_s_two_attempt_2024-02-05-11-00-00_ps1.ipynb": "b",
        }
    )
    assert office.submitted() == {"s_one": {"ps1.ipynb": "second"}, "s_two": {"ps1.ipynb": "b"}}
    folder = office.course.submitted("s_one", ASSIGNMENT)
    assert CourseDirectory().get_existing_timestamp(str(folder)) == datetime(2024, 2, 6, 4, 30)
    assert other_attempts(office) == ["first"]


@pytest.mark.parametrize("ids", ["{}-555", "555-{}"])
def test_brightspace(office, ids):
    told = office.collect(
        {
            f"{ids.format(71)} - Sim Ann-Lee - Feb 5, 2024 1158 PM/ps1.ipynb": "second",
            f"{ids.format(71)} - Sim Ann-Lee - Feb 5, 2024 903 AM/ps1.ipynb": "first",
            f"{ids.format(72)} - Sim Two - February 6, 2024 12_05 AM - ps1 - final.ipynb": "b",
            "index.html": "",
        }
    )
    assert office.submitted() == {"71": {"ps1.ipynb": "second"}, "72": {"ps1 - final.ipynb": "b"}}
    standing = office.standings()["71"]
    assert standing.name == "Sim Ann-Lee"
    assert standing.lateness.submitted == datetime(2024, 2, 6, 4, 58, tzinfo=UTC)
    assert "index.html" in told


def test_nbgrader_exchange(office):
    inbound = office.folder / "exchange" / "inbound"
    for name, content in {
        f"sim-1+{ASSIGNMENT}+2024-02-05 10:00:00.000001 UTC+a_-AAAAAAAAA": "first",
        f"sim-1+{ASSIGNMENT}+2024-02-05 11:00:00.000001 UTC+BBBBBBBBBBBB": "second",
        "sim-2+ps2-medians+2024-02-05 11:00:00.000001 UTC+CCCCCCCCCCCC": "another",
    }.items():
        (inbound / name).mkdir(parents=True)
        (inbound / name / "ps1.ipynb").write_text(content)
    told = office.run("collect", "ps1", inbound.parent).out
    assert office.submitted() == {"sim-1": {"ps1.ipynb": "second"}}
    assert office.standings()["sim-1"].lateness.submitted.hour == 11
    assert "handed in for ps2-medians" in told


@pytest.mark.parametrize(
    "pattern",
    [
        "{}/ps1.ipynb",
        "all/of/{}/ps1.ipynb",
        f"submitted/{{}}/{ASSIGNMENT}/ps1.ipynb",
        "{}.ipynb",
        "week/ps1_{} (1).ipynb",
        f"{{}}-{ASSIGNMENT}.zip",
        "{}/ps1_12_34_final.ipynb",
    ],
)
def test_plain_folders(office, pattern):
    students = ["sim-1", "sim-2", "sim_3"]
    office.collect({pattern.format(student): student for student in students})
    assert {name: list(files.values()) for name, files in office.submitted().items()} == {
        student: [student] for student in students
    }


@pytest.mark.parametrize(
    "path", ["sim-1/ps1.ipynb", f"sim-1/{ASSIGNMENT}/ps1.ipynb", "sim-1.ipynb"]
)
def test_one_student_alone(office, path):
    office.collect({path: "a"})
    assert list(office.submitted()) == ["sim-1"]


def test_any_order_of_downloads_leaves_the_newest(office):
    downloads = [{f"a_11_90{n}_ps1.ipynb": f"attempt {n}"} for n in range(4)]
    for download in random.Random(1).choices(downloads, k=10) + downloads[::-1]:
        office.collect(download)
    assert office.submitted() == {"11": {"ps1.ipynb": "attempt 3"}}
    assert set(other_attempts(office)) == {"attempt 0", "attempt 1", "attempt 2"}
    office.collect(downloads[0], "--replace")
    assert office.submitted() == {"11": {"ps1.ipynb": "attempt 0"}}


def test_an_older_moodle_download_displaces_nothing(office):
    name = "A_1_assignsubmission_file/ps1.ipynb"
    office.collect({name: "first"})
    office.collect({name: "second"})
    assert "1 older" in office.collect({name: "first"})
    assert "1 older" in office.collect({name: "never seen"}, written=EARLIER)
    assert office.submitted() == {"a-1": {"ps1.ipynb": "second"}}


def test_a_rerun_touches_nothing_and_keeps_the_instructors_repairs(office):
    files = {"a_11_901_one.ipynb": "a", "a_11_902_two.ipynb": "b"}
    office.collect(files)
    (office.course.submitted("11", ASSIGNMENT) / "two.ipynb").unlink()
    office.grade()
    assert "1 unchanged" in office.collect(files)
    assert office.submitted() == {"11": {"one.ipynb": "a"}}
    assert office.standings()["11"].status == "graded"


def test_the_same_work_again_is_not_made_late(office):
    office.collect({"a_11_901_ps1.ipynb": "a"})
    office.collect({"a_LATE_11_902_ps1-1.ipynb": "a"})
    assert not office.standings()["11"].lateness.late


def test_work_placed_by_hand_is_kept(office):
    office.file(f"submitted/11/{ASSIGNMENT}/mine.ipynb", "by hand")
    office.collect({"a_11_901_ps1.ipynb": "a"})
    assert other_attempts(office) == ["by hand"]


def test_a_roster_names_the_folders_but_never_renames_them(office):
    office.collect({"onesim_11_901_ps1.ipynb": "a"})
    office.file("roster.csv", "id,name\nsim-1,Sim One\nsim-2,Sim Two\nsim-3,Sim Three\n")
    told = office.collect({"onesim_11_903_ps1.ipynb": "b", "twosim_12_902_ps1.ipynb": "c"})
    assert list(office.submitted()) == ["11", "sim-2"]
    assert "Nothing handed in (1): sim-3" in told


def test_a_student_cannot_supply_the_time(office):
    office.collect({"a_LATE_11_901_ps1.ipynb": "a", "a_LATE_11_902_timestamp.txt": "2020-01-01"})
    assert office.standings()["11"].lateness.late


def test_odd_names_stay_inside(office):
    chooser = random.Random(2)
    bits = ["..", "../", "/", "\\", "*", " ", ".", "-", "é" * 150, "<b>", "=1", "x", "\n", "C:"]
    before = set(office.folder.iterdir())
    for pattern in (
        "{}_{n}_assignsubmission_file/{}.ipynb",
        "{}_{n}_9{n}_{}.ipynb",
        "s{}{n}/{}.py",
    ):
        names = [
            pattern.format(*("".join(chooser.choices(bits, k=3)) for _ in "ab"), n=number)
            for number in range(1, 40)
        ]
        office.collect({name: name for name in names})
    assert set(office.folder.iterdir()) - before == {office.folder / "download.zip"}
    assert {path.name for path in office.course.root.iterdir()} == {
        *("course.toml", "source", "submitted", "collected", ".cache")
    }
    assert all(path.name == ASSIGNMENT for path in office.course.root.glob("submitted/*/*"))


def test_links_and_oversized_files_are_listed_not_copied(office, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    for student in ("sim-1", "sim-2"):
        (office.folder / "in" / student).mkdir(parents=True)
    (office.folder / "in/sim-1/ps1.ipynb").symlink_to(office.file("x", "answers"))
    (office.folder / "in/sim-2/ps1.ipynb").write_text("x" * 11)
    told = office.run("collect", "ps1", office.folder / "in").out
    assert office.submitted() == {"sim-1": {}, "sim-2": {}}
    assert "Could not place 2 files" in told
    assert "size limit" in office.standings()["sim-2"].notes[-1]


def test_refusals(office):
    wrong = {f"a_1{n}_90{n}_ps2-medians.ipynb": "" for n in range(4)}
    assert "proxgrade collect ps2-medians" in office.collect(wrong, fails=True)
    assert "ps1.ipynb" in office.collect({"ps1.ipynb": ""}, fails=True)
    cut = office.file("cut.zip", (office.folder / "download.zip").read_bytes()[:-30])
    assert "Download it again" in office.run("collect", "ps1", cut, fails=True).err
    assert "needs no collecting" in office.run("collect", "ps1", ".", fails=True).err
    assert office.submitted() == {}
