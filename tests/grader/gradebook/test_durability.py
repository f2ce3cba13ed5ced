"""Interruptions, a full disk and several writers, with real processes."""

import pickle
import random
import sqlite3
import subprocess
import sys
import time

import pytest

from grader.errors import UserError
from grader.gradebook.book import Gradebook

RUN = """
import pickle, resource, signal, sys
from pathlib import Path
from grader.course_folder import Course
from grader.gradebook.book import Gradebook

plan, results = pickle.loads(Path(sys.argv[1]).read_bytes())
if len(sys.argv) > 3:
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[3]),) * 2)
print(flush=True)
with Gradebook(Course(Path(sys.argv[2]))) as book:
    done = book.fingerprints("hw")
    left = [(result, "print") for result in results if result.student not in done]
    for start in range(0, len(left), 10):
        book.store(plan, left[start : start + 10])
assert not {"nbgrader", "sqlalchemy"} & set(sys.modules)
"""


@pytest.fixture
def start(desk, tmp_path):
    results = [desk.result(student=f"sim-{number}") for number in range(200)]
    plan = desk.plan()
    (tmp_path / "class").write_bytes(pickle.dumps((plan, results)))

    def start(folder, *size_limit):
        folder.mkdir(exist_ok=True)
        command = [sys.executable, "-c", RUN, tmp_path / "class", folder, *size_limit]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    return start


def finish(run):
    _, errors = run.communicate()
    assert run.returncode == 0, errors


def content(folder):
    db = sqlite3.connect(folder / "gradebook.db")
    rows = sorted(db.iterdump())
    db.close()
    files = (path for path in folder.glob("autograded/**/*") if path.is_file())
    return rows, {path.relative_to(folder): path.read_bytes() for path in files}


def test_killed_and_simultaneous_runs_end_like_an_undisturbed_one(start, tmp_path):
    finish(start(tmp_path / "calm"))
    rng = random.Random(0)
    for _ in range(12):
        with start(tmp_path / "killed") as run:
            run.stdout.readline()
            time.sleep(rng.uniform(0, 0.03))
            run.kill()
    finish(start(tmp_path / "killed"))
    assert content(tmp_path / "killed") == content(tmp_path / "calm")
    for run in [start(tmp_path / "crowded") for _ in range(3)]:
        finish(run)
    assert content(tmp_path / "crowded") == content(tmp_path / "calm")


def test_a_full_disk_is_explained_and_loses_nothing(desk, start, tmp_path):
    desk.store(desk.result())
    desk.mark("why", 2.0)
    room = str(desk.course.gradebook_file.stat().st_size + 40_000)
    assert "UserError: Cannot use" in start(tmp_path, room).communicate()[1]
    finish(start(tmp_path))
    with Gradebook(desk.course) as book:
        entries = {entry.student: entry for entry in book.entries("hw")}
    assert len(entries) == 200
    assert entries["sim-1"].score("why") == 2.0


def test_a_damaged_or_later_gradebook_is_refused_untouched(desk):
    desk.store(desk.result())
    db = sqlite3.connect(desk.course.gradebook_file, isolation_level=None)
    db.execute("UPDATE proxgrade_format SET version = version + 1")
    db.close()
    with pytest.raises(UserError, match="later proxgrade"):
        Gradebook(desk.course)
    desk.course.gradebook_file.write_text("student,score\n" * 100)
    with pytest.raises(UserError, match="damaged"):
        Gradebook(desk.course)
    assert desk.course.gradebook_file.read_text() == "student,score\n" * 100
