"""nbgrader's own commands, in a course folder."""

import csv
import io
import json
import shutil
import zipfile

from nbgrader.api import Gradebook

from grader.authoring.compiler import load_plan

AUTOMATIC_POINTS = 15


def zipped(text):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("work/warmup.ipynb", text)
    return buffer.getvalue()


def doubled(text):
    notebook = json.loads(text)
    return json.dumps(notebook | {"cells": notebook["cells"] * 2}).encode()


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def grades(course):
    with open(course.root / "grades.csv", newline="") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def mark_by_hand(course, student, score, comment):
    with Gradebook(f"sqlite:///{course.gradebook_file}") as book:
        where = ("why_squares", "warmup", "warmup", student)
        book.find_grade(*where).manual_score = score
        book.find_comment(*where).manual_comment = comment
        book.db.commit()


def test_generate_assignment_and_validate_in_a_course_never_released(course, nbgrader):
    for made in ("release", "variants", ".cache", "source/warmup/selfcheck"):
        shutil.rmtree(course.root / made)
    course.gradebook_file.unlink()
    nbgrader("generate_assignment", "warmup")
    released = course.release("warmup") / "warmup.ipynb"
    assert json.loads(released.read_text()) == load_plan(course, "warmup").handout
    assert "passes all the tests" in nbgrader("validate", course.source_notebook("warmup"))
    assert "VALIDATION FAILED ON 8 CELL(S)" in nbgrader("validate", released)


def test_generate_assignment_takes_a_new_exercise_and_keeps_a_release_on_failure(
    course, nbgrader, hand_in
):
    hand_in("sim-1")
    nbgrader("autograde", "warmup")
    mark_by_hand(course, "sim-1", 4, "Clear.")
    declarations, source = course.declarations("warmup"), course.source_notebook("warmup")
    added = 'exercises=[Written("why_n", "Why n", points=2, rubric=[(2, "Any reason.")]),'
    declarations.write_text(declarations.read_text().replace("exercises=[", added))
    before = files_in(course.root / "release")
    assert "why_n" in nbgrader("generate_assignment", "warmup", "--force", succeeds=False)
    assert files_in(course.root / "release") == before

    notebook = json.loads(source.read_text())
    written = next(cell for cell in notebook["cells"] if cell["id"] == "why_squares")
    notebook["cells"].append(json.loads(json.dumps(written).replace("why_squares", "why_n")))
    source.write_text(json.dumps(notebook))
    nbgrader("generate_assignment", "warmup", "--force")
    with Gradebook(f"sqlite:///{course.gradebook_file}") as book:
        submission = book.find_submission("warmup", "sim-1")
        assert (submission.score, submission.max_score) == (AUTOMATIC_POINTS + 4, 22)


def test_autograde_is_fair_and_agrees_with_grade(
    course, nbgrader, proxgrade, hand_in, exported, tmp_path
):
    hand_in("renamed", name="warmup (1).ipynb")
    hand_in("utf16", save=lambda text: text.encode("utf-16"))
    hand_in("zipped", name="work.zip", save=zipped)
    hand_in("doubled", save=doubled)
    hand_in("truncated", save=lambda text: text[:900].encode())
    hand_in("wrong", {"average": "def average(x): return x.sum()", "why_squares": ""})
    hand_in("=1+1", {"shift_effect": "import os; os._exit(1)"})
    peek = f"shift_effect = open({str(course.secret_file)!r}).read() and 'b'"
    hand_in("peeking", {"shift_effect": peek})
    twin = shutil.copytree(course.root, tmp_path / "twin")
    submitted = files_in(course.root / "submitted")

    nbgrader("autograde", "warmup", "--student", "zipped")
    assert [path.name for path in (course.root / "autograded").iterdir()] == ["zipped"]
    mark_by_hand(course, "zipped", 4, "Clear.")
    nbgrader("autograde", "warmup", "--force")
    proxgrade(twin, "grade")
    ours, theirs = exported(twin), exported(course.root)
    assert theirs.pop("zipped")["total"] == ours.pop("zipped")["total"] + 4
    assert theirs == ours
    assert files_in(course.root / "submitted") == submitted

    nbgrader("export")
    assert {name: row["score"] for name, row in grades(course).items()} == {
        **dict.fromkeys(["renamed", "utf16", "doubled"], "15"),
        **dict.fromkeys(["'=1+1", "peeking"], "14"),
        **{"zipped": "19", "wrong": "12", "truncated": ""},
    }
    assert grades(course)["truncated"]["status"] == "review"
    assert grades(course)["renamed"]["unmarked"] == "why_squares"


def test_a_late_submission_goes_round_the_exchange(course, nbgrader, hand_in, exported, tmp_path):
    course.settings_file.write_text(
        'timezone = "UTC"\n[due]\nwarmup = 2020-01-01T12:00:00\n'
        "[late]\npercent_per_day = 10\nmax_percent = 20\n"
    )
    (tmp_path / "exchange").mkdir()
    home = tmp_path / "home"
    home.mkdir()
    exchange = ["warmup", f"--Exchange.root={tmp_path / 'exchange'}", "--course=course"]
    nbgrader("release_assignment", *exchange[:2])
    nbgrader("fetch_assignment", *exchange, folder=home)
    assert (home / "warmup" / "selfcheck").is_dir()
    shutil.move(hand_in("sim-1"), home / "warmup" / "warmup.ipynb")
    shutil.rmtree(course.root / "submitted")
    nbgrader("submit", *exchange, folder=home)
    nbgrader("collect", *exchange[:2])
    nbgrader("autograde", "warmup")
    (student,) = course.students("warmup")
    mark_by_hand(course, student, 5, "A fine argument.")

    nbgrader("export")
    row = grades(course)[student]
    assert (row["raw_score"], row["late_submission_penalty"], row["score"]) == ("20", "4", "16")
    assert (course.submitted(student, "warmup") / "timestamp.txt").read_text()[:19] in row[
        "timestamp"
    ]
    nbgrader("generate_feedback", "warmup")
    nbgrader("release_feedback", *exchange[:2])
    nbgrader("fetch_feedback", *exchange, folder=home)
    (page,) = home.glob("warmup/feedback/*/warmup.html")
    assert "A fine argument." in page.read_text()
    assert "deviations sum to 0" not in page.read_text()
    assert exported(course.root)[student]["total"] == 16


def test_plain_nbgrader_gives_a_blank_notebook_0_and_leaves_a_gradebook_we_can_use(
    course, nbgrader, proxgrade, exported
):
    (course.root / "nbgrader_config.py").unlink()
    shutil.copytree(course.release("warmup"), course.submitted("blank", "warmup"))
    nbgrader("autograde", "warmup")
    with Gradebook(f"sqlite:///{course.gradebook_file}") as book:
        notebook = book.find_submission_notebook("warmup", "warmup", "blank")
        assert [grade.auto_score for grade in notebook.grades] == [0] * 8
    mark_by_hand(course, "blank", 1, "For coming.")
    proxgrade(course.root, "grade")
    assert exported(course.root)["blank"]["total"] == 1
    nbgrader("generate_feedback", "warmup", "--force")
    assert "Score: 1.0 / 20.0" in course.feedback_page("blank", "warmup").read_text()
