"""Regression problems for the Elastic Net exercises: tiny random ones, and the diabetes data."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from solutions import enet_gradient, enet_path, lambda_max, load_diabetes

Problem = tuple[np.ndarray, np.ndarray]

CLEARANCE = 0.03
"""How far a weight stays from 0, and a zero weight's |ρ| (as a share) from its threshold."""
MOST_DRAWS = 1000


def exact_path(X: ArrayLike, y: ArrayLike, lambdas: ArrayLike, alpha: float) -> np.ndarray:
    """The (p, L) minimisers with no intercept, with their zeros exact."""
    return enet_path(X, y, lambdas, alpha, fit_intercept=False, method="cd", tol=1e-12).coef


def exact_weights(X: ArrayLike, y: ArrayLike, lam: float, alpha: float) -> np.ndarray:
    return exact_path(X, y, [lam], alpha)[:, 0]


def random_problem(
    rng: np.random.Generator,
    n: int = 12,
    p: int = 3,
    *,
    correlation: float = 0.3,
    scales: ArrayLike = 1.0,
    means: ArrayLike = 0.0,
) -> Problem:
    """Columns with exactly these deviations and means, each pair correlated by ±`correlation`.

    So the conditioning is the same for every seed. The signal alternates in sign, and the last
    feature carries none. It needs n > p.
    """
    noise = rng.normal(size=(n, p))
    orthonormal = np.linalg.qr(noise - noise.mean(axis=0))[0]
    mixing = np.linalg.cholesky((1 - correlation) * np.eye(p) + correlation)
    standard = np.sqrt(n) * orthonormal @ mixing.T * rng.choice([-1, 1], p)
    signal = rng.uniform(1, 2, p) * (-1) ** np.arange(p)
    signal[max(p - 1, 1) :] = 0
    y = standard @ signal + 0.3 * rng.normal(size=n)
    return standard * np.asarray(scales) + np.asarray(means), y


def integer_problem(rng: np.random.Generator, n: int = 12, p: int = 3) -> Problem:
    """A random problem rounded into integer arrays, with columns of deviation about 2."""
    X, y = random_problem(rng, n, p, scales=2.0)
    return np.rint(X).astype(int), np.rint(2 * y).astype(int)


def clear_of_kinks(X: np.ndarray, y: np.ndarray, w: np.ndarray, lam: float, alpha: float) -> bool:
    """Whether any solver that has nearly reached the minimiser `w` has the same zeros."""
    pull = np.abs(enet_gradient(X, y, w))
    return bool(np.where(w, np.abs(w) > CLEARANCE, pull < (1 - CLEARANCE) * lam * alpha).all())


def sparse_problem(
    rng: np.random.Generator,
    alpha: float,
    shares: tuple[float, float] = (0.05, 0.4),
    **design: Any,
) -> tuple[np.ndarray, np.ndarray, float]:
    """A `random_problem` and a λ whose minimiser has a positive, a negative and a zero weight.

    λ lies between the two `shares` of λmax. It needs α > 0 and p ≥ 3.
    """
    for _ in range(MOST_DRAWS):
        X, y = random_problem(rng, **design)
        lam = float(f"{rng.uniform(*shares) * lambda_max(X, y, alpha):.2g}")
        w = exact_weights(X, y, lam, alpha)
        if set(np.sign(w)) == {-1, 0, 1} and clear_of_kinks(X, y, w, lam, alpha):
            return X, y, lam
    raise ValueError("no draw has weights of both signs and a zero; change the design or shares")


def diabetes_data() -> dict[str, Any]:
    """For `load`: `X` and `y`, standardised to mean 0 and mean square 1, `names` and `credit`."""
    data = load_diabetes().scaled(ddof=0)
    y = (data.y - data.y.mean()) / data.y.std()
    return {"X": data.X, "y": y, "names": list(data.feature_names), "credit": data.credit}
