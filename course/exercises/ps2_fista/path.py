"""Part 4: `enet_fista_path`, with the ways to get it wrong and to get it right."""

from typing import Any

import numpy as np

from grader.exercises import Function, Mistake, edited

from ..common.paths import path_mistakes
from .path_cases import ASPECTS, cases

PLAIN = """
def f(X, y, lambdas, alpha, tol=1e-8, max_iter=10000):
    n, p = X.shape
    L = np.linalg.norm(X, 2) ** 2 / n
    path, w = np.zeros((p, len(lambdas))), np.zeros(p)
    for i in np.argsort(-lambdas):
        l1, l2 = lambdas[i] * alpha, lambdas[i] * (1 - alpha)
        s = 1 / L
        z, t = w, 1.0
        for k in range(max_iter):
            v = z - s * (X.T @ (X @ z - y) / n)
            new = np.sign(v) * np.maximum(np.abs(v) - s * l1, 0) / (1 + s * l2)
            t_next = (1 + (1 + 4 * t * t) ** 0.5) / 2
            moved = new - z
            z, w, t = new + (t - 1) / t_next * (new - w), new, t_next
            if not tol**2 < moved @ moved < 1e60:
                break
        path[:, i] = w
    return path
"""
SPECTRAL, GRADIENT = "np.linalg.norm(X, 2) ** 2 / n", "X.T @ (X @ z - y) / n"
WEIGHT, STOP = "(t - 1) / t_next", "not tol**2 < moved @ moved < 1e60"
FROBENIUS = (SPECTRAL, "np.sum(X * X) / n")
RIDGE_IN_GRADIENT = (GRADIENT, f"{GRADIENT} + l2 * z", " / (1 + s * l2)", "")

IN_BLOCKS = """
def f(X, y, lambdas, alpha, tol=1e-8, max_iter=10000):
    step = len(y) / np.linalg.eigvalsh(X.T @ X)[-1]
    columns, w = [], np.zeros(X.shape[1])
    for lam in lambdas:
        grad = lambda w: data_gradient(X, y, w)
        prox = lambda v, s: penalty_prox(v, s, lam, alpha)
        for _ in range(max_iter // 10):
            w = fista(grad, prox, w, step, 10)
            if optimality_residual(X, y, w, lam, alpha) < tol:
                break
        columns.append(w)
    return np.array(columns).T
"""

BACKTRACKING = """
def f(X, y, lambdas, alpha, tol=1e-8, max_iter=10000):
    n, p = X.shape
    fits, w, s = {}, np.ones(p), 1.0
    for lam in np.unique(lambdas):
        z = w
        for k in range(1, max_iter + 1):
            while True:
                new = penalty_prox(z - s * data_gradient(X, y, z), s, lam, alpha)
                if s * np.sum((X @ (new - z)) ** 2) / n <= np.sum((new - z) ** 2):
                    break
                s /= 2
            z, w, old = new + (k - 1) / (k + 2) * (new - w), new, w
            if np.linalg.norm(w - old) <= tol * max(1, np.linalg.norm(w)):
                break
        print(lam, k)
        fits[lam] = w
    return np.column_stack([fits[lam] for lam in lambdas])
"""


def _plain(*edits: str) -> str:
    """The loose stop keeps a wrong answer quick; it changes no digit that is compared."""
    return edited(PLAIN, "tol**2", "1e-14", *edits)


def _before_all(statement: str, *edits: str) -> str:
    return _plain("n, p = X.shape", f"n, p = X.shape; {statement}", *edits)


def is_nearly_there(got: Any, expected: Any, arguments: dict[str, Any]) -> Any:
    return np.abs(got - expected).max() < 0.08 * np.abs(expected).max()


