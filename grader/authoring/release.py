"""Writes what students receive. Nothing is replaced until all of it has been proven and built."""

import io
import json
import shutil
import time
import zipfile
from pathlib import Path

import grader.student
from grader.authoring.compiler import load_plan
from grader.authoring.proof import prove
from grader.authoring.variants import freeze
from grader.course_folder import Course
from grader.engine.policy import course_policy
from grader.errors import UserError
from grader.files import write_atomically
from grader.gradebook.book import Gradebook
from grader.plan import Plan
from grader.settings import read_settings
from grader.student.export import FILE_NAME, Export

PACKAGE = "selfcheck"
PACKAGE_INIT = "from .notebook import *\nfrom .notebook import __all__\n"
REQUIREMENTS = ("numpy>=1.24", "scipy>=1.10", "matplotlib>=3.8", "ipywidgets>=8", "jupyterlab>=4")
INSTRUCTIONS = Path(__file__).with_name("instructions.md")


def support_files(plan: Plan, packages: tuple[str, ...] = ()) -> dict[str, bytes]:
    """Everything that lies beside the notebook, by relative path."""
    code = Path(grader.student.__file__).parent
    export = Export(plan.public_keys, plan.data, list(plan.withheld))
    instructions = INSTRUCTIONS.read_text("utf-8").format(
        title=plan.title, assignment=plan.assignment
    )
    return {
        "README.md": instructions.encode(),
        "requirements.txt": "".join(f"{line}\n" for line in (*REQUIREMENTS, *packages)).encode(),
        **plan.files,
        **{
            f"{PACKAGE}/{file.relative_to(code).as_posix()}": file.read_bytes()
            for file in sorted(code.rglob("*.py"))
        },
        f"{PACKAGE}/__init__.py": PACKAGE_INIT.encode(),
        f"{PACKAGE}/{FILE_NAME}": export.to_bytes(),
    }


def _write_all(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        if not (folder / name).is_file() or (folder / name).read_bytes() != content:
            write_atomically(folder / name, content)


def write_support(course: Course, plan: Plan) -> dict[str, bytes]:
    """Freezes the personal numbers, and lays the support files in `source` for plain nbgrader."""
    files = support_files(plan, read_settings(course).packages)
    freeze(course, plan)
    _write_all(course.source_notebook(plan.assignment).parent, files)
    return files


def _zipped(folder: str, files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(f"{folder}/{name}", time.localtime()[:6])
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _replace_folder(folder: Path, files: dict[str, bytes], spare: Path) -> None:
    new, old = spare / "new-release", spare / "old-release"
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)
    _write_all(new, files)
    folder.parent.mkdir(exist_ok=True)
    if folder.exists():
        shutil.move(folder, old)
    shutil.move(new, folder)
    shutil.rmtree(old, ignore_errors=True)


def release(course: Course, assignment: str, confined: bool = True) -> Plan:
    with course.locked():
        policy = course_policy(course, confined)
        plan = load_plan(course, assignment)
        if doubts := prove(course, plan, policy):
            reasons = "".join(f"\n  {name}: {reason}" for name, reason in doubts.items())
            raise UserError(f"{assignment} was not released.{reasons}")
        with Gradebook(course) as book:
            book.sync(plan)
        notebook = json.dumps(plan.handout, indent=1, ensure_ascii=False) + "\n"
        files = {f"{assignment}.ipynb": notebook.encode(), **write_support(course, plan)}
        _replace_folder(course.release(assignment), files, course.cache)
        write_atomically(course.release_zip(assignment), _zipped(assignment, files))
    return plan
