"""Plain versions of the objective and its gradient, and the edits that learners' slips amount to.

The gradient's slips serve three exercises: by hand, as a function, and inside the path.
"""

from collections.abc import Sequence

from grader.exercises import Mistake, edited

Slips = Sequence[tuple[str, str, float, Sequence[tuple[str, ...]]]]
"""Each has a name, a hint, a credit, and the `old, new` edits of each of its forms."""

OBJECTIVE = """
def objective(X, y, theta, lam):
    beta = theta[1:]
    u = y * (theta[0] + X @ beta)
    return np.mean(lhs_loss(u)) + lam * np.sum(beta**2)
"""

GRADIENT = """
def gradient(X, y, theta, lam):
    beta = theta[1:]
    u = y * (theta[0] + X @ beta)
    pull = y * lhs_grad(u) / len(y)
    g0 = pull.sum()
    g = X.T @ pull + 2 * lam * beta
    return np.r_[g0, g]
"""

_MARGIN_SLIPS: Slips = [
    (
        "label-ignored",
        "V takes the margin, and a margin is the label times the whole score, intercept included.",
        0,
        [("u = y * (", "u = ("), ("y * (theta[0] + X @ beta)", "theta[0] + y * (X @ beta)")],
    ),
    (
        "intercept-ignored",
        "The intercept plays no part in your fit. Every row's score should include it.",
        0,
        [("theta[0] + X", "X")],
    ),
]
_PENALISED = "The intercept is being penalised. Which entries of θ does the penalty cover?"
_SUMMED = "The loss is a mean over the N rows, and the penalty is not. Check what you divide by N."
_MISSING = "The penalty is missing, or λ is missing from it."
_MISCOUNTS = ("len(beta)", "len(theta)", "(len(y) - 1)", "(2 * len(y))")
_ONES_LAST = ("theta[0] + X @ beta", "theta[-1] + X @ theta[:-1]")
_LAST = "You treat the last entry as the intercept. It comes first."

OBJECTIVE_SLIPS: Slips = [
    *_MARGIN_SLIPS,
    ("intercept-penalised", _PENALISED, 0.5, [("beta**2", "theta**2")]),
    (
        "sum-not-mean",
        _SUMMED,
        0.25,
        [
            ("np.mean", "np.sum"),
            ("np.sum(beta**2)", "np.sum(beta**2) / len(y)"),
            *(("np.mean(lhs_loss(u))", f"np.sum(lhs_loss(u)) / {count}") for count in _MISCOUNTS),
        ],
    ),
    (
        "ridge-factor",
        "The penalty is off by a factor of 2. Compare it with the objective as it is stated here.",
        0.5,
        [("lam * ", "lam / 2 * "), ("lam * ", "2 * lam * ")],
    ),
    (
        "penalty-missing",
        _MISSING,
        0,
        [("lam * ", "0 * "), ("lam * ", "")],
    ),
    (
        "penalty-wrong",
        "The mean loss is right and the penalty is not. Add λ times the sum of the squares of all "
        "p coefficients, with no root and no mean.",
        0,
        [
            ("np.sum(beta**2)", each)
            for each in (
                "np.linalg.norm(beta)",
                "np.sum(abs(beta))",
                "np.sum(beta) ** 2",
                "np.mean(beta**2)",
            )
        ],
    ),
    (
        "loss-of-mean",
        "That is the loss of the mean margin. Apply V to each row first.",
        0,
        [("np.mean(lhs_loss(u))", "lhs_loss(np.mean(u))")],
    ),
    (
        "plain-hinge",
        "That is the objective with the hinge loss. What does V do beyond a margin of 1?",
        0,
        [("lhs_loss(u)", "np.maximum(1 - u, 0)")],
    ),
    (
        "intercept-last",
        _LAST,
        0.25,
        [("theta[1:]", "theta[:-1]", "theta[0]", "theta[-1]"), _ONES_LAST],
    ),
    (
        "penalty-sign",
        "The penalty is subtracted, which would reward large coefficients.",
        0,
        [("+ lam", "- lam")],
    ),
    (
        "not-summed",
        "F is one number. Take the mean of the losses, and the sum of the squared coefficients.",
        0,
        [("np.sum(beta**2)", "beta**2"), ("np.mean(lhs_loss(u))", "lhs_loss(u)")],
    ),
    (
        "margin-sign",
        "Your margins have the wrong sign. A right prediction has a positive margin.",
        0,
        [("u = y", "u = -y")],
    ),
    (
        "rows-broadcast",
        "A column times a row makes an N by N matrix of margins. Check the shapes of y and of "
        "your scores.",
        0,
        [("u = y", "u = y[:, None]")],
    ),
    (
        "loss-wrong",
        "The mean loss is off, even with no penalty. Print your margins: there should be N, each "
        "a label times a score. Then take the mean of V over them.",
        0,
        [("np.mean(lhs_loss(u))", "np.median(lhs_loss(u))")],
    ),
]

