"""One LHSC problem, with coefficients either on features or on the rows of a kernel matrix.

Both forms minimise Σ sᵢ V(yᵢ(b + fᵢ)) + λ‖f‖², where the shares sᵢ are positive and sum to 1.
A coefficient vector holds the intercept b first.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from solutions.arrays import symmetric_product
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
    """What the solvers and the certificate need to know about either form.

    Methods that take `values` compute them from the coefficients if they are not given.
    """

    def __init__(self, design: Array, y: Array, shares: Array) -> None:
        self.design, self.y, self.shares = design, y, shares

    @abstractmethod
    def values(self, coef: Array) -> Array:
        """f at the training rows, without the intercept."""

    @abstractmethod
    def inner(self, first: Array, second: Array, second_values: Array) -> float:
        """The inner product of two functions whose square is the penalty."""

    @abstractmethod
    def penalty_gap(self, coef: Array, pull: Array, lam: float) -> float:
        """λ‖f − g‖², where g = Σ pullᵢ k(xᵢ, ·)/2λ is the function that the dual point implies."""

    @abstractmethod
    def spread(self) -> float:
        """The mean of k(x, x). At a λ above this the fit is close to `start`."""

    def start(self) -> Array:
        """The optimum as λ → ∞: the intercept is the larger class's odds, with its sign."""
        positive, negative = self.shares[self.y > 0].sum(), self.shares[self.y < 0].sum()
        coef = np.zeros(self.design.shape[1] + 1)
        if abs(positive - negative) > 1e-13:  # in a tie all of [−1, 1] is optimal, and 0 is fair
            coef[0] = positive / negative if positive > negative else -negative / positive
        return coef

    def margins(self, coef: Array, values: Array | None = None) -> Array:
        return self.y * (coef[0] + (self.values(coef) if values is None else values))

    def pull(self, margins: Array) -> Array:
        """Minus the gradient of the loss in the decision values: s∘a∘y with a = −V′."""
        return -self.shares * self.y * lhs_grad(margins)

    def objective(self, coef: Array, lam: float, values: Array | None = None) -> float:
        values = self.values(coef) if values is None else values
        loss = self.shares @ lhs_loss(self.margins(coef, values))
        return float(loss + lam * self.inner(coef, coef, values))

    def dual_point(self, margins: Array) -> Array:
        """a = −V′(margin), with the heavier class scaled down so that Σ s∘a∘y = 0."""
        a = -lhs_grad(margins)
        positive = self.y > 0
        sums = np.bincount(positive, self.shares * a)
        return a * np.where(positive, sums.min() / sums[1], sums.min() / sums[0])

    def gap(self, coef: Array, lam: float, values: Array | None = None) -> float:
        """The duality gap, as Σ sᵢ(V(uᵢ) + aᵢuᵢ − 1 − log aᵢ) + λ‖f − g‖².

        No term is negative, so large terms never cancel.
        """
        margins = self.margins(coef, values)
        a = self.dual_point(margins)
        loss_gap = self.shares @ (lhs_loss(margins) + a * margins - 1 - np.log(a))
        return max(float(loss_gap), 0.0) + self.penalty_gap(coef, self.shares * a * self.y, lam)


class FeatureProblem(Problem):
    """f = Zβ and ‖f‖² = β·β."""

    @cached_property
    def mean_square(self) -> Array:
        return self.shares @ self.design**2

    def values(self, coef: Array) -> Array:
        return self.design @ coef[1:]

    def inner(self, first: Array, second: Array, second_values: Array) -> float:
        return float(first[1:] @ second[1:])

    def penalty_gap(self, coef: Array, pull: Array, lam: float) -> float:
        gradient = 2 * lam * coef[1:] - pull @ self.design
        # What is left at the rounding level of these sums is no evidence against the fit.
        rounding = 64 * EPSILON * np.sqrt(self.mean_square * (pull @ (pull / self.shares)))
        excess = float(np.square(soft_threshold(gradient, rounding)).sum())
        if lam == 0:
            return np.inf if excess else 0.0
        return excess / (4 * float(lam))

    def spread(self) -> float:
        return float(self.mean_square.sum())


class KernelProblem(Problem):
    """f = Kα and ‖f‖² = αᵀKα."""

    def values(self, coef: Array) -> Array:
        return symmetric_product(self.design, coef[1:])

    def inner(self, first: Array, second: Array, second_values: Array) -> float:
        return float(first[1:] @ second_values)

    def penalty_gap(self, coef: Array, pull: Array, lam: float) -> float:
        difference = coef[1:] - pull / (2 * lam)
        distance = abs(difference @ symmetric_product(self.design, difference))
        # K's own rounding leaves αᵀKα uncertain by about this much, which no step can remove.
        uncertainty = EPSILON * (coef[1:] ** 2 @ np.abs(self.design.diagonal()))
        return float(lam * (distance + uncertainty))

    def spread(self) -> float:
        return float(self.shares @ np.abs(self.design.diagonal()))
