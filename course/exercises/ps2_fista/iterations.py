"""Part 2, in code: `ista` and `fista`, judged by their iterates."""

from functools import partial

from grader.exercises import Function, Mistake, edited
from solutions import fista

from .iteration_cases import cases
from .loops import FISTA, ISTA, SIMPLE, fista_with, ista_with, loop_mistakes, weighted

PARAMETERS = ("grad", "prox", "x0", "step", "n_iter")


ISTA_EXERCISE = Function(
    "ista",
    "ISTA",
    points=4,
    parameters=PARAMETERS,
    aspects={"the first two steps": 2, "later steps": 4, "no penalty": 1, "an integer start": 1},
    cases=partial(cases, ("none",)),
    reference=partial(fista, momentum="none"),
    mistakes=[
        *loop_mistakes(ista_with, "x"),
        Mistake(
            "momentum-added", "That is FISTA, which comes next. ISTA has no memory.", *fista_with()
        ),
        Mistake(
            "second-step-wrong",
            "The first step is right and the second is not. It should start from the first "
            "iterate, and take its gradient there. Has an older x crept in?",
            *ista_with("prox(x -", "prox(x0 -"),
        ),
        Mistake(
            "later-steps-wrong",
            "The first steps are right, and a longer run is not. Every step is the same: does "
            "your loop always run n_iter times, with no test that ends it?",
            *ista_with("n_iter + 1", "min(n_iter, 10) + 1"),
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
    cases=partial(cases, ("beck-teboulle", "simple")),
    reference=fista,
    uses=("ista",),
    mistakes=[
        *loop_mistakes(fista_with, "y"),
        Mistake(
            "extrapolated-point-returned",
            "That is where the next step would start. Which of your two sequences holds the "
            "iterates?",
            *fista_with("return x", "return y"),
            credit=0.5,
        ),
        Mistake(
            "momentum-from-wrong-point",
            "Momentum starts at the newest x and follows the difference of the last two x. Has a "
            "y, or an older x, crept in?",
            *fista_with("(new - x)", "(new - y)"),
            *fista_with("y = new +", "y = x +"),
            *fista_with("(new - x)", "(new - x0)"),
            *fista_with("x = new", "x = y", "return x", "return new"),
        ),
        Mistake(
            "gradient-at-wrong-point",
            "A step starts at the extrapolated point. Is that also where you take the gradient?",
            *fista_with("grad(y)", "grad(x)"),
            credit=0.3,
        ),
        Mistake(
            "step-from-wrong-point",
            "The gradient is taken at the extrapolated point. Does the step start there too?",
            *fista_with("prox(y -", "prox(x -"),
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
            "The momentum weight is the same at every step. Does it use the count of the step "
            "that you are on, or a t that is carried on to the next?",
            *weighted("0.9", "0.5", "1.0", "2 / (1 + 5**0.5)", "1 / 4"),
            *weighted("(n_iter - 1) / (n_iter + 2)"),
            edited(FISTA, "t = t_next", "t = (1 + 5**0.5) / 2"),
        ),
        Mistake(
            "schedule-shifted",
            "The momentum weights are one place out. The first, used just after the first step, "
            "is 0, and the second is not: does your count start where the schedule's does?",
            *weighted("k / (k + 3)", "(k - 2) / (k + 1)", "max(k - 2, 0) / (k + 1)"),
            edited(FISTA, "x.copy(), 1.0", "x.copy(), (1 + 5**0.5) / 2"),
            edited(FISTA, "x.copy(), 1.0", "x.copy(), 0.0"),
            edited(FISTA, "x.copy(), 1.0", "x.copy(), 0.0", "(t - 1)", "max(t - 1, 0)"),
            credit=0.5,
        ),
        Mistake(
            "old-and-new-t-confused",
            "The weight needs two values of t: the old one, less 1, above and the new one below. "
            "Has one overwritten the other, or the 1 gone missing?",
            *weighted("(t_next - 1) / t_next", "(t - 1) / t", "(t_next - 1) / t", "t / t_next"),
            credit=0.5,
        ),
        Mistake(
            "schedule-miscopied",
            "The steps are right but the momentum weights are not. Print the first three, and "
            "compare your code with the schedule symbol by symbol, brackets included.",
            *weighted("t - 1 / t_next", "(t + 1) / t_next", "(k - 1) / (k + 1)"),
            *weighted("k / (k + 2)", "k / (k + 1)", "(k - 1) / k + 2", "(k - 1) / (k + 3)"),
            *weighted("k - 1 / k + 2", "k - 1 / (k + 2)", "(k + 1) / (k + 2)"),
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
            *fista_with("(new - x)", "(x - new)"),
        ),
        Mistake(
            "momentum-restarted",
            "The momentum is dropped along the way. This function must follow the schedule to "
            "the end.",
            edited(FISTA, "t_next = (1", "t = 1 if (y - new) @ (new - x) > 0 else t; t_next = (1"),
            credit=0.75,
        ),
        Mistake(
            "momentum-scaled",
            "The extrapolation is the weight times the last move, and nothing more. The step "
            "size has no part in it.",
            *fista_with("m * (new", "step * m * (new"),
            credit=0.3,
        ),
        Mistake(
            "second-step-wrong",
            "The first step is right and the second is not. The first momentum weight is 0, so "
            "the second step should start at the first iterate. Print your weight and your y.",
            *weighted("1 / k"),
        ),
        Mistake(
            "third-step-wrong",
            "Two steps are right, and the third, the first with momentum, is not. Print the "
            "weight that it uses and the two x that you subtract, and compare with the schedule.",
            *fista_with("(new - x)", "(new + x)"),
        ),
        Mistake(
            "later-steps-wrong",
            "Three steps are right, and a longer run is not. Do the weight and the previous x "
            "move on at every pass, and does the loop always run n_iter times?",
            *fista_with("n_iter + 1", "min(n_iter, 10) + 1"),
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
