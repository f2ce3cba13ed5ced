"""Wrong and right ways to write coordinate descent."""

from typing import Any

import numpy as np

from grader.exercises import Mistake, edited

from .expressions import as_python, only, recast
from .updates import wrong_updates

UPDATE = "soft_threshold(rho, lam * alpha) / (c[j] + lam * (1 - alpha))"
MEAN_SQUARE = "np.mean(X ** 2, axis=0)"
PARTIAL = "y - X @ w + X[:, j] * w[j]"
SETTLED = "np.max(np.abs(w - before)) < tol"
START = "n, p = X.shape"

PLAIN = f"""
def enet_cd(X, y, lam, alpha, tol=1e-8, max_iter=10000):
    {START}
    c = {MEAN_SQUARE}
    w = np.zeros(p)
    for sweep in range(max_iter):
        before = w.copy()
        for j in range(p):
            rho = X[:, j] @ ({PARTIAL}) / n
            w[j] = {UPDATE}
        if {SETTLED}:
            break
    return w
"""


def changed(*edits: str) -> str:
    return edited(PLAIN, *edits)


def prepared(line: str, *edits: str) -> str:
    """With one more line at the start."""
    return changed(START, f"{line}\n    {START}", *edits)


RUNNING = prepared(
    "r = y.astype(float)",
    f"({PARTIAL}) / n",
    "r / n + c[j] * w[j]",
    UPDATE,
    f"{UPDATE}\n            r -= X[:, j] * (w[j] - before[j])",
)
"""The other usual form, which keeps one residual up to date. Its slips give other values."""


def by_gradient(step: str) -> str:
    return f"""
    def enet_cd(X, y, lam, alpha, tol=1e-8, max_iter=10000):
        w = np.zeros(X.shape[1])
        for sweep in range(max_iter):
            slope = X.T @ (X @ w - y) / len(y) + lam * (alpha * np.sign(w) + (1 - alpha) * w)
            w = w - {step} * slope
        return w
    """


def hovers_near_zero(got: np.ndarray, expected: np.ndarray, arguments: dict[str, Any]) -> bool:
    near = np.abs(got - expected).max() < 0.3 * max(np.abs(expected).max(), 1)
    return bool(near and (expected == 0).any() and got.all())


def one_weight_settled(got: np.ndarray, expected: np.ndarray, arguments: dict[str, Any]) -> bool:
    """After a right update, the smooth slope along that weight is the same as at the minimiser."""
    X, error = arguments["X"], got - expected
    shift = X.T @ X @ error / len(X) + arguments["lam"] * (1 - arguments["alpha"]) * error
    return bool(((np.abs(shift) < 1e-7) & (np.abs(error) > 1e-5)).any())


