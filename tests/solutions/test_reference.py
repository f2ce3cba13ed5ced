"""Agreement with optima and kernel matrices that other software computed.

The Elastic Net fits solve the optimality conditions on the support that glmnet found. The LHSC
fits come from a separate Newton solver, checked with Clarabel; the matrices from R's lhsc 1.0.0.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import solutions
from solutions import enet_objective, enet_path, kernel_lhsc_objective, lhsc, lhsc_objective


def cases(name):
    loaded = json.loads((Path(__file__).parent / "data" / f"{name}.json").read_text())
    return pytest.mark.parametrize("case", loaded, ids=lambda c: c.get("name") or c["kernel"])


def kernel_of(case):
    return getattr(solutions, case["kernel"])(**case["params"])


@pytest.mark.parametrize("method", ["auto", "cd", "fista"])
@cases("enet")
def test_elastic_net(case, method):
    X, y = case["X"], case["y"]
    for expected in case["fits"]:
        fit = enet_path(X, y, expected["lambdas"], expected["alpha"], method=method)
        assert_allclose(fit.coef.T, expected["coef"], rtol=0, atol=1e-10)
        assert_allclose(fit.intercept, expected["intercept"], rtol=0, atol=1e-10)
        columns = zip(fit.coef.T, fit.lambdas, fit.intercept, strict=True)
        objectives = [enet_objective(X, y, w, lam, fit.alpha, b) for w, lam, b in columns]
        assert_allclose(objectives, expected["objective"], rtol=1e-12)


@pytest.mark.parametrize(("method", "accuracy"), [("auto", 1e-6), ("fista", 1e-4)])
@cases("lhsc")
def test_lhsc(case, method, accuracy):
    x, y = map(np.array, (case["X"], case["y"]) if "X" in case else solutions.load_bupa().scaled())
    kern = kernel_of(case)
    fit = lhsc(x, y, kern, case["lambdas"], method=method)
    assert fit.jerr == 0 and fit.gap.max() < 1e-8
    link = fit.predict(x[case["decision_rows"]], type="link")
    assert_allclose(link.T, case["decision"], rtol=0, atol=accuracy)
    assert_allclose(fit.alpha[0], case["intercept"], rtol=0, atol=accuracy)
    assert (fit.predict(x) != y[:, None]).sum(axis=0).tolist() == case["train_errors"]
    on_rows = len(fit.alpha) == len(x) + 1
    objective, design = (kernel_lhsc_objective, kern(x)) if on_rows else (lhsc_objective, x)
    found = [objective(design, y, *pair) for pair in zip(fit.alpha.T, fit.lambdas, strict=True)]
    assert_allclose(found, case["objective"], rtol=0, atol=1e-10)
    if "coef" in case:
        assert_allclose(fit.beta.T, case["coef"], rtol=0, atol=accuracy)


@cases("kernels")
def test_kernel_matrix(case):
    assert_allclose(kernel_of(case)(case["X"], case["X"]), case["K"], rtol=1e-13)
