"""The scikit-learn estimators."""

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import solutions as s
from solutions.estimators import ElasticNetRegressor, LHSClassifier


@pytest.mark.filterwarnings("default::UserWarning")
@parametrize_with_checks([ElasticNetRegressor(), LHSClassifier(), LHSClassifier(kern=s.rbfdot())])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_classifier_in_a_grid_search_with_text_labels():
    X, y = s.load_breast_cancer()
    pipeline = make_pipeline(StandardScaler(), LHSClassifier(1e-3))
    search = GridSearchCV(pipeline, {"lhsclassifier__kern": [None, s.rbfdot(0.02)]}, cv=3)
    assert search.fit(X, np.where(y > 0, "malignant", "benign")).best_score_ > 0.96


def test_regressor_in_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), ElasticNetRegressor())
    assert cross_val_score(pipeline, *s.load_diabetes()).mean() > 0.45
