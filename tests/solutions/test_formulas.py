"""The building blocks, against hand calculations, identities and finite differences."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import solutions as s
from tests.solutions.awkward import ordinary, regression

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def test_worked_numbers():
    assert_allclose(s.soft_threshold([-0.2, 1.3, -2], 0.5), [0, 0.8, -1.5])
    assert s.enet_update(0.7, 2, 0.5) == 0
    assert s.enet_update(-1.2, 1, 0.25) == pytest.approx(-0.95 / 1.75)
    assert s.enet_update(0.8, 1, 0.5, mean_square=2) == pytest.approx(0.12)
    assert_allclose(s.lhs_loss([-1, 1, np.e]), [2, 0, -1])


@seeded
@given(st.floats(-9, 9), st.floats(0.01, 5), st.floats(0, 5), st.floats(0, 1))
def test_prox_minimises_its_definition(v, step, lam, alpha):
    tried = np.append(s.enet_prox(v, step, lam, alpha), np.linspace(-9, 9, 2001))
    values = (tried - v) ** 2 / (2 * step) + lam * (alpha * abs(tried) + (1 - alpha) * tried**2 / 2)
    assert values[0] <= values.min() + 1e-10


@seeded
@given(st.floats(-50, 50))
def test_lhs_grad_is_the_derivative(u):
    slope = (s.lhs_loss(u + 1e-6) - s.lhs_loss(u - 1e-6)) / 2e-6
    assert s.lhs_grad(u) == pytest.approx(slope, abs=1e-6)


def test_enet_gradient_and_lipschitz_constant():
    X, y = regression(ordinary, (20, 4), 0)
    w = np.arange(4.0)
    rises = [
        s.enet_objective(X, y, w + h, 0, 1) - s.enet_objective(X, y, w - h, 0, 1) for h in np.eye(4)
    ]
    assert_allclose(s.enet_gradient(X, y, w), np.array(rises) / 2)
    assert s.enet_lipschitz(X) == pytest.approx(np.linalg.eigvalsh(X.T @ X / 20)[-1])


@seeded
@given(st.integers(0, 99), st.sampled_from([0, 0.01, 1]), st.sampled_from([0, 0.5, 1]))
def test_enet_gap_bounds_the_excess_and_vanishes_at_the_optimum(seed, lam, alpha):
    X, y = regression(ordinary, (15, 4), seed)
    best = s.enet_path(X, y, lam, alpha, fit_intercept=False, method="cd").coef[:, 0]
    other = best + 0.1 * np.random.default_rng(seed).standard_normal(4)
    excess = s.enet_objective(X, y, other, lam, alpha) - s.enet_objective(X, y, best, lam, alpha)
    assert s.enet_gap(X, y, other, lam, alpha) >= excess - 1e-12 > 0
    assert s.enet_gap(X, y, best, lam, alpha) < 1e-12


@pytest.mark.parametrize(
    ("momentum", "m2"), [("none", 0), ("simple", 1 / 4), ("beck-teboulle", 0.28175352512532087)]
)
def test_fista_iterates_by_hand(momentum, m2):
    # On x²/2 with step ½ each step halves its point: 8, 4, 2, then half of 2 + m₂(2 − 4).
    found = [s.fista(lambda x: x, lambda v, step: v, [8], 0.5, k, momentum)[0] for k in range(4)]
    assert_allclose(found, [8, 4, 2, 1 - m2])


def test_restart_makes_fista_converge_linearly():
    problem = (lambda x: [1, 1e-2] * x), (lambda v, step: v), [1, 1], 1.0, 300
    assert abs(s.fista(*problem, restart=True)).max() < 1e-10 < abs(s.fista(*problem)).max()
