"""Wrong ways to write coordinate descent."""

from grader.exercises import Mistake, edited

from . import descent_signs as signs
from .descent_answers import (
    DIVISOR,
    MEAN_SQUARE,
    PARTIAL,
    RUNNING,
    SETTLED,
    UPDATE,
    changed,
    prepared,
)
from .expressions import as_python, only, recast
from .updates import L1, L2, rarer_updates, wrong_updates

TEST = f"if {SETTLED}:\n            break"


def by_gradient(step: str) -> str:
    return f"""
    def enet_cd(X, y, lam, alpha, tol=1e-8, max_iter=10000):
        w = np.zeros(X.shape[1])
        for sweep in range(max_iter):
            slope = X.T @ (X @ w - y) / len(y) + lam * (alpha * np.sign(w) + (1 - alpha) * w)
            w = w - {step} * slope
        return w
    """


FAULTS = [
    Mistake(
        "one-over-n-lost",
        "A sum stands where J has a mean, which upsets the balance with the penalty. Are both ρ "
        "and c divided by n, once?",
        changed(") / n", ")", "np.mean(X", "np.sum(X"),
        changed(") / n", ")"),
        changed("np.mean(X", "np.sum(X"),
        changed(") / n", ") / (n - 1)", MEAN_SQUARE, "np.sum(X ** 2, axis=0) / (n - 1)"),
        changed(") / n", ") / (2 * n)"),
        edited(RUNNING, "r / n", "r"),
        edited(RUNNING, "np.mean(X", "np.sum(X"),
        changed(MEAN_SQUARE, f"{MEAN_SQUARE} / n"),
        changed(") / n", ") / n ** 2"),
        credit=0.3,
    ),
    Mistake(
        "n-misplaced",
        "The penalty and the data term are out of balance. Only ρ and c involve n, the number "
        "of rows.",
        changed("rho, lam", "rho, n * lam"),
        changed("rho, lam", "rho, 1 / n * lam"),
        changed(") / n", ") / p", MEAN_SQUARE, "np.sum(X ** 2, axis=0) / p"),
        changed(") / n", ") / p"),
        changed(MEAN_SQUARE, "np.sum(X ** 2, axis=0) / p"),
        changed(L2, f"n * {L2}"),
        changed(L2, f"n * {L2}", "rho, lam", "rho, n * lam"),
    ),
    Mistake(
        "assumes-standardised",
        "It works only when every column has mean square 1. Which of your updates allows for "
        "any scale?",
        changed(MEAN_SQUARE, "np.ones(p)"),
        edited(RUNNING, MEAN_SQUARE, "np.ones(p)"),
        changed(f"{PARTIAL}) / n", "y - X @ w) / n + w[j]"),
    ),
    Mistake(
        "rescaling-not-undone",
        "Those weights belong to rescaled columns, not to the X that you were given. Can you "
        "work with X as it is?",
        prepared(f"X = X / np.sqrt({MEAN_SQUARE})", f"c = {MEAN_SQUARE}", "c = np.ones(p)"),
        prepared("X = X / X.std(axis=0)"),
        prepared("X = (X - X.mean(axis=0)) / X.std(axis=0)"),
        prepared("X = X / np.linalg.norm(X, axis=0)"),
    ),
    Mistake(
        "penalty-rescaled",
        "The scale of a column has reached the penalty, so this solves another problem. Compare "
        "your update with your formula from 5.2.",
        prepared(f"s = np.sqrt({MEAN_SQUARE}); X = X / s", "return w", "return w / s"),
        prepared("s = X.std(axis=0); X = (X - X.mean(axis=0)) / s", "return w", "return w / s"),
        changed(DIVISOR, f"(1 + {L2}) / c[j]"),
        changed(UPDATE, f"S(rho / c[j], {L1}) / (1 + {L2})"),
    ),
    Mistake(
        "wrong-scale",
        "It is right while every column has mean square 1. Does each column get its own c, and "
        "does c enter only where your formula from 5.2 has it?",
        changed("c[j]", "c.mean()"),
        changed("c[j]", "c[0]"),
        changed("S(rho", "S(rho / c[j]"),
    ),
    Mistake(
        "scale-added",
        "At c = 1 your divisor should be the one from 3.6. Does c replace the 1, or join it?",
        changed("c[j]", "1 + c[j]"),
    ),
    Mistake(
        "variance-for-mean-square",
        "It works only when the columns have mean 0. Is c a variance?",
        changed(MEAN_SQUARE, "X.var(axis=0)"),
        changed(MEAN_SQUARE, "X.var(axis=0, ddof=1)"),
        edited(RUNNING, MEAN_SQUARE, "X.var(axis=0)"),
    ),
    Mistake(
        "scale-power",
        "Your c is not the mean square of the column. Square the entries of column j, then take "
        "their mean, with no square root.",
        changed(MEAN_SQUARE, "X.std(axis=0)"),
        edited(RUNNING, MEAN_SQUARE, "X.std(axis=0)"),
        changed(MEAN_SQUARE, "np.linalg.norm(X, axis=0)"),
        changed(MEAN_SQUARE, "np.mean(X, axis=0) ** 2"),
        changed("axis=0", "axis=1"),
        changed(MEAN_SQUARE, f"np.sqrt({MEAN_SQUARE})"),
        changed(MEAN_SQUARE, "np.linalg.norm(X, axis=0) / n"),
    ),
    Mistake(
        "data-centred",
        "Centring the data fits an intercept, and this J has none. Use X and y as they come.",
        prepared("X, y = X - X.mean(axis=0), y - y.mean()"),
        prepared("y = y - y.mean()"),
    ),
    Mistake(
        "own-term-not-added-back",
        "Your ρ comes from the full residual, which still has this feature's own contribution "
        "taken off. Which residual defines ρ?",
        changed(PARTIAL, "y - X @ w"),
        changed(PARTIAL, "y - X @ w - X[:, j] * w[j]"),
    ),
    Mistake(
        "other-features-ignored",
        "Each weight is fitted as if it were the only one. Does your residual follow the other "
        "weights as they change?",
        changed(PARTIAL, "y"),
        changed(PARTIAL, "y + X[:, j] * w[j]"),
    ),
    Mistake(
        "wrong-features-subtracted",
        "The partial residual takes off every feature except j, each with its own weight. Which "
        "does yours take off?",
        changed(PARTIAL, "y - X[:, j] * w[j]"),
    ),
    Mistake(
        "residual-sign",
        "A sign in your residual is wrong. It is y minus the other features' predictions, so it "
        "falls when a weight rises.",
        changed(PARTIAL, f"-({PARTIAL})"),
        changed(PARTIAL, "X @ w - y + X[:, j] * w[j]"),
        changed(PARTIAL, "y + X @ w - X[:, j] * w[j]"),
        edited(RUNNING, "r -=", "r +="),
    ),
    Mistake(
        "residual-drifts",
        "Your running residual is not y − Xw. Does it start there, and move by the change in a "
        "weight only?",
        edited(RUNNING, "(w[j] - before[j])", "w[j]"),
        edited(RUNNING, "np.zeros(p)", "np.ones(p)"),
    ),
    Mistake(
        "update-as-step",
        "The update is the new weight itself, not a step to add to the old one.",
        changed("w[j] = ", "w[j] += "),
    ),
    Mistake(
        "wrong-sizes",
        "Print the shapes on that line. w has one entry for each of the p columns, column j is "
        "X[:, j], and ρ, c and whatever an `if` tests are single numbers.",
        changed("in range(p)", "in range(n)"),
        changed("n, p =", "p, n ="),
        changed("np.zeros(p)", "np.zeros(n + p)"),
        changed(".max()", ""),
        changed("c[j]", "c"),
    ),
    Mistake(
        "update-not-stored",
        "Every weight is still zero. Does the update go back into w[j]?",
        changed("w[j] = ", "new = "),
    ),
    Mistake(
        "stale-residual",
        "All the weights of a sweep are updated from the same old values, which overshoots on "
        "correlated columns. Does each update see the one before it?",
        changed(PARTIAL, "y - X @ before + X[:, j] * before[j]"),
    ),
    Mistake(
        "old-weights-aliased",
        "That is the result of a single sweep. `old = w` is a second name for the same array, "
        "not a copy. If you do copy, check that the test is the right way round, that return is "
        "outside the loop, and that w is not reset inside it.",
        changed("w.copy()", "w"),
        changed("w.copy()", "w", "in range(p)", "in reversed(range(p))"),
        credit=0.4,
    ),
    Mistake(
        "stops-early",
        "The weights were still moving when you stopped. Does your test use tol, and the size "
        "of the change in every weight?",
        changed("< tol", "< 1e-3"),
        changed("np.abs(w - before)", "(w - before)"),
        changed(".max()", ".min()"),
        changed(SETTLED, "abs(np.sum(w - before)) < tol"),
        changed(TEST, "    if abs(w[j] - before[j]) < tol: return w"),
        changed(TEST, "    if abs(w[j] - before[j]) < tol: break"),
        changed(SETTLED, "abs(w[-1] - before[-1]) < tol"),
        changed("range(max_iter)", "range(min(max_iter, 100))"),
        spot=signs.one_weight_settled,
    ),
    Mistake(
        "no-exact-zeros",
        "Weights that should be exactly 0 only hover near it, as they do with steps along "
        "sign(w). Does each update jump to the best value of that weight?",
        by_gradient("0.01"),
        spot=signs.hovers_near_zero,
    ),
    Mistake(
        "feature-skipped",
        "A weight never leaves 0. Does your sweep update every column, the first and last too?",
        changed("in range(p)", "in range(1, p)"),
        changed("in range(p)", "in range(p - 1)"),
        changed("in range(p)", "in [p - 1]"),
    ),
    Mistake(
        "dropped-for-good",
        "A weight that is zero after one sweep stays zero. Could it be needed once the others "
        "have moved?",
        changed("in range(p)", "in np.flatnonzero(w) if sweep else range(p)"),
    ),
    Mistake(
        "never-dropped",
        "A weight that should fall back to zero keeps its old value. Do you set it in that case "
        "too?",
        changed(UPDATE, f"{UPDATE} or w[j]"),
    ),
    Mistake(
        "rounded",
        "The weights are rounded, or the small ones cut off. The update makes its own exact "
        "zeros, so return them as they are.",
        *(changed("return w", f"return w.round({digits})") for digits in (2, 4, 6)),
        changed("return w", "return w * (abs(w) > 0.01)"),
        spot=signs.small_weights_cut,
    ),
    Mistake(
        "max-iter-ignored",
        "So few sweeps cannot solve this problem, and the unfinished weights should come back. "
        "What does your loop do when max_iter runs out?",
        changed("range(max_iter)", "range(1000)"),
        changed("break\n    return w", "return w"),
        changed("break\n    return w", "return w\n    return np.zeros(p)"),
        changed("break\n    return w", "return w\n    raise RuntimeError"),
    ),
    Mistake(
        "integers-truncated",
        "You write decimals into an array of integers. Make it a float array, whatever X and y "
        "hold.",
        changed("np.zeros(p)", "np.array([0] * p)"),
        changed("np.zeros(p)", "np.zeros_like(X[0])"),
        edited(RUNNING, "y.astype(float)", "y.copy()"),
    ),
    Mistake(
        "argument-changed",
        "The caller's data has been overwritten. After `r = y`, updating r in place changes y.",
        edited(RUNNING, "y.astype(float)", "np.asarray(y, dtype=float)"),
        changed("rho = ", "y -= X @ w - X[:, j] * w[j]\n            rho = ", PARTIAL, "y"),
    ),
    *recast(
        only(
            wrong_updates("c[j]"),
            "divided-first",
            "no-divisor",
            "alpha-swapped",
            "alpha-ignored",
            "factor-two",
            "sign-lost",
            "no-dead-zone",
            "one-side-only",
            "not-shrunk",
            "lambda-lost",
        ),
        lambda text: changed(UPDATE, text),
    ),
    *recast(
        only(rarer_updates("c[j]"), "arguments-swapped"),
        lambda text: changed(UPDATE, as_python(text)),
    ),
    Mistake(
        "wrong-threshold",
        "Those weights solve the problem with another threshold than λα. What do you give the "
        "soft-threshold?",
        changed(L1, "lam * alpha ** 2"),
        spot=signs.other_threshold,
    ),
    Mistake(
        "wrong-divisor",
        "The threshold is right, but the divisor is not. Print c and the divisor, and compare "
        "with your formula from 5.2.",
        changed(L2, "lam * (1 + alpha)"),
        changed(L2, f"-{L2}"),
        spot=signs.other_divisor,
    ),
    Mistake(
        "brackets",
        "The pieces of the update are there, but grouped wrongly. What is the whole divisor?",
        changed(DIVISOR, f"c[j] + {L2}"),
        changed("(1 - alpha)", "1 - alpha"),
    ),
]

# Results are compared to three places, so the last half of each run would only slow the build.
MISTAKES = recast(FAULTS, lambda source: source.replace("< tol", "< max(tol, 1e-6)"))
