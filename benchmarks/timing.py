"""Runs a command as a user would, and measures it."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

TOOLS = Path(sys.executable).parent


@dataclass
class Measured:
    seconds: float
    megabytes: float
    """The peak memory of the command's largest process."""


def timed(folder: Path, tool: str | Path, *arguments: object) -> Measured:
    program = TOOLS / tool
    environment = os.environ | {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}
    log = folder / "benchmark.log"
    started = time.perf_counter()
    with log.open("w") as output:
        process = subprocess.Popen(
            [program, *map(str, arguments)],
            cwd=folder,
            env=environment,
            stdout=output,
            stderr=output,
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{tool} {arguments} failed:\n{log.read_text()[-2000:]}")
    return Measured(time.perf_counter() - started, usage.ru_maxrss / 1024)
