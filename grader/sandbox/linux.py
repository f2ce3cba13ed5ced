"""Confinement on Linux. The server prepares it once, and each child enters it in microseconds."""

import ctypes
import os
import signal
from collections.abc import Iterable
from pathlib import Path

import py_landlock as landlock
from py_landlock.abi import get_supported_fs

from grader.sandbox.policy import Policy
from grader.sandbox.readable import listable_paths, readable_paths
from grader.sandbox.syscalls import build_filter

PR_SET_PDEATHSIG, PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS = 1, 22, 38
SECCOMP_MODE_FILTER = 2
CAPABILITIES_VERSION_3 = 0x20080522
NOBODY = 65534

Access = landlock.AccessFs
READ = Access.READ_FILE | Access.READ_DIR
WRITE = Access.WRITE_FILE | Access.TRUNCATE
ARRANGE = Access.MAKE_REG | Access.MAKE_DIR | Access.REMOVE_FILE | Access.REMOVE_DIR | Access.REFER

_libc = ctypes.CDLL(None, use_errno=True)


class _Program(ctypes.Structure):
    _fields_ = (("instructions", ctypes.c_ushort), ("code", ctypes.c_char_p))


def _succeed(result: int) -> None:
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _prctl(option: int, *arguments: int) -> None:
    _succeed(_libc.prctl(option, *map(ctypes.c_ulong, (*arguments, 0, 0, 0, 0)[:4])))


def _ruleset(grants: Iterable[tuple[Path, Access]]) -> landlock.RulesetFd:
    supported = get_supported_fs(landlock.get_abi_version())
    attributes = landlock.RulesetAttr()
    attributes.handled_access_fs = supported
    ruleset = landlock.create_ruleset(attributes)
    for path, access in grants:
        rule = landlock.PathBeneathAttr()
        rule.allowed_access = (
            access & supported & (~0 if path.is_dir() else Access.READ_FILE | WRITE)
        )
        rule.parent_fd = os.open(path, os.O_PATH)
        landlock.add_rule(ruleset, rule)
        os.close(rule.parent_fd)
    return ruleset


class Confinement:
    def __init__(self, policy: Policy, work: Path, support: Path) -> None:
        self.method = policy.method
        self.server = os.getpid()
        self.filter = build_filter()
        if self.method == "user":
            work.parent.chmod(0o711)
            os.chown(work, NOBODY, NOBODY)
        else:
            self.ruleset = _ruleset(
                [
                    *((path, READ) for path in (*readable_paths(policy), support)),
                    *((path, Access.READ_DIR) for path in listable_paths()),
                    (Path(os.devnull), WRITE),
                    (work, READ | WRITE | ARRANGE),
                ]
            )

    def enter(self) -> None:
        _prctl(PR_SET_NO_NEW_PRIVS, 1)
        if self.method == "user":
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        else:
            landlock.restrict_self(self.ruleset, None)
            os.close(self.ruleset)
        # Root without capabilities cannot raise its limits.
        _succeed(
            _libc.capset((ctypes.c_uint32 * 2)(CAPABILITIES_VERSION_3), (ctypes.c_uint32 * 6)())
        )
        _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        if os.getppid() != self.server:
            raise ProcessLookupError("the server is gone")
        program = _Program(len(self.filter) // 8, self.filter)
        _prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, ctypes.addressof(program))
