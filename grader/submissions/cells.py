"""A cell of a student's file, whichever format it came in."""

from dataclasses import dataclass, field

from grader.submissions import limits
from grader.submissions.work import Unreadable


@dataclass
class Cell:
    number: int
    kind: str
    """code, Markdown, raw, or comment: the prose of a script, which never becomes code."""
    source: str
    labels: tuple[str, ...] = ()
    """What the file calls this cell, the most telling first."""
    pictures: dict[str, str] = field(default_factory=dict)
    """Data URIs, by the link that stands for each in the source."""
    origin: str | None = None
    """The id of the handout cell that this is, or is a copy of."""
    untouched: bool = False
    """Whether it reads exactly as that cell does."""


def tidy(text: str) -> str:
    """Text with Unix line ends, and without what cannot be stored: NULs and lone surrogates."""
    if not text.isascii():
        text = text.encode(errors="replace").decode().replace("\ufeff", "")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")


def check_size(path: str, cells: int = 0, characters: int = 0) -> None:
    if cells > limits.CELLS:
        raise Unreadable(
            f"{path} has more than the limit of {limits.CELLS:,} cells. Delete the spare ones."
        )
    if characters > limits.TEXT_CHARACTERS:
        raise Unreadable(
            f"{path} has more than the limit of {limits.TEXT_CHARACTERS:,} characters of code "
            "and prose. Delete any pasted data."
        )
