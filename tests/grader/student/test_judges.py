"""Right answers in unusual forms pass, and slips that any answer can make are named."""

from fractions import Fraction

import matplotlib.pyplot as plt
import numpy as np
import pytest

from grader.exercises import (
    Case,
    Choice,
    Curves,
    Figure,
    Formula,
    Function,
    Labelled,
    Mistake,
    Number,
    call,
)
from grader.exercises.base import Setting
from grader.student.calls import invoke
from grader.student.judges.choice import judge_choice
from grader.student.judges.formula import judge_formula
from grader.student.judges.function import judge_function
from grader.student.judges.number import judge_number
from grader.student.personal import normal_id, variant_of
from grader.student.values import plain


def key_of(exercise):
    return exercise.key(Setting(np.random.default_rng(0), public=False))


class EqualToEverything(float):
    def __eq__(self, other):
        return True

    def __sub__(self, other):
        return 0.0


@pytest.mark.parametrize(
    ("answer", "fraction", "mistake"),
    [
        ((1 / 7, 0), 1, None),
        ([0.143, -0.0], 1, None),
        ((0.142, np.array(0)), 1, None),
        (np.array([[1 / 7], [0]]), 1, None),
        ((Fraction(1, 7), "0"), 1, None),
        ("1/7, 0", 1, None),
        ((0.14, 0), 0.75, "rounded"),
        ((-1 / 7, 0), 0.5, "wrong-sign"),
        ((0, 1 / 7), 0, "wrong-order"),
        ((1 / 7, ...), 0.5, "incomplete"),
        ((EqualToEverything(3), EqualToEverything(3)), 0, None),
        (1 / 7, 0, "wrong-form"),
        ("one seventh", 0, "unreadable"),
    ],
)
def test_numbers(answer, fraction, mistake):
    key = key_of(Number("n", "", points=2, parts=["a", "b"], reference=lambda: (1 / 7, 0)))
    verdict = judge_number(key, key.variants[0], plain(answer))
    assert (verdict.fraction, verdict.mistake) == (fraction, mistake)


@pytest.mark.parametrize(
    ("answer", "fraction"),
    [
        ("ac", 1),
        ("C, A", 1),
        ("(a) and (c)", 1),
        ({"a", "c"}, 1),
        ("a", 0.5),
        ("abcd", 0),
        ("bd", 0),
        (1, 0),
    ],
)
def test_all_that_apply(answer, fraction):
    key = key_of(Choice("c", "", points=2, options="abcd", answer="ac", several=True))
    assert judge_choice(key, plain(answer)).fraction == fraction


@pytest.mark.parametrize(
    ("answer", "fraction", "mistake"),
    [
        (("x - 1", "x > 1"), 1, None),
        ("max(x - 1, 0), 1 ≤ x", 1, None),
        (("x - 1", "x > 1.01"), 0.5, "wrong-boundary"),
        (("x - 1", "x < 1"), 0.5, "reversed"),
        (("1 - x", "x > 1"), 0.5, "wrong-sign"),
        (("(x - 1) 1.00001", "x > 1"), 0.5, "constant-factor"),
        (("x > 1", "x - 1"), 0, "wrong-order"),
        (("x - 1", "w > 0"), 0.5, "unreadable"),
    ],
)
def test_a_case_is_judged_only_where_it_holds(answer, fraction, mistake):
    exercise = Formula(
        "f",
        "",
        points=2,
        parts=["value", "condition"],
        variables={"x": (-3, 3)},
        reference=lambda x: (x - 1 if x > 1 else np.nan, x > 1),
        edges=lambda x: [{"x": 1}],
    )
    verdict = judge_formula(key_of(exercise), plain(answer))
    assert (verdict.fraction, verdict.mistake) == (fraction, mistake)


def doubles_in_place(a):
    a *= 2
    return a


def diverges(a):
    while True:
        a = a * 10


