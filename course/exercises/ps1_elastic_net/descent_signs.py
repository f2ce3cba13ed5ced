"""What the returned weights alone show about a faulty solver, however it is written.

These are sent to students, so each stands by itself.
"""

from typing import Any

import numpy as np


def hovers_near_zero(got: np.ndarray, expected: np.ndarray, arguments: dict[str, Any]) -> bool:
    near = np.abs(got - expected).max() < 0.3 * max(np.abs(expected).max(), 1)
    return bool(near and (expected == 0).any() and got.all())


def one_weight_settled(got: np.ndarray, expected: np.ndarray, arguments: dict[str, Any]) -> bool:
    """After a right update, the smooth slope along that weight is the same as at the minimiser."""
    X, error = arguments["X"], got - expected
    shift = X.T @ X @ error / len(X) + arguments["lam"] * (1 - arguments["alpha"]) * error
    return bool(((np.abs(shift) < 1e-7) & (np.abs(error) > 1e-5)).any())


def other_threshold(got: np.ndarray, expected: np.ndarray, arguments: dict[str, Any]) -> bool:
    """Whether the kept weights all balance the smooth slope with one threshold that is not λα."""
    X, y, lam, alpha = (arguments[name] for name in ("X", "y", "lam", "alpha"))
    slope = X.T @ (y - X @ got) / len(X) - lam * (1 - alpha) * got
    used = (slope * np.sign(got))[got != 0]
    return bool(len(used) > 1 and np.ptp(used) < 1e-6 and abs(used[0] - lam * alpha) > 1e-4)


def other_divisor(got: np.ndarray, expected: np.ndarray, arguments: dict[str, Any]) -> bool:
    """Likewise, with the right threshold and one ridge coefficient that is not λ(1 − α)."""
    X, y, lam, alpha = (arguments[name] for name in ("X", "y", "lam", "alpha"))
    used = ((X.T @ (y - X @ got) / len(X) - lam * alpha * np.sign(got)) / got)[got != 0]
    return bool(len(used) > 1 and np.ptp(used) < 1e-6 and abs(used[0] - lam * (1 - alpha)) > 1e-4)


def small_weights_cut(got: np.ndarray, expected: np.ndarray, arguments: dict[str, Any]) -> bool:
    return bool(
        ((got == 0) | np.isclose(got, expected, 0, 1e-6)).all()
        and expected.any()
        and (np.abs(got - expected).max() < 0.15)
    )
