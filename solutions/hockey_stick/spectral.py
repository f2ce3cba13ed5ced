"""The one factorisation: restate a problem in centred, orthogonal features.

In that basis the loss's Hessian is bounded by a diagonal matrix at every λ, so FISTA gets its
own step size for each coefficient. Directions lost in rounding are dropped.
"""

from dataclasses import dataclass

import numpy as np

from solutions.arrays import centre
from solutions.hockey_stick.problem import FeatureProblem
from solutions.validation import EPSILON, Array


@dataclass(frozen=True)
class Spectral:
    """A problem in orthogonal features, and the way back to the original coefficients."""

    problem: FeatureProblem
    basis: Array
    column_means: Array

    def expand(self, coef: Array) -> Array:
        """The intercept and the original coefficients, for one fit or one per column."""
        original = self.basis @ coef[1:]
        return np.concatenate([[coef[0] - self.column_means @ original], original])


def from_features(x: Array, y: Array, shares: Array) -> Spectral:
    """Rotate onto the right singular vectors of the centred rows, which keeps β·β."""
    centred, means = centre(x, shares)
    varying = centred.any(axis=0)
    weighted = np.sqrt(shares)[:, None] * centred[:, varying]
    triangle = np.linalg.qr(weighted, mode="r") if len(x) > x.shape[1] else weighted
    _, singular, vectors = np.linalg.svd(triangle, full_matrices=False)
    # Judged against the columns that it mixes, so that a small column beside a huge one survives.
    rounding = 64 * EPSILON * (np.abs(vectors) @ np.linalg.norm(weighted, axis=0))
    basis = np.zeros((x.shape[1], len(singular)))
    basis[varying] = vectors.T
    features = centred @ basis
    kept = np.sqrt(shares @ features**2) > rounding
    return Spectral(FeatureProblem(features[:, kept], y, shares), basis[:, kept], means)


def from_kernel(K: Array, y: Array, shares: Array) -> Spectral:
    """Use the eigenvectors of the centred kernel matrix, scaled so that αᵀKα becomes β·β."""
    root = np.sqrt(shares)[:, None]
    centred, means = centre(K, shares)
    centred -= (centred @ shares)[:, None]
    centred *= root
    centred *= root.T
    spectrum, vectors = np.linalg.eigh(centred)
    del centred
    kept = spectrum > max(-2 * spectrum[0], EPSILON * (shares @ K.diagonal()))
    vectors, singular = vectors[:, kept], np.sqrt(spectrum[kept])
    vectors -= root * (root.T @ vectors)  # so that Σα = 0 holds to rounding
    features = vectors * (singular / root)
    return Spectral(FeatureProblem(features, y, shares), vectors * (root / singular), means)


def check_bounded(problem: FeatureProblem) -> None:
    """At λ = 0, raise if some direction raises a margin and lowers none: V then falls for ever."""
    unit = np.column_stack([np.ones(len(problem.y)), problem.design / np.sqrt(problem.mean_square)])
    margins = problem.y[:, None] * unit
    least_squares_margins = margins @ (problem.shares @ margins)
    if least_squares_margins.min() <= 1e-8:
        from scipy.optimize import LinearConstraint, milp

        between_0_and_1 = LinearConstraint(margins, 0, 1)
        best = milp(-margins.sum(axis=0), constraints=between_0_and_1, bounds=(-np.inf, np.inf))
        if not best.success or -best.fun < 0.5:
            return
    raise ValueError(
        "The classes are separable, so at lambda = 0 the objective is unbounded below; "
        "use a lambda above 0."
    )
