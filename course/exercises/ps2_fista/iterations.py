"""Part 2, in code: `ista` and `fista`, judged by their iterates."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from grader.exercises import Case, Close, Function, Mistake, call, edited, portable
from grader.student.calls import invoke
from solutions import fista
from solutions.proximal import Momentum

PARAMETERS = ("grad", "prox", "x0", "step", "n_iter")


# Students can read these, so none of them is the Elastic Net's.
def quadratic_gradient(x: Any, *, curvature: Any, centre: Any) -> Any:
    return curvature @ (x - centre)


def no_penalty(v: Any, step: float) -> Any:
    return 1.0 * v


def length_prox(v: Any, step: float, *, strength: float) -> Any:
    """For the penalty strength·‖x‖₂."""
    return v * max(0.0, 1 - step * strength / (np.linalg.norm(v) or 1.0))


def price_prox(v: Any, step: float, *, price: float) -> Any:
    """For the penalty price·Σx, with x ≥ 0."""
    return np.maximum(v - step * price, 0.0)


def _cases(schedules: tuple[Momentum, ...], rng: np.random.Generator) -> Iterator[Case]:
    def case(aspect: str, prox: Any, n_iter: int, scale: float = 1, **remarks: Any) -> Case:
        rotation = np.linalg.qr(rng.normal(size=(3, 3)))[0]
        grad = portable(
            quadratic_gradient,
            curvature=rotation * [2, 0.7, 0.04] @ rotation.T,
            centre=scale * rng.uniform([5, -6, 9], [7, -4, 12]),
        )
        x0 = scale * rng.integers([1, 2, 1], [4, 6, 4])
        x0 = x0 if aspect == "an integer start" else x0 + scale * rng.uniform(0, 1, 3).round(1)
        arguments = call(grad, prox, x0, round(rng.uniform(0.2, 0.45), 2), n_iter)
        first, *others = (invoke(partial(fista, momentum=m), arguments).value for m in schedules)
        return Case(aspect, arguments, Close(first, 0, 1e-8 * scale, others), **remarks)

    smooth = portable(no_penalty)
    length = portable(length_prox, strength=round(rng.uniform(0.2, 0.4), 2))
    price = portable(price_prox, price=round(rng.uniform(0.1, 0.3), 2))
    for n_iter in (1, 2):
        yield case("the first two steps", length, n_iter)
    for prox, n_iter in ((length, 3), (price, 6), (length, 60)):
        yield case("later steps", prox, n_iter)
    yield case("no penalty", smooth, 4, note="a prox that changes nothing")
    yield case("an integer start", length, 5, note="x0 holds integers")
    yield case("no penalty", smooth, 9, 1e-12, note="very small numbers", blame="stops-early")


ISTA = """
def f(grad, prox, x0, step, n_iter):
    x = np.array(x0, dtype=float)
    for k in range(1, n_iter + 1):
        new = prox(x - step * grad(x), step)
        x = new
    return x
"""

FISTA = """
def f(grad, prox, x0, step, n_iter):
    x = np.array(x0, dtype=float)
    y, t = x.copy(), 1.0
    for k in range(1, n_iter + 1):
        new = prox(y - step * grad(y), step)
        t_next = (1 + np.sqrt(1 + 4 * t * t)) / 2
        m = (t - 1) / t_next
        y = new + m * (new - x)
        x = new
        t = t_next
    return x