MISTAKES = [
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
        credit=0.3,
    ),
    Mistake(
        "n-misplaced",
        "The penalty and the data term are out of balance. Only ρ and c involve n, the number "
        "of rows.",
        changed("rho, lam", "rho, n * lam"),
        changed("rho, lam", "rho, 1 / n * lam"),
        changed(") / n", ") / p", MEAN_SQUARE, "np.sum(X ** 2, axis=0) / p"),
    ),
    Mistake(
        "assumes-standardised",
        "It works only when every column has mean square 1. Which of your updates allows for "
        "any scale?",
        changed(UPDATE, "enet_update(rho, lam, alpha)"),
        changed(UPDATE, "enet_update(rho, lam, alpha)", f"{PARTIAL}) / n", "y - X @ w) / n + w[j]"),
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
        changed(UPDATE, "enet_update(rho, lam, alpha) / c[j]"),
        changed(UPDATE, "enet_update(rho / c[j], lam, alpha)"),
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
        "Your c is not the mean square of the column. Is there a square root too many?",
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
        "stale-residual",
        "All the weights of a sweep are updated from the same old values, which overshoots on "
        "correlated columns. Does each update see the one before it?",
        changed(PARTIAL, "y - X @ before + X[:, j] * before[j]"),
    ),
    Mistake(
        "old-weights-aliased",
        "It stops after one sweep. `old = w` is a second name for the same array, not a copy; "
        "check too that return is outside the loop.",
        changed("w.copy()", "w"),
        changed("w.copy()", "w", "in range(p)", "in reversed(range(p))"),
        credit=0.4,
    ),
    Mistake(
        "stops-early",
        "The weights were still moving when you stopped. Does your test use tol, and the size "
        "of the change in every weight?",
        changed("< tol", "< 1e-3"),
        changed("np.abs(w - before)", "w - before"),
        changed("np.max(", "np.min("),
        changed(SETTLED, "abs(w[-1] - before[-1]) < tol"),
        changed("range(max_iter)", "range(min(max_iter, 100))"),
        spot=one_weight_settled,
    ),
    Mistake(
        "no-exact-zeros",
        "Weights that should be exactly 0 only hover near it, as they do with steps along "
        "sign(w). Does each update jump to the best value of that weight?",
        by_gradient("0.01"),
        by_gradient("0.001"),
        spot=hovers_near_zero,
    ),
    Mistake(
        "feature-skipped",
        "One weight never leaves 0. Does your sweep visit every column, the first and last too?",
        changed("in range(p)", "in range(1, p)"),
        changed("in range(p)", "in range(p - 1)"),
    ),
    Mistake(
        "dropped-for-good",
        "A weight that is zero after one sweep stays zero. Could it be needed once the others "
        "have moved?",
        changed("in range(p)", "in np.flatnonzero(w) if sweep else range(p)"),
    ),
    Mistake(
        "rounded",
        "The weights are rounded. Return them with all their digits.",
        changed("return w", "return w.round(2)"),
    ),
    Mistake(
        "max-iter-ignored",
        "So few sweeps cannot solve this problem, and the unfinished weights should come back. "
        "What does your loop do when max_iter runs out?",
        changed("range(max_iter)", "range(1000)"),
        changed("break\n    return w", "return w"),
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
        ),
        lambda text: changed(UPDATE, as_python(text)),
    ),
    Mistake(
        "brackets",
        "The pieces of the update are there, but grouped wrongly. What is the whole divisor?",
        changed("(c[j] + lam * (1 - alpha))", "c[j] + lam * (1 - alpha)"),
    ),
]

OBJECTIVE = "enet_objective(X, y, {}, lam, alpha)"

VARIATIONS = [
    RUNNING,
    changed("in range(p)", "in reversed(range(p))"),
    changed("in range(p)", "in np.random.default_rng(sweep).permutation(p)"),
    changed("np.zeros(p)", "np.ones(p)"),
    changed("np.zeros(p)", "np.linalg.lstsq(X, y, rcond=None)[0]"),
    changed(UPDATE, "enet_update(rho / c[j], lam / c[j], alpha)"),
    changed(SETTLED, "np.sum((w - before) ** 2) < tol"),
    changed(SETTLED, "np.allclose(w, before, atol=tol)"),
    changed(SETTLED, "np.linalg.norm(w - before) <= tol * np.linalg.norm(w)"),
    changed(SETTLED, f"{OBJECTIVE.format('before')} - {OBJECTIVE.format('w')} < tol"),
    changed(SETTLED, "False"),
    changed("return w", "print(sweep, 'sweeps')\n    return w[:, None]"),
    """
    def enet_cd(X, y, lam, alpha, tol=1e-8, max_iter=10000):
        rows, target = X.tolist(), y.tolist()
        n, p = len(rows), len(rows[0])
        w, sweeps, moved = [0] * p, 0, float("inf")
        while moved > tol and sweeps < max_iter:
            sweeps, moved = sweeps + 1, 0
            for j in range(p):
                rho = c = 0
                for row, value in zip(rows, target):
                    rest = sum(row[k] * w[k] for k in range(p) if k != j)
                    rho += row[j] * (value - rest) / n
                    c += row[j] ** 2 / n
                top = max(rho - lam * alpha, 0) + min(rho + lam * alpha, 0)
                new = top / (c + lam * (1 - alpha))
                moved, w[j] = max(moved, abs(new - w[j])), new
        return w
    """,
]
