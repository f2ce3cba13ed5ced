"""Keeps a proven sandbox running between submissions, one for each thread that grades."""

import contextlib
import multiprocessing.util
import threading
from collections.abc import Iterator
from dataclasses import dataclass

from grader.engine.policy import policy_for
from grader.plan import Plan
from grader.sandbox.canary import prove_confinement
from grader.sandbox.host import Sandbox
from grader.sandbox.policy import Policy
from grader.student import wire


@dataclass
class _Kept:
    sandbox: Sandbox
    close: multiprocessing.util.Finalize
    proven: bool = False
    furnished_for: str = ""


_local = threading.local()


def discard_sandbox() -> None:
    if kept := vars(_local).pop("kept", None):
        kept.close()


def start_sandbox(plan: Plan, policy: Policy) -> _Kept:
    """Returns at once, so that the caller can do other things while the server loads."""
    policy = policy_for(plan, policy)
    kept: _Kept | None = getattr(_local, "kept", None)
    if kept is None or kept.sandbox.policy != policy or kept.sandbox.process.poll() is not None:
        discard_sandbox()
        sandbox = Sandbox(policy)
        # Unlike atexit, this also runs when a pool's worker ends.
        close = multiprocessing.util.Finalize(None, sandbox.close, exitpriority=0)
        kept = _local.kept = _Kept(sandbox, close)
    return kept


@contextlib.contextmanager
def proven_sandbox(plan: Plan, policy: Policy) -> Iterator[Sandbox]:
    """Raises UserError if the canary escapes. After any error, the next use starts afresh."""
    try:
        kept = start_sandbox(plan, policy)
        if not kept.proven:
            prove_confinement(kept.sandbox)
            kept.proven = True
        if kept.furnished_for != plan.fingerprint:
            for name, content in (("pools", plan.pools), ("data", plan.data)):
                file = kept.sandbox.folder("support") / name
                file.write_bytes(wire.dumps(content))
                file.chmod(0o644)
            kept.furnished_for = plan.fingerprint
        yield kept.sandbox
    except BaseException:
        discard_sandbox()
        raise
