"""Problem set 1: the Elastic Net by coordinate descent. One module for each part."""

from grader.exercises import Assignment

from ..common.regression import diabetes_data
from . import by_hand, derivation, grouping, objective, solver, threshold, written

PARTS = (objective, threshold, derivation, by_hand, solver, grouping, written)

ASSIGNMENT = Assignment(
    "Problem set 1: The Elastic Net, one weight at a time",
    [exercise for part in PARTS for exercise in part.EXERCISES],
    data={"diabetes": diabetes_data()},
    withheld=("sklearn", "scipy.optimize"),
)
