"""Picks the one file to grade, where a submission has several."""

from dataclasses import dataclass
from functools import cached_property

from grader.plan import STUDENT_ID
from grader.submissions.handout import Handout
from grader.submissions.work import Unreadable, Work
from grader.wording import listing

# Exports rewrite or comment out magics, so those cannot tell two files apart.
NOT_COMPARED = ("#", "%", "!", "get_ipython()")


@dataclass
class Reading:
    work: Work
    form: str
    handout: Handout

    @cached_property
    def code(self) -> list[str]:
        """The lines of code that the student wrote."""
        lines = (line.strip() for cell in self.work.cells for line in cell.source.split("\n"))
        given = self.handout.code_lines
        return [
            line
            for line in lines
            if line and line not in given and not line.startswith(NOT_COMPARED)
        ]

    @property
    def is_blank(self) -> bool:
        only_id = all(line.startswith(STUDENT_ID) for line in self.code)
        return only_id and not self.work.written and not self.work.doubts

    def repeats(self, other: "Reading") -> bool:
        same_prose = self.form != other.form or self.work.written == other.work.written
        return same_prose and self.code == other.code


def choose(readings: list[Reading]) -> Reading:
    """Raises Unreadable rather than guess between two attempts."""
    if len(readings) == 1:
        return readings[0]
    readings = sorted(readings, key=lambda each: (each.form != "notebook", len(each.work.file)))
    started = [each for each in readings if not each.is_blank] or readings[:1]
    # A plain script beside a notebook is a module, and a checkpoint is an earlier save.
    started = [each for each in started if each.form != "script"] or started
    started = [each for each in started if "-checkpoint." not in each.work.file] or started
    chosen = started[0]
    rivals = [each.work.file for each in started[1:] if not each.repeats(chosen)]
    if rivals:
        raise Unreadable(
            f"{chosen.work.file} and {listing(rivals)} hold different answers. "
            "Ask which one is meant, and remove the rest from the submission's folder."
        )
    others = [each.work.file for each in readings if each is not chosen and each.form != "script"]
    if others:
        chosen.work.notes.append(
            f"Passed over as the same, untouched or a checkpoint: {listing(others)}."
        )
    return chosen
