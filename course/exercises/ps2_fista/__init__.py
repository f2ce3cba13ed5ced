"""Problem set 2: proximal gradient steps, FISTA, a certified stop and the Elastic Net path."""

import numpy as np

from grader.exercises import Assignment

from ..common.regression import diabetes_data, exact_path, exact_weights
from . import (
    by_hand,
    certificate,
    data_term,
    iterations,
    path,
    penalty,
    prox_function,
    rates,
    residual,
    selection,
    written,
)

DIABETES = diabetes_data()
GRID = np.geomspace(2, 1e-3, 30)
MIX, SMALL_LAMBDA = 0.5, 1e-3

ASSIGNMENT = Assignment(
    title="Problem set 2: FISTA",
    exercises=[
        *data_term.EXERCISES,
        *penalty.EXERCISES,
        *prox_function.EXERCISES,
        *by_hand.EXERCISES,
        *iterations.EXERCISES,
        *rates.EXERCISES,
        *certificate.EXERCISES,
        *residual.EXERCISES,
        *path.EXERCISES,
        *selection.EXERCISES,
        *written.EXERCISES,
    ],
    data={
        "diabetes": DIABETES,
        "cd_fits": {
            "alpha": MIX,
            "lam": SMALL_LAMBDA,
            "w": exact_weights(DIABETES["X"], DIABETES["y"], SMALL_LAMBDA, MIX),
            "lambdas": GRID,
            "path": exact_path(DIABETES["X"], DIABETES["y"], GRID, MIX),
        },
    },
    withheld=("sklearn", "scipy.optimize"),
)
