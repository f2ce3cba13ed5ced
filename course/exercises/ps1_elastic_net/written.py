"""Part 7: the two arguments that a person marks. Their model answers are in the notebook."""

from grader.exercises import Written

UNIQUENESS = Written(
    "uniqueness_argument",
    "One minimiser",
    points=8,
    rubric=[
        (2, "The data term and the lasso term are convex for any X, with a reason for each."),
        (
            2,
            "The ridge term is strictly convex because λ(1 − α) > 0, and a convex function plus "
            "a strictly convex one is strictly convex.",
        ),
        (2, "Two different minimisers would have a strictly better midpoint: a contradiction."),
        (1, "An example with λ = 0 that has more than one minimiser."),
        (1, "An example with α = 1 and λ > 0 that has more than one minimiser."),
    ],
)

EQUAL_WEIGHTS = Written(
    "equal_weights_argument",
    "Equal weights for identical columns",
    points=8,
    rubric=[
        (2, "Swapping (or averaging) the two weights leaves Xw, and so the data term, unchanged."),
        (2, "Swapping leaves both penalties unchanged (or averaging strictly lowers their sum)."),
        (2, "Concludes that the weights are equal, from uniqueness or by contradiction."),
        (
            2,
            "For the lasso, names the step that fails, and says that every split of the same "
            "total without opposite signs is optimal, so it need not pick one column.",
        ),
    ],
)

EXERCISES = [UNIQUENESS, EQUAL_WEIGHTS]
