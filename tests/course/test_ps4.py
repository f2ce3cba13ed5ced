"""What the audit cannot see in problem set 4: its derivations, and the figures that it quotes."""

import numpy as np
import pytest

from course.exercises.ps4_kernel_lhsc import ASSIGNMENT
from course.exercises.ps4_kernel_lhsc.derivations import BOUND, STEPS
from course.exercises.ps4_kernel_lhsc.objective import gradient_at
from course.exercises.ps4_kernel_lhsc.problems import exact_path
from course.exercises.ps4_kernel_lhsc.solvers import EIGEN, RESTART
from course.exercises.ps4_kernel_lhsc.validation import cv_errors
from grader.exercises import edited
from solutions import kernel_lhsc_objective, lhs_grad, rbfdot

MOONS = ASSIGNMENT.data["moons"]


def error_rates(K, y, path):
    return np.mean(np.sign(path[0] + K @ path[1:]) != y[:, None], axis=0)


def random_point(seed):
    rng = np.random.default_rng(seed)
    K = rbfdot(0.3)(rng.normal(size=(12, 2)))
    return K, rng.choice([-1, 1], 12), rng.normal(size=13)


def test_the_gradient_agrees_with_finite_differences():
    K, y, theta = random_point(0)
    up, down = (
        np.array([kernel_lhsc_objective(K, y, theta + nudge, 0.3) for nudge in side * np.eye(13)])
        for side in (1e-6, -1e-6)
    )
    assert gradient_at(K, y, theta, 0.3) == pytest.approx((up - down) / 2e-6, abs=1e-7)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("lam", [1e-3, 10])
def test_a_move_lowers_the_objective_by_at_least_the_bound(seed, lam):
    K, y, theta = random_point(seed)
    d, Q = np.linalg.eigh(K)
    r = y * lhs_grad(y * (theta[0] + K @ theta[1:])) / len(y)
    h = Q.T @ (r + 2 * lam * theta[1:])
    intercept_step, steps = STEPS.reference(d, len(y), lam)
    shift, c = -intercept_step * r.sum(), -steps * h

    def bound(c):
        return shift * r.sum() + shift**2 + BOUND.reference(c, d, h, len(y), lam).sum()

    before, after = (
        kernel_lhsc_objective(K, y, each, lam) for each in (theta, theta + np.r_[shift, Q @ c])
    )
    assert after - before <= bound(c) < min(0, bound(0.99 * c), bound(1.01 * c))


def test_only_the_right_statements_hold_at_a_minimiser():
    K, y = rbfdot(10)(MOONS["X"]), MOONS["y"]
    theta, doubled = exact_path(K, y, [0.01, 0.02]).T
    alpha, margins = theta[1:], y * (theta[0] + K @ theta[1:])
    assert (margins > 1).any()
    assert (alpha * y > 0).all()
    assert (margins < 0).sum() > 1
    assert np.ptp(np.abs(alpha[margins < 0])) < 1e-6
    assert alpha.sum() == pytest.approx(0, abs=1e-6)
    assert doubled[1:] != pytest.approx(alpha / 2, rel=0.01)


@pytest.mark.parametrize(
    "source", [EIGEN, edited(EIGEN, RESTART, "k + 1")], ids=["restart", "none"]
)
def test_a_hundred_iterations_win_the_race(source):
    race, names = ASSIGNMENT.data["race"], {"np": np}
    K, y = rbfdot(race["sigma"])(MOONS["X"]), MOONS["y"]
    exec(source, names)
    theta = names["kernel_lhsc_path"](K, y, [race["lam"]], max_iter=100)[:, 0]
    assert race["counts"][-1] == 1000
    assert kernel_lhsc_objective(K, y, theta, race["lam"]) - race["minimum"] < race["excess"][-1]
    spectrum = np.linalg.eigvalsh(K)
    assert spectrum[0] < 1e-10 * spectrum[-1]


def test_the_row_weights_give_back_the_biopsies_coefficients():
    data = ASSIGNMENT.data["biopsies"]
    X = data["X"]
    alpha = exact_path(X @ X.T, data["y"], [data["lam"]])[1:, 0]
    assert X.shape == (20, 30)
    assert X.T @ alpha == pytest.approx(data["beta"], abs=1e-5)


def test_the_bupa_errors_are_as_the_notebook_says():
    data = ASSIGNMENT.data["bupa"]
    K, y = rbfdot(1)(data["X"]), data["y"]
    training = error_rates(K, y, exact_path(K, y, data["lambdas"]))
    assert training[[0, -1]].round(2).tolist() == [0.42, 0.10]
    assert data["held_out_errors"][[0, -1]].round(2).tolist() == [0.42, 0.32]


def test_a_large_sigma_fails_as_the_notebook_says():
    K, y, lambdas = rbfdot(1000)(MOONS["X"]), MOONS["y"], np.array([1e-4])
    path = exact_path(K, y, lambdas)
    (wrong,) = np.flatnonzero(y * (path[0, 0] + K @ path[1:, 0]) < 0)
    assert K[wrong, y != y[wrong]].max() > 0.9
    assert cv_errors(K, y, lambdas, MOONS["folds"]) == pytest.approx([0.39])
