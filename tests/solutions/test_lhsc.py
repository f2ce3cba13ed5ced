"""`lhsc` against a duality gap computed from the definitions."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize

from solutions import (
    lhsc,
    lhsc_objective,
    load_breast_cancer,
    load_bupa,
    polydot,
    rbfdot,
    vanilladot,
)
from tests.solutions.awkward import (
    KINDS,
    SHAPES,
    UNSORTED_LAMBDAS,
    classification,
    lhsc_gaps,
    ordinary,
)

every_method = pytest.mark.parametrize("method", ["auto", "fista"])
both_forms = pytest.mark.parametrize("kern", [vanilladot(), rbfdot(0.3)], ids=repr)


def assert_certified(x, y, fit):
    assert fit.jerr == 0 and fit.gap.max() < 1e-8
    linear = fit.beta is not None
    design = x if linear else fit.info["kern"](x, x)
    coef = np.vstack([fit.alpha[0], fit.beta]) if linear else fit.alpha
    assert lhsc_gaps(design, y, coef, fit.lambdas, fit.info.get("wt"), linear).max() < 1e-8


@every_method
@both_forms
@pytest.mark.parametrize("kind", KINDS)
def test_awkward_data_is_certified(kind, kern, method, monkeypatch):
    # The hardest cases reach Newton's method either way; this spares the wait.
    monkeypatch.setattr("solutions.hockey_stick.routes.FISTA_PATIENCE", 2000)
    for seed, shape in enumerate(SHAPES):
        x, y = classification(
            kind, shape, seed, positive_share=[0.5, 0.04][(seed + KINDS.index(kind)) % 2]
        )
        fit = lhsc(x, y, kern, UNSORTED_LAMBDAS, method=method)
        assert_array_equal(fit.lambdas, UNSORTED_LAMBDAS)
        assert_certified(x, y, fit)


@pytest.mark.parametrize(
    ("shape", "kern", "share"),
    [
        ((700, 2), rbfdot(1), 0.5),
        ((700, 8), rbfdot(0.2), 0.01),
        ((500, 3), polydot(2), 0.3),
        ((500, 200), vanilladot(), 0.4),
        ((250, 600), vanilladot(), 0.4),
    ],
)
def test_larger_problems_through_conjugate_gradients(shape, kern, share):
    x, y = classification(ordinary, shape, 1, share)
    assert_certified(x, y, lhsc(x, y, kern, UNSORTED_LAMBDAS))


@every_method
def test_unscaled_real_data(method):
    x, y = load_breast_cancer()
    assert_certified(x, y, lhsc(x, y, vanilladot(), [1, 1e-4], method=method))


@every_method
@both_forms
@pytest.mark.parametrize("shape", [(30, 3), (12, 40)])
def test_whole_weights_act_as_repeated_rows(shape, kern, method):
    x, y = classification(ordinary, shape, 2, 0.3)
    counts = np.arange(len(y)) % 4
    fit = lhsc(x, y, kern, [0.1, 0.001], weights=7 * counts, method=method)
    repeated = lhsc(x.repeat(counts, axis=0), y.repeat(counts), kern, fit.lambdas)
    assert_certified(x, y, fit)
    assert_allclose(fit.predict(x, "link"), repeated.predict(x, "link"), atol=1e-3)
    assert_allclose(fit.info["wt"], counts / counts.mean())


@every_method
@pytest.mark.parametrize("kind", KINDS)
def test_wide_linear_fit_has_row_coefficients_that_give_beta(kind, method):
    x, y = classification(kind, (10, 30), 3, 0.3)
    fit = lhsc(x, y, vanilladot(), [1, 0.01], method=method)
    assert fit.alpha.shape == (11, 2)
    assert_allclose(x.T @ fit.alpha[1:], fit.beta, atol=1e-6 * np.abs(fit.beta).max())


@every_method
def test_own_and_precomputed_kernels_agree_with_the_built_in_one(method):
    x, y = classification(ordinary, (30, 2), 4, 0.4)

    def own(A, B):
        return np.exp(-np.square(A[:, None] - B).sum(axis=2))

    def link(train, kern, new):
        return lhsc(train, y, kern, [0.1, 0.01], method=method).predict(new, "link")

    expected = link(x, rbfdot(1), x + 0.3)
    assert_allclose(link(x, own, x + 0.3), expected, atol=1e-6)
    assert_allclose(link(own(x, x), "precomputed", own(x + 0.3, x)), expected, atol=1e-6)


@every_method
def test_lambda_zero_on_overlapping_classes(method):
    x, y = load_bupa().scaled()
    fit = lhsc(np.column_stack([x, x[:, 0]]), y, vanilladot(), [0, 1], method=method)
    peer = minimize(lambda coef: lhsc_objective(x, y, coef, 0), np.zeros(7), tol=1e-10)
    assert fit.jerr == 0
    assert_allclose(
        fit.predict(np.c_[x, x[:, 0]], "link")[:, 0], peer.x[0] + x @ peer.x[1:], atol=1e-4
    )


@every_method
@both_forms
def test_a_loose_eps_does_not_stop_an_uncertified_fit(kern, method):
    x, y = classification(ordinary, (40, 3), 5)
    assert_certified(x, y, lhsc(x, y, kern, [1e-4], eps=1e3, method=method))


@every_method
@both_forms
def test_tol_tightens_the_gap(kern, method):
    x, y = classification(ordinary, (20, 3), 6, 0.3)
    assert lhsc(x, y, kern, [1, 0.01], method=method, tol=1e-14).gap.max() <= 1e-14


@every_method
@both_forms
def test_identical_rows_give_the_class_odds(kern, method):
    fit = lhsc(np.ones((4, 2)), [1, 1, 1, -1], kern, [1, 1e-7], method=method)
    assert_allclose(fit.predict([[1, 1]], "link"), 3, rtol=1e-6)


def test_result_records_its_settings():
    x, y = classification(ordinary, (20, 3), 7)
    fit = lhsc(x, y, rbfdot(2), 0.1, eps=1e-6, maxit=1e4)
    assert fit.info == {"eps": 1e-6, "maxit": 10_000, "kern": rbfdot(2)}
    assert "rbfdot(sigma=2)" in fit.call and fit.npass > 0


def test_fista_factorises_once_for_the_whole_path(monkeypatch):
    calls, eigh = [], np.linalg.eigh
    monkeypatch.setattr(np.linalg, "eigh", lambda matrix: calls.append(1) or eigh(matrix))
    monkeypatch.delattr("solutions.hockey_stick.routes.newton_solve")
    x, y = classification(ordinary, (40, 3), 8)
    assert_certified(x, y, lhsc(x, y, rbfdot(1), UNSORTED_LAMBDAS, method="fista"))
    assert len(calls) == 1


def test_peak_memory_is_under_two_and_a_half_kernel_matrices():
    x, y = classification(ordinary, (1200, 6), 9)
    lhsc(x[:50], y[:50], rbfdot(1), 1)  # so that imports are not counted
    tracemalloc.start()
    try:
        lhsc(x, y, rbfdot(1), UNSORTED_LAMBDAS)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2.5 * 8 * len(x) ** 2
