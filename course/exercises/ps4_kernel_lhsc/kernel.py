"""Part 1: the RBF kernel, and what σ does."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from grader.exercises import Case, Choice, Formula, Function, Mistake, Number, call
from solutions import rbfdot
from solutions.validation import Array

PREDICTION = Choice(
    "large_sigma_practice",
    "Practice: a very large σ",
    points=0,
    options="abcd",
    answer="c",
    mistakes=[
        Mistake(
            "sigma-as-bandwidth",
            "That would be so if σ were a width. Here it multiplies the squared distance.",
            "a",
        ),
        Mistake("diagonal-forgotten", "How far is a row from itself?", "b"),
        Mistake("linear-kernel", "Can an exponential be negative, as an inner product can?", "d"),
    ],
    explanation="The diagonal is $e^0 = 1$ for every $\\sigma$, and every other entry tends to 0. "
    "So $K$ tends to the identity: each row is similar to itself alone.",
)

# Each slip is an expression in sigma and in `gap`, the differences, with features on the last axis.
SQUARED = "(gap**2).sum(axis=-1)"
SLIPS = [
    (
        "sigma-as-bandwidth",
        "You use σ as a width, as many books do. Here it multiplies the squared distance: compare "
        "your exponent with the definition.",
        0.4,
        [f"np.exp(-{SQUARED} / {width})" for width in ("(2 * sigma**2)", "sigma**2", "sigma")]
        + [f"np.exp(-{SQUARED} / (2 * sigma))"],
    ),
    (
        "distance-not-squared",
        "The exponent holds the distance itself. Which power of it does the definition use?",
        0.4,
        [f"np.exp(-sigma * np.sqrt({SQUARED}))"],
    ),
    (
        "exponent-sign",
        "Your kernel grows with the distance. Should points far apart be more similar, or less?",
        0.25,
        [f"np.exp(sigma * {SQUARED})"],
    ),
    (
        "sigma-misplaced",
        "σ should multiply the squared distance once, inside the exponential, with no other "
        "factor.",
        0.25,
        [f"np.exp(-{factor} * {SQUARED})" for factor in ("sigma**2", "sigma / 2", "1")]
        + [f"sigma * np.exp(-{SQUARED})"],
    ),
    (
        "distance-wrong",
        "That is not the squared Euclidean distance. Square each difference once, and then add "
        "them all up.",
        0,
        [
            f"np.exp(-sigma * {distance})"
            for distance in (
                "gap.sum(axis=-1) ** 2",
                "abs(gap).sum(axis=-1)",
                "abs(gap).sum(axis=-1) ** 2",
                "(gap**2).mean(axis=-1)",
                f"{SQUARED} ** 2",
                "gap.sum(axis=-1)",
                "gap[..., 0] ** 2",
            )
        ],
    ),
    (
        "exponential-missing",
        "That is the exponent, or part of it. What is still to be done to it?",
        0,
        [f"-sigma * {SQUARED}", SQUARED],
    ),
]


def _two_points(rng: np.random.Generator) -> dict[str, Any]:
    x = rng.integers(-4, 5, 2) / 2
    z = x + rng.choice([-1.5, -1, -0.5, 0.5, 1, 1.5], 2)
    return {"x": x, "z": z, "sigma": rng.choice([0.2, 0.3, 0.4, 0.6, 0.8, 1.5])}


def _by_hand(expression: str) -> Any:
    return lambda x, z, sigma: eval(
        expression, {"np": np, "gap": np.subtract(x, z), "sigma": sigma}
    )


BY_HAND = Number(
    "kernel_by_hand",
    "A kernel value by hand",
    points=3,
    given=_two_points,
    reference=lambda x, z, sigma: rbfdot(sigma)([x], [z]),
    mistakes=[Mistake(name, hint, *map(_by_hand, forms[:2])) for name, hint, _, forms in SLIPS],
    explanation="Subtract the points, square and add the two differences, multiply by $-\\sigma$ "
    "and take the exponential. No square root is needed.",
)
PRACTICE = replace(
    BY_HAND,
    id="kernel_practice",
    title="Practice: a kernel value",
    points=0,
    given={"x": [1, 2], "z": [2, 0], "sigma": 0.3},
)

HALF, SAME = "sqrt(log(2)/sigma)", "sigma/c^2"
REACH = Formula(
    "reach_formulas",
    "What σ does",
    points=4,
    variables={"sigma": (0.1, 5), "c": (0.2, 6)},
    parts=("distance", "new σ"),
    reference=lambda sigma, c: (np.sqrt(np.log(2) / sigma), sigma / c**2),
    mistakes=[
        Mistake(
            "distance-not-squared",
            "The exponent holds the square of the distance. Where does that square go when you "
            "solve?",
            ("log(2)/sigma", "sigma/c"),
            ("sqrt(log(2))/sigma", "sigma/sqrt(c)"),
        ),
        Mistake(
            "sigma-as-bandwidth",
            "You treat σ as a width. Here a larger σ makes the kernel fall faster.",
            ("sigma sqrt(2 log(2))", SAME),
            ("sigma sqrt(log(2))", SAME),
            ("sqrt(sigma log(2))", SAME),
        ),
        Mistake(
            "log-sign",
            "The log of 1/2 is negative, and so is the exponent. Follow both signs.",
            ("sqrt(log(1/2)/sigma)", SAME),
            ("-sqrt(log(2)/sigma)", SAME),
            ("log(1/2)/sigma", SAME),
        ),
        Mistake(
            "log-missing",
            "It is the kernel that equals 1/2, not its exponent. How do you undo exp?",
            ("sqrt(1/(2 sigma))", SAME),
            ("1/sqrt(sigma)", SAME),
            ("sqrt(2/sigma)", SAME),
        ),
        Mistake(
            "scaled-the-wrong-way",
            "If c is above 1 the squared distances grow. By what factor, and must σ grow or shrink "
            "to keep the exponent?",
            (HALF, "sigma c^2"),
            (HALF, "sigma c"),
        ),
        Mistake(
            "scale-ignored",
            "Multiplying the features by c changes every distance, so σ must change too.",
            (HALF, "sigma"),
        ),
        Mistake("sigma-dropped", "With c = 1 nothing changes. Does yours?", (HALF, "1/c^2")),
    ],
    variations=[("(-ln(0.5)/σ)^(1/2)", "σ c^-2"), ("sqrt(log 2)/sqrt(sigma)", "sigma/(c*c)")],
    explanation="$e^{-\\sigma r^2} = 1/2$ gives $r = \\sqrt{\\log 2/\\sigma}$. Multiplying the "
    "features by $c$ multiplies every squared distance by $c^2$, which $\\sigma/c^2$ undoes. So a "
    "value of $\\sigma$ means nothing until the features' scale is fixed.",
)


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    def points(rows: int, features: int) -> Array:
        return rng.normal(0.3, 0.7, (rows, features)).round(1)

    def sigma() -> float:
        return float(rng.choice([0.2, 0.3, 0.4, 0.6, 0.7, 1.3]))

    for rows, columns, features in ((2, 3, 2), (5, 2, 4), (1, 4, 3), (4, 3, 1)):
        A, B = points(rows, features), points(columns, features)
        yield Case("two sets of any sizes", call(A, B, sigma()))
    yield Case("square matrices", call(points(3, 3), points(3, 3), sigma()), note="A is not B")
    A = points(6, 4)
    yield Case("square matrices", call(A, A, sigma()), note="A equals B")
    left, right = (rng.permutation(rows * 2).reshape(rows, 2) % 3 for rows in (3, 4))
    for each in (sigma(), 2):
        yield Case("integer arrays", call(left - 1, right, each), note="integers")


def _broadcasting(*expressions: str) -> list[str]:
    head = "def f(A, B, sigma):\n    gap = A[:, None] - B[None]\n    "
    return [f"{head}return {each}" for each in expressions]


def _expanded(*distances: str) -> list[str]:
    head = "def f(A, B, sigma):\n    a, b = (A**2).sum(axis=1), (B**2).sum(axis=1)\n    "
    return [f"{head}return np.exp(-sigma * ({each}))" for each in distances]


RIGHT = f"np.exp(-sigma * {SQUARED})"
LOOPS = """
def f(A, B, sigma):
    K = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(B)):
            K[i, j] = np.exp(-sigma * np.linalg.norm(A[i] - B[j]) ** 2)
    return K
