"""What the audit cannot see in problem set 1: other secrets, and the notebook's own claims."""

import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet

from course.exercises.common.regression import exact_path, exact_weights
from course.exercises.ps1_elastic_net import ASSIGNMENT
from course.exercises.ps1_elastic_net.descent_cases import descent_cases
from course.exercises.ps1_elastic_net.grouping import saving, shared_weight
from grader.exercises import Close, Function
from grader.exercises.base import Setting
from grader.student.calls import invoke
from grader.student.judges.function import judge_function
from solutions import enet_objective

NOTEBOOK = Path(__file__).parents[2] / "course/source/ps1-elastic-net/ps1-elastic-net.ipynb"
FUNCTIONS = {each.id: each for each in ASSIGNMENT.exercises if isinstance(each, Function)}
HELPERS = {name: each.reference for name, each in FUNCTIONS.items() if each.reference}


def cell(name):
    cells = json.loads(NOTEBOOK.read_text(encoding="utf-8"))["cells"]
    return next("".join(each["source"]) for each in cells if each["id"] == name)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_marks_do_not_depend_on_the_secret(name, seed):
    exercise = FUNCTIONS[name]
    key = exercise.key(Setting(np.random.default_rng(seed), False, helpers=HELPERS))
    for slip in key.slips:
        for attempt in slip.results:
            assert judge_function(key, attempt.outcomes).state == "wrong", slip.name
    for answer in [cell(name), *exercise.variations]:
        names = {**exercise._namespace(), **HELPERS}
        exec(exercise.cell_for(answer, {}), names)
        outcomes = [invoke(names[name], each, draws=key.draws) for each in key.calls]
        assert judge_function(key, outcomes).state == "right", answer


def test_the_expected_weights_agree_with_scikit_learn():
    for case in descent_cases(np.random.default_rng(0)):
        X, y, lam, alpha = case.calls.args
        if isinstance(case.expect, Close) and alpha > 0:
            model = ElasticNet(lam, l1_ratio=alpha, fit_intercept=False, tol=1e-12, max_iter=9999)
            assert case.expect.expected == pytest.approx(model.fit(X, y).coef_, abs=1e-6)


def test_the_diabetes_path_is_as_the_notebook_says():
    data = ASSIGNMENT.data["diabetes"]
    names, strengths = np.array(data["names"]), np.geomspace(0.001, 3, 36)

    def growth(alpha):
        path = exact_path(data["X"], data["y"], strengths, alpha)
        return path, np.diff(np.abs(path)) > 1e-6

    path, grows = growth(0.5)
    assert grows.any(axis=1).sum() == 4
    assert grows[names == "s3"].sum() > 10
    assert list(names[(path > 0).any(axis=1) & (path < 0).any(axis=1)]) == ["s2", "s3"]
    assert growth(1)[1].any()


def test_condensed_rows_have_the_same_objective():
    names = {"np": np, "ready": lambda name: False, "load": lambda name: None}
    exec(cell("show-path"), names)
    rng = np.random.default_rng(0)
    X, y, w = rng.normal(size=(40, 3)), rng.normal(size=40), rng.normal(size=3)
    few = names["condensed"](X, y)
    assert len(few[1]) == 4
    assert enet_objective(*few, w, 0.3, 0.5) == pytest.approx(enet_objective(X, y, w, 0.3, 0.5))


def test_the_experiment_shows_what_its_question_says():
    names = {"np": np, "ready": lambda name: False}
    exec(cell("show-experiment"), names)
    rng = np.random.default_rng(1)
    samples = [names["resample"](rng) for _ in range(100)]
    lasso, net = (
        np.array([exact_weights(X, y, lam, alpha) for X, y in samples]).T
        for lam, alpha in ((0.3, 1), (0.6, 0.5))
    )
    assert lasso[:2].all(axis=0).any()
    assert np.std(lasso[0] - lasso[1]) > 3 * np.std(lasso[0] + lasso[1])
    assert np.std(lasso[0] - lasso[1]) > 3 * np.std(net[0] - net[1]) > 0.1
    assert np.mean(net[2] == 0) > 0.8


@pytest.mark.parametrize("rho", [-2.0, 0.1, 0.8])
def test_the_shared_weight_is_the_minimiser_for_identical_columns(rho):
    weights = exact_weights([[1, 1]], [rho], 1.5, 0.3)
    assert weights == pytest.approx([shared_weight(rho, 1.5, 0.3)] * 2)


def test_the_saving_is_the_fall_in_the_whole_objective():
    X, y = np.array([[1.0, 1.0], [-2.0, -2.0]]), np.array([0.3, 1.0])
    before, after = (enet_objective(X, y, np.array(w), 1.5, 0.3) for w in ([2, 0.4], [1.2, 1.2]))
    assert saving(2, 0.4, 1.5, 0.3) == pytest.approx(before - after)
