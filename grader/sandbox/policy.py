"""How student code is confined, and what it may import."""

from dataclasses import dataclass, field
from typing import Literal

from grader.sandbox.limits import Limits

Method = Literal["landlock", "seatbelt", "user", "none"]

USUAL_PACKAGES = (
    *("numpy", "scipy", "matplotlib", "ipython", "ipywidgets"),
    *("numba", "pandas", "seaborn", "sympy", "tqdm"),
)
"""Readable where installed, with whatever they depend on."""


@dataclass(frozen=True)
class Policy:
    method: Method
    """Landlock with seccomp; macOS's sandbox-exec; an unprivileged user; or nothing."""
    limits: Limits = field(default_factory=Limits)
    hidden: tuple[str, ...] = ()
    """Files and folders that hold answers. The canary must fail to read them."""
    packages: tuple[str, ...] = ()
    """Distributions that student code may import besides the usual ones."""
    withheld: tuple[str, ...] = ()
    """Modules that student code may neither read nor call."""
