"""What the solvers accept, and what they say about the rest."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.sparse import csr_array

import solutions as s

X = np.array([[0, 1], [1, 3], [2, 2], [3, 5], [4, 4], [1, 1]])
Y = np.array([-1, -1, 1, -1, 1, 1])


def enet(x=X, y=Y, lambdas=0.1, **options):
    return s.enet_path(x, y, lambdas, **options)


def lhsc(x=X, y=Y, lambdas=0.1, kern=None, **options):
    return s.lhsc(x, y, kern or s.rbfdot(), lambdas, **options)


both = pytest.mark.parametrize("solve", [enet, lhsc])


def read_only(values):
    array = np.array(values, dtype=float)
    array.flags.writeable = False
    return array


@both
@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.float32,
        np.asfortranarray,
        read_only,
        pd.DataFrame,
        lambda values: pd.DataFrame(values, dtype="Int64"),
        lambda values: values.astype(float).repeat(2, axis=0)[::2],
    ],
)
def test_any_array_like_gives_the_same_fit(solve, convert):
    expected = solve(X.astype(float), Y.astype(float))
    fit = solve(convert(X), convert(Y))
    assert_allclose(fit.predict(convert(X)), expected.predict(X))
    assert_allclose(fit.gap, expected.gap, atol=1e-12)


@both
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"x": np.where(X == 5, np.nan, X)}, "NaN"),
        ({"x": X * 1e200}, "rescale"),
        ({"x": X * 1j}, "real numbers"),
        ({"x": csr_array(X)}, "toarray"),
        ({"x": np.ma.masked_equal(X, 5)}, "masked"),
        ({"x": pd.DataFrame({"a": list("abcdef")})}, "encode any text"),
        ({"x": pd.DataFrame({"a": [1, None] * 3, "b": Y}, dtype="Int64")}, "missing"),
        ({"x": X[:, 0]}, "reshape"),
        ({"x": X[:0]}, "non-empty"),
        ({"y": Y * np.inf}, "infinity"),
        ({"y": Y[:-1]}, "one value per row"),
        ({"lambdas": [1, -1]}, "0 or more"),
        ({"lambdas": []}, "non-empty"),
        ({"lambdas": [np.nan]}, "NaN"),
        ({"method": "sgd"}, "one of 'auto'"),
        ({"tol": 0}, "above 0"),
    ],
)
def test_bad_input_to_either_solver(solve, change, message):
    with pytest.raises(ValueError, match=message):
        solve(**change)


@pytest.mark.parametrize(
    ("solve", "change", "message"),
    [
        (enet, {"alpha": 1.5}, "at most 1"),
        (enet, {"alpha": np.nan}, "alpha must be a finite number"),
        (enet, {"max_iter": 2.5}, "whole number"),
        (lhsc, {"y": Y > 0}, "-1 and 1"),
        (lhsc, {"weights": Y > 0}, "one class"),
        (lhsc, {"weights": Y}, "non-negative"),
        (lhsc, {"weights": 0 * Y}, "not all zero"),
        (lhsc, {"maxit": 0}, "at least 1"),
        (lhsc, {"kern": s.rbfdot}, "parentheses"),
        (lhsc, {"kern": "precomputed"}, "square"),
        (lhsc, {"kern": np.dot}, "two matrices"),
        (lhsc, {"kern": lambda A, B: 1.0}, "returned shape"),
        (lhsc, {"kern": lambda A, B: np.triu(A @ B.T)}, "not symmetric"),
        (lhsc, {"kern": lambda A, B: np.tanh(A @ B.T)}, "not positive semidefinite"),
        (lhsc, {"kern": s.polydot(offset=-5)}, "not positive semidefinite"),
        (lhsc, {"kern": s.polydot(degree=500)}, "kernel matrix contains NaN or infinity"),
        (lhsc, {"x": np.zeros((10**6, 1)), "y": np.resize(Y, 10**6)}, "too big for memory"),
    ],
)
def test_bad_input_to_one_solver(solve, change, message):
    with pytest.raises(ValueError, match=message):
        solve(**change)


@both
def test_new_rows_need_the_training_columns(solve):
    frame = pd.DataFrame(X, columns=["a", "b"])
    for new in (X[:, :1], frame[["b", "a"]]):
        with pytest.raises(ValueError, match="same features in the same order"):
            solve(frame).predict(new)


def test_a_fit_does_not_change_with_the_callers_arrays():
    x, lambdas = X.astype(float), np.array([0.1])
    fit = lhsc(x, lambdas=lambdas)
    before = fit.predict(X, "link")
    x[:], lambdas[:] = 0, 0
    assert_allclose(fit.predict(X, "link"), before)
    assert fit.lambdas[0] == 0.1
