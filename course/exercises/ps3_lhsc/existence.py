"""Part 5: when there is a minimiser, and when there is none."""

from grader.exercises import Written

EXERCISES = [
    Written(
        "why_a_minimiser",
        "Why there is a minimiser",
        points=8,
        rubric=[
            (2, "Bounds every margin by |β₀| + r‖β‖, so the loss falls at most logarithmically."),
            (2, "Says that the penalty, quadratic in ‖β‖ because λ > 0, outgrows that fall."),
            (
                2,
                "Treats the unpenalised intercept: with both labels present, some row's loss "
                "grows linearly in |β₀|, which outgrows the logarithm.",
            ),
            (
                2,
                "Concludes that F → ∞ in every direction, and so, being continuous, attains its "
                "minimum on a closed bounded set. Convexity or a lower bound alone is not enough.",
            ),
        ],
    ),
    Written(
        "when_no_minimiser",
        "When there is none",
        points=6,
        rubric=[
            (2, "One label only: sends β₀ to infinity with that sign, at no penalty, so F → −∞."),
            (2, "λ = 0 and separable data: scales a separating θ up, so every loss tends to −∞."),
            (
                2,
                "Notes that the gradient still tends to 0, so a small gradient can report success "
                "where no minimiser exists, and proposes a check of the input or a certificate.",
            ),
        ],
    ),
]
