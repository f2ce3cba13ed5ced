"""Wrong paths. One that converges is known by its fitted values, in whichever geometry."""

from grader.exercises import Mistake, edited

from ..common.paths import path_mistakes
from .solvers import (
    EIGEN,
    FEATURES,
    GRID,
    MAJORISED,
    MOMENTUM,
    MOVE,
    ONES,
    RESTART,
    SCALAR_STEP,
    START,
    STEPS,
    STOP,
)

PENALTY = "2 * lam * ahead[1:]"
RETURN = "return path"
COLD = (START, f"theta = 0 * theta\n        {START}")
PLAIN = (MOMENTUM, "0")
SHORTCUTS = {
    # The digits that are lost by giving up early tell nothing.
    "range(max_iter)": "range(max_iter if max_iter < 250 else 100)",
    f"if {STOP}:": "size = change.dot(change)\n"
    # What has grown this far would blow up in the iterations that a student's path is given.
    "            if size > 1e6 and max_iter > 250:\n"
    "                return path + 1e30\n"
    "            if size < 1e-8:",
    "< tol": "< 1e-5",
    # On arrays this small, the time goes on numpy's overhead for each call.
    "np.append(r.sum() / 2, Q @ (steps * (Q.T @ h)))": (
        "np.concatenate(([sum(r.tolist()) / 2], Q.dot(steps * h.dot(Q))))"
    ),
    "+ K @ ahead[1:]": "+ K.dot(ahead[1:])",
    "(ahead - new) @ change": "change.dot(ahead - new)",
}
"""Every wrong path runs on every case whenever the plan is built, so each is made cheaper."""


def _wrong(*edits: str, base: str = EIGEN) -> str:
    source = edited(base, *edits)
    for slow, quick in SHORTCUTS.items():
        source = source.replace(slow, quick)
    return source


def _unstable(*edits: str) -> list[str]:
    """With restarts and without, since they decide on which problems such a path blows up."""
    return [_wrong(*edits), _wrong(*edits, RESTART, "k + 1")]


def _with_lambda(factor: str) -> str:
    return _wrong(STEPS, f"lam = {factor}\n        {STEPS}")


