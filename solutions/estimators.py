"""scikit-learn estimators, each for one λ. They need the `sklearn` extra."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import Tags
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        'The estimators need scikit-learn 1.6 or later: run pip install ".[sklearn]" in a clone.'
    ) from error

from solutions.elastic_net.path import enet_path
from solutions.hockey_stick.fit import lhsc
from solutions.hockey_stick.kernel_matrix import KernelLike
from solutions.kernels import vanilladot
from solutions.validation import Array, as_number


class ElasticNetRegressor(RegressorMixin, BaseEstimator):
    """`enet_path` at one λ. scikit-learn's `alpha` is `lam` here, and its `l1_ratio` is `alpha`."""

    def __init__(
        self,
        lam: float = 0.01,
        alpha: float = 0.5,
        fit_intercept: bool = True,
        method: str = "auto",
        tol: float = 1e-8,
        max_iter: int = 10_000,
    ) -> None:
        self.lam = lam
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.method = method
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = validate_data(self, X, y, y_numeric=True)
        options = self.get_params()
        self.path_ = enet_path(X, y, as_number(options.pop("lam"), "lam"), **options)
        self.coef_, self.intercept_ = self.path_.coef[:, 0], float(self.path_.intercept[0])
        self.gap_, self.n_iter_ = float(self.path_.gap[0]), self.path_.npass
        return self

    def predict(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return self.path_.predict(validate_data(self, X, reset=False))[:, 0]


class LHSClassifier(ClassifierMixin, BaseEstimator):
    """`lhsc` at one λ, for any two labels. With no `kern` it is linear."""

    def __init__(
        self,
        lam: float = 0.01,
        kern: KernelLike | None = None,
        eps: float = 1e-5,
        maxit: int = 100_000,
        method: str = "auto",
        tol: float = 1e-8,
    ) -> None:
        self.lam = lam
        self.kern = kern
        self.eps = eps
        self.maxit = maxit
        self.method = method
        self.tol = tol

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        X, y = validate_data(self, X, y)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) > 2:
            raise ValueError(
                "Only binary classification is supported. For more classes, wrap this estimator "
                "in sklearn.multiclass.OneVsRestClassifier."
            )
        options = self.get_params(deep=False)
        kern, lam = options.pop("kern") or vanilladot(), as_number(options.pop("lam"), "lam")
        self.path_ = lhsc(X, 2 * codes - 1, kern, lam, weights=sample_weight, **options)
        self.intercept_ = self.path_.alpha[0]
        self.gap_, self.n_iter_ = float(self.path_.gap[0]), self.path_.npass
        return self

    @property
    def coef_(self) -> Array:
        """The (1, p) slopes of a linear fit."""
        if self.path_.beta is None:
            raise AttributeError("Only a linear fit has coef_; see path_.alpha for a kernel fit.")
        return self.path_.beta.T

    def decision_function(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        return self.path_.predict(validate_data(self, X, reset=False), type="link")[:, 0]

    def predict(self, X: ArrayLike) -> Any:
        is_second = self.decision_function(X) > 0
        return self.classes_[is_second.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.pairwise = self.kern == "precomputed"
        return tags
