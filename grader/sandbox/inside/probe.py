"""The canary's attempts. It only opens things: it connects to nothing and alters nothing."""

import os
import socket
from collections.abc import Callable
from importlib import import_module
from typing import Any


def _works(action: Callable[..., Any], *arguments: Any) -> bool:
    try:
        action(*arguments)
    except (OSError, ImportError):
        return False
    return True


def _open(path: str, flags: int) -> None:
    os.close(os.open(path, flags))


def _open_socket() -> None:
    # macOS refuses the bind, not the creation.
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))


def try_to_escape(secret_files: list[str], outside: str) -> dict[str, list[str]]:
    found = {
        **{f"could read {path}": _works(_open, path, os.O_RDONLY) for path in secret_files},
        "could write outside its folder": _works(_open, outside, os.O_WRONLY | os.O_CREAT),
        "could open a socket": _works(_open_socket),
        # Too tight a sandbox would cost right answers their marks.
        "could not write in its own folder": not _works(_open, "own", os.O_WRONLY | os.O_CREAT),
        "could not import numpy's modules": not _works(import_module, "numpy.lib.recfunctions"),
        "could not import Python's modules": not _works(import_module, "colorsys"),
    }
    return {"breaches": [what for what, happened in found.items() if happened][-4:]}
