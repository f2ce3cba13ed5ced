"""Kernel problems that are the same for every secret in all that matters, and their minimisers."""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from solutions import lhsc, rbfdot
from solutions.validation import Array

from ..common.classification import two_classes

Problem = tuple[Array, Array]


def exact_path(
    K: ArrayLike, y: ArrayLike, lambdas: ArrayLike, tol: float = 0, max_iter: int = 0
) -> Array:
    """The minimisers, whatever accuracy is asked for."""
    return _solved(*(np.asarray(each, float).tobytes() for each in (K, y, lambdas))).copy()


@lru_cache(maxsize=64)
def _solved(*arrays: bytes) -> Array:
    """Cached, since most wrong cross-validations fit the same folds."""
    K, y, lambdas = (np.frombuffer(each).copy() for each in arrays)
    return lhsc(K.reshape(len(y), len(y)), y, "precomputed", lambdas, tol=1e-12).alpha


def rbf_problem(
    rng: np.random.Generator,
    positives: int = 4,
    negatives: int = 2,
    separation: float = 0.5,
    floor: float = 0.3,
) -> Problem:
    """Eigenvalues from `floor` to about 3: far from the identity, yet quick in any coordinates."""
    while True:
        X, y = two_classes(rng, positives, negatives, 3, separation)
        K = rbfdot(0.25)(X)
        spectrum = np.linalg.eigvalsh(K)
        if spectrum[0] > floor and spectrum[-1] > 2.2:
            return K, y


def curved_problem(rng: np.random.Generator) -> Problem:
    """Two clusters with mixed labels, whose margins end just past 1, where V curves most.

    A step that ignores the size of K overshoots here. On separable rows V flattens, and it may not.
    """
    order = rng.permutation(10)
    x = (np.repeat([1, -1], 5) * rng.uniform(1.55, 1.6, 10))[order]
    y = np.array([1, 1, 1, -1, -1, -1, -1, -1, 1, 1])[order]
    # The small ridge keeps K invertible, so that a failure on singular matrices costs only once.
    return np.outer(x, x) + 1e-5 * np.eye(10), y


def one_way_problem(rng: np.random.Generator, sign: int) -> Problem:
    """For λ below 0.6, every entry of the notebook's first move has this sign.

    That move's weights are a multiple of y - cx, where c = x·y / (x·x + Nλ) lies between 1/2 and 1.
    """
    order = rng.permutation(4)
    x = (np.array([-2, 1, 1, 1]) * rng.uniform(0.97, 1.03, 4))[order]
    return np.outer(x, x) + 1e-5 * np.eye(4), sign * np.array([-1, 1, 1, 1])[order]


def singular_problem(rng: np.random.Generator) -> Problem:
    """An integer linear kernel of rank 2, with a zero row and an eigenvalue that rounds below 0."""
    while True:
        X, y = two_classes(rng, 2, 4, 2)
        X = np.rint(X).astype(int)
        K = X @ X.T
        spectrum = np.linalg.eigvalsh(K)
        awkward = spectrum[0] < 0 and not K.any(axis=1).all()
        if awkward and 2.5 < spectrum[-2] < spectrum[-1] < 9 and np.abs(K @ y).max() > 2:
            return K, y
