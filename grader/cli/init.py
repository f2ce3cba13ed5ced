"""`proxgrade init`"""

import argparse
from pathlib import Path

import grader
from grader.course_folder import Course
from grader.errors import UserError

PACKAGE = Path(grader.__file__).parent
# A wheel carries the course inside this package; a checkout has it alongside.
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parent / "course"
COPIED = (
    "course.toml",
    "nbgrader_config.py",
    ".gitignore",
    "exercises/**/*.py",
    "source/*/*.ipynb",
)


def make_course(folder: Path) -> Course:
    """A virtual environment or a git repository may be there already; nothing is overwritten."""
    files = {
        folder / path.relative_to(TEMPLATE): path
        for pattern in COPIED
        for path in TEMPLATE.glob(pattern)
    }
    ignored = folder / ".gitignore"
    if taken := [path for path in files if path.exists() and path != ignored]:
        raise UserError(f"{taken[0]} exists already. Choose a new folder.")
    for target, source in files.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("ab") as file:
            file.write(b"\n" * (file.tell() > 0) + source.read_bytes())
    course = Course(folder.resolve())
    course.secret()
    return course


def run(options: argparse.Namespace) -> None:
    course = make_course(options.folder)
    print(f"Made a course in {course.root} with {', '.join(course.assignments())}.")
    print("It holds the answers: keep it private. Next, in that folder: proxgrade release")
