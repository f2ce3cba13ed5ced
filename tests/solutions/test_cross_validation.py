"""Cross-validation against scikit-learn's, and against its definition."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import ElasticNetCV
from sklearn.model_selection import PredefinedSplit, cross_val_score

import solutions as s
from solutions.estimators import LHSClassifier
from tests.solutions.awkward import classification, ordinary, regression

LAMBDAS = [0.01, 100, 1e-4, 0.3]


def test_cv_enet_matches_scikit_learn():
    X, y = regression(ordinary, (60, 15), 0)
    cv = s.cv_enet(X, y, n_lambdas=20)
    peer = ElasticNetCV(alphas=cv.lambdas, cv=PredefinedSplit(cv.foldid), tol=1e-12).fit(X, y)
    mean, error = peer.mse_path_.mean(axis=1), peer.mse_path_.std(axis=1, ddof=1) / np.sqrt(5)
    assert_allclose(cv.cvm, mean, rtol=1e-7)
    assert_allclose(cv.cvsd, error, rtol=1e-6)
    assert cv.lambda_min == peer.alpha_
    assert cv.lambda_1se == cv.lambdas[mean <= (mean + error)[mean.argmin()]].max() > cv.lambda_min


def test_cv_lhsc_is_stratified_and_matches_cross_val_score():
    x, y = classification(ordinary, (50, 3), 1, 0.2)
    cv = s.cv_lhsc(x, y, s.rbfdot(0.2), LAMBDAS)
    assert_array_equal(np.bincount(cv.foldid[y == 1]), [2] * 5)
    folds = PredefinedSplit(cv.foldid)
    scores = [cross_val_score(LHSClassifier(lam, s.rbfdot(0.2)), x, y, cv=folds) for lam in LAMBDAS]
    assert_allclose(cv.cvm, 1 - np.mean(scores, axis=1))
    assert_allclose(s.cv_lhsc(s.rbfdot(0.2)(x), y, "precomputed", LAMBDAS).cvm, cv.cvm)


def test_weights_act_as_repeated_rows():
    x, y = classification(ordinary, (40, 3), 2, 0.3)
    counts = np.arange(40) % 3
    cv = s.cv_lhsc(x, y, s.vanilladot(), LAMBDAS, weights=counts)
    x, y, foldid = (values.repeat(counts, axis=0) for values in (x, y, cv.foldid))
    assert_allclose(cv.cvm, s.cv_lhsc(x, y, s.vanilladot(), LAMBDAS, foldid=foldid).cvm)


def test_a_tie_goes_to_the_largest_lambda():
    x, y = classification(ordinary, (30, 2), 3, 0.2)
    assert s.cv_lhsc(x, y, s.vanilladot(), [100, 1000, 500]).lambda_min == 1000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"nfolds": 1}, "at least 2"),
        ({"nfolds": 11}, "fewer folds"),
        ({"foldid": [0] * 10}, "two or more"),
        ({}, "at least two folds"),
    ],
)
def test_impossible_folds(options, message):
    with pytest.raises(ValueError, match=message):
        s.cv_lhsc(*classification(ordinary, (10, 2), 4, 0.1), s.vanilladot(), 1, **options)
