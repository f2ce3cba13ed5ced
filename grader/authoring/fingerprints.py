"""Digests of everything that a plan is made from, to tell when it must be made again."""

import functools
import hashlib
import importlib.util
import re
import sys
from collections.abc import Iterable
from pathlib import Path

import grader
from grader.course_folder import Course

IMPORT = re.compile(rb"^(?:from|import) +(\w+)", re.MULTILINE)
LIBRARIES = {"grader", "matplotlib", "numpy", "pandas", "scipy", "sklearn", "sympy"}
"""Upgrading one of these is not taken to change a right answer."""


def digest(parts: Iterable[bytes]) -> str:
    total = hashlib.sha256()
    for part in parts:
        total.update(hashlib.sha256(part).digest())
    return total.hexdigest()


def _contents(folder: Path, pattern: str) -> list[bytes]:
    paths = [folder] if folder.is_file() else sorted(folder.rglob(pattern))
    return [
        path.read_bytes()
        for path in paths
        if path.is_file()
        and not any(
            part.startswith((".", "__pycache__")) for part in path.relative_to(folder).parts
        )
    ]


@functools.cache
def grader_version() -> str:
    """A digest of the code that decides scores, which must be the same on every worker."""
    root = Path(grader.__file__).parent
    deciding = ("authoring", "engine", "exercises", "sandbox", "student", "submissions")
    files = [(root / name).read_bytes() for name in ("plan.py", "results.py", "text.py")]
    return digest(
        [*files, *(source for name in deciding for source in _contents(root / name, "*.py"))]
    )


def _imported_sources(name: str) -> list[bytes]:
    spec = importlib.util.find_spec(name)
    if spec is None or spec.origin is None:
        return []
    origin = Path(spec.origin)
    return (
        _contents(origin.parent, "*.py")
        if spec.submodule_search_locations
        else [origin.read_bytes()]
    )


def reference_packages(course: Course) -> tuple[str, ...]:
    """The installed packages, libraries aside, that the course's declarations import."""
    sources = _contents(course.exercises, "*.py")
    names = {name.decode() for source in sources for name in IMPORT.findall(source)}
    return tuple(filter(_imported_sources, sorted(names - LIBRARIES - sys.stdlib_module_names)))


def _declarations(course: Course, assignment: str) -> list[bytes]:
    """All of `exercises` but other assignments' own files, unless these are named in the rest."""
    others = {course.declarations(each).stem for each in course.assignments() if each != assignment}
    entries = [
        each for each in sorted(course.exercises.glob("[!.]*")) if each.stem != "__pycache__"
    ]
    while True:
        found = [
            text for each in entries if each.stem not in others for text in _contents(each, "*")
        ]
        named = {name for name in others if any(name.encode() in text for text in found)}
        if not named:
            return found
        others -= named


def declarations_digest(course: Course, assignment: str) -> str:
    """Covers the secret, the declarations, the packages that they import, and the notebook."""
    return digest(
        [
            f"{grader_version()} {sys.version_info[:2]} {course.secret()}".encode(),
            *_declarations(course, assignment),
            *(source for name in reference_packages(course) for source in _imported_sources(name)),
            course.source_notebook(assignment).read_bytes(),
        ]
    )
