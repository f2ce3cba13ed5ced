"""Separates what the student wrote from the handout's prose, and says where each passage stands.

It goes line by line, because cells get merged, split and typed into, and exports lose their edges.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from grader.submissions.cells import Cell
from grader.submissions.handout import Handout, squeezed
from grader.submissions.python_text import defined_names, without_prose

PLACEHOLDER = re.compile(r"(?:[*_]{1,2})?YOUR ANSWER HERE(?:[*_]{1,2})?", re.IGNORECASE)
WORD = re.compile(r"\w+")
SENTENCE = re.compile(r"(?:\b[^\W\d_]++[,.;]? ){6}")
# A line shorter than this, such as "$$" or "Answer:", could be anybody's.
TELLING_LENGTH = 12
# Comparing a line with every missing one is slow, so only so many are tried.
COMPARISONS = 1000


@dataclass
class Passage:
    cell: Cell
    exercise: str | None
    """The written exercise under whose prompt it stands."""
    place: str
    """own (the answer's cell), new (another), code, or rewritten (in place of handout prose)."""
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip("\n").rstrip()


class Survey:
    """One pass down the student's cells."""

    def __init__(self, cells: list[Cell], handout: Handout) -> None:
        self.cells = cells
        self.handout = handout
        self.passages: list[Passage] = []
        self.asked: set[str] = set()
        """The written exercises whose prompt is there."""
        self.stubs: set[str] = set()
        """Those whose answer cell is there, answered or not."""
        self._exercise: str | None = None
        self._comparisons = COMPARISONS
        for cell in cells:
            self._visit(cell)
        self.passages = [each for each in self.passages if WORD.search(each.text)]

    def _visit(self, cell: Cell) -> None:
        if cell.origin in self.handout.written:
            self._visit_answer_cell(cell, cell.origin)
            return
        if cell.origin:
            self._enter(cell.origin)
        if cell.untouched:
            return
        if cell.kind != "code":
            self._visit_prose(cell)
        elif self._exercise:
            self._visit_code(cell, self._exercise)

    def _enter(self, origin: str) -> None:
        self._exercise = self.handout.prompts.get(origin)
        if self._exercise:
            self.asked.add(self._exercise)

    def _visit_answer_cell(self, cell: Cell, exercise: str) -> None:
        # A copy of one answer's cell may stand in for another's, under that one's prompt.
        if self._exercise and self._exercise not in self._answered and self._copies[exercise] > 1:
            exercise = self._exercise
        self._exercise = exercise
        self.stubs.add(exercise)
        if not cell.untouched:
            self.passages.append(Passage(cell, exercise, "own", [_filled_in(cell.source)]))

    def _visit_code(self, cell: Cell, exercise: str) -> None:
        if PLACEHOLDER.search(cell.source):
            self.stubs.add(exercise)
        text = _filled_in(cell.source)
        if defined_names(text) & self.handout.names:
            self._exercise = None
        elif not defined_names(text) and (SENTENCE.search(text) or not without_prose(text)):
            self.passages.append(Passage(cell, exercise, "code", [text]))

    def _visit_prose(self, cell: Cell) -> None:
        original = self.handout.sources[cell.origin] if cell.origin else ""
        lines = cell.source.split("\n")
        passage = None
        started = len(self.passages)
        recognised = False
        for line in lines:
            owner, line = self._attribute(line, cell)
            if owner:
                self._enter(owner)
                passage = None
                recognised = True
            if self._exercise and self._is_stub(line, self._exercise):
                self.stubs.add(self._exercise)
                line = _filled_in(line) if PLACEHOLDER.search(line) else ""
            if passage is None and squeezed(line):
                passage = Passage(cell, self._exercise, "new")
                self.passages.append(passage)
            if passage:
                passage.lines.append(line)
        added = [each for each in self.passages[started:] if not self._is_boilerplate(each)]
        self.passages[started:] = added
        if original and not recognised:
            for each in added:
                each.place = "rewritten"

    def _attribute(self, line: str, cell: Cell) -> tuple[str | None, str]:
        """The handout cell that a line is from, if any, and the part that the student wrote."""
        text = squeezed(line)
        owner = self.handout.prose_lines.get(text)
        if owner is None:
            return self._attribute_changed(line, text)
        if owner == cell.origin or text == squeezed(cell.source):
            return owner, ""
        is_quotation = owner in self._intact and owner not in self.handout.prompts
        return (None, line) if is_quotation or _is_short(line, text) else (owner, "")

    def _attribute_changed(self, line: str, text: str) -> tuple[str | None, str]:
        """The same for a line that was typed on to, or that an earlier release worded otherwise."""
        if len(text) < TELLING_LENGTH or not self._comparisons:
            return None, line
        self._comparisons -= 1
        for original, (owner, _) in self._missing.items():
            if text.startswith(original):
                return owner, text.removeprefix(original).strip()
        words = _words(text)
        for original, (owner, theirs) in self._missing.items():
            # An answer may well repeat its question's words, but hardly another passage's.
            alike = 0.6 if owner in self.handout.prompts else 0.3
            if original.startswith(text) or len(words & theirs) > alike * len(words | theirs):
                return owner, ""
        return None, line

    def _is_stub(self, line: str, exercise: str) -> bool:
        stub = self.handout.sources[exercise].split("\n")
        return bool(PLACEHOLDER.search(line) or (line.strip() and line in stub))

    def _is_boilerplate(self, passage: Passage) -> bool:
        texts = filter(None, map(squeezed, passage.lines))
        return all(text in self.handout.prose_lines for text in texts)

    @cached_property
    def _intact(self) -> set[str | None]:
        return {cell.origin for cell in self.cells if cell.untouched}

    @cached_property
    def _answered(self) -> set[str | None]:
        return {cell.origin for cell in self.cells if not cell.untouched}

    @cached_property
    def _copies(self) -> Counter[str | None]:
        """How many different things are written in the copies of each handout cell."""
        versions = {(cell.origin, cell.source) for cell in self.cells if not cell.untouched}
        return Counter(origin for origin, _ in versions)

    @cached_property
    def _missing(self) -> dict[str, tuple[str, set[str]]]:
        """The handout's lines that the file lacks, each with its cell and its words."""
        changed = (cell for cell in self.cells if not cell.untouched and cell.kind != "code")
        present = {squeezed(line) for cell in changed for line in cell.source.split("\n")}
        return {
            text: (owner, _words(text))
            for text, owner in self.handout.prose_lines.items()
            if owner and owner not in self._intact
            if text not in present and len(text) >= TELLING_LENGTH
        }


def _is_short(line: str, text: str) -> bool:
    return len(text) < TELLING_LENGTH and not line.startswith("#")


def _words(text: str) -> set[str]:
    return set(WORD.findall(text.lower()))


def _filled_in(text: str) -> str:
    return PLACEHOLDER.sub("", text).lstrip(": ") if PLACEHOLDER.search(text) else text