ENET_FISTA_PATH = Function(
    "enet_fista_path",
    "The path",
    points=17,
    parameters=("X", "y", "lambdas", "alpha", "tol", "max_iter"),
    aspects=ASPECTS,
    cases=cases,
    uses=("data_gradient", "penalty_prox", "ista", "fista", "optimality_residual"),
    mistakes=[
        *path_mistakes(
            cold=[_plain("z, t = w, 1.0", "z, w, t = 0 * w, 0 * w, 1.0")],
            unaccelerated=[_plain(WEIGHT, "0")],
            unbounded=[_plain("range(max_iter)", "range(10000)", "1e-14", "1e-10")],
            left_sorted=[
                _before_all("lambdas = np.sort(lambdas)[::-1]"),
                _before_all("lambdas = np.sort(lambdas)"),
                _before_all(
                    "order = np.argsort(-lambdas); lambdas = lambdas[order]",
                    *("return path", "return path[:, order]"),
                ),
            ],
            aliased=[_plain("path[:, i] = w", "path[:] = w[:, None]")],
            transposed=[_plain("return path", "return path.T")],
            diverging=[
                _plain("z - s *", "z + s *"),
                _plain("s = 1 / L", "s = 2 / L"),
                _plain(SPECTRAL, "np.linalg.norm(X, 2) / n"),
                _plain(GRADIENT, "X.T @ (X @ z - y)"),
            ],
        ),
        Mistake(
            "bad-step-size",
            "The steps do not suit this X: where they are too long, it diverges. The step must "
            "come from the Lipschitz constant of everything in your gradient: see 1.3.",
            _plain("s = 1 / L", "s = L"),
            _plain("s = 1 / L", "s = 1.0"),
            _plain("s = 1 / L", "s = 0.1"),
            _plain("s = 1 / L", "s = 0.01"),
            _plain("s = 1 / L", "s = 0.001"),
            _plain(SPECTRAL, "np.mean(X * X, axis=0).max()"),
            _plain(*RIDGE_IN_GRADIENT),
        ),
        Mistake(
            "step-too-short",
            "This problem needs only a few dozen steps of the right length, and yours have not "
            "arrived. Compare your step size with 1.3: what happens to it as rows are added?",
            _plain(SPECTRAL, "np.linalg.norm(X, 2) ** 2"),
        ),
        Mistake(
            "threshold-not-scaled",
            "The prox at step s weighs the whole penalty by s. Has the step reached the "
            "threshold, and the ridge part?",
            _plain("- s * l1", "- l1"),
            _plain("- s * l1", "- l1", *FROBENIUS),
            _plain("- s * l1", "- l1", *RIDGE_IN_GRADIENT, "1 / L", "1 / (L + l2)"),
            _plain("- s * l1", "- l1", "+ s * l2", "+ l2"),
            _plain("+ s * l2", "+ l2"),
            _plain("- s * l1", "- l1 / s"),
        ),
        Mistake(
            "ridge-factor-two",
            "The ridge part is off by a factor of 2. It comes with a half, and belongs in the "
            "gradient or in the prox, not in both.",
            _plain("s * l2", "2 * s * l2"),
            _plain("s * l2", "s * l2 / 2"),
            credit=0.4,
        ),
        Mistake(
            "no-ridge",
            "Those are lasso fits. Where does the squared part of the penalty act?",
            _plain(" / (1 + s * l2)", ""),
            _before_all("alpha = 1"),
        ),
        Mistake(
            "alpha-swapped",
            "Try α = 1, the lasso. Which part of the penalty should be left?",
            _before_all("alpha = 1 - alpha"),
        ),
        Mistake(
            "divided-first",
            "The threshold and the ridge part act in the wrong order. Call your penalty_prox.",
            _plain("- s * l1", "- s * l1 * (1 + s * l2)"),
        ),
        Mistake(
            "mean-lost",
            "The penalty is far too weak. The data term is an average over the rows: is your "
            "gradient?",
            _before_all("lambdas = lambdas / n"),
        ),
        Mistake(
            "data-term-factor-two",
            "Those fits belong to half or twice the λ. Differentiating a square brings down a 2: "
            "what does it meet?",
            _before_all("lambdas = lambdas / 2"),
            _before_all("lambdas = lambdas * 2"),
            credit=0.4,
        ),
        Mistake(
            "one-lambda-for-all",
            "Every column is the fit for the same λ. Does your prox see the λ of the current "
            "pass? A function made in an earlier loop sees only the last one.",
            _before_all("lambdas = 0 * lambdas + lambdas[0]"),
        ),
        Mistake(
            "intercept-fitted",
            "There is no intercept in this problem, penalised or not. Use X and y as they come: "
            "do not centre them, or add a column of ones.",
            _before_all("X, y = X - X.mean(axis=0), y - y.mean()"),
            _before_all("y = y - y.mean()"),
            _before_all("X = np.c_[np.ones(n), X]; p += 1"),
            _before_all("X = np.c_[np.ones(n), X]; p += 1", "return path", "return path[1:]"),
        ),
        Mistake(
            "columns-rescaled",
            "Rescaling the columns changes what the penalty means. Use X as it comes.",
            _before_all("X = (X - X.mean(axis=0)) / X.std(axis=0)"),
            _before_all("sd = X.std(axis=0); X = X / sd", "= w\n", "= w / sd\n"),
        ),
        Mistake(
            "stops-too-soon",
            "The fits are on their way, but have not arrived. Does your stopping test use tol, "
            "point the right way, and measure a size that cannot be negative or 0 by accident?",
            _plain("range(max_iter)", "range(1)"),
            _plain("range(max_iter)", "range(min(max_iter, 10))"),
            _plain("moved = new - z", "moved = np.maximum(new - w, 0)"),
            spot=is_nearly_there,
        ),
        Mistake(
            "last-fit-only",
            "Only the last fit is there. Store each one inside the loop over λ.",
            _plain("return path", "return w"),
            _plain("path[:, i] = w", "path[:] = 0; path[:, i] = w"),
        ),
        Mistake(
            "sign-lost",
            "No weight is negative. Does your prox treat both signs alike? Call your penalty_prox.",
            _plain("np.sign(v) * ", ""),
            _plain("np.sign(v) * np.maximum(np.abs(v)", "np.maximum(v"),
        ),
        Mistake(
            "alpha-ignored",
            "The two parts of the penalty share λ between them. Which share does each get?",
            _plain("[i] * alpha", "[i]"),
            _plain(" * (1 - alpha)", ""),
            _plain("[i] * alpha", "[i]", " * (1 - alpha)", ""),
            _plain("(1 - alpha)", "alpha"),
        ),
        Mistake(
            "integers-truncated",
            "Fractions were cut off. An array with the type of an integer X holds integers too.",
            _plain("len(lambdas)))", "len(lambdas)), X.dtype)"),
        ),
    ],
    variations=[
        PLAIN,
        IN_BLOCKS,
        BACKTRACKING,
        edited(IN_BLOCKS, "max_iter // 10", "0, max_iter, 100", "step, 10)", "step, 100)"),
        edited(IN_BLOCKS, "max_iter // 10", "1", "step, 10)", "step, max_iter)"),
        edited(PLAIN, *FROBENIUS, "-lambdas", "lambdas", WEIGHT, "k / (k + 3)"),
        edited(PLAIN, *RIDGE_IN_GRADIENT, "1 / L", "0.5 / (L + l2)"),
        edited(PLAIN, "t_next = (1", "t = 1 if (z - new) @ (new - w) > 0 else t; t_next = (1"),
        edited(PLAIN, STOP, "moved @ moved < tol", "np.zeros(p)", "np.linalg.pinv(X) @ y"),
        edited(
            PLAIN,
            "z, t = w, 1.0",
            "z, t, before = w, 1.0, np.inf",
            f"if {STOP}:",
            "J = np.mean((y - X @ w) ** 2) / 2 + l1 * np.abs(w).sum() + l2 * w @ w / 2\n"
            "            fall, before = before - J, J\n"
            "            if abs(fall) < tol * J:",
        ),
    ],
    equivalent={"block = min(left, 21)": "The length of a block is the student's choice."},
    explanation="Find the step once, since it does not depend on λ. Go from the largest λ down, "
    "starting each from the last fit and writing it into its own column. Running `fista` in "
    "blocks makes the test for convergence cheap, and each new block restarts the momentum, "
    "which damps the ripples.",
)

EXERCISES = [ENET_FISTA_PATH]
