"""Kernels. Each is called as `kern(A, B)` and returns the (len(A), len(B)) kernel matrix."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from solutions.memory import require_room
from solutions.validation import Array, as_count, as_matrix, as_number

# Matrices are filled in blocks of this many entries, so that temporaries stay in the cache.
BLOCK_ENTRIES = 2**16


class Kernel(ABC):
    """A built-in kernel. A user's own can be any function of two matrices."""

    def __call__(self, A: ArrayLike, B: ArrayLike | None = None) -> Array:
        left = as_matrix(A, "A")
        right = left if B is None else as_matrix(B, "B", left.shape[1])
        require_room(len(left), len(right))
        matrix = np.empty((len(left), len(right)))
        height = max(16, BLOCK_ENTRIES // len(right))
        for start in range(0, len(left), height):
            rows = slice(start, start + height)
            if right is left:
                matrix[rows, start:] = block = self.block(left[rows], right[start:])
                matrix[start:, rows] = block.T
            else:
                matrix[rows] = self.block(left[rows], right)
        return matrix

    @abstractmethod
    def block(self, A: Array, B: Array) -> Array:
        """The kernel's formula on checked input."""

    @property
    def always_psd(self) -> bool:
        """Whether theory makes every kernel matrix positive semidefinite."""
        return True


def squared_distances(A: Array, B: Array) -> Array:
    """‖a − b‖² for every pair of rows, accurate even for close points far from the origin."""
    if A.shape[1] <= 24:
        from scipy.spatial.distance import cdist

        return cdist(A, B, "sqeuclidean")
    # With many features ‖a‖² + ‖b‖² − 2a·b is faster, but must be redone where it cancels.
    centre = A.mean(axis=0)
    left, right = A - centre, B - centre
    norms = np.einsum("ij,ij->i", left, left)[:, None] + np.einsum("ij,ij->i", right, right)
    distances = norms - 2 * (left @ right.T)
    cancelled = distances < 1e-2 * norms
    for i in np.flatnonzero(cancelled.any(axis=1)):
        distances[i, cancelled[i]] = np.square(B[cancelled[i]] - A[i]).sum(axis=1)
    return distances


@dataclass(frozen=True)
class vanilladot(Kernel):
    """x·z"""

    def block(self, A: Array, B: Array) -> Array:
        return A @ B.T


@dataclass(frozen=True)
class KernelWithWidth(Kernel):
    """A kernel that decays with distance: the larger σ, the faster."""

    sigma: float = 1.0

    def __post_init__(self) -> None:
        as_number(self.sigma, "sigma", above=True)


class rbfdot(KernelWithWidth):
    """exp(−σ‖x − z‖²)"""

    def block(self, A: Array, B: Array) -> Array:
        return np.exp(-self.sigma * squared_distances(A, B))


class laplacedot(KernelWithWidth):
    """exp(−σ‖x − z‖)"""

    def block(self, A: Array, B: Array) -> Array:
        return np.exp(-self.sigma * np.sqrt(squared_distances(A, B)))


@dataclass(frozen=True)
class polydot(Kernel):
    """(scale x·z + offset)^degree"""

    degree: int = 1
    scale: float = 1.0
    offset: float = 1.0

    def __post_init__(self) -> None:
        as_count(self.degree, "degree")
        as_number(self.scale, "scale", low=-math.inf)
        as_number(self.offset, "offset", low=-math.inf)

    def block(self, A: Array, B: Array) -> Array:
        return (self.scale * (A @ B.T) + self.offset) ** self.degree

    @property
    def always_psd(self) -> bool:
        return self.scale >= 0 and self.offset >= 0


@dataclass(frozen=True)
class besseldot(KernelWithWidth):
    """(Γ(ν+1) (2/σr)^ν J_ν(σr))^degree, with ν the order and r = ‖x − z‖"""

    order: float = 1
    degree: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        as_number(self.order, "order")
        as_count(self.degree, "degree")

    def block(self, A: Array, B: Array) -> Array:
        from scipy.special import hyp0f1

        # The same function as ₀F₁(ν+1; −(σr)²/4), which needs no special case at r = 0.
        argument = -(self.sigma**2) * squared_distances(A, B) / 4
        return hyp0f1(self.order + 1, argument) ** self.degree

    @property
    def always_psd(self) -> bool:
        return False


@dataclass(frozen=True)
class anovadot(KernelWithWidth):
    """(Σ_d exp(−σ(x_d − z_d)²))^degree"""

    degree: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        as_count(self.degree, "degree")

    def block(self, A: Array, B: Array) -> Array:
        total = np.zeros((len(A), len(B)))
        for x, z in zip(A.T[:, :, None], B.T, strict=True):
            total += np.exp(-self.sigma * (x - z) ** 2)
        return total**self.degree


@dataclass(frozen=True)
class splinedot(Kernel):
    """Π_d (1 + xz(1+m) − (x+z)m²/2 + m³/3), with m = min(x, z). Meant for features ≥ 0."""

    def block(self, A: Array, B: Array) -> Array:
        product = np.ones((len(A), len(B)))
        for x, z in zip(A.T[:, :, None], B.T, strict=True):
            m = np.minimum(x, z)
            product *= 1 + x * z * (1 + m) - m * m * ((x + z) / 2 - m / 3)
        return product

    @property
    def always_psd(self) -> bool:
        return False


def sigest(x: ArrayLike, max_pairs: int = 500_000, seed: int | None = 0) -> float:
    """Suggest σ for `rbfdot`: the mean reciprocal of the 10% and 90% quantiles of ‖x − z‖².

    Pairs of equal rows are left out. Where there are more than `max_pairs` pairs, a random
    subset of the rows stands in for all of them.
    """
    from scipy.spatial.distance import pdist

    rows = as_matrix(x, "x")
    most_rows = math.isqrt(2 * as_count(max_pairs, "max_pairs")) + 1
    if len(rows) > most_rows:
        rows = np.random.default_rng(seed).choice(rows, most_rows, replace=False)
    distances = pdist(rows, "sqeuclidean")
    if not distances.any():
        raise ValueError("sigest needs rows that differ; pass more data or choose sigma yourself.")
    return float(np.mean(1 / np.quantile(distances[distances > 0], [0.1, 0.9])))
