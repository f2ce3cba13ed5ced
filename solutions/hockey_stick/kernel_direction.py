"""Newton steps on a kernel matrix, with no eigendecomposition.

Let ρ = pull − 2λα and let d be each row's share times V″. The step solves
2λΔα + d∘(KΔα + Δb) = ρ with Σ(α + Δα) = 0. Where d = 0 that gives Δα outright, so only the rows
with margin above 1, the curved rows, are left in the system (K + 2λ/d) Δα + Δb = ρ/d.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from solutions.arrays import cholesky_solver, submatrix, symmetric_product
from solutions.hockey_stick.loss import lhs_curvature
from solutions.hockey_stick.problem import KernelProblem
from solutions.validation import Array, Indices

Solver = Callable[[Array], Array]

# Below this many rows a low-rank preconditioner costs more than it saves.
MANY_ROWS = 200
MAX_RANK = 1000
# Conjugate gradients that need more iterations than this get the low-rank preconditioner.
SLOW_ITERATIONS = 12


@dataclass(frozen=True)
class CurvedSystem:
    """The curved rows, their d, and ρ/d."""

    rows: Indices
    curvature: Array
    target: Array
    lam: float

    @cached_property
    def diagonal(self) -> Array:
        return 2 * self.lam / self.curvature


class KernelDirection:
    """Solves that system by conjugate gradients while they are cheaper than a Cholesky factor."""

    def __init__(self, problem: KernelProblem) -> None:
        self.problem, self.K = problem, problem.design
        self.spread = problem.spread()
        self.low_rank = np.zeros((len(self.K), 0))
        self.needed = 0  # iterations that the latest attempt took, or would have at least

    def __call__(self, coef: Array, margins: Array, lam: float) -> tuple[Array, Array]:
        problem, n = self.problem, len(self.K)
        curvature = problem.shares * lhs_curvature(margins)
        if not curvature.any():  # the objective is linear in the intercept, which needs a scale
            curvature = problem.shares * (1e-8 * lam / (self.spread + lam))
        rows = np.flatnonzero(curvature)
        imbalance = problem.pull(margins) - 2 * lam * coef[1:]
        system = CurvedSystem(rows, curvature[rows], imbalance[rows] / curvature[rows], lam)
        step = imbalance / (2 * lam)
        step[rows] = 0.0
        step[rows] -= (coef[1:].sum() + step.sum()) * system.curvature / system.curvature.sum()

        # One factorisation over one product, from their counts of operations and fixed costs.
        budget = (len(rows) ** 3 // 12 + 16 * len(rows) ** 2) // (n * n + 200_000)
        if not self.low_rank.size and n >= MANY_ROWS:
            result = self._iterate(system, step.copy(), SLOW_ITERATIONS)
            if result is not None:
                return result
            self.low_rank, self.needed = pivoted_cholesky(self.K, min(n // 8, MAX_RANK)), 0
        result = self._iterate(system, step.copy(), budget) if self.needed < budget else None
        return result or self._factor(system, step)

    def _factor(self, system: CurvedSystem, step: Array) -> tuple[Array, Array]:
        rows = system.rows
        residual = (
            system.target - symmetric_product(self.K, step)[rows] - system.diagonal * step[rows]
        )
        matrix = submatrix(self.K, rows)
        matrix.flat[:: len(rows) + 1] += system.diagonal
        correction, intercept = _with_zero_sum(cholesky_solver(matrix), len(rows))(residual)
        step[rows] += correction
        return np.append(intercept, step), symmetric_product(self.K, step)

    def _iterate(
        self, system: CurvedSystem, step: Array, budget: int
    ) -> tuple[Array, Array] | None:
        """Conjugate gradients that keep ΣΔα fixed, and carry KΔα along for the line search.

        The quadratic model's own duality gap, ½ Σ d·residual², decides when to stop. Once that is
        a small part of what the model can gain, the step is certain to descend.
        """
        rows, d, diagonal = system.rows, system.curvature, system.diagonal
        precondition = _with_zero_sum(self._preconditioner(system), len(rows))
        change = symmetric_product(self.K, step)
        negligible = 1e-15 * system.lam / (self.spread + system.lam)
        average = d / d.sum()
        search, previous = np.zeros(len(step)), np.inf
        for iteration in range(budget + 1):
            aim = system.target - diagonal * step[rows]
            residual = aim - change[rows]
            intercept = average @ residual
            residual -= intercept
            gain = float(abs(system.lam * (step @ change)) + d @ aim**2 / 2)
            if d @ residual**2 / 2 <= max(gain * min(0.01, gain**0.5), negligible):
                self.needed = iteration
                return np.append(intercept, step), change
            smoothed, _ = precondition(residual)
            current = float(residual @ smoothed)
            if not current > 0:
                break
            search[rows] = smoothed + current / previous * search[rows]
            product = symmetric_product(self.K, search)
            length = current / (search @ product + diagonal @ search[rows] ** 2)
            step += length * search
            change += length * product
            previous = current
        self.needed = 2 * budget
        return None

    def _preconditioner(self, system: CurvedSystem) -> Solver:
        """Invert FFᵀ plus the diagonal that it leaves out, by Woodbury's identity."""
        diagonal = self.K.diagonal()[system.rows]
        if not self.low_rank.size:
            return lambda right: right / (diagonal + system.diagonal)
        F = self.low_rank[system.rows]
        unexplained = np.maximum(diagonal - np.einsum("ij,ij->i", F, F), 0.0)
        root = np.sqrt(system.diagonal + unexplained)
        F /= root[:, None]
        solve_core = cholesky_solver(F.T @ F + np.eye(F.shape[1]))
        return lambda right: (right / root - F @ solve_core((right / root) @ F)) / root


def _with_zero_sum(solve: Solver, size: int) -> Callable[[Array], tuple[Array, float]]:
    """From A⁻¹, the map from r to the x and b with Ax + b = r and Σx = 0."""
    towards_ones = solve(np.ones(size))
    total = towards_ones.sum()

    def solve_constrained(right: Array) -> tuple[Array, float]:
        multiplier = towards_ones @ right / total
        return solve(right - multiplier), multiplier

    return solve_constrained


def pivoted_cholesky(K: Array, rank: int) -> Array:
    """An F of at most `rank` columns with FFᵀ ≈ K. Pivots are drawn by what is left unexplained."""
    rng = np.random.default_rng(0)
    factor = np.zeros((rank, len(K)))
    unexplained = np.maximum(K.diagonal(), 0.0)
    negligible = 1e-12 * unexplained.sum()
    for k in range(rank):
        cumulative = np.cumsum(unexplained)
        if cumulative[-1] <= negligible:
            return factor[: max(k, 1)].T.copy()
        pivot = np.searchsorted(cumulative, rng.random() * cumulative[-1], side="right")
        factor[k] = (K[pivot] - factor[:k, pivot] @ factor[:k]) / np.sqrt(unexplained[pivot])
        unexplained = np.maximum(unexplained - factor[k] ** 2, 0.0)
    return factor.T.copy()