"""

RBF_KERNEL = Function(
    "rbf_kernel",
    "The kernel matrix",
    points=10,
    parameters=["A", "B", "sigma"],
    aspects={"two sets of any sizes": 5, "square matrices": 3, "integer arrays": 2},
    cases=_cases,
    reference=lambda A, B, sigma: rbfdot(sigma)(A, B),
    mistakes=[
        *(
            Mistake(name, hint, *_broadcasting(*forms), credit=credit)
            for name, hint, credit, forms in SLIPS
        ),
        Mistake(
            "transposed",
            "The entries are there, but rows and columns are swapped. Which argument do the rows "
            "belong to?",
            *_broadcasting(f"{RIGHT}.T"),
            credit=0.6,
        ),
        Mistake(
            "diagonal-forced",
            "Your diagonal is always 1. Is entry (i, i) a point against itself when A is not B?",
            *_broadcasting(
                f"np.where(np.eye(len(A), len(B)), 1, {RIGHT})",
                f"np.where(np.eye(len(A), len(B)) * (len(A) == len(B)), 1, {RIGHT})",
            ),
            credit=0.5,
        ),
        Mistake(
            "one-set-assumed",
            "That is right only when A and B are the same points. In general the matrix is neither "
            "square nor symmetric.",
            LOOPS.replace("len(B)", "len(A)"),
            LOOPS.replace("len(B)", "len(A)").replace("B[j]", "A[j]"),
            LOOPS.replace("K[i, j] =", "K[i, j] = K[j, i] ="),
            *_expanded("a[:, None] + a - 2 * A @ B.T"),
        ),
        Mistake(
            "cross-term",
            "Expand the square of a − b again, and look at the term with the inner product.",
            *_expanded(*(f"a[:, None] + b {term} A @ B.T" for term in ("-", "+ 2 *"))),
            credit=0.25,
        ),
        Mistake(
            "norms-misaligned",
            "The squared lengths of A's rows must vary down the matrix, and those of B's across "
            "it. Print the shape of each.",
            *_expanded(*(f"{norms} - 2 * A @ B.T" for norms in ("a + b", "a + b[:, None]"))),
        ),
        Mistake(
            "not-pairwise",
            "You need every row of A against every row of B. A − B pairs each row with only one.",
            "def f(A, B, sigma):\n    return np.exp(-sigma * ((A - B) ** 2).sum(axis=1))",
            "def f(A, B, sigma):\n    return np.exp(-sigma * np.linalg.norm(A - B) ** 2)",
        ),
        Mistake(
            "two-features-assumed",
            "That is right for two features only. The sum must run over all p of them.",
            *_broadcasting("np.exp(-sigma * (gap[..., 0] ** 2 + gap[..., 1] ** 2))"),
            *_broadcasting("np.exp(-sigma * (gap[..., :2] ** 2).sum(axis=-1))"),
        ),
        Mistake(
            "kernels-added",
            "The sum over the features belongs inside the exponential.",
            *_broadcasting("np.exp(-sigma * gap**2).sum(axis=-1)"),
        ),
        Mistake(
            "squares-subtracted",
            "Subtract the two points first, and then square each difference.",
            *_expanded("a[:, None] - b"),
        ),
        Mistake(
            "wrong-axis",
            "The sum must run over the features, and over nothing else. Which axis is that?",
            *_broadcasting(*(RIGHT.replace("-1", axis) for axis in ("0", "1", "None"))),
        ),
        Mistake(
            "integers-truncated",
            "The fractions have been cut off. An array made like A holds integers if A does.",
            LOOPS.replace("len(B)))", "len(B)), A.dtype)"),
            credit=0.6,
        ),
        Mistake(
            "argument-changed",
            "You alter A or B, perhaps with `*=` or `-=`. Make a new array instead.",
            LOOPS.replace("return", "A *= 2\n    return"),
        ),
    ],
    variations=[
        LOOPS,
        *_expanded("a[:, None] + b - 2 * A @ B.T"),
        *_broadcasting("np.exp(-sigma * gap**2).prod(axis=2).tolist()"),
        """
        from scipy.spatial.distance import cdist
        def f(A, B, sigma):
            return np.exp(-sigma * cdist(A, B) ** 2)
        """,
    ],
    explanation="`A[:, None, :] - B[None, :, :]` holds every difference, with the features on the "
    "last axis. Square, sum over that axis, multiply by $-\\sigma$ and take the exponential. For "
    "many features, $\\|a\\|^2 + \\|b\\|^2 - 2a \\cdot b$ needs less memory.",
)

EXERCISES = [PREDICTION, PRACTICE, BY_HAND, REACH, RBF_KERNEL]
