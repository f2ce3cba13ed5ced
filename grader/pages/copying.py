"""Signs that work was shared. They are for a person to weigh, and never change a score."""

import builtins
import keyword
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain
from math import comb, prod

from rapidfuzz.distance import Indel

from grader.pages.code import COMMENT, LONGEST, NUMBER, STRING
from grader.plan import Plan
from grader.results import Result

SHORTEST = 80
"""Tokens. Shorter answers are alike because there are few ways to write them."""
RUN = 8
"""Tokens in a run, the unit by which answers are compared."""
FEWEST_RARE_RUNS = 25
"""One slip in a textbook answer makes RUN rare runs, and two people often make the same two."""
LEAST_SIMILARITY = 0.88
CANDIDATES = 5

_TOKEN = re.compile(rf"{COMMENT}|{STRING}|({NUMBER}|\.?\w++|\S)")
_MEANINGFUL = {*keyword.kwlist, *dir(builtins)}


@dataclass
class BorrowedNumbers:
    student: str
    sources: list[str]
    """Those for whose personal numbers the student's wrong answers are right."""
    exercises: list[str]
    by_chance: float
    """How many classmates would fit so well by luck alone."""


@dataclass
class SharedCode:
    students: list[str]
    similarity: dict[str, float]
    """By exercise, from 0 to 1."""


def borrowed_numbers(plan: Plan, results: list[Result]) -> list[BorrowedNumbers]:
    """The least likely to be chance first."""
    solvers: dict[tuple[str, int], list[str]] = defaultdict(list)
    for result in results:
        for name, mark in result.marks.items():
            if mark.variant is not None and mark.points and mark.score == mark.points:
                solvers[name, mark.variant].append(result.student)
    signals = []
    for result in results:
        odd = {name: mark for name, mark in result.marks.items() if mark.right_for}
        fitting = {
            name: {student for variant in mark.right_for for student in solvers[name, variant]}
            for name, mark in odd.items()
        }
        matches = Counter(chain.from_iterable(fitting.values()))
        most = max(matches.values(), default=0)
        if not most:
            continue
        sources = sorted(student for student in matches if matches[student] == most)
        names = [name for name in odd if sources[0] in fitting[name]]
        sources = [source for source in sources if all(source in fitting[name] for name in names)]
        shares = [len(odd[name].right_for) / len(plan.pools[name]) for name in names]
        # One such answer is explained well enough by a known slip, or by being a common value.
        if most > 1 or (shares[0] <= 1 / 8 and odd[names[0]].mistake not in _hints(plan, names[0])):
            luck = (len(results) - 1) * comb(len(odd), most) * prod(shares)
            signals.append(BorrowedNumbers(result.student, sources, names, luck))
    return sorted(signals, key=lambda signal: signal.by_chance)


def shared_code(plan: Plan, results: list[Result]) -> list[SharedCode]:
    """Groups with long, unusual code that is the same but for names, comments and layout."""
    alphabet = _Alphabet()
    cells = [cell["source"] for cell in plan.model["cells"] if cell["cell_type"] == "code"]
    textbook = set().union(*(_runs(alphabet.skeleton(cell)) for cell in cells))
    groups: dict[tuple[str, ...], dict[str, float]] = defaultdict(dict)
    for exercise in plan.exercises:
        if exercise.kind not in ("function", "figure"):
            continue
        authors = defaultdict(list)
        for result in results:
            authors[result.marks[exercise.id].answer].append(result.student)
        skeletons: dict[str, list[str]] = defaultdict(list)
        for answer, students in authors.items():
            if len(skeleton := alphabet.skeleton(answer)) >= SHORTEST:
                skeletons[skeleton] += students
        for group, similarity in _groups(skeletons, textbook, _largest_group(len(results))):
            groups[tuple(sorted(group))][exercise.id] = similarity
    found = [SharedCode(list(students), similarity) for students, similarity in groups.items()]
    return sorted(
        found, key=lambda each: (-len(each.similarity), len(each.students), each.students)
    )


def _hints(plan: Plan, name: str) -> dict[str, str]:
    return next(exercise.hints for exercise in plan.exercises if exercise.id == name)


def _largest_group(class_size: int) -> int:
    """Code that more students than this share is simply how the exercise is done."""
    return max(2, min(class_size // 3, 5), min(class_size // 20, 25))


class _Alphabet(dict[str, str]):
    """A character for each token, and the same one for all the names that a student chooses."""

    def __missing__(self, token: str) -> str:
        chosen = token.isidentifier() and token not in _MEANINGFUL
        self[token] = "v" if chosen else chr(0x100 + len(self) % 0xD000)
        return self[token]

    def skeleton(self, source: str) -> str:
        return "".join([self[token] for token in _TOKEN.findall(source[:LONGEST]) if token])


def _runs(skeleton: str) -> set[str]:
    return {skeleton[start : start + RUN] for start in range(len(skeleton) - RUN + 1)}


def _groups(
    skeletons: dict[str, list[str]], textbook: set[str], largest: int
) -> list[tuple[list[str], float]]:
    """Only answers that share rare runs are compared, so the time is linear in the class."""
    texts = list(skeletons)
    runs = [_runs(text) - textbook for text in texts]
    writers: Counter[str] = Counter()
    for text, own in zip(texts, runs, strict=True):
        for _ in range(min(len(skeletons[text]), largest + 1)):
            writers.update(own)
    holders: dict[str, list[int]] = defaultdict(list)
    groups: dict[int, tuple[list[str], float]] = {}
    leader: dict[int, int] = {}
    for index, text in enumerate(texts):
        rare = [run for run in runs[index] if 1 < writers[run] <= largest]
        if len(rare) < max(FEWEST_RARE_RUNS, len(text) // 6):
            continue
        shared = Counter(chain.from_iterable(holders[run] for run in rare))
        close = sorted(shared, key=lambda other: (-shared[other], other))[:CANDIDATES]
        scored = [
            (Indel.normalized_similarity(text, texts[other]), other)
            for other in close
            if shared[other] >= max(FEWEST_RARE_RUNS, len(text) // 6)
        ]
        similarity, nearest = max(scored, default=(0.0, index))
        if similarity < LEAST_SIMILARITY:
            leader[index], groups[index] = index, (list(skeletons[text]), 1.0)
        else:
            leader[index] = leader[nearest]
            students, least = groups[leader[index]]
            groups[leader[index]] = (students + skeletons[text], min(least, similarity))
        for run in rare:
            holders[run].append(index)
    return [group for group in groups.values() if len(group[0]) > 1]
