"""Each plot shows the numbers of its fit."""

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import solutions as s
from tests.solutions.awkward import classification, ordinary


@pytest.fixture
def ax():
    return Figure().subplots()


def test_path_is_drawn_in_order_of_lambda(ax):
    data = s.load_diabetes().scaled()
    fit = s.enet_path(*data, [1, 0, 10])
    s.plot_path(fit, data.feature_names, ax)
    assert_allclose([line.get_ydata() for line in ax.lines], fit.coef[:, [1, 0, 2]])
    assert tuple(text.get_text() for text in ax.get_legend().texts) == data.feature_names


def test_cv_plot_marks_both_choices(ax):
    cv = s.cv_enet(*s.load_diabetes().scaled())
    curve, *marks = s.plot_cv(cv, ax).lines
    assert_allclose(np.array(curve.get_ydata(), dtype=float), cv.cvm[::-1])
    assert [mark.get_xdata()[0] for mark in marks] == [cv.lambda_min, cv.lambda_1se]


def test_boundary_lies_where_the_decision_value_is_zero(ax):
    x, y = classification(ordinary, (60, 2), 0)
    fit = s.lhsc(x, y, s.rbfdot(0.5), [0.1, 0.01])
    boundary = s.plot_boundary(fit, x, y, 0.1, ax).collections[1].get_paths()[0].vertices
    assert_allclose(fit.predict(boundary, "link")[:, 0], 0, atol=1e-3)
    with pytest.raises(ValueError, match="not fitted"):
        s.plot_boundary(fit, x, y, 0.5, ax)
