"""Confinement on macOS: the command prefix that starts a fresh process under sandbox-exec."""

import json
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from grader.sandbox.policy import Policy
from grader.sandbox.readable import listable_paths, readable_paths, secret_paths

SYSTEM_FOLDERS = ("/System/Library", "/Library/Fonts", "/private/var/db/timezone", "/usr/share")
PACKAGE = Path(__file__).resolve().parents[1]


def _paths(paths: Iterable[Path | str], kind: str = "subpath") -> str:
    return " ".join(f"({kind} {json.dumps(str(path), ensure_ascii=False)})" for path in paths)


def profile(policy: Policy, work: Path, support: Path) -> str:
    """Of two rules that match, the later one decides."""
    from matplotlib import get_cachedir

    python = [Path(sys.executable).resolve(), *Path(sys.base_prefix).resolve().glob("[PR][ye]*")]
    runner = [PACKAGE / "__init__.py", PACKAGE / "sandbox", *(PACKAGE / "student").glob("*.py")]
    environment = [Path(sys.prefix, "pyvenv.cfg").resolve(), Path(get_cachedir())]
    readable: list[Path | str] = [
        *readable_paths(policy),
        *SYSTEM_FOLDERS,
        *python,
        *runner,
        *environment,
        support,
    ]
    listable = f"{_paths([*listable_paths(), PACKAGE])} {_paths([PACKAGE.parent], 'literal')}"
    return "\n".join(
        [
            "(version 1)",
            "(deny default)",
            '(import "system.sb")',
            "(deny network*)",
            "(allow file-read-metadata sysctl-read)",
            f"(allow process-exec {_paths([sys.executable, *python])})",
            f"(allow file-read* file-map-executable {_paths(readable)})",
            f"(allow file-read-data (require-all (vnode-type DIRECTORY) (require-any {listable})))",
            f"(deny file-read-data {_paths([*secret_paths(policy), PACKAGE / 'template'])})",
            f"(allow file-read* file-write* {_paths([work, os.devnull])})",
        ]
    )


def command_prefix(policy: Policy, work: Path, support: Path) -> list[str]:
    file = work.parent / "profile.sb"
    file.write_text(profile(policy, work, support))
    return ["sandbox-exec", "-f", str(file)]
