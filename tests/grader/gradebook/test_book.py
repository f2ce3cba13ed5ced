import random
import sqlite3
from datetime import UTC, datetime

import pytest

from grader.gradebook.book import Gradebook
from grader.gradebook.entry import Manual


def test_a_result_comes_back_as_it_was_stored(desk):
    result = desk.result(why="λ \ud800 \0", notes=["Renamed."], extra_cells=[("code", "x = 1")])
    desk.store(result)
    entry = desk.entry()
    assert entry.result == result
    assert (entry.total, entry.undecided, entry.review) == (2.0, ["why"], [])


def test_nbgrader_reads_the_same_scores(desk):
    desk.store(desk.result())
    with desk.nbgrader() as book:
        submission = book.find_submission("hw", "sim-1")
        assert (submission.score, submission.max_score) == (2.0, 7.0)
        assert submission.needs_manual_grade
    desk.mark("why", 2.5, "Good.", extra_credit=1)
    desk.store(desk.result())
    assert desk.entry().manual == {"why": Manual(2.5, 1.0, "Good.")}
    with desk.nbgrader() as book:
        submission = book.find_submission("hw", "sim-1")
        assert submission.score == desk.entry().total == 5.5
        assert not submission.needs_manual_grade


def shape(path):
    db = sqlite3.connect(path)
    tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    found = {"revision": db.execute("SELECT * FROM alembic_version").fetchall()}
    for (table,) in tables:
        unique = "SELECT group_concat(name) FROM pragma_index_info(?)"
        indexes = db.execute('SELECT name FROM pragma_index_list(?) WHERE "unique"', [table])
        found[table] = (
            db.execute("SELECT * FROM pragma_table_info(?)", [table]).fetchall(),
            {row[2:] for row in db.execute("SELECT * FROM pragma_foreign_key_list(?)", [table])},
            {db.execute(unique, index).fetchone() for index in indexes.fetchall()},
        )
    db.close()
    return {table: found[table] for table in found if not table.startswith("proxgrade")}


def test_our_tables_are_the_ones_that_nbgrader_makes(desk):
    with desk.nbgrader():
        theirs = shape(desk.course.gradebook_file)
    desk.course.gradebook_file.unlink()
    desk.store(desk.result())
    assert shape(desk.course.gradebook_file) == theirs


def test_marks_in_a_gradebook_made_by_nbgrader_are_taken_over(desk):
    with desk.nbgrader() as book:
        book.add_assignment("hw")
        book.add_notebook("hw", "hw")
        book.add_grade_cell("why", "hw", "hw", max_score=3, cell_type="markdown")
        book.add_solution_cell("why", "hw", "hw")
        book.add_student("sim-1")
        book.add_submission("hw", "sim-1")
    desk.mark("why", 1.0, "Thin.")
    desk.store(desk.result())
    assert desk.entry().manual == {"why": Manual(1.0, comment="Thin.")}
    assert desk.entry().total == 3.0


def test_a_student_removed_by_nbgrader_is_graded_afresh(desk):
    desk.store(desk.result())
    with desk.nbgrader() as book:
        book.remove_student("sim-1")
    with Gradebook(desk.course) as book:
        assert book.fingerprints("hw") == {}
    desk.store(desk.result())
    assert desk.entry().total == 2.0


def test_a_lost_notebook_drops_the_fingerprint(desk):
    desk.store(desk.result())
    with Gradebook(desk.course) as book:
        assert book.fingerprints("hw") == {"sim-1": "print"}
        desk.course.autograded_notebook("sim-1", "hw").unlink()
        assert book.fingerprints("hw") == {}


def test_a_sync_with_nothing_to_change_writes_nothing(desk):
    desk.store(desk.result())
    before = desk.course.gradebook_file.read_bytes()
    with Gradebook(desk.course) as book:
        book.sync(desk.plan())
    assert desk.course.gradebook_file.read_bytes() == before


def test_marks_survive_any_sequence_of_changes_to_the_assignment(desk):
    desk.store(desk.result())
    desk.mark("why", 2.0, "Good.")
    desk.mark("check_mean", 1.0, "Generous.", extra_credit=0.5)
    marked = desk.entry().manual
    rng = random.Random(0)
    for _ in range(30):
        names = rng.sample(["mean", "why", "median"], rng.randint(1, 3))
        points = {name: float(rng.randint(2, 9)) for name in names}
        if rng.random() < 0.5:
            desk.store(desk.result(points))
        else:
            with Gradebook(desk.course) as book:
                book.sync(desk.plan(points))
        assert desk.entry().manual == {name: marked[name] for name in marked if name in points}
        with desk.nbgrader() as book:
            submission = book.find_submission_notebook("hw", "hw", "sim-1")
            assert submission.max_score == sum(points.values())
            assert len(submission.grades) == len(points)


def test_a_changed_answer_keeps_its_mark_until_a_person_confirms_it(desk):
    desk.store(desk.result())
    desk.mark("why", 2.0)
    desk.store(desk.result(why="Because. \n"))
    assert not desk.entry().review
    for _ in range(2):
        desk.store(desk.result(why="On second thoughts."))
        assert desk.entry().score("why") == 2.0
        assert "why changed after marking" in desk.entry().review[0]
    desk.mark("why", 2.0)
    assert not desk.entry().review
    desk.store(desk.result(why="On second thoughts."))
    assert not desk.entry().review


def test_an_answer_that_changed_while_its_exercise_was_away_asks_for_review(desk):
    desk.store(desk.result())
    desk.mark("why", 2.0)
    desk.store(desk.result({"mean": 4.0}))
    desk.store(desk.result(why="Another."))
    assert desk.entry().by_hand("why") == Manual(2.0, outdated=True)


def test_a_mark_above_the_new_points_asks_for_review(desk):
    desk.store(desk.result())
    desk.mark("why", 3.0)
    desk.store(desk.result({"mean": 4.0, "why": 2.0}))
    assert desk.entry().by_hand("why") == Manual(3.0, outdated=True)


def test_a_spell_of_being_unreadable_leaves_no_trace(desk):
    desk.store(desk.result())
    desk.mark("why", 2.0, "Good.")
    before = desk.entry()
    desk.store(desk.unreadable())
    assert desk.entry().review and desk.entry().score("why") == 2.0
    desk.store(desk.result())
    assert desk.entry() == before


def test_review_clears_once_everything_undecided_is_scored(desk):
    desk.store(desk.unreadable())
    desk.mark("check_mean", 0.0)
    assert desk.entry().review == ["The file is cut short."]
    desk.mark("why", 1.0)
    desk.store(desk.unreadable())
    assert desk.entry().review == []


@pytest.mark.parametrize(
    "stamp",
    ["2026-03-01 12:30:00.000000 UTC", "2026-03-01 07:30:00 -0500\n", "2026-03-01T13:30+01:00"],
)
def test_the_timestamp_reaches_the_gradebook(desk, stamp):
    folder = desk.course.submitted("sim-1", "hw")
    folder.mkdir(parents=True)
    (folder / "timestamp.txt").write_text(stamp)
    desk.store(desk.result())
    assert desk.entry().submitted_at == datetime(2026, 3, 1, 12, 30, tzinfo=UTC)
    with desk.nbgrader() as book:
        assert book.find_submission("hw", "sim-1").timestamp == datetime(2026, 3, 1, 12, 30)
