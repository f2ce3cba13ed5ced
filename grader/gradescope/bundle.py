"""Builds the zip that Gradescope takes as an autograder. It needs proxgrade from no registry."""

import io
import re
import sys
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

import grader
from grader.course_folder import Course
from grader.gradescope.layout import ANSWERS, ENGINE, PLAN
from grader.plan import Plan
from grader.sandbox.policy import USUAL_PACKAGES
from grader.sandbox.readable import module_path
from grader.settings import read_settings

SCRIPTS = ("setup.sh", "run_autograder")
ENGINE_NEEDS = ("charset-normalizer", "cloudpickle", "psutil", "py-landlock", "pyseccomp")
# In a wheel, `template` is the course, with every model answer.
LEFT_OUT = {"template", "__pycache__"}


class _NotingPickler(cloudpickle.Pickler):
    """Notes the packages that unpickling will import."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.packages: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        name = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
        self.packages.add(str(name).partition(".")[0])
        return super().reducer_override(value)


def build_bundle(course: Course, plan: Plan) -> bytes:
    settings = read_settings(course)
    pickled = io.BytesIO()
    pickler = _NotingPickler(pickled)
    pickler.dump((plan, settings.limits, settings.packages))
    needed = {*pickler.packages, *plan.references, *settings.packages}
    published, carried = _by_provenance(needed - sys.stdlib_module_names - {"grader", ""})

    files = {name: Path(__file__).with_name(name).read_bytes() for name in SCRIPTS}
    files["python-version"] = "{}.{}\n".format(*sys.version_info).encode()
    files["requirements.txt"] = _requirements(published).encode()
    files[PLAN] = pickled.getvalue()
    files.update(_contents(Path(grader.__file__).parent, ENGINE))
    for name, path in carried.items():
        files.update(_contents(path, ENGINE if name in settings.packages else ANSWERS))
    return _zipped(files)


def _by_provenance(packages: set[str]) -> tuple[set[str], dict[str, Path]]:
    """The distributions that pip can fetch, and the packages that the bundle has to carry."""
    providers = metadata.packages_distributions()
    published, carried = set(), {}
    for package in sorted(packages):
        distributions = [metadata.distribution(name) for name in providers.get(package, [])]
        if distributions and all(map(_is_published, distributions)):
            published |= {each.name for each in distributions}
        elif path := module_path(package):
            carried[package] = path
            for each in distributions:
                published |= set() if each.name == "proxgrade" else _needs(each)
    return published, carried


def _is_published(distribution: metadata.Distribution) -> bool:
    # Conda's packages also record a local path: the one that they were built from.
    by_conda = (distribution.read_text("INSTALLER") or "").strip() == "conda"
    by_path = distribution.read_text("direct_url.json") and not by_conda
    return not by_path and distribution.name != "proxgrade"


def _needs(distribution: metadata.Distribution) -> set[str]:
    unconditional = (each for each in distribution.requires or [] if ";" not in each)
    return {re.split(r"[^\w.-]", each)[0] for each in unconditional}


def _requirements(published: set[str]) -> str:
    """The instructor's own versions, so that the scores are the same as on their computer."""
    lines = set()
    for name in {*ENGINE_NEEDS, *USUAL_PACKAGES, *published}:
        try:
            found = metadata.distribution(name)
            lines.add(f"{found.name}=={found.version.partition('+')[0]}\n")
        except metadata.PackageNotFoundError:
            if name not in USUAL_PACKAGES:  # A Mac lacks the packages of the Linux sandbox.
                lines.add(f"{name}\n")
    return "".join(sorted(lines))


def _contents(package: Path, folder: str) -> Iterator[tuple[str, bytes]]:
    for path in sorted(package.rglob("*")) if package.is_dir() else [package]:
        relative = path.relative_to(package.parent)
        if path.is_file() and not LEFT_OUT.intersection(relative.parts):
            yield f"{folder}/{relative.as_posix()}", path.read_bytes()


def _zipped(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in SCRIPTS else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
