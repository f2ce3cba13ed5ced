"""Before any student's code runs, a child tries what students must not be able to do."""

import itertools
from pathlib import Path

from grader.errors import UserError
from grader.sandbox.host import Sandbox, SandboxFault
from grader.sandbox.readable import secret_paths
from grader.sandbox.session import Clock, Session, Stopped

WAY_FORWARD = (
    "Grade on Linux 5.13 or later with Landlock and libseccomp: in WSL 2 on Windows, or in a "
    "container or virtual machine. If you trust every notebook, --no-sandbox goes on without."
)


def _sample(path: Path) -> list[Path]:
    return (
        [path]
        if path.is_file()
        else list(itertools.islice(filter(Path.is_file, path.rglob("*")), 3))
    )


def find_breaches(sandbox: Sandbox) -> list[str]:
    outside = sandbox.folder("work").parent
    bait = outside / "bait"
    bait.touch(0o600)
    files = [bait, *(file for path in secret_paths(sandbox.policy) for file in _sample(path))]
    with Session(sandbox, Clock(60, 60)) as session:
        return session.ask(
            "canary", list(map(str, files)), str(outside / "escape"), clock=Clock(60, 60)
        )["breaches"]


def prove_confinement(sandbox: Sandbox) -> None:
    if sandbox.policy.method == "none":
        return
    try:
        breaches = find_breaches(sandbox)
    except (SandboxFault, Stopped) as error:
        raise UserError(
            f"The sandbox does not work on this system ({error}). {WAY_FORWARD}"
        ) from None
    if breaches:
        raise UserError(
            f"Nothing was graded: student code {'; and '.join(breaches)}. {WAY_FORWARD}"
        )
