"""A child's life: set its limits, enter confinement, then answer requests until it is killed."""

import math
import os
import resource
import socket
import sys
import tempfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import psutil

from grader.sandbox.channel import Channel
from grader.sandbox.inside import standins
from grader.sandbox.inside.probe import try_to_escape
from grader.sandbox.inside.runner import Fatal, Runner
from grader.sandbox.limits import Limits
from grader.sandbox.policy import Policy
from grader.student import wire
from grader.student.calls import Call, Portable

PRELOADED = ("numpy.linalg", "numpy.ma", "numpy.random", "scipy.linalg", "scipy.spatial.distance")
OPEN_FILES = 64


class Child:
    def __init__(self, policy: Policy, work: Path, support: Path) -> None:
        self.policy, self.work = policy, work
        standins.install(policy.withheld)
        self.runner = Runner(policy.limits, work, support)
        self.address_space = 0

    def preload(self) -> None:
        """Does once, before any fork, what nearly every notebook would otherwise do."""
        import matplotlib.pyplot as plt

        for name in PRELOADED:
            import_module(name)
        _, axes = plt.subplots()
        axes.semilogx([1, 2], [1, 2], label="warm")
        axes.legend()
        plt.close("all")
        self.address_space = psutil.Process().memory_info().vms

    def _set_limits(self) -> None:
        limits = self.policy.limits
        wanted = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_NOFILE: OPEN_FILES,
            resource.RLIMIT_FSIZE: int(limits.disk_mb * 2**20),
            # Only a backstop, should the judge and the server both be gone.
            resource.RLIMIT_CPU: math.ceil(2 * limits.submission_cpu_seconds) + 60,
        }
        if self.address_space:
            wanted[resource.RLIMIT_AS] = self.address_space + int(limits.memory_mb * 2**20)
        for kind, value in wanted.items():
            _, ceiling = resource.getrlimit(kind)
            value = value if ceiling == resource.RLIM_INFINITY else min(value, ceiling)
            resource.setrlimit(kind, (value, value))

    def main(self, sockets: list[int], confine: Callable[[], None] | None) -> None:
        channel, *link = (Channel(socket.socket(fileno=each)) for each in sockets)
        try:
            os.chdir(self.work)
            os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(self.work)
            self._set_limits()
            if confine:
                confine()
        except Exception as error:
            channel.send({"fault": f"{type(error).__name__}: {error}"})
            return
        channel.send({})
        self.runner.link = link[0] if link else None
        while True:
            operation, *arguments = channel.receive((Call, Portable))
            try:
                action = try_to_escape if operation == "canary" else getattr(self.runner, operation)
                reply = action(*arguments)
            except Fatal as error:
                reply = {"fatal": str(error)}
            except MemoryError:
                reply = {"fatal": "memory"}
            except Exception as error:
                reply = {"fault": type(error).__name__}
            channel.send(reply)
            if operation == "offer":
                self.runner.serve()


def start_fresh() -> None:
    policy, work, support, *sockets = sys.argv[1:]
    child = Child(wire.loads(policy.encode(), (Policy, Limits)), Path(work), Path(support))
    child.main(list(map(int, sockets)), None)
