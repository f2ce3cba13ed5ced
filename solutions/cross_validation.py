"""Choose λ by k-fold cross-validation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from solutions.elastic_net.path import EnetPath, enet_path
from solutions.hockey_stick.fit import LhscPath, lhsc
from solutions.hockey_stick.kernel_matrix import KernelLike
from solutions.validation import Array, Indices, as_count, as_matrix, as_shares, as_vector

Fit = TypeVar("Fit", EnetPath, LhscPath)


@dataclass(frozen=True, eq=False)
class CrossValidation(Generic[Fit]):
    """Held-out error along a path. Entry k belongs to `lambdas[k]`.

    Attributes:
        fit: The path fitted to all the rows.
        cvm: (L,) mean held-out error.
        cvsd: (L,) its standard error, from the spread between folds.
        foldid: Each row's fold, counted from 0.
        measure: What the error is.
        jerr: How many fits did not converge, those of the folds included.
    """

    fit: Fit
    cvm: Array
    cvsd: Array
    foldid: Indices
    measure: str
    jerr: int

    @property
    def lambdas(self) -> Array:
        return self.fit.lambdas

    @property
    def index_min(self) -> int:
        """Where `lambda_min` is in `lambdas`."""
        return self._largest_within(self.cvm.min())

    @property
    def index_1se(self) -> int:
        """Where `lambda_1se` is in `lambdas`."""
        return self._largest_within(self.cvm.min() + self.cvsd[self.index_min])

    @property
    def lambda_min(self) -> float:
        """The λ with the least error; in a tie, the largest."""
        return float(self.lambdas[self.index_min])

    @property
    def lambda_1se(self) -> float:
        """The largest λ whose error is within one standard error of the least."""
        return float(self.lambdas[self.index_1se])

    def _largest_within(self, error: float) -> int:
        return int(np.argmax(np.where(self.cvm <= error * (1 + 1e-12), self.lambdas, -1.0)))


def cv_enet(
    X: ArrayLike,
    y: ArrayLike,
    lambdas: ArrayLike | None = None,
    alpha: float = 0.5,
    *,
    nfolds: int = 5,
    foldid: ArrayLike | None = None,
    seed: int | None = 0,
    **options: Any,
) -> CrossValidation[EnetPath]:
    """Cross-validate `enet_path` by mean squared error. It gets any further `options`.

    `foldid` gives each row's fold, in place of `nfolds` random ones drawn from `seed`.
    """
    rows = as_matrix(X, "X")
    target = as_vector(y, "y", len(rows))
    folds = _folds(np.zeros(len(rows)), nfolds, foldid, seed)
    fit = enet_path(X, target, lambdas, alpha, **options)

    def errors(train: Indices, test: Indices) -> tuple[Array, int]:
        part = enet_path(rows[train], target[train], fit.lambdas, alpha, **options)
        return (part.predict(rows[test]) - target[test, None]) ** 2, part.jerr

    return _summarise(fit, errors, folds, as_shares(None, len(rows)), "Mean squared error")


def cv_lhsc(
    x: ArrayLike,
    y: ArrayLike,
    kern: KernelLike,
    lambdas: ArrayLike,
    *,
    nfolds: int = 5,
    foldid: ArrayLike | None = None,
    seed: int | None = 0,
    weights: ArrayLike | None = None,
    **options: Any,
) -> CrossValidation[LhscPath]:
    """Cross-validate `lhsc` by its weighted error rate. It gets any further `options`.

    Random folds are stratified: each holds the same share of each class.
    """
    rows = as_matrix(x, "x")
    labels, shares = as_vector(y, "y", len(rows)), as_shares(weights, len(rows))
    folds = _folds(labels + 4 * (shares == 0), nfolds, foldid, seed)
    fit = lhsc(x, labels, kern, lambdas, weights=weights, **options)

    def errors(train: Indices, test: Indices) -> tuple[Array, int]:
        if np.ptp(labels[train]) == 0:
            raise ValueError(
                "One fold holds every row of a class, which leaves one class to train on; "
                "cross-validation needs rows of each class in at least two folds."
            )
        known, new = (rows[i] if callable(kern) else rows[np.ix_(i, train)] for i in (train, test))
        part = lhsc(known, labels[train], kern, fit.lambdas, weights=shares[train], **options)
        return 1.0 * (part.predict(new) != labels[test, None]), part.jerr

    return _summarise(fit, errors, folds, shares, "Error rate")


def _folds(strata: Array, nfolds: int, foldid: ArrayLike | None, seed: int | None) -> Indices:
    """Number the given folds from 0, or deal out the shuffled rows one stratum after another."""
    n = len(strata)
    if foldid is not None:
        return np.unique(as_vector(foldid, "foldid", n), return_inverse=True)[1]
    nfolds = as_count(nfolds, "nfolds", low=2)
    if nfolds > n:
        raise ValueError(f"nfolds is {nfolds}, but there are only {n} rows; use fewer folds.")
    folds = np.empty(n, dtype=np.intp)
    folds[np.lexsort((np.random.default_rng(seed).random(n), strata))] = np.arange(n) % nfolds
    return folds


def _summarise(
    fit: Fit,
    errors: Callable[[Indices, Indices], tuple[Array, int]],
    folds: Indices,
    shares: Array,
    measure: str,
) -> CrossValidation[Fit]:
    """Average the folds' errors, each fold counting by its share of the rows' weight."""
    rows = np.flatnonzero(shares)
    used = np.unique(folds[rows])
    if len(used) < 2:
        raise ValueError("All the rows with weight are in one fold; foldid must name two or more.")
    means, sizes, jerr = [], [], fit.jerr
    for fold in used:
        train, test = rows[folds[rows] != fold], rows[folds[rows] == fold]
        row_errors, failures = errors(train, test)
        means.append(np.average(row_errors, axis=0, weights=shares[test]))
        sizes.append(shares[test].sum())
        jerr += failures
    cvm = np.average(means, axis=0, weights=sizes)
    variance = np.average((np.array(means) - cvm) ** 2, axis=0, weights=sizes)
    return CrossValidation(fit, cvm, np.sqrt(variance / (len(used) - 1)), folds, measure, jerr)