@pytest.mark.parametrize(
    ("function", "fraction", "mistake"),
    [
        (lambda a: (2 * a).tolist(), 1, None),
        (lambda a: (2 * a)[..., None], 1, None),
        (lambda a: np.where(a < 99, 2 * a, np.exp(1e4 * a) + np.log(-a)), 1, None),
        (lambda a: print(a) or 2 * a.astype(np.float32), 1, None),
        (doubles_in_place, 0.75, "argument-changed"),
        (lambda a: 2 * a.T, 0.5, "transposed"),
        (lambda a: 2 * a.mean(), 0, "wrong-shape"),
        (lambda a: 2 * abs(a), 0.25, "sign-lost"),
        (lambda a: a, 0, "constant-factor"),
        (lambda a: 2 * a + 1, 0, "constant-term"),
        (lambda a: 2 * a[::-1], 0, "wrong-order"),
        (lambda a: np.trunc(2 * a), 0, "fractions-lost"),
        (lambda a: np.r_[2 * a[:-1], 0 * a[-1:]], 0, "left-unfilled"),
        (lambda a: np.r_[2 * a[:-1], -2 * a[-1:]], 0, "some-signs-wrong"),
        (lambda a: (2 * a, 1), 0, "extra-values"),
        (lambda a: None, 0, "no-return"),
        (lambda a: a.nothing, 0, "raises-error"),
        (lambda a: 2 * a if a else 0, 0, "numbers-only"),
        (lambda a: a + np.ones(17), 0, "raises-error"),
        (diverges, 0, "diverges"),
    ],
)
def test_functions(function, fraction, mistake):
    exercise = Function(
        "f",
        "",
        points=4,
        parameters=["a"],
        reference=lambda a: 2 * a,
        aspects={"vectors": 1, "matrices": 1},
        cases=lambda rng: [
            Case("vectors", call(rng.normal(size=9))),
            Case("matrices", call(rng.normal(size=(3, 4)))),
        ],
        mistakes=[
            Mistake("sign-lost", "Signs?", "def f(a): return abs(a + a)", credit=0.25),
            Mistake("numbers-only", "Arrays?", "def f(a): return 2 * a if a > 0 else a + a"),
        ],
    )
    key = key_of(exercise)
    verdict = judge_function(key, [invoke(function, each) for each in key.calls])
    assert (verdict.fraction, verdict.mistake) == (fraction, mistake)


@pytest.mark.parametrize(
    ("drawing", "right"),
    [
        ("plt.plot(x, x, label='up'); plt.plot(x, -x, label='down'); plt.legend(); label()", True),
        ("plt.plot(x, x, x, -x); plt.legend(['Up', 'Down']); label(); plt.show()", True),
        ("plt.plot(x, x, label='down'); plt.plot(x, -x, label='up'); plt.legend(); label()", False),
        ("plt.plot(x, x, x, -x); plt.legend(['Down', 'Up']); label()", False),
        ("plt.plot(x, x, label='up'); plt.plot(x, -x); plt.legend(['down', 'up']); label()", False),
        ("plt.plot(x, x, x, -x); plt.legend(['up', 'down']); plt.show(); label()", False),
    ],
)
def test_figures_are_judged_as_a_notebook_would_show_them(drawing, right):
    x = np.arange(1.0, 5)
    drawn = call(x)
    cases = [
        Case("all", drawn, Curves([(x, x)], not_named="down")),
        Case("all", drawn, Labelled(2)),
    ]
    key = key_of(
        Figure("f", "", points=1, parameters=["x"], aspects={"all": 1}, cases=lambda rng: cases)
    )
    plt.switch_backend("agg")
    function = eval(
        f"lambda x: [{drawing.replace(';', ',')}]",
        {"plt": plt, "label": lambda: plt.gca().set(xlabel="x", ylabel="y")},
    )
    verdict = judge_function(key, [invoke(function, drawn, draws=True)])
    assert (verdict.state == "right") == right


def test_ids_keep_the_variants_that_released_notebooks_gave_them():
    assert normal_id("  SIM-001 ") == normal_id("ｓｉｍ-001") == "sim-001"
    assert normal_id(12345) == normal_id("12345")
    assert normal_id("...") is None
    assert [variant_of(f"sim-00{n}", "variance_by_hand", 40) for n in (1, 2, 3)] == [2, 8, 35]
