"""Which files student code may read: by package, since the answers may be installed beside them."""

import importlib.machinery
import importlib.metadata
import re
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from grader.sandbox.policy import USUAL_PACKAGES, Policy

SYSTEM_FILES = (
    *("/dev/null", "/dev/random", "/dev/urandom", "/dev/zero"),
    *("/etc/ld.so.cache", "/etc/localtime", "/sys/devices/system/cpu"),
    *("/usr/share/fonts", "/usr/share/zoneinfo"),
)
SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64")


def module_path(name: str) -> Path | None:
    """The folder or file of a dotted module name, found without importing anything."""
    search: list[str] | None = None
    found = None
    for part in name.split("."):
        spec = importlib.machinery.PathFinder.find_spec(part, search)
        if spec is None or spec.origin is None:
            return None
        search = list(spec.submodule_search_locations or [])
        found = Path(search[0] if search else spec.origin)
    return found


def _package_paths(names: Iterable[str]) -> set[Path]:
    """What these distributions, and those that they need, put at the top of site-packages."""
    paths: set[Path] = set()
    waiting, seen = list(names), {"proxgrade"}
    while waiting:
        name = re.sub(r"[-.]", "_", waiting.pop().lower())
        if name in seen:
            continue
        seen.add(name)
        tops = {name}
        for distribution in importlib.metadata.distributions(name=name):
            record = distribution.read_text("RECORD") or ""
            entries = set(re.findall(r"^[^/,\n]+", record, re.MULTILINE)) - {"..", "__pycache__"}
            paths |= {Path(str(distribution.locate_file(entry))) for entry in entries}
            # System packages have no RECORD.
            tops |= set((distribution.read_text("top_level.txt") or "").split())
            needs = [each for each in distribution.requires or [] if "extra ==" not in each]
            waiting += [re.split(r"[^\w.-]", each)[0] for each in needs]
        paths |= set(filter(None, map(module_path, tops)))
    return paths


def _carved(root: Path, holes: set[Path]) -> Iterator[Path]:
    """The largest pieces of `root` that avoid the holes. A rule can allow, but cannot deny."""
    inside = {hole for hole in holes if hole.is_relative_to(root)}
    if not inside:
        yield root
    elif root not in inside:
        for entry in root.iterdir():
            if not entry.is_symlink():
                yield from (
                    _carved(entry, inside)
                    if any(entry.name in hole.parts for hole in inside)
                    else [entry]
                )


def _resolved(paths: Iterable[Path | str | None]) -> set[Path]:
    return {Path(path).resolve() for path in paths if path and Path(path).exists()}


def secret_paths(policy: Policy) -> set[Path]:
    """The course's own files, and the withheld packages."""
    return _resolved([*policy.hidden, *map(module_path, policy.withheld)])


def readable_paths(policy: Policy) -> list[Path]:
    libraries = _resolved(
        [*SYSTEM_LIBRARIES, Path(sys.base_prefix, "lib"), Path(sys.prefix, "lib")]
    )
    standard = _resolved([sysconfig.get_path("stdlib")])
    installed = _resolved(
        [
            *(path for folder in libraries for path in folder.glob("python*/")),
            *(path for folder in standard for path in folder.glob("*-packages")),
            *(path for path in sys.path if path.endswith("-packages")),
        ]
    )
    secret = secret_paths(policy)
    packages = _resolved(_package_paths([*USUAL_PACKAGES, *policy.packages]))
    return [
        *(piece for root in libraries for piece in _carved(root, secret | installed)),
        *(piece for root in standard for piece in _carved(root, secret | installed - standard)),
        *(piece for root in packages | _resolved(SYSTEM_FILES) for piece in _carved(root, secret)),
    ]


def listable_paths() -> set[Path]:
    """Where the import system must see the names of files, though not their contents."""
    return _resolved(
        [sysconfig.get_path("stdlib"), *(path for path in sys.path if path.endswith("-packages"))]
    )
