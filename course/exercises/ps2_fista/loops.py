"""The ISTA and FISTA loops as source to be edited, and the mistakes that they share."""

from collections.abc import Callable

from grader.exercises import Mistake, edited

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


def ista_with(*edits: str) -> list[str]:
    return [edited(ISTA, *edits)]


def fista_with(*edits: str) -> list[str]:
    """The same slip under each schedule."""
    return [edited(FISTA, *edits), edited(SIMPLE, *edits)]


def weighted(*formulas: str) -> list[str]:
    return [edited(FISTA, WEIGHT, formula) for formula in formulas]


def loop_mistakes(edit: Edit, point: str) -> list[Mistake]:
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
            "called-wrongly",
            "Read that error. `grad` and `prox` are functions, called as grad(x) and "
            "prox(v, step). In Python a product needs `*`, and a power is `**`, not `^`.",
            *edit("), step)", "))"),
            *edit("step * grad", "step ^ grad"),
        ),
        Mistake(
            "start-ignored",
            "Those are the iterates from 0. Where should the first step start?",
            *edit("np.array(x0, dtype=float)", "np.zeros(len(x0))"),
        ),
        Mistake(
            "prox-outside-loop",
            "The prox acts only once, at the end. It belongs to every step.",
            *edit(f"prox({descent}, step)", descent, "return x", "return prox(x, step)"),
        ),
        Mistake(
            "gradient-skipped",
            "The gradient never acts. Which point do you hand to the prox?",
            *edit(descent, point),
        ),
        Mistake(
            "step-not-added",
            "The prox gives the new point itself, not a change to it, and it acts on the point "
            "that the gradient step reaches. Compare your line with the formula.",
            *edit("new = prox", f"new = {point} + prox"),
            *edit("new = prox", f"new = {point} - prox"),
            *edit(
                descent,
                f"{point} - step * prox(grad({point}), step)",
                "= prox(",
                "= (",
                "), step)\n",
                "))\n",
            ),
            *edit(descent, f"-step * grad({point})"),
        ),
        Mistake(
            "start-returned",
            "That is x0 itself. Is each new iterate stored, and is it the one that you return?",
            *edit("return x", "return x0"),
        ),
        Mistake(
            "step-size-changes",
            "The first step is right, but the later ones have another length. Keep the step size "
            "as it was given.",
            *edit("x = new", "x = new; step *= k / (k + 1)"),
            *edit("x = new", "x = new; step /= 2"),
        ),
        Mistake(
            "first-step-wrong",
            "A single step is already wrong, so look at that line alone: from x0, go against the "
            "gradient by `step` times its value, then call the prox once, with the same step.",
            *edit("step * grad", "step / 2 * grad"),
        ),
    ]
