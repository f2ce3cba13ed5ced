"""Reads each file that could be the student's work, and tells whether it is this assignment."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from textwrap import dedent

from grader.plan import STUDENT_ID
from grader.submissions.cells import Cell
from grader.submissions.handout import Handout, squeezed
from grader.submissions.notebooks import read_notebook
from grader.submissions.python_text import CHECK_CALL, defined_names
from grader.submissions.scripts import is_export, read_script
from grader.submissions.work import Unreadable
from grader.text import decode

NOTEBOOK_START = re.compile(r'\s*+\{\s*+"(?:cells|metadata|nbformat\w*+|worksheets)"')
SIGNATURES = {
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"Rar!": "a RAR archive",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"{\\rtf": "a rich-text document",
    b"<": "a web page",
    b"version https://git-lfs": "a Git LFS pointer",
}


@dataclass
class Candidate:
    path: str
    cells: list[Cell]
    form: str
    """notebook, export (a notebook saved as a script) or script."""
    notes: list[str] = field(default_factory=list)

    @cached_property
    def heading(self) -> str | None:
        prose = (cell.source.lstrip() for cell in self.cells if cell.kind == "Markdown")
        first = next(prose, "").partition("\n")[0]
        return squeezed(first)[:100] if first.startswith("#") else None


def could_be_work(path: str, data: bytes) -> bool:
    name = PurePosixPath(path.lower())
    if ".ipynb" in name.name or name.suffix == ".py" or name.name.endswith(".py.txt"):
        return not name.name.endswith((".pdf", ".docx"))
    # Browsers and mail programs change a notebook's extension, so its start has to tell.
    return bool(NOTEBOOK_START.match(decode(data[:64])))


def read_candidate(path: str, data: bytes, handout: Handout) -> Candidate:
    text = decode(data)
    start = text[:1000].lstrip()
    if not text.strip("\0 \t\r\n"):
        raise Unreadable(f"{path} is empty.")
    for signature, what in SIGNATURES.items():
        if data.startswith(signature):
            raise Unreadable(f"{path} is {what}, not a notebook.")
    is_script = path.lower().endswith((".py", ".py.txt"))
    if start.startswith("{") or not (is_script or is_export(text)):
        cells, notes = read_notebook(path, text)
        candidate = Candidate(path, cells, "notebook", notes)
    else:
        note = f"{path} is a Python script, not a notebook. It was cut into cells."
        form = "export" if is_export(text) else "script"
        candidate = Candidate(path, read_script(path, text), form, [note])
    handout.recognise(candidate.cells)
    return candidate


def check_belongs(candidate: Candidate, handout: Handout) -> None:
    """Raises Unreadable unless this is some release of the handout, or answers to it."""
    exercises = (handout.names | set(handout.written)) - {STUDENT_ID}
    cells = candidate.cells
    if not any(cell.source.strip() for cell in cells):
        raise Unreadable(f"{candidate.path} has nothing in it.")
    # Two assignments may share the names of exercises, but hardly most of their prose too.
    intact = {cell.origin for cell in cells if cell.untouched} - handout.code
    prose = handout.sources.keys() - handout.code
    if 2 * len(intact) > len(prose):
        return

    checked = {name for cell in cells for name in CHECK_CALL.findall(cell.source)} - {STUDENT_ID}
    defined = set().union(*(defined_names(dedent(cell.source)) for cell in cells))
    ours = exercises & (checked | defined | {cell.origin for cell in cells})
    theirs = checked - exercises
    same_title = candidate.heading in handout.prose_lines
    if same_title and (ours or not theirs):
        return
    foreign = sum(cell.kind == "Markdown" and not cell.untouched for cell in cells)
    other_handout = bool(candidate.heading and checked) and 2 * foreign > len(prose) > 4 * len(
        intact
    )
    if not other_handout and (len(ours) > len(theirs) or 2 * len(ours) > len(exercises)):
        return
    headed = f" (it is headed “{candidate.heading}”)" if candidate.heading else ""
    if theirs or other_handout:
        raise Unreadable(f"{candidate.path} is another assignment's notebook{headed}.")
    raise Unreadable(f"{candidate.path} holds none of this assignment's exercises{headed}.")