GRADIENT_SLIPS: Slips = [
    *_MARGIN_SLIPS,
    (
        "intercept-penalised",
        _PENALISED,
        0.4,
        [("pull.sum()", "pull.sum() + 2 * lam * theta[0]")],
    ),
    (
        "sum-not-mean",
        _SUMMED,
        0.25,
        [("(u) / len(y)", "(u)"), ("2 * lam * beta", "2 * lam * beta / len(y)")],
    ),
    (
        "ridge-factor",
        "The penalty's share of the gradient is off by a factor of 2. This penalty has no half in "
        "front: differentiate it again.",
        0.4,
        [("2 * lam * beta", "lam * beta"), ("2 * lam * beta", "4 * lam * beta")],
    ),
    ("penalty-missing", _MISSING, 0, [(" + 2 * lam * beta", ""), ("2 * lam * beta", "2 * beta")]),
    (
        "penalty-sign",
        "The penalty grows with the size of a coefficient. Check the sign of its derivative.",
        0,
        [("+ 2 * lam * beta", "- 2 * lam * beta")],
    ),
    (
        "label-dropped",
        "The label is inside V's argument, so the chain rule brings it out as a factor too, for "
        "the intercept as well as for β.",
        0,
        [("pull = y * ", "pull = "), ("pull.sum()", "(y * pull).sum()")],
    ),
    (
        "loss-sign",
        "The loss's share of the gradient has the wrong sign. The slope of V is negative already.",
        0,
        [("pull = y", "pull = -y")],
    ),
    (
        "plain-hinge",
        "Rows with a margin above 1 contribute nothing, as with the hinge loss. Is V flat there?",
        0,
        [("lhs_grad(u)", "np.where(u <= 1, -1, 0)")],
    ),
    (
        "loss-not-slope",
        "You used V where the chain rule asks for its derivative.",
        0,
        [("lhs_grad(u)", "np.where(u <= 1, 1 - u, -np.log(np.abs(u)))")],
    ),
    ("intercept-last", _LAST, 0.25, [("np.r_[g0, g]", "np.r_[g, g0]")]),
]


FUNCTION_SLIPS: Slips = [
    (
        "sum-not-mean",
        "",
        0,
        [
            ("pull.sum()", "pull.sum() * len(y)"),
            ("pull.sum()", "pull.mean()"),
            ("X.T @ pull", "X.T @ pull * len(y)"),
            *(("(u) / len(y)", f"(u) / {count}") for count in _MISCOUNTS),
        ],
    ),
    ("label-dropped", "", 0, [("X.T @ pull", "X.T @ (y * pull)")]),
    ("label-ignored", "", 0, [("u = y * (", "u = (", "pull = y * ", "pull = ")]),
    ("intercept-last", "", 0, [(*_ONES_LAST, "theta[1:]", "theta[:-1]", "g0, g]", "g, g0]")]),
    (
        "wrong-axis",
        "Each coefficient needs a mean of its own, down its column of X. Which axis do you sum "
        "over?",
        0,
        [("X.T @ pull", f"np.sum(X.T * pull){over}") for over in ("", " / len(beta)")],
    ),
    (
        "slope-of-mean",
        "Each row has its own margin, and so its own slope. Multiply row by row, and take the "
        "mean last.",
        0,
        [
            ("lhs_grad(u)", "lhs_grad(u.mean())"),
            ("lhs_grad(u)", "lhs_grad(u).mean()"),
            ("X.T @ pull", "X.mean(axis=0) * g0"),
        ],
    ),
    (
        "slope-missing",
        "The chain rule has two factors: the margin's derivative, and the slope of V at that "
        "margin. Where is the second?",
        0,
        [("lhs_grad(u)", "1"), ("lhs_grad(u)", "-1"), ("lhs_grad(u)", "u")],
    ),
]
"""Further slips of the gradient as a function. Repeated names add forms to GRADIENT_SLIPS."""


def mistakes_in(source: str, slips: Slips) -> list[Mistake]:
    """A name that comes again keeps its first hint and credit."""
    mistakes: dict[str, Mistake] = {}
    for name, hint, credit, forms in slips:
        answers = [edited(source, *edits) for edits in forms]
        if earlier := mistakes.get(name):
            hint, credit, answers = earlier.hint, earlier.credit, [*earlier.answers, *answers]
        mistakes[name] = Mistake(name, hint, *answers, credit=credit)
    return list(mistakes.values())