"""
WEIGHT = "(t - 1) / t_next"
SIMPLE = edited(FISTA, WEIGHT, "(k - 1) / (k + 2)")

Edit = Callable[..., list[str]]


def _ista(*edits: str) -> list[str]:
    return [edited(ISTA, *edits)]


def _fista(*edits: str) -> list[str]:
    """The same slip under each schedule."""
    return [edited(FISTA, *edits), edited(SIMPLE, *edits)]


def _weights(*formulas: str) -> list[str]:
    return [edited(FISTA, WEIGHT, formula) for formula in formulas]


def _loop_mistakes(edit: Edit, point: str) -> list[Mistake]:
    """The slips that both loops invite. Each step starts from the variable `point`."""
    descent = f"{point} - step * grad({point})"
    return [
        Mistake(
            "step-unused",
            "The step size has two jobs: it scales the gradient, and the prox needs it too. Does "
            "it do both?",
            *edit("step * grad", "grad"),
            *edit("), step)", "), 1.0)"),
            *edit("step * grad", "grad", "), step)", "), 1.0)"),
        ),
        Mistake(
            "step-inverted",
            "`step` is the step size itself, not the Lipschitz constant.",
            *edit("step * grad", "1 / step * grad", "), step)", "), 1 / step)"),
            *edit("), step)", "), 1 / step)"),
        ),
        Mistake(
            "one-step-short",
            "That is the iterate before the one asked for. Count the passes of your loop, and "
            "see which variable you return.",
            *edit("n_iter + 1", "n_iter"),
            credit=0.5,
        ),
        Mistake(
            "one-step-over",
            "That is the iterate after the one asked for. Count the passes of your loop.",
            *edit("n_iter + 1", "n_iter + 2"),
            credit=0.5,
        ),
        Mistake(
            "stepped-uphill",
            "A gradient points uphill. Which way should the step go?",
            *edit("- step", "+ step"),
        ),
        Mistake(
            "prox-skipped",
            "The penalty never acts. What should happen after each gradient step?",
            *edit(f"prox({descent}, step)", descent),
        ),
        Mistake(
            "prox-first",
            "The two halves of a step are in the wrong order. Which point does the prox act on?",
            *edit(f"prox({descent}, step)", f"prox({point}, step) - step * grad({point})"),
            *edit(f"prox({descent}, step)", f"(z := prox({point}, step)) - step * grad(z)"),
        ),
        Mistake(
            "never-moves-on",
            "That is the first iterate, however many are asked for. Is `return` inside the loop, "
            "or does every step start from x0?",
            *edit("n_iter + 1", "2"),
        ),
        Mistake(
            "gradient-frozen",
            "The gradient stays what it was at x0. Where should each step take it?",
            *edit(f"grad({point})", "grad(x0)"),
        ),
        Mistake(
            "stops-early",
            "Take exactly n_iter steps, however short they are: this function has no tolerance.",
            *edit("x = new", "if np.abs(new - x).max() < 1e-10: return new\n        x = new"),
            credit=0.75,
        ),
        Mistake(
            "integers-truncated",
            "Fractions were cut off. A copy of an integer array holds integers too.",
            *edit(", dtype=float", "", "x = new", "x[:] = new"),
        ),
        Mistake(
            "history-returned",
            "Return the last iterate only, not all of them.",
            *edit(
                *("    for k", "    xs = []\n    for k"),
                *("x = new", "x = new\n        xs.append(x)"),
                *("return x", "return xs"),
            ),
            credit=0.5,
        ),
        Mistake(
            "prox-without-step",
            "Look at how `grad` and `prox` are called: the prox takes two arguments.",
            *edit("), step)", "))"),
        ),
    ]


ISTA_EXERCISE = Function(
    "ista",
    "ISTA",
    points=4,
    parameters=PARAMETERS,
    aspects={"the first two steps": 2, "later steps": 4, "no penalty": 1, "an integer start": 1},
    cases=partial(_cases, ("none",)),
    reference=partial(fista, momentum="none"),
    mistakes=[
        *_loop_mistakes(_ista, "x"),
        Mistake(
            "momentum-added", "That is FISTA, which comes next. ISTA has no memory.", *_fista()
        ),
    ],
    variations=[
        ISTA,
        """
        def f(grad, prox, x0, step, n_iter):
            while n_iter > 0:
                x0, n_iter = prox(x0 - grad(x0) * step, step=step), n_iter - 1
                print(x0)
            return list(x0)
        """,
    ],
    explanation="Repeat `x = prox(x - step * grad(x), step)`. Each pass makes a new array, so "
    "`x0` is never changed and integers do no harm.",
)

FISTA_EXERCISE = Function(
    "fista",
    "FISTA",
    points=10,
    parameters=PARAMETERS,
    aspects={"the first two steps": 2, "later steps": 5, "no penalty": 2, "an integer start": 1},
    cases=partial(_cases, ("beck-teboulle", "simple")),
    reference=fista,
    uses=("ista",),
    mistakes=[
        *_loop_mistakes(_fista, "y"),
        Mistake(
            "extrapolated-point-returned",
            "That is where the next step would start. Which of your two sequences holds the "
            "iterates?",
            *_fista("return x", "return y"),
            credit=0.5,
        ),
        Mistake(
            "momentum-from-wrong-point",
            "Momentum starts at the newest x and follows the difference of the last two x. Has a "
            "y, or an older x, crept in?",
            *_fista("(new - x)", "(new - y)"),
            *_fista("y = new +", "y = x +"),
            *_fista("(new - x)", "(new - x0)"),
            *_fista("x = new", "x = y", "return x", "return new"),
        ),
        Mistake(
            "gradient-at-wrong-point",
            "A step starts at the extrapolated point. Is that also where you take the gradient?",
            *_fista("grad(y)", "grad(x)"),
            credit=0.3,
        ),
        Mistake(
            "step-from-wrong-point",
            "The gradient is taken at the extrapolated point. Does the step start there too?",
            *_fista("prox(y -", "prox(x -"),
            credit=0.3,
        ),
        Mistake(
            "no-momentum",
            "Those are ISTA's iterates, so the momentum is 0 or unused. Does t grow, is the old x "
            "still old when you subtract it, and does the next step start from y?",
            ISTA,
            edited(FISTA, "t = t_next", "pass"),
        ),
        Mistake(
            "t-frozen",
            "The momentum weight is the same at every step. Is t, or k, carried on to the next?",
            *_weights("0.9", "0.5", "1.0", "2 / (1 + 5**0.5)", "1 / 4"),
            edited(FISTA, "t = t_next", "t = (1 + 5**0.5) / 2"),
        ),
        Mistake(
            "schedule-shifted",
            "The momentum weights are one place out. The first, used just after the first step, "
            "is 0, and the second is not: does your count start where the schedule's does?",
            *_weights("k / (k + 3)", "(k - 2) / (k + 1)", "max(k - 2, 0) / (k + 1)"),
            edited(FISTA, "x.copy(), 1.0", "x.copy(), (1 + 5**0.5) / 2"),
            edited(FISTA, "x.copy(), 1.0", "x.copy(), 0.0"),
            edited(FISTA, "x.copy(), 1.0", "x.copy(), 0.0", "(t - 1)", "max(t - 1, 0)"),
            credit=0.5,
        ),
        Mistake(
            "old-and-new-t-confused",
            "The weight needs two values of t: the old one, less 1, above and the new one below. "
            "Has one overwritten the other, or the 1 gone missing?",
            *_weights("(t_next - 1) / t_next", "(t - 1) / t", "(t_next - 1) / t"),
            credit=0.5,
        ),
        Mistake(
            "schedule-miscopied",
            "The steps are right but the momentum weights are not. Print the first three, and "
            "compare your code with the schedule symbol by symbol, brackets included.",
            *_weights("t - 1 / t_next", "(t + 1) / t_next", "(k - 1) / (k + 1)"),
            *_weights("k / (k + 2)", "k / (k + 1)", "(k - 1) / k + 2", "(k - 1) / (k + 3)"),
            *(edited(FISTA, "4 * t * t", form) for form in ("4 * t", "t * t", "2 * t * t")),
            *(edited(FISTA, "4 * t * t", form) for form in ("(4 * t) ** 2", "8 * t")),
            edited(FISTA, "(1 + np.sqrt(1 + 4 * t * t)) / 2", "1 + np.sqrt(1 + 4 * t * t) / 2"),
            edited(FISTA, "np.sqrt(1 + 4 * t * t)", "1 + 4 * t * t"),
            edited(FISTA, ")) / 2", "))"),
            credit=0.4,
        ),
        Mistake(
            "momentum-backwards",
            "Momentum carries on the way that x was going. Which x is subtracted from which?",
            *_fista("(new - x)", "(x - new)"),
        ),
        Mistake(
            "momentum-restarted",
            "Restarting the momentum is a good idea in a solver, but this function must follow "
            "the schedule to the end.",
            edited(FISTA, "t_next = (1", "t = 1 if (y - new) @ (new - x) > 0 else t; t_next = (1"),
            credit=0.75,
        ),
    ],
    variations=[
        FISTA,
        SIMPLE,
        edited(SIMPLE, "prox(y - step * grad(y), step)", "ista(grad, prox, y, step, 1)"),
        """
        def f(grad, prox, x0, step, n_iter):
            xs = [x0, x0]
            for k in range(n_iter):
                y = xs[-1] + (k - 1) / (k + 2) * (xs[-1] - xs[-2])
                xs.append(prox(y - step * grad(y), step))
            return xs[-1].reshape(-1, 1)
        """,
        """
        def f(grad, prox, x0, step, n_iter):
            x, z, theta = x0 * 1.0, x0 * 1.0, 1.0
            for _ in range(n_iter):
                y = (1 - theta) * x + theta * z
                new = prox(y - step * grad(y), step)
                x, z = new, x + (new - x) / theta
                theta = (np.sqrt(theta**4 + 4 * theta**2) - theta**2) / 2
            return x
        """,
    ],
    explanation="Keep two points. The step starts from `y` and the gradient is taken there; the "
    "momentum uses the last two `x`; and `x` is what you return. The first weight is 0, so the "
    "first two iterates are ISTA's.",
)

EXERCISES = [ISTA_EXERCISE, FISTA_EXERCISE]
