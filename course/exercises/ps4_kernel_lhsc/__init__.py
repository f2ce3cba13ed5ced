"""Problem set 4: the leaky hockey stick classifier with kernels."""

from grader.exercises import Assignment, Written

from . import data, derivations, kernel
from .boundary import PLOT_BOUNDARY
from .objective import KERNEL_GRADIENT, KERNEL_OBJECTIVE
from .path import PATH
from .prediction import KERNEL_SCORES
from .validation import KERNEL_CV_ERRORS

LARGE_SIGMA = Written(
    "large_sigma_explanation",
    "Why a large σ fails",
    points=5,
    rubric=[
        (
            2,
            "K is nearly the identity, so row i's score is α₀ + αᵢ: each row has a weight "
            "of its own, which a small λ lets grow until the row is classified correctly.",
        ),
        (
            2,
            "A held-out point has kernel values near 0 with every training row, so its score "
            "is about α₀ and nearly all such points get the same label.",
        ),
        (1, "Training error rewards this memorising, so σ must be chosen on held-out rows."),
    ],
)

REPRESENTER = Written(
    "representer_argument",
    "The representer argument",
    points=10,
    rubric=[
        (3, "(a) β⊥ is orthogonal to every φ(xᵢ), so no margin, and so no loss, depends on it."),
        (
            3,
            "(b) By Pythagoras the penalty is λ‖β∥‖² + λ‖β⊥‖², so dropping a nonzero β⊥ lowers the "
            "objective, strictly because λ > 0.",
        ),
        (1, "(b) No property of V is used: only that the loss depends on β through the margins."),
        (
            3,
            "(c) ‖β − β′‖² = (α − α′)ᵀK(α − α′) = 0, so β = β′ and the scores agree at "
            "every x. Agreement at the training rows alone earns 1.",
        ),
    ],
)

ASSIGNMENT = Assignment(
    "The leaky hockey stick classifier with kernels",
    [
        *kernel.EXERCISES,
        derivations.WEIGHTS_PRACTICE,
        derivations.WEIGHTS_BY_HAND,
        KERNEL_OBJECTIVE,
        derivations.GRADIENT,
        KERNEL_GRADIENT,
        derivations.MINIMISER,
        derivations.BOUND,
        derivations.STEPS,
        PATH,
        KERNEL_SCORES,
        PLOT_BOUNDARY,
        KERNEL_CV_ERRORS,
        LARGE_SIGMA,
        REPRESENTER,
    ],
    data={
        "moons": data.moons(),
        "race": data.race(),
        "biopsies": data.few_biopsies(),
        "bupa": data.bupa_with_results(),
    },
    withheld=("sklearn", "scipy.optimize"),
)
