"""Tells the student's own files from those that came with the handout."""

from pathlib import PurePosixPath

from grader.plan import Plan
from grader.submissions import limits
from grader.submissions.archives import safe_path
from grader.submissions.pictures import TYPES

RELEASED = ("readme.md", "requirements.txt", "selfcheck.py")
DOCUMENTS = (".pdf", ".html", ".htm", ".doc", ".docx", ".odt", ".pages", ".rtf", ".heic", *TYPES)
# The longest name that file systems take, in bytes.
NAME_BYTES = 255


def own_files(files: dict[str, bytes], plan: Plan) -> dict[str, bytes]:
    """All but the released files, wherever the student unpacked those."""
    given = tuple(f"/{name}".lower() for name in (*RELEASED, *plan.files))
    return {
        path: data
        for path, data in files.items()
        if not f"/{path}".lower().endswith(given) and "/selfcheck/" not in f"/{path}"
    }


def is_document(path: str) -> bool:
    """Whether a file is for people to read, and so could hold answers that grading cannot see."""
    return path.lower().endswith(DOCUMENTS)


def beside(notebook: str, files: dict[str, bytes]) -> dict[str, bytes]:
    """The other files in a notebook's folder and below, by path relative to it."""
    folder = notebook[: notebook.rfind("/") + 1]
    return {
        path.removeprefix(folder): data
        for path, data in files.items()
        if path.startswith(folder) and path != notebook
    }


def companions(files: dict[str, bytes]) -> tuple[dict[str, bytes], int]:
    """The modules and data that a notebook may need, and how many more were past the limits."""
    useful = [path for path in files if not is_document(path) and not path.endswith(".ipynb")]
    folders = {str(folder) for path in useful for folder in PurePosixPath(path).parents}
    useful.sort(key=lambda path: (not path.endswith(".py"), path.count("/"), len(files[path])))
    kept: dict[str, bytes] = {}
    room = limits.COMPANION_BYTES
    for path in useful:
        writable = path == safe_path(path) and len(path.encode()) <= NAME_BYTES
        fits = len(kept) < limits.COMPANIONS and len(files[path]) <= room
        if writable and fits and path not in folders:
            kept[path] = files[path]
            room -= len(files[path])
    return kept, len(useful) - len(kept)
