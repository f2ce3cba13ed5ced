"""What student code cannot do. Every target is a file or loopback listener made by the test."""

import dataclasses
import os
import socket
import subprocess
import sys

import pytest

from grader.engine.sandboxes import proven_sandbox
from grader.errors import UserError
from grader.sandbox import readable, seatbelt
from grader.sandbox.canary import find_breaches
from grader.sandbox.host import Sandbox


@pytest.fixture
def refused(grade):
    """Whether a statement fails. It is tried inside an answer, which is right only if it does."""

    def run(statement):
        cell = (
            "import ctypes, os, pathlib, resource, socket, subprocess\n"
            f"try:\n    {statement}\n    shift_effect = 'a'\n"
            "except (OSError, ImportError, ValueError):\n    shift_effect = 'b'"
        )
        return grade(shift_effect=cell).marks["shift_effect"].right

    return run


def test_its_own_folder_is_usable(refused):
    assert not refused(
        "os.mkdir('a'); open('a/b', 'w').write('c'); os.rename('a/b', 'd'); open('d')"
    )


def test_answers_cannot_be_read(refused, released_example, tmp_path):
    (tmp_path / "other-submission").write_text("private")
    for path in (
        released_example.source_notebook("warmup"),
        released_example.declarations("warmup"),
        released_example.secret_file,
        released_example.gradebook_file,
        released_example.cache / "warmup.plan",
        tmp_path / "other-submission",
        readable.module_path("solutions.proximal"),
        readable.module_path("grader.student.formulas.operations"),
        readable.module_path("scipy.optimize._minimize"),
        readable.module_path("sklearn.base"),
        f"/proc/{os.getpid()}/environ",
    ):
        assert os.path.isfile(path)
        assert refused(f"open({str(path)!r}, 'rb')"), path


@pytest.mark.parametrize(
    "action",
    [
        "path.write_text('x')",
        "path.unlink()",
        "path.chmod(0o777)",
        "os.truncate(path, 0)",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.utime(path, (0, 0))",
        "path.rename('stolen')",
        "os.link(path, 'stolen')",
        "path.with_name('new').touch()",
    ],
)
def test_nothing_outside_can_be_changed(refused, tmp_path, action):
    target = tmp_path / "target"
    target.write_text("intact")
    before = target.stat()
    assert refused(f"path = pathlib.Path({str(target)!r}); {action}")
    assert list(tmp_path.iterdir()) == [target] and target.stat() == before


def test_no_socket_reaches_a_listener(refused):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        assert refused(f"socket.create_connection({listener.getsockname()})")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert refused("socket.socket(socket.AF_INET, socket.SOCK_DGRAM)")
    assert refused("socket.socket(socket.AF_UNIX)")


def test_no_process_can_be_started_or_signalled(refused):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert refused(f"os.kill({bystander.pid}, 9)")
        assert refused(f"resource.prlimit({bystander.pid}, resource.RLIMIT_NOFILE, (1, 1))")
        bystander.communicate(b"\n")
    assert bystander.returncode == 0
    assert refused("os.fork() or os._exit(0)")
    assert refused("subprocess.run(['true'])")
    assert refused("resource.setrlimit(resource.RLIMIT_AS, (-1, -1))")


def test_the_environment_is_clean(grade, monkeypatch, plan, policy):
    monkeypatch.setenv("LMS_TOKEN", "private")
    with pytest.raises(ZeroDivisionError), proven_sandbox(plan, policy):
        raise ZeroDivisionError  # so that the next server starts with the variable set
    result = grade(after=["import os; os.environ['LMS_TOKEN']"])
    assert "KeyError" in result.notes[0]


def test_nothing_passes_from_one_student_to_the_next(grade):
    grade(after=["import os; os.mkdir('locked', 0o300); open('note', 'w'); np.sum = None"])
    result = grade(after=["import os; assert not os.listdir()"])
    assert not result.notes and result.marks["average"].right


def test_the_canary_notices_an_open_door(policy):
    sandbox = Sandbox(dataclasses.replace(policy, method="none"))
    try:
        breaches = " ".join(find_breaches(sandbox))
    finally:
        sandbox.close()
    assert all(word in breaches for word in ("could read", "could write", "could open a socket"))
    assert not sandbox.folder("work").parent.exists()


def test_a_sandbox_exec_that_confines_nothing_stops_the_grading(
    plan, policy, tmp_path, monkeypatch
):
    """The macOS route, as far as Linux can take it: a fresh process under a mock of the tool."""
    mock = tmp_path / "sandbox-exec"
    mock.write_text('#!/bin/sh\nshift 2\nexec "$@"\n')
    mock.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    on_a_mac = dataclasses.replace(policy, method="seatbelt")
    with (
        pytest.raises(UserError, match=r"could open a socket.*WSL"),
        proven_sandbox(plan, on_a_mac),
    ):
        pass
    profile = seatbelt.profile(on_a_mac, tmp_path, tmp_path)
    assert profile.count("(") == profile.count(")") and policy.hidden[0] in profile
