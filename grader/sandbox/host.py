"""The trusted end of a fork server."""

import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import Any

from grader.sandbox.channel import Channel
from grader.sandbox.policy import Policy
from grader.student import wire

PASSED_ON = (
    "HOME",
    "PATH",
    "TMPDIR",
    "XDG_CACHE_HOME",
    "MPLCONFIGDIR",
    "LD_LIBRARY_PATH",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
)
ONE_THREAD = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class SandboxFault(Exception):
    """The sandbox failed, through no fault of the student's."""


def _environment() -> dict[str, str]:
    """Nothing that could be a credential, and nothing that differs from one run to the next."""
    return {
        **{name: os.environ[name] for name in PASSED_ON if name in os.environ},
        **dict.fromkeys(ONE_THREAD, "1"),
        "PYTHONPATH": os.pathsep.join(os.path.abspath(path) for path in sys.path),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
        "PYTHONBREAKPOINT": "0",
        "MALLOC_ARENA_MAX": "1",  # else each thread reserves 64 MB of the memory limit
        "MPLBACKEND": "agg",
        "MATPLOTLIBRC": os.devnull,
    }


class Sandbox:
    """Starts at once and loads in the background; the first use waits for it."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.control, theirs = socket.socketpair()
        self.channel = Channel(self.control)
        self._folders: dict[str, Path] = {}
        program = "from grader.sandbox.server import main; main()"
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", program, str(theirs.fileno()), wire.dumps(policy)],
                pass_fds=[theirs.fileno()],
                env=_environment(),
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                # Ctrl-C, or a kill of our whole group, must leave it alive to tidy up.
                start_new_session=True,
            )

    def _reply(self) -> dict[str, Any]:
        try:
            reply = self.channel.receive()
        except EOFError:
            raise SandboxFault("the fork server stopped") from None
        if "fault" in reply:
            raise SandboxFault(reply["fault"])
        return reply

    def folder(self, name: str) -> Path:
        """`work`, which children may write to, or `support`, which they may only read."""
        self._folders = self._folders or {each: Path(path) for each, path in self._reply().items()}
        return self._folders[name]

    def _request(self, sockets: list[socket.socket]) -> dict[str, Any]:
        self.folder("work")
        try:
            socket.send_fds(self.control, [b"."], [each.fileno() for each in sockets])
        except OSError as error:
            raise SandboxFault(f"the fork server stopped ({error})") from None
        return self._reply()

    def spawn(self, *sockets: socket.socket) -> int:
        """A new confined child, which takes requests on the first socket. Gives its pid."""
        return self._request(list(sockets))["pid"]

    def clear(self) -> list[int]:
        """Kills every child and empties the work folder. Gives each child's exit code."""
        return self._request([])["codes"]

    def close(self) -> None:
        self.control.close()
        self.process.terminate()
        self.process.wait()
