"""Part 4: `enet_fista_path`, with the ways to get it wrong and to get it right."""

from typing import Any

import numpy as np

from grader.exercises import Function, Mistake, edited

from ..common.paths import path_mistakes
from .path_cases import ASPECTS, cases
from .path_sources import (
    BACKTRACKING,
    FROBENIUS,
    GRADIENT,
    IN_BLOCKS,
    PLAIN,
    RIDGE_IN_GRADIENT,
    SPECTRAL,
    STOP,
    WEIGHT,
    before_all,
    in_blocks,
    plain,
)


def is_scrambled(got: Any, expected: Any, arguments: dict[str, Any]) -> Any:
    """The fits as rows, poured into the right shape."""
    refolded = got.reshape(got.shape[::-1]).T
    return np.abs(refolded - expected).max() < 2e-3 * np.abs(expected).max()


def is_all_zero(got: Any, expected: Any, arguments: dict[str, Any]) -> Any:
    return not got.any()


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
            cold=[plain("z, t = w, 1.0", "z, w, t = 0 * w, 0 * w, 1.0")],
            unaccelerated=[plain(WEIGHT, "0")],
            unbounded=[plain("range(max_iter)", "range(10000)", "1e-14", "1e-10")],
            left_sorted=[
                before_all("lambdas = np.sort(lambdas)[::-1]"),
                before_all("lambdas = np.sort(lambdas)"),
                before_all(
                    "order = np.argsort(-lambdas); lambdas = lambdas[order]",
                    *("return path", "return path[:, order]"),
                ),
            ],
            aliased=[plain("path[:, i] = w", "path[:] = w[:, None]")],
            transposed=[plain("return path", "return path.T")],
            diverging=[
                plain("z - s *", "z + s *"),
                plain("s = 1 / L", "s = 2 / L"),
                plain(SPECTRAL, "np.linalg.norm(X, 2) / n"),
                plain(GRADIENT, "X.T @ (X @ z - y)"),
            ],
        ),
        Mistake(
            "bad-step-size",
            "The steps do not suit this X: where they are too long, it diverges. The step must "
            "come from the Lipschitz constant of everything in your gradient: see 1.3.",
            plain("s = 1 / L", "s = L"),
            plain("s = 1 / L", "s = 1.0"),
            plain("s = 1 / L", "s = 0.1"),
            plain("s = 1 / L", "s = 0.01"),
            plain("s = 1 / L", "s = 0.001"),
            plain(SPECTRAL, "np.mean(X * X, axis=0).max()"),
            plain(*RIDGE_IN_GRADIENT),
        ),
        Mistake(
            "step-too-short",
            "This problem needs only a few dozen steps of the right length, and yours have not "
            "arrived. Compare your step size with 1.3: what happens to it as rows are added?",
            plain(SPECTRAL, "np.linalg.norm(X, 2) ** 2"),
        ),
        Mistake(
            "threshold-not-scaled",
            "The prox at step s weighs the whole penalty by s. Has the step reached the "
            "threshold, and the ridge part?",
            plain("- s * l1", "- l1"),
            plain("- s * l1", "- l1", *FROBENIUS),
            plain("- s * l1", "- l1", *RIDGE_IN_GRADIENT, "1 / L", "1 / (L + l2)"),
            plain("- s * l1", "- l1", "+ s * l2", "+ l2"),
            plain("+ s * l2", "+ l2"),
            plain("- s * l1", "- l1 / s"),
        ),
        Mistake(
            "ridge-factor-two",
            "The ridge part is off by a factor of 2. It comes with a half, and belongs in the "
            "gradient or in the prox, not in both.",
            plain("s * l2", "2 * s * l2"),
            plain("s * l2", "s * l2 / 2"),
            credit=0.4,
        ),
        Mistake(
            "no-ridge",
            "Those are lasso fits. Where does the squared part of the penalty act?",
            plain(" / (1 + s * l2)", ""),
            before_all("alpha = 1"),
        ),
        Mistake(
            "alpha-swapped",
            "Try α = 1, the lasso. Which part of the penalty should be left?",
            before_all("alpha = 1 - alpha"),
        ),
        Mistake(
            "divided-first",
            "The threshold and the ridge part act in the wrong order. Call your penalty_prox.",
            plain("- s * l1", "- s * l1 * (1 + s * l2)"),
        ),
        Mistake(
            "mean-lost",
            "The penalty is far too weak. The data term is an average over the rows: is your "
            "gradient?",
            before_all("lambdas = lambdas / n"),
        ),
        Mistake(
            "data-term-factor-two",
            "Those fits belong to half or twice the λ. Differentiating a square brings down a 2: "
            "what does it meet?",
            before_all("lambdas = lambdas / 2"),
            before_all("lambdas = lambdas * 2"),
            credit=0.4,
        ),
        Mistake(
            "one-lambda-for-all",
            "Every column is the fit for the same λ. Does your prox see the λ of the current "
            "pass, and does the stopping test begin afresh for each one?",
            before_all("lambdas = 0 * lambdas + lambdas[0]"),
        ),
        Mistake(
            "first-fit-only",
            "Only the first λ has been fitted. Is `return` inside the loop over λ, or does a "
            "`break` leave that loop?",
            plain("in np.argsort(-lambdas)", "in [0]"),
            plain("in np.argsort(-lambdas)", "in [np.argmax(lambdas)]"),
            plain("in np.argsort(-lambdas)", "in [0]", "return path", "return path[:, :1]"),
        ),
        Mistake(
            "reshaped-not-transposed",
            "The numbers are right, but scrambled. `reshape` keeps their order, so it cannot "
            "turn rows into columns.",
            plain("return path", "return path.T.reshape(p, -1)"),
            credit=0.6,
            spot=is_scrambled,
        ),
        Mistake(
            "prox-arguments-mixed",
            "Compare your call of the prox with its definition: it takes v, step, lam and alpha, "
            "in that order, and shares λ out itself.",
            plain("lambdas[i] * (1 - alpha)", "alpha * (1 - lambdas[i])"),
            before_all("lambdas = lambdas * alpha"),
        ),
        Mistake(
            "index-as-lambda",
            "Those are the fits for λ = 0, 1, 2, … Are you using the position in place of the "
            "value?",
            before_all("lambdas = np.arange(len(lambdas))"),
        ),
        Mistake(
            "functions-not-wrapped",
            "Read that error, and check the arguments of each call. `fista` needs functions of "
            "the forms grad(x) and prox(v, step): wrap yours in a `lambda` that supplies the rest.",
            in_blocks("fista(grad,", "fista(data_gradient,"),
        ),
        Mistake(
            "unfinished-fit-dropped",
            "When the steps run out, the fit is lost. Store it as it stands and go on, whether "
            "or not it has met tol.",
            plain("path[:, i] = w", "path[:, i] = w * (k + 1 < max_iter)"),
            plain(
                "path[:, i] = w", "if k + 1 == max_iter: raise RuntimeError\n        path[:, i] = w"
            ),
        ),
        Mistake(
            "no-steps-taken",
            "Every weight is still 0. Is the loop over the steps ever entered, and is its result "
            "kept and stored in the path?",
            plain("range(max_iter)", "range(0)"),
            spot=is_all_zero,
        ),
        Mistake(
            "lambda-skipped",
            "One end of the path is never fitted. Visit every λ: even the largest may leave some "
            "weights.",
            *(plain("argsort(-lambdas)", f"argsort(-lambdas)[{part}]") for part in ("1:", ":-1")),
        ),
        Mistake(
            "alpha-fixed",
            "Those are the fits for α = 0.5. Use the alpha that you are given.",
            before_all("alpha = 0.5"),
        ),
        Mistake(
            "divided-by-zero",
            "Something that you divide by can be 0. Both α = 0 and α = 1 are allowed, and there "
            "λmax or the certificate does not exist.",
            before_all("1 / alpha"),
            before_all("1 / (1 - alpha)"),
        ),
        Mistake(
            "gradient-at-wrong-point",
            "This problem is easy, yet the fit is still swinging round the minimiser. A step "
            "starts at the extrapolated point: is that also where you take the gradient?",
            plain("X @ z", "X @ w"),
            plain("X @ z", "X @ w", WEIGHT, "k / (k + 3)"),
        ),
        Mistake(
            "budget-unused",
            "Twice the max_iter gets no further, though the fit is far from done. Do you keep "
            "going, each time from the latest fit, until tol is met or max_iter steps are used?",
            plain("range(max_iter)", "range(min(max_iter, 50))"),
            plain("range(max_iter)", "range(50)"),
            in_blocks("max_iter // 10", "1", "step, 10)", "step, 20)"),
            in_blocks("max_iter // 10", "1", "step, 10)", "step, min(max_iter, 20))"),
            in_blocks("max_iter // 10", "1", "w, step, 10)", "0 * w, step, min(max_iter, 50))"),
        ),
        Mistake(
            "blocks-counted",
            "That took many more steps than max_iter allows. It counts steps, not blocks: how "
            "many does each call of `fista` use up?",
            in_blocks("max_iter // 10", "max_iter"),
            in_blocks("max_iter // 10", "max_iter", "step, 10)", "step, min(10, max_iter - _))"),
        ),
        Mistake(
            "intercept-fitted",
            "There is no intercept in this problem, penalised or not. Use X and y as they come: "
            "do not centre them, or add a column of ones.",
            before_all("X, y = X - X.mean(axis=0), y - y.mean()"),
            before_all("y = y - y.mean()"),
            before_all("X = np.c_[np.ones(n), X]; p += 1"),
            before_all("X = np.c_[np.ones(n), X]; p += 1", "return path", "return path[1:]"),
        ),
        Mistake(
            "columns-rescaled",
            "Rescaling the columns changes what the penalty means. Use X as it comes.",
            before_all("X = (X - X.mean(axis=0)) / X.std(axis=0)"),
            before_all("sd = X.std(axis=0); X = X / sd", "= w\n", "= w / sd\n"),
        ),
        Mistake(
            "stops-too-soon",
            "The fits are close, but not there. Print the residual and the number of steps at "
            "which each λ ends. Does your test use tol, point the right way, and measure a size? "
            "If the steps run out, check their length.",
            plain("range(max_iter)", "range(1)"),
            plain("range(max_iter)", "range(min(max_iter, 10))"),
            plain("moved = new - z", "moved = np.maximum(new - w, 0)"),
            spot=is_nearly_there,
        ),
        Mistake(
            "last-fit-only",
            "Only the last fit is there. Store each one inside the loop over λ.",
            plain("return path", "return w"),
            plain("path[:, i] = w", "path[:] = 0; path[:, i] = w"),
        ),
        Mistake(
            "sign-lost",
            "No weight is negative. Does your prox treat both signs alike? Call your penalty_prox.",
            plain("np.sign(v) * ", ""),
            plain("np.sign(v) * np.maximum(np.abs(v)", "np.maximum(v"),
        ),
        Mistake(
            "alpha-ignored",
            "The two parts of the penalty share λ between them. Which share does each get?",
            plain("[i] * alpha", "[i]"),
            plain(" * (1 - alpha)", ""),
            plain("[i] * alpha", "[i]", " * (1 - alpha)", ""),
            plain("(1 - alpha)", "alpha"),
        ),
        Mistake(
            "integers-truncated",
            "Fractions were cut off. An array with the type of an integer X holds integers too.",
            plain("len(lambdas)))", "len(lambdas)), X.dtype)"),
        ),
    ],
    variations=[
        edited(PLAIN, "tol**2", "1e-14"),
        PLAIN,
        IN_BLOCKS,
        BACKTRACKING,
        edited(IN_BLOCKS, "max_iter // 10", "0, max_iter, 100", "step, 10)", "step, 100)"),
        edited(IN_BLOCKS, "max_iter // 10", "0, max_iter, 30", "step, 10)", "step, 30)"),
        edited(
            BACKTRACKING, "            while True", "            s *= 1.1\n            while True"
        ),
        edited(
            BACKTRACKING, "            while True", "            s *= 2\n            while True"
        ),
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
