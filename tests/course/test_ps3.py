"""What the audit cannot see in problem set 3: other secrets, its cost, and the figures it quotes."""

import numpy as np
import pytest
from sklearn.svm import SVC

from course.exercises.ps3_lhsc import ASSIGNMENT
from course.exercises.ps3_lhsc.applications import ERROR_RATES
from course.exercises.ps3_lhsc.gradient import gradient_at
from course.exercises.ps3_lhsc.hinge import hinge_loss
from course.exercises.ps3_lhsc.path import LHSC_PATH
from course.exercises.ps3_lhsc.path_cases import exact_path, path_cases
from course.exercises.ps3_lhsc.path_source import PATH, STEP
from course.exercises.ps3_lhsc.population import best_score
from grader.exercises import edited
from grader.student.calls import Call, invoke
from solutions import lhs_grad, lhs_loss, lhsc_objective

error_rates = ERROR_RATES.reference


@pytest.mark.parametrize("name", ["bupa", "biopsies"])
def test_the_hinge_path_is_as_good_as_libsvms(name):
    data = ASSIGNMENT.data[name]
    X, y = data["X"], data["y"]
    for lam, ours in zip(data["lambdas"], data["hinge_path"].T, strict=True):
        svm = SVC(kernel="linear", C=1 / (2 * len(y) * lam), tol=1e-6).fit(X, y)
        objectives = [
            hinge_loss(y * (theta[0] + X @ theta[1:])).mean() + lam * theta[1:] @ theta[1:]
            for theta in (ours, np.r_[svm.intercept_, svm.coef_[0]])
        ]
        assert objectives[0] == pytest.approx(objectives[1], abs=1e-5)


def test_the_bupa_plateau_is_as_the_notebook_says():
    data = ASSIGNMENT.data["bupa"]
    X, y, lambdas = data["X"], data["y"], data["lambdas"]
    path, heavy = exact_path(X, y, lambdas), lambdas > 0.099
    assert path[1:, heavy].all()
    for fits in (path, data["hinge_path"]):
        assert error_rates(X, y, fits)[heavy] == pytest.approx(145 / 345)


def test_the_lowest_test_errors_are_as_the_notebook_says():
    data = ASSIGNMENT.data["biopsies"]
    paths = exact_path(data["X"], data["y"], data["lambdas"]), data["hinge_path"]
    lowest = [error_rates(data["X_test"], data["y_test"], path).min() for path in paths]
    assert lowest == pytest.approx([3 / 189, 5 / 189])


def test_the_gradient_agrees_with_finite_differences():
    rng = np.random.default_rng(0)
    X, y, theta = rng.normal(size=(20, 3)), rng.choice([-1, 1], 20), rng.normal(size=4)
    differences = [
        (lhsc_objective(X, y, theta + nudge, 0.3) - lhsc_objective(X, y, theta - nudge, 0.3)) / 2e-6
        for nudge in 1e-6 * np.eye(4)
    ]
    assert gradient_at(X, y, theta, 0.3) == pytest.approx(differences, abs=1e-7)


@pytest.mark.parametrize("eta", [0.1, 0.45, 0.55, 0.8])
def test_the_best_score_agrees_with_a_search(eta):
    scores = np.linspace(-12, 12, 24001)
    risks = eta * lhs_loss(scores) + (1 - eta) * lhs_loss(-scores)
    assert best_score(eta) == pytest.approx(scores[risks.argmin()], abs=1e-3)


def passes_every_case(source, seed, slope=lhs_grad):
    names = {"np": np, "lhs_grad": slope}
    exec(LHSC_PATH.cell_for(source, {}), names)
    results = {}
    for case in path_cases(np.random.default_rng(seed)):
        calls = [case.calls] if isinstance(case.calls, Call) else case.calls
        for each in set(calls) - set(results):
            results[each] = invoke(names[LHSC_PATH.id], each).value
        if not case.expect.met([results[each] for each in calls]):
            return False
    return True


@pytest.mark.parametrize("seed", range(12))
def test_the_shortest_step_that_the_notebook_allows_is_right_for_any_secret(seed):
    assert passes_every_case(edited(PATH, STEP, f"0.25 * {STEP}"), seed)


def test_marking_a_right_path_takes_few_gradients():
    margins = []

    def counted(u):
        margins.append(u)
        return lhs_grad(u)

    assert passes_every_case(PATH, 0, counted)
    assert len(margins) < 1400
