"""The leaky hockey stick loss and its derivative, as exercises."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.exercises import Case, Function, Mistake, call, edited
from solutions import lhs_grad, lhs_loss

ASPECTS = {"single numbers": 2, "arrays": 3, "integers": 1}


def _margins(rng: np.random.Generator) -> list[float]:
    """Negative, between 0 and 1, and above 1: one of each close to a boundary, and one far."""
    ranges = [(-3, -1.1), (0.2, 0.7), (2.1, 6), (-0.9, -0.1), (0.9, 0.99), (1.1, 1.3)]
    ranges += [(-900, -200), (2000, 9000)]
    return [round(rng.uniform(low, high), 2) for low, high in ranges]


def _cases(rng: np.random.Generator) -> Iterator[Case]:
    for u in (*_margins(rng), 1.0):
        yield Case("single numbers", call(u))
    yield Case("single numbers", call(np.array(_margins(rng)[2])), note="a 0-d array")
    yield Case("arrays", call(np.array([*_margins(rng)[:4], 0, 1])))
    yield Case("arrays", call(np.array(_margins(rng)[::-1]).reshape(2, 4)))
    low, high = int(rng.integers(-6, 0)), int(rng.integers(3, 10))
    yield Case("integers", call(np.array([low, 0, 1, 2, high])), note="an array of integers")
    for whole in (low, high, 0):
        yield Case("integers", call(whole), note="an integer")


def _returning(*expressions: str) -> list[str]:
    return [f"def f(u):\n    u = np.asarray(u, float)\n    return {each}" for each in expressions]


def _ways_of_writing(below: str, above: str) -> dict[str, str]:
    """Right answers, from the expressions in u that hold up to 1 and above it."""
    return {
        "where": _returning(f"np.where(u <= 1, {below}, {above})")[0],
        "masks": f"""
            def f(u):
                u = np.asarray(u, dtype=float)
                out = np.zeros_like(u)
                low, high = u <= 1, u > 1
                out[low] = {below.replace("u", "u[low]")}
                out[high] = {above.replace("u", "u[high]")}
                return out
            """,
        "loop": f"""
            def one(u):
                if u <= 1:
                    return {below}
                return {above}
            def f(u):
                return np.reshape([one(each) for each in np.ravel(u)], np.shape(u))
            """,
        "vectorised": f"""
            def f(u):
                return np.vectorize(lambda u: {below} if u < 1 else {above}, otypes=[float])(u)
            """,
        "piecewise": f"""
            def f(u):
                u = np.asarray(u, dtype=float)
                print(u)
                return np.piecewise(u, [u > 1], [lambda u: {above}, lambda u: {below}])
            """,
    }


def _numpy_mistakes(below: str, above: str) -> list[Mistake]:
    """The slips that any elementwise function in two pieces invites."""
    ways = _ways_of_writing(below, above)
    masked = f"(u <= 1) * ({below}) + (u > 1) * ({above})"
    return [
        Mistake(
            "numbers-only",
            "That works for one number only: `if`, `max` and the `math` module cannot take a "
            "whole array. Which numpy functions choose entry by entry?",
            f"def f(u):\n    return {below} if u <= 1 else {above}",
            f"def f(u):\n    return np.where(float(u) <= 1, {below}, {above})",
        ),
        Mistake(
            "arrays-only",
            "A single number has no shape or length, and cannot be indexed. Turn u into an array "
            "first. Arithmetic turns a 0-d array back into a number, so make an array that you "
            "will fill with np.zeros or np.full.",
            edited(ways["masks"], "np.zeros_like(u)", "0 * u"),
            edited(ways["masks"], "np.asarray(u, dtype=float)", "u.astype(float)"),
            edited(ways["masks"], "np.asarray(u, dtype=float)", "u * 1.0"),
            edited(ways["loop"], "np.ravel(u)", "u"),
        ),
        Mistake(
            "flattened",
            "The result must have the shape of u, also when u has two dimensions.",
            edited(ways["loop"], "np.shape(u)", "-1"),
            edited(ways["loop"], "np.ravel(u)", "np.atleast_1d(u)"),
            credit=0.6,
        ),
        Mistake(
            "integers-truncated",
            "The fractions have been cut off. An array made like u, by np.reciprocal, or by "
            "np.vectorize from a first result that is an integer, can hold integers only.",
            edited(ways["masks"], ", dtype=float", ""),
            edited(ways["vectorised"], ", otypes=[float]", ""),
            credit=0.6,
        ),
        Mistake(
            "argument-changed",
            "You write the result into u itself, and np.asarray makes no copy. Fill a new array.",
            edited(ways["masks"], "np.zeros_like(u)", "u"),
        ),
        Mistake(
            "switch-misplaced",
            "Your two pieces meet at the wrong margin. Compare your condition with the "
            "definition of V.",
            *_returning(*(f"np.where(u <= {knee}, {below}, {above})" for knee in (-1, 2))),
        ),
        Mistake(
            "nan-from-mask",
            "Multiplying by a mask does not switch a piece off: 0 times NaN or infinity is NaN. "
            "Select between the pieces, or keep such margins away from the curved one.",
            *_returning(masked, *([masked.replace("log(u)", "log(abs(u))")] * ("log" in above))),
            credit=0.5,
        ),
        Mistake(
            "switch-at-zero",
            "Your two pieces meet at the wrong margin. Which piece does u = 0.5 belong to?",
            *_returning(*(f"np.where(u {sign} 0, {below}, {above})" for sign in ("<=", "<"))),
            credit=0.25,
        ),
        Mistake(
            "pieces-swapped",
            "Each piece is on the other's side of 1. Which way round is your condition?",
            *_returning(f"np.where(u > 1, {below}, {above})"),
        ),
        Mistake(
            "one-piece-only",
            "Your values follow one piece throughout. The choice should depend on where u lies, "
            "not on which piece is the larger.",
            *_returning(f"{below} + 0 * u", above),
        ),
        Mistake(
            "sign-ignored",
            "A negative margin is treated like a positive one, but it is a wrong prediction. "
            "Which piece does u = −2 belong to?",
            *_returning(
                f"np.where(abs(u) <= 1, {below}, {above})".replace("log(u", "log(abs(u)"),
                f"np.where(u <= 1, {below}, {above})".replace("u", "abs(u)"),
            ),
        ),
        Mistake(
            "not-elementwise",
            "An array should give an array, with one entry for each margin. Look for a mean, a "
            "sum, or np.max where np.maximum was meant.",
            *_returning(
                *(f"np.where(u <= 1, {below}, {above}).{how}()" for how in ("mean", "sum"))
            ),
        ),
    ]


def _exercise(name: str, title: str, below: str, above: str, **rest: Any) -> Function:
    return Function(
        name,
        title,
        points=6,
        parameters=["u"],
        aspects=ASPECTS,
        cases=_cases,
        mistakes=[*rest.pop("mistakes"), *_numpy_mistakes(below, above)],
        variations=[*rest.pop("variations"), *_ways_of_writing(below, above).values()],
        **rest,
    )


def follows_the_logarithm(got: np.ndarray, expected: np.ndarray, arguments: dict[str, Any]) -> Any:
    """Where u is not positive, the value depends on the floor that was put under it."""
    u = np.asarray(arguments["u"], float)
    return np.where(u > 0, np.isclose(got, -np.log(u)), got > np.maximum(9, -u)).all()


LHS_LOSS = _exercise(
    "lhs_loss",
    "The loss in code",
    "1 - u",
    "-np.log(u)",
    reference=lhs_loss,
    mistakes=[
        Mistake(
            "plain-hinge",
            "That is the hinge loss, which stops at 0. What does V do once the margin passes 1?",
            *_returning("np.maximum(1 - u, 0)"),
            credit=0.25,
        ),
        Mistake(
            "log-sign",
            "Your loss rises again beyond u = 1, so it punishes a confident right answer. Check "
            "the sign of the curved piece.",
            *_returning("np.where(u <= 1, 1 - u, np.log(u))"),
            credit=0.25,
        ),
        Mistake(
            "log-base",
            "The curved piece is off by a constant factor. Which base does log have in this "
            "course, and which numpy function is that?",
            *_returning(*(f"np.where(u <= 1, 1 - u, -np.log{base}(u))" for base in (2, 10))),
            credit=0.5,
        ),
        Mistake(
            "curve-shifted",
            "Your two pieces do not meet at u = 1. What should the curved one be worth there?",
            *_returning(
                "np.where(u <= 1, 1 - u, 1 - np.log(u))", "np.where(u <= 1, 1 - u, -np.log1p(u))"
            ),
            credit=0.25,
        ),
        Mistake(
            "straight-piece",
            "The curved piece is right and the straight one is not. A wrong prediction should "
            "cost more than a right one, and the pieces should meet at u = 1.",
            *_returning(
                *(f"np.where(u <= 1, {line}, -np.log(u))" for line in ("u - 1", "1 + u", "-u"))
            ),
            credit=0.25,
        ),
        Mistake(
            "curved-piece",
            "The straight piece is right and the curved one is not. Compare it with the "
            "definition, and see that nothing stops it from falling.",
            *_returning(
                *(f"np.where(u <= 1, 1 - u, {curve})" for curve in ("-1 / u", "np.exp(-u)")),
                "np.where(u <= 1, 1 - u, np.log(-u))",
                "1 - np.minimum(u, 1) - np.log(np.clip(u, 1, 100))",
            ),
            credit=0.25,
        ),
        Mistake(
            "larger-piece",
            "V takes its piece by where u lies, not by which value is the larger or the smaller. "
            "Compare the two pieces at u = 0.5 and at u = 2.",
            *_returning(
                "np.minimum(1 - u, -np.log(u))",
                "np.maximum(1 - u, -np.log(np.maximum(u, 1e-12)))",
            ),
            spot=follows_the_logarithm,
        ),
    ],
    variations=_returning(
        "np.maximum(1 - u, 0) - np.log(np.clip(u, 1, None))",
        "(u <= 1) * (1 - u) - (u > 1) * np.log(np.abs(u) + 1e-12)",
        "np.select([u < 1, u > 1], [1 - u, np.log(1 / u)]).tolist()",
    ),
    explanation="Clamp the margin separately for each piece. `1 - np.minimum(u, 1)` is 0 above 1 "
    "and `np.log(np.maximum(u, 1))` is 0 below it, so their difference is $V$, and the logarithm "
    "never sees a margin that is not positive. `np.where` is right too, but computes both pieces "
    "everywhere, and so warns.",
)

LHS_GRAD = _exercise(
    "lhs_grad",
    "The derivative in code",
    "-1",
    "-1 / u",
    reference=lhs_grad,
    mistakes=[
        Mistake(
            "plain-hinge",
            "That is the slope of the hinge loss, which is flat beyond u = 1. Is V flat there?",
            *_returning(*(f"np.where(u {sign} 1, -1.0, 0.0)" for sign in ("<=", "<"))),
            credit=0.25,
        ),
        Mistake(
            "log-sign",
            "Your slope is positive beyond u = 1. Does V rise or fall there?",
            *_returning("np.where(u <= 1, -1, 1 / u)"),
            credit=0.25,
        ),
        Mistake(
            "log-base",
            "The slope of the curved piece is off by a constant factor. Which base does log have "
            "in this course?",
            *_returning(*(f"np.where(u <= 1, -1, -1 / (u * np.log({base})))" for base in (2, 10))),
            credit=0.5,
        ),
        Mistake(
            "wrong-sign",
            "The sizes are right. V falls everywhere, so what sign must its slope have?",
            *_returning("1 / np.maximum(u, 1)"),
            credit=0.25,
        ),
        Mistake(
            "straight-piece",
            "The slope is right beyond u = 1 but not before it. Differentiate the straight piece "
            "again: do your two slopes agree at u = 1?",
            *_returning(
                *(f"np.where(u <= 1, {slope}, -1 / u)" for slope in ("1", "0", "-u", "1 - u"))
            ),
            credit=0.25,
        ),
        Mistake(
            "curved-piece",
            "The slope is right up to u = 1 but not beyond it. Differentiate the curved piece, "
            "exactly once.",
            *_returning(
                *(
                    f"np.where(u <= 1, -1, {slope})"
                    for slope in ("-np.log(u)", "-1 / u**2", "1 / u**2", "-u", "-1 / (1 + u)")
                )
            ),
            credit=0.25,
        ),
        Mistake(
            "wrong-at-one",
            "It is wrong only at u = 1 exactly. Does that margin belong to exactly one of your "
            "two cases?",
            *_returning(
                "np.select([u < 1, u > 1], [-1, -1 / u])",
                "np.where(u <= 1, -1, 0) + np.where(u >= 1, -1 / u, 0)",
            ),
            credit=0.6,
        ),
        Mistake(
            "larger-piece",
            "The slope takes its piece by where u lies, not by which value is the larger or the "
            "smaller. Try a negative margin, and one between 0 and 1.",
            *_returning("np.maximum(-1, -1 / u)", "np.minimum(-1, -1 / u)"),
        ),
        Mistake(
            "integer-power",
            "numpy refuses a negative power of an integer. Divide, or turn u into floats first.",
            "def f(u):\n    return np.where(u <= 1, -1.0, -(u**-1))",
            "def f(u):\n    return -np.maximum(u, 1) ** -1",
            credit=0.6,
        ),
        Mistake(
            "divides-by-zero",
            "np.where works out both pieces before it chooses, and Python will not divide by a "
            "plain 0. Turn u into an array first, or keep 0 away from the division.",
            "def f(u):\n    return np.where(u <= 1, -1.0, -1 / u)",
        ),
        Mistake(
            "not-differentiated",
            "That is V itself. The exercise asks for its slope.",
            *_returning("np.where(u <= 1, 1 - u, -np.log(u))"),
        ),
    ],
    variations=_returning(
        "-np.reciprocal(np.clip(u, 1, None))", "-1.0 * (u <= 1) - (u > 1) / np.maximum(u, 1e-12)"
    ),
    explanation="The slope is $-1$ up to 1 and $-1/u$ beyond, which is $-1/\\max(u, 1)$ in one "
    "expression. Written so, it never divides by 0.",
)
