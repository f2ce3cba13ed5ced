"""Seeded awkward data, and checks of optimality that share no code with the solvers."""

import numpy as np


def duplicate_columns(X, rng):
    return np.column_stack([X, X[:, 0], -X[:, 0], 2 * X[:, -1], X[:, 0] + X[:, -1]])


def constant_columns(X, rng):
    return np.column_stack([np.full(len(X), 0.1), X, np.zeros(len(X))])


def badly_scaled(X, rng):
    return X * 10.0 ** rng.uniform(-5, 5, X.shape[1])


def far_from_zero(X, rng):
    return X + 1e4 * rng.standard_normal(X.shape[1])


def nearly_dependent(X, rng):
    return X[:, :1] + 1e-4 * X


def duplicate_rows(X, rng):
    return X[rng.integers(0, len(X) // 2 + 1, len(X))]


def zeros_and_ones(X, rng):
    return (X > 0.5).astype(int)


def ordinary(X, rng):
    return X


KINDS = [
    ordinary,
    duplicate_columns,
    constant_columns,
    badly_scaled,
    far_from_zero,
    nearly_dependent,
    duplicate_rows,
    zeros_and_ones,
]
SHAPES = [(40, 6), (25, 1), (12, 12), (10, 30)]
UNSORTED_LAMBDAS = np.array([1e-3, 10, 1e-7, 0.1, 1e-5, 0.1])


def regression(kind, shape, seed):
    rng = np.random.default_rng(seed)
    base = rng.standard_normal(shape)
    y = 3 + base[:, :3].sum(axis=1) + rng.standard_normal(len(base))
    return kind(base, rng), y


def classification(kind, shape, seed, positive_share=0.5):
    X, score = regression(kind, shape, seed)
    y = np.full(len(score), -1)
    y[np.argsort(-score)[: max(1, int(positive_share * len(score)))]] = 1
    return X, y


def enet_violation(X, y, fit, fit_intercept=True):
    """The worst breach of the optimality conditions, in units of each column's and y's size."""
    X, y = np.asarray(X, np.longdouble), np.asarray(y, np.longdouble)
    residual = y[:, None] - fit.intercept - X @ fit.coef
    if fit_intercept:
        assert (
            np.abs(residual.mean(axis=0)).max()
            <= 1e-13 * (np.abs(X) @ np.abs(fit.coef) + np.abs(y).max()).max()
        )
        X, y, residual = X - X.mean(axis=0), y - y.mean(), residual - residual.mean(axis=0)
    l1, l2 = fit.lambdas * fit.alpha, fit.lambdas * (1 - fit.alpha)
    pull = X.T @ residual / len(y) - l2 * fit.coef
    breach = np.where(fit.coef == 0, np.abs(pull) - l1, np.abs(pull - l1 * np.sign(fit.coef)))
    size = np.sqrt(np.mean(X**2, axis=0)[:, None] + l2 + 1e-20) * np.sqrt(np.mean(y**2))
    return float((breach / size).max())


def lhsc_gaps(design, y, coef, lambdas, weights=None, linear=False):
    """Primal minus dual at each λ, straight from the definitions, in extended precision."""
    design, coef = np.asarray(design, np.longdouble), np.asarray(coef, np.longdouble)
    w = np.ones(len(y)) if weights is None else weights / np.mean(weights)
    gaps = []
    for (intercept, *slopes), lam in zip(coef.T, lambdas, strict=True):
        slopes = np.array(slopes)
        u = y * (intercept + design @ slopes)
        loss = np.where(u <= 1, 1 - u, -np.log(np.maximum(u, 1)))
        primal = np.mean(w * loss) + lam * slopes @ (slopes if linear else design @ slopes)
        a = 1 / np.maximum(u, 1)
        up, down = (w * a)[y > 0].sum(), (w * a)[y < 0].sum()
        a *= min(up, down) / np.where(y > 0, up, down)
        v = w * a * y
        square = np.sum((v @ design) ** 2) if linear else v @ design @ v
        gaps.append(primal - np.mean(w * (1 + np.log(a))) + square / (4 * lam * len(y) ** 2))
    return np.array(gaps, dtype=float)
