"""A conversation with a confined child, within limits. Nothing that it says is trusted."""

import contextlib
import signal
import socket
import sys
import time
from dataclasses import dataclass
from typing import Any, Self

import psutil

from grader.sandbox.channel import TICK_SECONDS, Channel
from grader.sandbox.host import Sandbox, SandboxFault
from grader.sandbox.limits import Limits
from grader.sandbox.scratch import usage
from grader.student import wire

MOST_REPLY_BYTES = 4 * 2**20
START_SECONDS = 60
CRASHED = "ended or crashed the Python process"
BREACHES = {
    "disk": "wrote too much to the disk",
    "memory": "ran out of memory",
    "output": "printed too much",
    "processes": "started too many threads",
}


class Stopped(Exception):
    """The child broke a limit or died. The message, always our own, completes "the cell ..."."""

    def __init__(self, reason: str, *, slow: bool = False) -> None:
        super().__init__(reason)
        self.slow = slow


class OutOfTime(Exception):
    """The submission as a whole has used up its time."""


@dataclass
class Clock:
    """Seconds left. Neither kind passes while the child waits for a busy processor."""

    cpu: float
    asleep: float

    @classmethod
    def of_a_cell(cls, limits: Limits, share: float = 1) -> Self:
        return cls(limits.cell_cpu_seconds * share, limits.cell_wall_seconds * share)


class Session:
    """One child or, for follow-through marking, two that can talk to each other."""

    def __init__(self, sandbox: Sandbox, budget: Clock, *, pair: bool = False) -> None:
        self.sandbox, self.limits = sandbox, sandbox.policy.limits
        self.budget = budget
        self.clock = Clock(START_SECONDS, START_SECONDS)
        self.channels: list[Channel] = []
        self.processes: list[psutil.Process] = []
        self.cpu_seen = 0.0
        self.last_tick = time.monotonic()
        self.open = True
        for link in ([each] for each in socket.socketpair()) if pair else [[]]:
            self._spawn(link)
        if pair and sys.platform == "linux":
            # The two take turns, and waking another core costs more than a small call does.
            with contextlib.suppress(psutil.Error, OSError):
                core = psutil.Process().cpu_num()
                for process in self.processes:
                    process.cpu_affinity([core])
        for child in range(len(self.channels)):
            try:
                self._receive(child)
            except Stopped as error:
                raise SandboxFault(f"a child {error} as it started") from None

    def _spawn(self, link: list[socket.socket]) -> None:
        ours, theirs = socket.socketpair()
        self.channels.append(Channel(ours, most_bytes=MOST_REPLY_BYTES, on_wait=self._tick))
        try:
            self.processes.append(psutil.Process(self.sandbox.spawn(theirs, *link)))
        finally:
            for each in (theirs, *link):
                each.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _charge(self, cpu: float, asleep: float = 0) -> None:
        for clock in (self.clock, self.budget):
            clock.cpu -= cpu
            clock.asleep -= asleep
        if self.budget.cpu < 0 or self.budget.asleep < 0:
            raise OutOfTime
        if self.clock.cpu < 0 or self.clock.asleep < 0:
            doing = "running" if self.clock.cpu < 0 else "waiting"
            raise Stopped(f"was still {doing} at the time limit", slow=True)

    def _tick(self) -> None:
        if time.monotonic() - self.last_tick < TICK_SECONDS:
            return
        self.last_tick = time.monotonic()
        # A child that has died shows itself by closing its socket.
        with contextlib.suppress(psutil.NoSuchProcess):
            cpu = sum(sum(each.cpu_times()[:2]) for each in self.processes)
            asleep = all(each.status() != psutil.STATUS_RUNNING for each in self.processes)
            spent, self.cpu_seen = cpu - self.cpu_seen, cpu
            self._charge(spent, TICK_SECONDS * asleep)
            if self.processes[0].num_threads() > self.limits.processes:
                raise Stopped(BREACHES["processes"])
            # Linux refuses the memory itself; macOS does not.
            if self.processes[0].memory_info().rss > (self.limits.memory_mb + 512) * 2**20:
                raise Stopped(BREACHES["memory"])
        self._check_files()

    def _check_files(self) -> None:
        size, entries = usage(self.sandbox.folder("work"), self.limits.files)
        if entries > self.limits.files or size >= self.limits.disk_mb * 2**20:
            raise Stopped(BREACHES["disk"])

    def _receive(self, child: int, request: Any = None) -> dict[str, Any]:
        try:
            started = time.thread_time()
            if request:
                self.channels[child].send(request)
            reply = self.channels[child].receive()
            self._charge(time.thread_time() - started)
            self._check_files()
            if not isinstance(reply, dict):
                raise wire.Malformed("not a reply")
            if "fatal" in reply:
                raise Stopped(BREACHES.get(str(reply["fatal"]), CRASHED))
        except EOFError:
            self._check_killer(child)
            raise Stopped(CRASHED) from None
        except wire.Malformed:
            self.close()
            raise Stopped("disturbed the grader's connection, or gave an enormous result") from None
        except (Stopped, OutOfTime):
            self.close()
            raise
        if "fault" in reply:
            raise SandboxFault("the runner failed" if request else str(reply["fault"])[:300])
        return reply

    def _check_killer(self, child: int) -> None:
        """Student code cannot send signals, so a kill came from a person or from the system."""
        process = self.processes[child]
        with contextlib.suppress(psutil.NoSuchProcess):
            # The socket closes just before the process is seen to be dead.
            for _ in range(100):
                if process.status() == psutil.STATUS_ZOMBIE:
                    break
                time.sleep(0.005)
            else:
                self.close()
                return
        if self.close()[child] in (-signal.SIGKILL, -signal.SIGTERM):
            raise SandboxFault("the student's process was killed from outside")

    def ask(
        self, operation: str, *arguments: Any, clock: Clock | None = None, child: int = 0
    ) -> dict[str, Any]:
        """The reply. After Stopped or OutOfTime the session is closed."""
        self.clock = clock or Clock.of_a_cell(self.limits)
        return self._receive(child, [operation, *arguments])

    def close(self) -> list[int]:
        if not self.open:
            return []
        self.open = False
        codes = self.sandbox.clear()
        for channel in self.channels:
            channel.connection.close()
        return codes
