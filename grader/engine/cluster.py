"""Workers on a Dask cluster. They need no course folder: the plan and the work travel to them."""

import dataclasses
import ipaddress
import pickle
import sys
from concurrent.futures import Future
from typing import Any
from urllib.parse import urlsplit

import cloudpickle

from grader.authoring.fingerprints import grader_version
from grader.engine.grading import grade_submission
from grader.engine.policy import sandbox_method
from grader.errors import UserError
from grader.plan import Plan
from grader.results import Result
from grader.sandbox.policy import Policy
from grader.settings import Tls
from grader.submissions.work import Submission

WAIT_FOR_WORKERS_SECONDS = 60

_unpacked: dict[str, tuple[Plan, Policy]] = {}


def _version() -> str:
    return f"{grader_version()[:12]} on Python {sys.version_info.major}.{sys.version_info.minor}"


def _require_version(version: str) -> None:
    if version != _version():
        raise UserError(
            f"A worker has proxgrade {_version()}, and this machine has {version}. "
            "Install the same version on both."
        )


def _grade(version: str, name: str, packed: bytes, submission: Submission) -> Result:
    # Checked each time, since a worker may join midway.
    _require_version(version)
    task = _unpacked.get(name)
    if task is None:
        _unpacked.clear()
        task = _unpacked[name] = pickle.loads(packed)
    plan, policy = task
    return grade_submission(plan, submission, dataclasses.replace(policy, method=sandbox_method()))


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def check_address(address: str, tls: Tls | None) -> str:
    """The address with its scheme, if answers may safely be sent there."""
    address = address if "://" in address else f"{'tls' if tls else 'tcp'}://{address}"
    parts = urlsplit(address)
    if not (tls if parts.scheme == "tls" else _is_loopback(parts.hostname)):
        raise UserError(
            f"The answers would travel to {address}, so that needs TLS: use a tls:// address, and "
            "set ca_file, cert_file and key_file under [cluster] in course.toml."
        )
    return address


def _connect(address: str, tls: Tls | None) -> Any:
    address = check_address(address, tls)
    try:
        from distributed import Client, Security
    except ImportError:
        raise UserError(
            "--scheduler needs Dask. Install proxgrade with its `dask` extra."
        ) from None
    security = None
    if tls and address.startswith("tls://"):
        security = Security(
            tls_ca_file=str(tls.ca_file),
            tls_client_cert=str(tls.cert_file),
            tls_client_key=str(tls.key_file),
            require_encryption=True,
        )
    try:
        return Client(address, security=security, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise UserError(
            f"Cannot reach a Dask scheduler at {address} ({error}). "
            "Start one with `dask scheduler`."
        ) from None


class ClusterWorkers:
    def __init__(self, plan: Plan, policy: Policy, address: str, tls: Tls | None) -> None:
        if policy.method == "none":
            raise UserError("A cluster's workers always use their sandbox. Leave out --no-sandbox.")
        self.client = _connect(address, tls)
        try:
            self.client.wait_for_workers(1, timeout=WAIT_FOR_WORKERS_SECONDS)
            self.client.run(_require_version, _version())
        except BaseException as error:
            self.close()
            if isinstance(error, TimeoutError | ImportError):
                raise UserError(
                    f"No worker at {address} can grade ({error}). Install proxgrade on each, "
                    f"and start it with `dask worker {address}`."
                ) from None
            raise
        # A task, not scattered data, so that the scheduler can make it again if a worker dies.
        self.packed = self.client.submit(bytes, cloudpickle.dumps((plan, policy)))
        self.executor = self.client.get_executor(pure=False)
        self.window = 4 * sum(self.client.nthreads().values())

    def submit(self, submission: Submission) -> Future[Result]:
        return self.executor.submit(
            _grade, _version(), str(self.packed.key), self.packed, submission
        )

    def close(self) -> None:
        self.client.close()
