"""The handout, indexed so that its cells can be recognised in a student's file."""

from collections import Counter
from functools import cached_property
from itertools import pairwise

from grader.plan import STUDENT_ID, Notebook, Plan
from grader.submissions.cells import Cell
from grader.submissions.pictures import lift_pictures


def squeezed(text: str) -> str:
    """Text as it is compared: editors and exports change white space and heading levels."""
    return " ".join(text.split()).lstrip("# ")


class Handout:
    def __init__(self, plan: Plan) -> None:
        self.notebook: Notebook = plan.handout
        self.exercises = plan.exercises
        cells = plan.handout["cells"]
        self.sources: dict[str, str] = {
            cell["id"]: lift_pictures(cell["source"])[0] for cell in cells
        }
        self.code = {cell["id"] for cell in cells if cell["cell_type"] == "code"}
        self.written = {each.id: each.title for each in plan.exercises if each.kind == "written"}
        self.names = {each.id for each in plan.exercises if each.kind != "written"} | {STUDENT_ID}
        """What the student's code has to define."""
        self.following = dict(pairwise(self.sources))
        self.prompts = {
            above: below
            for above, below in self.following.items()
            if below in self.written and above not in self.code and above not in self.written
        }
        """The written exercise that each prompt asks."""
        self._squeezed = {id_: squeezed(source) for id_, source in self.sources.items()}
        copies = Counter(self._squeezed.values())
        self._by_text = {
            text: id_
            for id_, text in self._squeezed.items()
            if copies[text] == 1 and id_ not in self.written
        }

    def recognise(self, cells: list[Cell]) -> None:
        """Sets each cell's origin: by its id or metadata, or else by its text."""
        for cell in cells:
            origin = next((label for label in cell.labels if label in self.sources), None)
            if origin and cell.source == self.sources[origin]:
                cell.origin, cell.untouched = origin, True
                continue
            text = squeezed(cell.source)
            cell.origin = origin or self._by_text.get(text)
            cell.untouched = cell.origin is not None and text == self._squeezed[cell.origin]

    @cached_property
    def prose_lines(self) -> dict[str, str | None]:
        """The cell that each line of prose comes from, or None if it is in several."""
        owners: dict[str, str | None] = {}
        for id_, source in self.sources.items():
            for line in source.split("\n"):
                text = squeezed(line)
                if text and id_ not in self.code and id_ not in self.written:
                    owners[text] = id_ if owners.get(text, id_) == id_ else None
                elif text and line.startswith("#"):
                    owners[text] = None
        return owners

    @cached_property
    def code_lines(self) -> set[str]:
        return {line.strip() for id_ in self.code for line in self.sources[id_].split("\n")}


_latest: list[Handout] = []


def handout_of(plan: Plan) -> Handout:
    """A class is read against one handout, so the last index is kept."""
    if not _latest or (_latest[0].notebook, _latest[0].exercises) != (plan.handout, plan.exercises):
        _latest[:] = [Handout(plan)]
    return _latest[0]
