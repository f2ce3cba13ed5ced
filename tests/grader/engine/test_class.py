"""A whole class through the real command: reruns, kills, rivals and a cluster."""

import contextlib
import json
import os
import random
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time

import psutil
import pytest

from grader.authoring.simulation import simulate_class
from grader.course_folder import Course
from grader.engine.cluster import check_address
from grader.errors import UserError
from grader.settings import Tls

STUDENTS = 60


@pytest.fixture(scope="module")
def handed_in(released_example, tmp_path_factory):
    course = Course(shutil.copytree(released_example.root, tmp_path_factory.mktemp("class") / "c"))
    simulate_class(course, "warmup", STUDENTS)
    return course


@pytest.fixture(scope="module")
def exported(proxgrade):
    return lambda root: json.loads(proxgrade(root, "export", "warmup", "--format", "json").stdout)


@pytest.fixture(scope="module")
def undisturbed(handed_in, tmp_path_factory, proxgrade, exported):
    root = shutil.copytree(handed_in.root, tmp_path_factory.mktemp("undisturbed") / "c")
    proxgrade(root, "grade")
    return exported(root)


@pytest.fixture
def root(handed_in, tmp_path):
    return shutil.copytree(handed_in.root, tmp_path / "c")


@pytest.fixture
def scratch(tmp_path):
    (tmp_path / "scratch").mkdir()
    return tmp_path / "scratch"


def start(root, scratch, *arguments):
    return subprocess.Popen(
        [sys.executable, "-m", *arguments],
        cwd=root,
        env=os.environ | {"TMPDIR": str(scratch)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def eventually(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def left_behind(scratch):
    processes = psutil.process_iter(["environ", "status"])
    running = [
        each for each in processes if str(scratch) in (each.info["environ"] or {}).get("TMPDIR", "")
    ]
    return [*running, *scratch.iterdir()]


def stored(root):
    with contextlib.closing(sqlite3.connect(root / "gradebook.db")) as db:
        return db.execute("SELECT count(*) FROM submitted_notebook").fetchone()[0]


def test_only_what_changed_is_graded_again(root, proxgrade):
    assert f"{STUDENTS} graded" in proxgrade(root, "grade").stdout
    assert f"0 graded, {STUDENTS} unchanged" in proxgrade(root, "grade").stdout
    shutil.copy(root / "release/warmup/warmup.ipynb", root / "submitted/sim-001/warmup")
    report = proxgrade(root, "grade").stdout
    assert "1 graded" in report and "moved: sim-001" in report


def test_work_is_known_by_its_contents_and_not_its_times(root, tmp_path, proxgrade, exported):
    proxgrade(root, "grade")
    copy = shutil.copytree(root, tmp_path / "copy", copy_function=shutil.copy)
    assert exported(copy) == exported(root)
    notebook = root / "submitted/sim-001/warmup/warmup.ipynb"
    before = notebook.stat()
    notebook.write_bytes(notebook.read_bytes().replace(b"sim-001", b"sim-999"))
    os.utime(notebook, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert f"1 graded, {STUDENTS - 1} unchanged" in proxgrade(root, "grade").stdout


def test_twenty_kills_lose_nothing_and_leave_nothing(
    root, scratch, undisturbed, exported, proxgrade
):
    rng = random.Random(0)
    for round in range(20):
        run = start(root, scratch, "grader", "grade", *["--force"] * (round % 2))
        time.sleep(rng.uniform(0.1, 3))
        kill = rng.choice([os.kill, os.killpg])
        kill(run.pid, rng.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT]))
        run.wait()
    eventually(lambda: not left_behind(scratch))
    proxgrade(root, "grade")
    assert exported(root) == undisturbed
    assert len(list(root.glob("feedback/*/warmup/*"))) == STUDENTS


def test_a_dead_worker_and_a_rival_run_change_nothing(root, scratch, undisturbed, exported):
    run = start(root, scratch, "grader", "grade", "--jobs", "2")
    worker = eventually(
        lambda: [each for each in psutil.Process(run.pid).children() if each.children()]
    )[0]
    rival = start(root, scratch, "grader", "grade")
    worker.kill()
    assert run.wait() == rival.wait() == 0
    assert exported(root) == undisturbed


def test_a_cluster_gives_the_same_scores_though_a_worker_is_killed(
    root, scratch, undisturbed, exported
):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    scheduler = start(scratch, scratch, "dask", "scheduler", "--port", str(port), *local)
    workers = [
        start(scratch, scratch, "dask", "worker", address, "--nthreads", "1", "--no-nanny", *local)
        for _ in range(2)
    ]
    try:
        from distributed import Client

        with Client(address, timeout=120, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        run = start(root, scratch, "grader", "grade", "--scheduler", address)
        eventually(lambda: stored(root) or run.poll() is not None)
        workers[0].kill()
        assert run.wait() == 0
    finally:
        for process in (*workers, scheduler):
            process.kill()
            process.wait()
    assert exported(root) == undisturbed


def test_answers_leave_this_machine_only_under_tls():
    """The check alone, on reserved example names: nothing is contacted."""
    tls = Tls("ca", "cert", "key")
    assert check_address("localhost:8786", None) == "tcp://localhost:8786"
    assert check_address("tcp://[::1]:8786", None)
    assert check_address("cluster.invalid:8786", tls).startswith("tls://")
    for address, files in [
        ("cluster.invalid:1", None),
        ("tcp://cluster.invalid:1", tls),
        ("tls://cluster.invalid:1", None),
        ("127.0.0.1.invalid:1", None),
    ]:
        with pytest.raises(UserError, match="TLS"):
            check_address(address, files)
