"""`enet_path` against the optimality conditions and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import ElasticNet, LinearRegression

from solutions import ConvergenceWarning, enet_objective, enet_path, lambda_max, load_diabetes
from tests.solutions import awkward
from tests.solutions.awkward import KINDS, SHAPES, UNSORTED_LAMBDAS, enet_violation, regression

every_method = pytest.mark.parametrize("method", ["auto", "cd", "fista"])


def assert_certified(X, y, fit, fit_intercept=True):
    assert fit.jerr == 0 and fit.gap.max() < 1e-7
    assert enet_violation(X, y, fit, fit_intercept) < 1e-5
    assert fit.coef.any()


@every_method
@pytest.mark.parametrize("kind", KINDS)
def test_awkward_data_is_certified(kind, method):
    lambdas = np.append(UNSORTED_LAMBDAS, 0)
    mixes = [(1, True), (0.5, False), (1e-3, True), (0, True)]
    for seed, shape in enumerate(SHAPES):
        X, y = regression(kind, shape, seed)
        # The plain methods are slower, so each shape gives them every other mix.
        for alpha, fit_intercept in mixes if method == "auto" else mixes[1 - seed % 2 :: 2]:
            fit = enet_path(X, y, lambdas, alpha, fit_intercept, method)
            assert_array_equal(fit.lambdas, lambdas)
            assert_certified(X, y, fit, fit_intercept)


@pytest.mark.parametrize("alpha", [1, 0.5, 0.01, 0])
@pytest.mark.parametrize("kind", KINDS)
def test_wide_data_through_working_sets_and_the_dual(kind, alpha):
    X, y = regression(kind, (40, 600), 1)
    assert_certified(X, y, enet_path(X, y, alpha=alpha))
    assert_certified(X, y, enet_path(X, y, 1e-7, alpha))


@pytest.mark.parametrize("kind", KINDS)
def test_tall_data_through_the_blocked_gram_matrix(kind):
    X, y = regression(kind, (5000, 120), 2)
    assert_certified(X, y, enet_path(X, y, n_lambdas=30))


@every_method
def test_matches_scikit_learn(method):
    X, y = load_diabetes()
    fit = enet_path(X, y, [0.3, 0], 0.7, method=method)
    peers = ElasticNet(0.3, l1_ratio=0.7, tol=1e-14, max_iter=10**6), LinearRegression()
    for k, peer in enumerate(peers):
        assert_allclose(fit.coef[:, k], peer.fit(X, y).coef_, atol=1e-7)
        assert_allclose(fit.predict(X)[:, k], peer.predict(X), atol=1e-6)


@every_method
def test_automatic_grid_starts_where_the_first_weight_enters(method):
    X, y = regression(awkward.far_from_zero, (30, 5), 3)
    fit = enet_path(X, y, method=method, n_lambdas=8, lambda_min_ratio=0.05)
    top = lambda_max(X, y, 0.5, fit_intercept=True)
    assert_allclose(fit.lambdas, np.geomspace(top, 0.05 * top, 8))
    assert not fit.coef[:, 0].any()
    assert enet_path(X, y, 0.999 * top, method=method).coef.any()


@every_method
def test_identical_columns_share_their_weight(method):
    x = np.array([1.0, -1.0])
    assert_allclose(enet_path(np.column_stack([x, x]), 0.8 * x, 1, method=method).coef, 0.12)


@every_method
@pytest.mark.parametrize("alpha", [0, 0.5, 1])
@pytest.mark.parametrize("shape", [(1, 1), (6, 2), (3, 80)])
def test_nothing_to_learn_gives_the_mean(shape, alpha, method):
    X, y = regression(awkward.ordinary, shape, 4)
    for features, target in (np.full(shape, 0.1), y), (X, np.full(len(y), 0.3)):
        fit = enet_path(features, target, alpha=alpha, method=method, n_lambdas=3)
        assert fit.jerr == 0 and not fit.coef.any()
        assert_allclose(fit.intercept, target.mean())


@every_method
def test_running_out_warns_keeps_every_lambda_and_reports_an_honest_gap(method):
    X, y = load_diabetes()
    lambdas = [1.0, 0.01]
    with pytest.warns(ConvergenceWarning, match="Raise max_iter"):
        fit = enet_path(X, y, lambdas, 1, method=method, max_iter=1)
    assert fit.jerr > 0 and fit.coef.shape == (10, 2) and fit.npass <= 2
    best = enet_path(X, y, lambdas, 1)
    for k, lam in enumerate(lambdas):
        found, least = (
            enet_objective(X, y, f.coef[:, k], lam, 1, f.intercept[k]) for f in (fit, best)
        )
        assert fit.gap[k] >= (found - least) / found - 1e-12


@every_method
def test_warm_starts_save_iterations(method):
    X, y = regression(awkward.ordinary, (50, 20), 5)
    path = enet_path(X, y, np.linspace(0.011, 0.01, 10), method=method)
    assert path.npass < sum(enet_path(X, y, lam, method=method).npass for lam in path.lambdas)
