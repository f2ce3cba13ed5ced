"""The fork server. It is started by exec, so it has never seen an answer or the secret.

It loads the libraries once and starts a confined child for each request. When its caller goes,
by whatever means, it kills the children and removes their folder.
"""

import gc
import os
import signal
import socket
import sys

from grader.sandbox.channel import Channel
from grader.sandbox.limits import Limits
from grader.sandbox.policy import Policy
from grader.sandbox.scratch import Scratch
from grader.student import wire


class ForkLauncher:
    def __init__(self, policy: Policy, scratch: Scratch, control: socket.socket) -> None:
        from grader.sandbox.inside import child

        self.policy, self.scratch, self.control = policy, scratch, control
        self.confinement = None
        if policy.method != "none":
            from grader.sandbox.linux import Confinement

            self.confinement = Confinement(policy, scratch.work, scratch.support)
        self.child = child.Child(policy, scratch.work, scratch.support)
        self.child.preload()
        # Otherwise a child's first collection would copy every page that holds an object.
        gc.collect()
        gc.freeze()

    def start(self, sockets: list[int]) -> int:
        if pid := os.fork():
            return pid
        try:
            self.control.close()
            os.close(self.scratch.lock)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            self.child.main(sockets, self.confinement.enter if self.confinement else None)
        finally:
            os._exit(1)


class FreshLauncher:
    """For macOS, where forking after numpy has loaded is unsafe."""

    def __init__(self, policy: Policy, scratch: Scratch) -> None:
        from grader.sandbox import seatbelt

        folders = (scratch.work, scratch.support)
        prefix = seatbelt.command_prefix(policy, *folders) if policy.method != "none" else []
        program = "from grader.sandbox.inside.child import start_fresh; start_fresh()"
        self.command = [
            *prefix,
            sys.executable,
            "-P",
            "-c",
            program,
            wire.dumps(policy).decode(),
            *map(str, folders),
        ]

    def start(self, sockets: list[int]) -> int:
        for descriptor in sockets:
            os.set_inheritable(descriptor, True)
        return os.posix_spawnp(self.command[0], [*self.command, *map(str, sockets)], os.environ)


def _kill(children: list[int]) -> list[int]:
    """How each child ended: its exit code, or minus the signal."""
    for pid in children:
        os.kill(pid, signal.SIGKILL)
    codes = [os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) for pid in children]
    children.clear()
    return codes


def _serve(control: socket.socket, scratch: Scratch, children: list[int]) -> None:
    channel = Channel(control)
    policy: Policy = wire.loads(sys.argv[2].encode(), (Policy, Limits))
    try:
        forks = sys.platform == "linux" and policy.method != "seatbelt"
        launcher = (
            ForkLauncher(policy, scratch, control) if forks else FreshLauncher(policy, scratch)
        )
        channel.send({"work": str(scratch.work), "support": str(scratch.support)})
        while True:
            request, sockets, _, _ = socket.recv_fds(control, 1, 2)
            if not request:
                return
            if sockets:
                children.append(launcher.start(sockets))
                for descriptor in sockets:
                    os.close(descriptor)
                channel.send({"pid": children[-1]})
            else:
                codes = _kill(children)
                scratch.wipe()
                channel.send({"codes": codes})
    except Exception as error:
        channel.send({"fault": f"{type(error).__name__}: {error}"})


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    control = socket.socket(fileno=int(sys.argv[1]))
    control.set_inheritable(False)
    children: list[int] = []
    scratch = Scratch()
    try:
        _serve(control, scratch, children)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        _kill(children)
        scratch.remove()
        os._exit(0)
