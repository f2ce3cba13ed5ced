"""Turns raw and Markdown cells back into code, where the answers need them."""

import builtins
import re
from dataclasses import dataclass
from textwrap import dedent

from grader.plan import check_id
from grader.submissions.cells import Cell
from grader.submissions.handout import Handout, squeezed
from grader.submissions.python_text import defined_names, masked, used_names, without_prose

FENCE = re.compile(r"^ {0,3}(?:```|~~~)[^\n`]*+\n(.*?)(?:^ {0,3}(?:```|~~~)|\Z)", re.M | re.DOTALL)
PLACEHOLDER = re.compile(r"raise NotImplementedError|= *+(?:\.\.\.|None) *+$", re.MULTILINE)
BUILTINS = frozenset(dir(builtins))


@dataclass
class Revived:
    cell: Cell
    code: str
    whole: bool
    """Whether the cell holds no prose besides."""
    names: set[str]


def revive(cells: list[Cell], handout: Handout) -> dict[int, Revived]:
    """By cell number. A name that a code cell already defines is never taken from elsewhere."""
    revived = {}
    spare = []
    for cell in cells:
        if cell.kind in ("code", "comment") or cell.origin in handout.written:
            continue
        if cell.untouched:
            if cell.origin in handout.code - handout.names:
                revived[cell.number] = Revived(cell, cell.source, True, set())
        elif (found := _code_in(cell, handout)).names:
            spare.append(found)
    if not spare:
        return revived

    running = [cell for cell in cells if cell.kind == "code" or cell.number in revived]
    taken = set(BUILTINS - handout.names)
    wanted = set(handout.names)
    for cell in running:
        names = defined_names(cell.source)
        taken |= names - handout.names if _is_stub(cell, names, handout) else names
        if not cell.untouched:
            wanted |= used_names(cell.source)

    origins = {cell.number: cell.origin for cell in cells}
    spare.sort(key=lambda each: _claim(each, origins, handout))
    answered = taken & handout.names
    best = {name: each for each in spare if not each.names & answered for name in each.names}
    pending = sorted(wanted)
    while pending:
        name = pending.pop()
        if name in best and name not in taken:
            found = revived[best[name].cell.number] = best[name]
            taken |= found.names
            pending += sorted(used_names(found.code))
    return revived


def _claim(found: Revived, origins: dict[int, str | None], handout: Handout) -> tuple[int, ...]:
    """The answer's own cell is best, then one in its place, one with only code, and the last."""
    number = found.cell.number
    above, below = origins.get(number - 1), origins.get(number + 1)
    in_place = handout.following.get(above or "") in found.names
    checked = any(below == check_id(name) for name in found.names)
    return found.cell.origin in found.names, in_place + checked, found.whole, number


def _code_in(cell: Cell, handout: Handout) -> Revived:
    text = cell.source
    if cell.origin in handout.sources and cell.origin not in handout.code:
        # The handout's prose may show code, so only what was added to it counts.
        text = text.partition(handout.sources[cell.origin])[2]
    blocks = [dedent(block) for block in FENCE.findall(text)]
    if blocks:
        code = "\n".join(block for block in blocks if not _is_quoted(block, handout))
        whole = not FENCE.sub("", cell.source).strip()
    else:
        code = dedent(without_prose(dedent(text)))
        whole = squeezed(code) == squeezed(cell.source)
    names = defined_names(code)
    if not (whole or blocks or re.search(r"(?m)^(?:def|import|from) ", code)):
        # Amid prose, a line such as "lam = 0.1" is more likely mathematics than a helper.
        names &= handout.names
    if _is_quoted(code, handout) and cell.origin not in handout.code:
        names = set()
    return Revived(cell, code, whole, names)


def _is_quoted(code: str, handout: Handout) -> bool:
    lines = [squeezed(line) for line in code.split("\n") if line.strip()]
    return all(line in handout.prose_lines for line in lines)


def _is_stub(cell: Cell, names: set[str], handout: Handout) -> bool:
    """Whether a cell that defines an answer's name does so only as the handout did."""
    if cell.untouched or not names & handout.names:
        return cell.untouched
    code = masked(cell.source)
    unfinished = PLACEHOLDER.search(code) and "return" not in code
    return bool(unfinished) or all(
        line.strip() in handout.code_lines for line in cell.source.split("\n") if line.strip()
    )
