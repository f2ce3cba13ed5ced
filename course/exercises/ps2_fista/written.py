"""Part 5: the two arguments that a person marks."""

from grader.exercises import Written

EXERCISES = [
    Written(
        "why_fixed_point",
        "Why a fixed point is a minimiser",
        points=8,
        rubric=[
            (3, "Writes the prox's own optimality condition: 0 ∈ (u − v)/s + ∂h(u)."),
            (2, "Puts in u = w and v = w − s∇f(w), and reaches 0 ∈ ∇f(w) + ∂h(w)."),
            (2, "Uses convexity to conclude that w is a global minimiser of J."),
            (1, "Says that s cancels: it affects whether and how fast we arrive, not where."),
        ],
    ),
    Written(
        "why_objective_rises",
        "Why FISTA's objective can rise",
        points=8,
        rubric=[
            (2, "ISTA steps from the last iterate, so the inequality says that J cannot rise."),
            (
                3,
                "FISTA's step only improves on the extrapolated point, which can overshoot and "
                "be worse than the last iterate.",
            ),
            (1, "The bound is a falling ceiling on J, not a comparison of one step with the next."),
            (
                2,
                "A rise signals overshoot, not arrival, so that rule stops too soon; offers a "
                "better response, such as restarting the momentum and stopping on the residual.",
            ),
        ],
    ),
]
