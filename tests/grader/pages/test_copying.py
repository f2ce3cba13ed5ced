import random
import re

from grader.pages import copying
from grader.results import Mark
from tests.grader.lms.office import PLAN, result_of

USUAL = """
def mean(values, weights=None):
    if weights is None:
        weights = [1] * len(values)
    if len(weights) != len(values) or min(weights) < 0 or not any(weights):
        raise ValueError("bad weights")
    total = 0
    for value, weight in zip(values, weights):
        total += value * weight
    return total / sum(weights)
"""


def own_code(chooser):
    """Long, and made of the same few statements as everybody else's."""
    terms = ["len(a)", "a[b]", "abs(b)", "1", "sum(a)", "a.max()", "b ** 2", "(a - b)", "0.5"]
    lines = [
        f"    {chooser.choice(['a =', 'b +=', 'a[0] -='])} "
        + f" {chooser.choice('+-*/')} ".join(chooser.choices(terms, k=3))
        for _ in range(8)
    ]
    return "\n".join(["def mean(a, b):", *lines, "    return a"])


def class_of(answers):
    return [result_of(f"sim-{n:04}", mean=Mark(5, 5, answer=a)) for n, a in enumerate(answers)]


def test_a_disguised_copy_is_found_and_the_usual_answer_is_not():
    chooser = random.Random(6)
    answers = [own_code(chooser) for _ in range(50)] + [USUAL] * 50
    disguised = re.sub(r"\ba\b", "data", answers[3]).replace("\n", "  # mine\n\n")
    slips = [USUAL.replace("+=", "-=")] * 2 + ["def mean(x): return sum(x) // len(x)"] * 2
    results = class_of([*answers, disguised.replace("return", "pass; return"), answers[3], *slips])
    [signal] = copying.shared_code(PLAN, results)
    assert signal.students == ["sim-0003", "sim-0100", "sim-0101"]


def test_half_of_a_small_class_is_not_a_signal():
    chooser = random.Random(7)
    assert not copying.shared_code(PLAN, class_of([USUAL] * 3 + [own_code(chooser) for _ in "abc"]))


def test_each_answer_is_compared_with_only_a_few(monkeypatch):
    chooser, compared = random.Random(8), []
    similarity = copying.Indel.normalized_similarity
    monkeypatch.setattr(
        copying.Indel,
        "normalized_similarity",
        lambda *pair: compared.append(pair) or similarity(*pair),
    )
    answers = [own_code(chooser) for _ in range(1000)]
    signals = copying.shared_code(PLAN, class_of([*answers, answers[0] + " + 1"]))
    assert [signal.students for signal in signals] == [["sim-0000", "sim-1000"]]
    assert len(compared) <= copying.CANDIDATES * 1001


def test_another_students_personal_answer():
    results = [
        result_of("source", by_hand=Mark(2, 2, variant=5)),
        result_of("copier", by_hand=Mark(0, 2, variant=6, right_for=[5])),
        result_of("slipped", by_hand=Mark(0, 2, mistake="sum", variant=7, right_for=[5])),
        result_of("said-zero", by_hand=Mark(0, 2, variant=30, right_for=list(range(12)))),
        result_of("unlucky", by_hand=Mark(0, 2, variant=8, right_for=[39])),
    ]
    [signal] = copying.borrowed_numbers(PLAN, results)
    assert (signal.student, signal.sources, signal.exercises) == ("copier", ["source"], ["by_hand"])