MISTAKES = [
    *path_mistakes(
        cold=[_wrong(*COLD), _wrong(*COLD, base=FEATURES)],
        unaccelerated=[_wrong(*PLAIN), _wrong(*PLAIN, base=MAJORISED)],
        unbounded=[_wrong("range(max_iter)", "range(500)")],
        left_sorted=[
            _wrong(GRID, "enumerate(sorted(lambdas))"),
            _wrong(GRID, "enumerate(sorted(lambdas)[::-1])"),
            _wrong(GRID, "enumerate(np.sort(lambdas))", RETURN, f"{RETURN}[:, lambdas.argsort()]"),
        ],
        aliased=[_wrong("path[:, column] = theta", "path[:] = theta[:, None]")],
        transposed=[_wrong(RETURN, f"{RETURN}.T")],
        diverging=[_wrong("ahead - np.append", "ahead + np.append")],
    ),
    Mistake(
        "intercept-penalised",
        "The intercept is being pulled towards 0. Which entries of theta does the penalty cover?",
        _wrong("r.sum() / 2", "(r.sum() + 2 * lam * ahead[0]) / (2 + 2 * lam)"),
        credit=0.5,
    ),
    Mistake(
        "intercept-ignored",
        "The fit has no working intercept. Does α₀ take a step of its own, and is it part of "
        "every margin?",
        _wrong("r.sum() / 2", "0"),
        _wrong("ahead[0] + K", "K"),
    ),
    Mistake(
        "intercept-step-wrong",
        "The intercept's move is wrong. It goes against the sum of r, with nothing from the "
        "penalty.",
        _wrong("r.sum() / 2", "h.sum() / 2"),
        _wrong("r.sum() / 2", "-r.sum() / 2", RESTART, "k + 1"),
    ),
    Mistake(
        "intercept-misplaced",
        "Each column should hold N + 1 numbers, with the intercept in row 0.",
        _wrong(RETURN, "return np.roll(path, -1, axis=0)"),
        _wrong(RETURN, f"{RETURN}[1:]"),
        credit=0.6,
    ),
    Mistake(
        "ridge-factor",
        "These are the fits for a λ that is off by a factor of 2. This penalty has no half in "
        "front: compare your h with your formula.",
        _with_lambda("lam / 2"),
        _with_lambda("lam * 2"),
        credit=0.5,
    ),
    Mistake(
        "sum-not-mean",
        "The loss's share is off by a factor of N. It is a mean over the rows: do you divide r by "
        "N exactly once?",
        _with_lambda("lam / N"),
        _with_lambda("lam * N"),
        _wrong("1) / N", "1)"),
        credit=0.4,
    ),
    Mistake(
        "prox-not-scaled",
        "These are the fits for λ divided by your step size. If you treat the penalty by a prox, "
        "its strength must be multiplied by the step.",
        _with_lambda("lam * np.linalg.norm(K + 1, 2) / N"),
        _with_lambda(f"lam * np.linalg.norm({ONES}, 2) ** 2 / N"),
        credit=0.4,
    ),
    Mistake(
        "penalty-missing",
        "Nothing holds the weights back. Is the penalty's share in your h, with the right sign?",
        _wrong(f" + {PENALTY}", ""),
        _wrong(f"+ {PENALTY}", f"- {PENALTY}"),
    ),
    Mistake(
        "penalty-without-kernel",
        "That minimises the loss plus λ times the sum of the squared αs. The penalty here has K "
        "in the middle.",
        _wrong(
            *(STEPS, "steps = 1 / (2 * d**2 / N + 2 * lam)"),
            *("h = r + ", "h = K @ r + "),
        ),
        credit=0.3,
    ),
    Mistake(
        "kernel-misplaced",
        "The loss and the penalty do not carry the same number of factors of K. Compare the "
        "vector that you step along with your formula for h.",
        _wrong(
            *(STEPS, "steps = 1 / (2 * d / N + 2 * lam * (1 + d))"),
            *(PENALTY, "2 * lam * K @ ahead[1:]"),
        ),
    ),
    Mistake(
        "label-dropped",
        "The label belongs in two places: it multiplies the whole score in the margin, "
        "and the chain rule brings it out again.",
        _wrong("r = -y /", "r = -1 /"),
        _wrong("u = y * (", "u = ("),
        _wrong("y * (ahead[0] + K @ ahead[1:])", "ahead[0] + y * (K @ ahead[1:])"),
    ),
    Mistake(
        "loss-sign",
        "The loss is being pushed uphill. The slope of V is negative already.",
        _wrong("r = -y", "r = y"),
    ),
    Mistake(
        "plain-hinge",
        "Rows with a margin above 1 do not pull on your fit, as with the hinge loss. Is V flat "
        "there?",
        _wrong("-y / np.maximum(u, 1)", "-y * (u <= 1)"),
    ),
    Mistake(
        "slope-wrong",
        "The slope of V is wrong for margins above 1. Compare it with V′ as stated in part 2.",
        _wrong("np.maximum(u, 1)", "np.maximum(u, 1) ** 2"),
        _wrong("np.maximum(u, 1)", "1"),
        _wrong("np.maximum(u, 1)", "max(u.max(), 1)"),
    ),
    Mistake(
        "not-converted-back",
        "Those are coefficients in another basis, that of the eigenvectors or of features made "
        "from them. Which α do they stand for?",
        _wrong("column] = theta", "column] = np.append(theta[0], Q.T @ theta[1:])"),
        *(
            _wrong("Q @ (theta[1:] / np.sqrt(d))", back, base=FEATURES)
            for back in ("theta[1:]", "Z @ theta[1:]", "Q @ theta[1:]", "Q @ (theta[1:] / d)")
        ),
        credit=0.4,
    ),
    Mistake(
        "eigenvectors-as-rows",
        "The steps are applied along the wrong directions. The eigenvectors are the columns of "
        "Q: which of Q and its transpose must act first?",
        _wrong("Q @ (steps * (Q.T @ h))", "Q.T @ (steps * (Q @ h))"),
        _wrong("Q.T @ h", "Q @ h", RESTART, "k + 1"),
        _wrong("Q @ (steps * (Q.T @ h))", "steps * h"),
        _wrong("Q @ (steps * (Q.T @ h))", "steps * (Q.T @ h)"),
    ),
    Mistake(
        "gradient-for-h",
        "The steps of 3.2 are meant for h, and you apply them to the gradient, which has a "
        "further factor of K.",
        *_unstable("Q.T @ h", "Q.T @ K @ h"),
    ),
    Mistake(
        "bad-step",
        "The iteration does not settle. A safe step allows for the intercept, for the size of K "
        "and for this λ: which has been left out?",
        _wrong(MOVE, "np.append(r.sum() / 2, Q @ ((Q.T @ h) / (2 * d / N)))"),
        _wrong(STEPS, "steps = 1 / (2 / N + 2 * lam)"),
        _wrong(STEPS, "steps = 1 / (2 * d / N + 2)"),
        _wrong("wide**2 / N + 2 * lam * top", "wide**2 / N + 2 * lam", base=SCALAR_STEP),
        _wrong("wide**2", "top**2", base=SCALAR_STEP),
        _wrong("wide**2", "wide", base=SCALAR_STEP),
    ),
    Mistake(
        "singular-kernel",
        "It fails when K is singular. Some eigenvalues are then 0, or round to just below it: do "
        "you divide by one, take its root, or invert a matrix built from K?",
        _wrong("Q, d = Q[:, d > 1e-10], d[d > 1e-10]; ", "", base=FEATURES),
        _wrong("pinv", "inv", ", 1e-12)", ")", base=MAJORISED),
    ),
    Mistake(
        "stops-too-soon",
        "The iteration ends before it has converged. Does your test compare two different "
        "iterates, by the size of the change in every entry?",
        _wrong(STOP, "np.abs(new - theta).max() < tol"),
        _wrong(STOP, "abs(change[0]) < tol"),
    ),
    Mistake(
        "stop-ignores-sign",
        "It stops as soon as every entry moves the same way, however far. Does your stopping test "
        "take the absolute value of each change?",
        _wrong(STOP, "change.max() < tol"),
        _wrong(STOP, "(-change).max() < tol"),
        credit=0.7,
    ),
    Mistake(
        "last-iterate-lost",
        "A λ that runs out of iterations is left at zero. Store its last iterate after the inner "
        "loop, whether or not the stopping test was met.",
        _wrong("        path[:, column] = theta\n", "", "break", "path[:, column] = theta; break"),
    ),
    Mistake(
        "count-restarted",
        "So few steps cannot get that close. When you restart the momentum, does the count "
        "towards max_iter start again too?",
        edited(EIGEN, "for _ in range(max_iter):", "while k < max_iter:", "< tol", "< 1e-11"),
    ),
    Mistake(
        "steps-not-renewed",
        "One λ at a time is right, but a grid is not. The steps depend on λ: do you work them out "
        "again for each one?",
        *_unstable(STEPS, STEPS.replace("lam", "lambdas[0]")),
    ),
    Mistake(
        "step-inverted",
        "You multiply by the curvature, where a step divides by it. Compare your steps with your "
        "formula from 3.2.",
        _wrong(STEPS, "steps = 2 * d / N + 2 * lam"),
    ),
    Mistake(
        "step-too-long",
        "The steps are longer than the bound allows, so the iteration overshoots. Compare them "
        "with your formulas from 3.2, and look at each 2 and each N.",
        *_unstable(STEPS, "steps = 1 / (d / N + lam)"),
        *_unstable(STEPS, "steps = 1 / (2 * d / N + lam)"),
        _wrong(STEPS, "steps = N / (2 * d + 2 * lam)"),
    ),
    Mistake(
        "first-lambda-only",
        "Only one λ is solved. Check the indentation of `return`, and of the line that stores a "
        "column.",
        _wrong(RETURN, f"    {RETURN}"),
        _wrong("    path[:, column]", "path[:, column]"),
    ),
    Mistake(
        "integers-truncated",
        "The fractions have been cut off. An array made like y or K holds integers if they do.",
        _wrong("len(lambdas)))", "len(lambdas)), y.dtype)"),
        credit=0.5,
    ),
    Mistake(
        "argument-changed",
        "You alter an argument, perhaps by adding to the diagonal of K or by sorting lambdas in "
        "place. Work on a copy.",
        _wrong("N = len(y)", "N = len(y); K[0, 0] += 1e-9"),
    ),
]
