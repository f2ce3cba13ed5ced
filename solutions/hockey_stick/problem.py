"""One LHSC problem, with coefficients either on features or on the rows of a kernel matrix.

Both forms minimise Σ sᵢ V(yᵢ(b + fᵢ)) + λ‖f‖², where the shares sᵢ are positive and sum to 1.
A coefficient vector holds the intercept b first.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from solutions.hockey_stick.loss import lhs_grad, lhs_loss
from solutions.proximal import soft_threshold
from solutions.validation import EPSILON, Array


@dataclass(frozen=True)
class Stopping:
    """A λ is solved once the step is under `eps` and the duality gap under `tol`."""

    eps: float
    tol: float
    maxit: int

    def is_small(self, step: Array, coef: Array) -> bool:
        """Whether no coefficient moved by `eps`, measured against the largest if that exceeds 1."""
        return bool(np.abs(step).max() < self.eps * max(1.0, np.abs(coef).max()))


@dataclass(frozen=True)
class Solution:
    """The result at one λ."""

    coef: Array
    gap: float
    iterations: int
    converged: bool


class Problem(ABC):
    """What the solvers and the certificate need to know about either form."""

    def __init__(self, design: Array, y: Array, shares: Array) -> None:
        self.design, self.y, self.shares = design, y, shares

    def values(self, coef: Array) -> Array:
        """f at the training rows, without the intercept."""
        return self.design @ coef[1:]

    @abstractmethod
    def inner(self, first: Array, second: Array, second_values: Array) -> float:
        """The inner product of two functions whose square is the penalty."""

    @abstractmethod
    def penalty_gap(self, coef: Array, pull: Array, lam: float) -> float:
        """λ‖f − g‖², where g = Σ pullᵢ k(xᵢ, ·)/2λ is the function that the dual point implies."""

    def start(self) -> Array:
        """The optimum as λ → ∞: the intercept is the odds of the larger class, with its sign."""
        positive, negative = self.shares[self.y > 0].sum(), self.shares[self.y < 0].sum()
        coef = np.zeros(self.design.shape[1] + 1)
        coef[0] = positive / negative if positive >= negative else -negative / positive
        return coef

    def objective(self, coef: Array, lam: float) -> float:
        values = self.values(coef)
        loss = self.shares @ lhs_loss(self.y * (coef[0] + values))
        return float(loss + lam * self.inner(coef, coef, values))

    def gap(self, coef: Array, lam: float) -> float:
        """The duality gap at a = −V′(margin), with the heavier class scaled so that Σsay = 0.

        It is summed as Σ sᵢ(V(uᵢ) + aᵢuᵢ − 1 − log aᵢ) + λ‖f − g‖². No term is negative, so large
        terms never cancel.
        """
        margins = self.y * (coef[0] + self.values(coef))
        a = -lhs_grad(margins)
        positive = self.y > 0
        sums = np.bincount(positive, self.shares * a)
        a *= np.where(positive, sums.min() / sums[1], sums.min() / sums[0])
        loss_gap = self.shares @ (lhs_loss(margins) + a * margins - 1 - np.log(a))
        return max(float(loss_gap), 0.0) + self.penalty_gap(coef, self.shares * a * self.y, lam)


class FeatureProblem(Problem):
    """f = Zβ and ‖f‖² = β·β."""

    def inner(self, first: Array, second: Array, second_values: Array) -> float:
        return float(first[1:] @ second[1:])

    def penalty_gap(self, coef: Array, pull: Array, lam: float) -> float:
        gradient = 2 * lam * coef[1:] - pull @ self.design
        # What is left at the rounding level of these sums is no evidence against the fit.
        rounding = (
            32 * EPSILON * np.sqrt((self.shares @ self.design**2) * (pull**2 @ (1 / self.shares)))
        )
        excess = float(np.square(soft_threshold(gradient, rounding)).sum())
        if lam == 0:
            return np.inf if excess else 0.0
        return excess / (4 * lam)


class KernelProblem(Problem):
    """f = Kα and ‖f‖² = αᵀKα."""

    def inner(self, first: Array, second: Array, second_values: Array) -> float:
        return float(first[1:] @ second_values)

    def penalty_gap(self, coef: Array, pull: Array, lam: float) -> float:
        difference = coef[1:] - pull / (2 * lam)
        return abs(float(lam * difference @ (self.design @ difference)))
