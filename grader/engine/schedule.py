"""Which cells to run, and in what order, so that a rearranged notebook works as if it were tidy."""

import bisect
import builtins
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from grader.plan import SETUP_CELL, STUDENT_ID

BUILTINS = frozenset(dir(builtins))


@dataclass(eq=False)
class Step:
    """A code cell, analysed."""

    number: int
    """Its place in the student's file. Negative for a handout cell that the file lacks."""
    source: str
    origin: str | None
    given: bool
    """Whether it is as the handout has it."""
    statements: int = 0
    binds: frozenset[str] = field(default_factory=frozenset)
    reads: frozenset[str] = field(default_factory=frozenset)


class Schedule:
    """The setup cell, then all that the student wrote, each after whatever it needs.

    Handout cells that no answer needs, above all the demonstrations, are left out.
    """

    def __init__(self, steps: list[Step]) -> None:
        self.steps = sorted(steps, key=lambda step: step.number)
        self.binders: dict[str, list[Step]] = defaultdict(list)
        for step in self.steps:
            for name in step.binds:
                self.binders[name].append(step)
        self.order: list[Step] = []
        done: set[Step] = set()
        for step in self.steps:
            if not step.given or self._runs_though_given(step):
                # A cell that was needed early runs again in its own place.
                self.order += self._with_providers(step, done)

    def _runs_though_given(self, step: Step) -> bool:
        if step.origin == SETUP_CELL:
            # First of all, and again in its own place if the student put code above it.
            return step.number < 0 or len(self.order) > 1
        # An answer cell may come with more than a blank in it.
        return step.origin in step.binds and all(each.given for each in self.binders[step.origin])

    def _provider(self, name: str, reader: Step) -> Step | None:
        binders = self.binders.get(name, [])
        place = bisect.bisect_left(binders, reader.number, key=lambda step: step.number)
        before = binders[place - 1] if place else None
        after = next((step for step in binders[place : place + 2] if step is not reader), None)
        if name in BUILTINS or (before and (before.number > 0 or before.origin == SETUP_CELL)):
            return before
        return after or before

    def _providers(self, step: Step) -> list[Step]:
        names = step.reads | {STUDENT_ID} if "my_numbers" in step.reads else step.reads
        found = {self._provider(name, step) for name in names}
        return sorted((each for each in found if each), key=lambda each: each.number)

    def _with_providers(self, step: Step, done: set[Step]) -> list[Step]:
        """Depth first, without recursion, since a chain of cells may be long."""
        order = []
        done.add(step)
        stack = [(step, iter(self._providers(step)))]
        while stack:
            provider = next((each for each in stack[-1][1] if each not in done), None)
            if provider:
                done.add(provider)
                stack.append((provider, iter(self._providers(provider))))
            else:
                order.append(stack.pop()[0])
        return order

    def behind(self, steps: Iterable[Step]) -> list[Step]:
        """These cells, and every cell that binds a name which they may come to need."""
        found = dict.fromkeys(steps)
        waiting = [name for step in found for name in step.reads]
        seen = set(waiting)
        while waiting:
            for step in self.binders.get(waiting.pop(), []):
                if not step.given:
                    found[step] = None
                    waiting += step.reads - seen
                    seen |= step.reads
        return list(found)
