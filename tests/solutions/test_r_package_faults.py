"""One test for each fault of version 1.0.0 of the R package lhsc."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import solutions as s
from tests.solutions.awkward import classification, lhsc_gaps, ordinary

pytestmark = pytest.mark.parametrize("method", ["auto", "fista"])
GRID = np.logspace(3, -3, 10)


def test_does_not_stop_short_on_a_small_step(method):
    x, y = classification(ordinary, (20, 50), 0, 0.35)
    fit = s.lhsc(x, y, s.vanilladot(), GRID, eps=0.1, method=method)
    assert lhsc_gaps(x @ x.T, y, fit.alpha, GRID).max() < 1e-8


def test_is_accelerated(method):
    # Without momentum the count grows with the condition number, to some 10⁵ here.
    fit = s.lhsc(*s.load_bupa().scaled(), s.rbfdot(1), 1e-6, method=method)
    assert fit.jerr == 0 and fit.npass < 5000


@pytest.mark.parametrize("kern", [s.vanilladot(), s.rbfdot(1)], ids=repr)
def test_running_out_of_iterations_drops_no_lambda(kern, method):
    x, y = s.load_bupa().scaled()
    with pytest.warns(s.ConvergenceWarning, match="Raise maxit"):
        fit = s.lhsc(x, y, kern, GRID, maxit=2, method=method)
    assert fit.jerr > 0 and fit.npass <= 20 and fit.predict(x).shape == (345, 10)
    design, linear = (kern(x), False) if fit.beta is None else (x, True)
    assert_allclose(fit.gap, lhsc_gaps(design, y, fit.alpha, GRID, linear=linear), atol=1e-10)


@pytest.mark.parametrize(
    ("x", "y", "kern", "lam", "cause"),
    [
        ([[0], [1]], [1, 1], s.vanilladot(), 1, "one class"),
        ([[0], [1], [2]], [-1, 1, 1], s.vanilladot(), 0, "separable"),
        ([[0], [0], [1]], [-1, 1, 1], s.vanilladot(), 0, "separable"),
        ([[0], [1], [2]], [1, -1, 1], s.rbfdot(), 0, "separable"),
        (*s.load_bupa().scaled(), s.splinedot(), 1, "not positive semidefinite"),
        (*s.load_bupa().scaled(), s.besseldot(), 1, "not positive semidefinite"),
    ],
)
def test_unbounded_problems_are_refused(x, y, kern, lam, cause, method):
    with pytest.raises(ValueError, match=f"{cause}.*unbounded"):
        s.lhsc(x, y, kern, [1, lam], method=method)


@pytest.mark.parametrize("shape", [(8, 8), (20, 1)], ids=["N = p", "p = 1"])
def test_predicts_from_beta(shape, method):
    x, y = classification(ordinary, shape, 1, 0.3)
    fit = s.lhsc(x, y, s.vanilladot(), GRID, method=method)
    assert lhsc_gaps(x, y, fit.alpha, GRID, linear=True).max() < 1e-8
    assert_allclose(fit.predict(x + 1, "link"), fit.alpha[0] + (x + 1) @ fit.alpha[1:])


@pytest.mark.parametrize("kern", [s.anovadot(), s.splinedot()], ids=repr)
def test_predicts_several_lambdas_as_it_does_each_alone(kern, method):
    x, y = classification(ordinary, (20, 2), 2, 0.3)
    x, lambdas = np.abs(x), [1, 0.1, 0.01]
    alone = [s.lhsc(x, y, kern, lam).predict(x[:5] / 2, "link") for lam in lambdas]
    together = s.lhsc(x, y, kern, lambdas, method=method).predict(x[:5] / 2, "link")
    assert_allclose(together, np.hstack(alone), atol=1e-4)


def test_cross_validates_one_lambda(method):
    cv = s.cv_lhsc(*classification(ordinary, (40, 2), 3), s.vanilladot(), 0.1, method=method)
    assert cv.lambda_min == cv.lambda_1se == 0.1 and cv.cvm.shape == (1,) and cv.cvm[0] < 0.4
