"""Wrong and right ways to write the soft-threshold."""

from grader.exercises import Mistake, edited

WRONG_THRESHOLDS = [
    Mistake(
        "sign-lost",
        "The size is right. What should happen to the sign?",
        "np.maximum(abs(z) - gamma, 0)",
        credit=1 / 3,
    ),
    Mistake(
        "no-dead-zone",
        "A number close to zero has been carried past it. Where should it stop?",
        "np.sign(z) * (abs(z) - gamma)",
        "np.sign(z) * abs(abs(z) - gamma)",
        credit=1 / 3,
    ),
    Mistake(
        "one-side-only",
        "Only one side of zero is treated properly. Which way should the other side move?",
        "np.maximum(z - gamma, 0)",
        "max(z - gamma, 0)",
        "np.minimum(z + gamma, 0)",
        "z - gamma",
        "(z - gamma) * (abs(z) > gamma)",
        "z - np.clip(z, 0, gamma)",
    ),
    Mistake(
        "hard-threshold",
        "Large numbers pass through unchanged, which is a hard threshold. What should a soft "
        "one do to them?",
        "z * (abs(z) > gamma)",
        "z * (abs(z) >= gamma)",
    ),
    Mistake(
        "pushed-outwards",
        "The number has moved away from zero. Which way should it go?",
        "np.sign(z) * (abs(z) + gamma)",
        "(z + np.sign(z) * gamma) * (abs(z) > gamma)",
    ),
    Mistake(
        "clipped",
        "That is the part which the soft-threshold takes away. What is left?",
        "np.clip(z, -gamma, gamma)",
    ),
    Mistake(
        "min-for-max",
        "Small numbers survive and large ones vanish. Should it not be the other way round?",
        "np.sign(z) * np.minimum(abs(z) - gamma, 0)",
    ),
    Mistake(
        "small-values-kept",
        "A number close to zero has not moved at all. Where should it end up?",
        "np.where(abs(z) > gamma, z - np.sign(z) * gamma, z)",
    ),
    Mistake(
        "threshold-scaled",
        "The direction is right, but the distance is not. How far should the number move?",
        "np.sign(z) * np.maximum(abs(z) - gamma / 2, 0)",
        "z * np.maximum(abs(z) - gamma, 0)",
    ),
]

RARER_THRESHOLDS = [
    Mistake(
        "misplaced-bars",
        "γ comes off the size of z, and the sign goes back on last. Check what each absolute "
        "value and each maximum holds.",
        "np.sign(z) * abs(z - gamma)",
        "np.maximum(np.sign(z) * (abs(z) - gamma), 0)",
        "np.sign(z) * np.maximum(abs(z), gamma)",
        "np.sign(z) * np.maximum(abs(z) - gamma, gamma)",
    ),
    Mistake(
        "subtraction-reversed",
        "A subtraction is the wrong way round. A large z should keep its sign, and lose γ of "
        "its size.",
        "np.sign(z) * np.maximum(gamma - abs(z), 0)",
        "np.sign(z) * np.minimum(gamma - abs(z), 0)",
        "np.where(z > gamma, z - gamma, np.where(z < -gamma, gamma - z, 0))",
    ),
    Mistake(
        "size-only",
        "That is how far |z| lies beyond γ. It must stop at zero, and then take the sign of z.",
        "abs(z) - gamma",
    ),
    Mistake(
        "lopsided-dead-zone",
        "The numbers that become zero run from −γ to γ. Does each of your tests use its own end?",
        "np.where(z > gamma, z - gamma, z + gamma)",
        "np.where(z > gamma, z - gamma, np.where(z < 0, z + gamma, 0))",
        "np.where(z > 0, z - gamma, np.where(z < -gamma, z + gamma, 0))",
        "np.maximum(z - gamma, 0) + np.maximum(z + gamma, 0)",
    ),
    Mistake(
        "wrong-distance",
        "The number does not move by γ. Is gamma itself what you take off?",
        *(f"np.sign(z) * np.maximum(abs(z) - {by}, 0)" for by in ("1", "2 * gamma", "gamma ** 2")),
    ),
    Mistake(
        "zeroed-after-moving",
        "A number between γ and 2γ in size ends at zero. Do you test for small entries after "
        "you have already moved them?",
        "np.sign(z) * (abs(z) - gamma) * (abs(z) > 2 * gamma)",
    ),
]
"""These would coincide with the others too often at the few numbers of a hand computation."""

NAN_AT_ZERO = Mistake(
    "nan-at-zero",
    "It has no value at zero. What are you dividing by there?",
    "z / np.abs(z) * np.maximum(abs(z) - gamma, 0)",
    "z / abs(z) * np.maximum(abs(z) - gamma, 0)",
    "z * np.maximum(abs(z) - gamma, 0) / np.abs(z)",
    credit=0.5,
)

WRONG_FORMULAS = [*WRONG_THRESHOLDS, *RARER_THRESHOLDS, NAN_AT_ZERO]

BRANCHES = """
def one(z, gamma):
    if z > gamma:
        return z - gamma
    if z < -gamma:
        return z + gamma
    return 0.0
"""
VECTORISED = (
    BRANCHES
    + """
def soft_threshold(z, gamma):
    return np.vectorize(one, otypes=[float])(z, gamma)
"""
)
MASKS = """
def soft_threshold(z, gamma):
    z = np.asarray(z)
    out = np.zeros(z.shape)
    above, below = z > gamma, z < -gamma
    out[above] = z[above] - gamma
    out[below] = z[below] + gamma
    return out
"""
LOOP = (
    BRANCHES
    + """
def soft_threshold(z, gamma):
    if np.ndim(z) == 0:
        return one(z, gamma)
    return np.reshape([one(entry, gamma) for entry in z.flat], z.shape)
"""
)
OVERWRITING = """
def soft_threshold(z, gamma):
    z[np.abs(z) <= gamma] = 0
    z[z > gamma] -= gamma
    z[z < -gamma] += gamma
    return z
"""
IN_PLACE = """
def soft_threshold(z, gamma):
    z = np.asarray(z, dtype=float)
    z -= np.clip(z, -gamma, gamma)
    return z
"""

CODING_MISTAKES = [
    Mistake(
        "numbers-only",
        "It works on a number but not on an array. Python's if and max want one value; which "
        "numpy functions work entry by entry?",
        BRANCHES,
        "def soft_threshold(z, gamma): return np.sign(z) * max(abs(float(z)) - gamma, 0)",
        "def soft_threshold(z, gamma): return np.sign(z) * np.max([np.abs(z) - gamma, 0])",
    ),
    Mistake(
        "arrays-only",
        "It needs an array, but z may be a plain number, which has no shape, length or entries.",
        edited(MASKS, "    z = np.asarray(z)\n", ""),
        edited(MASKS, "    z = np.asarray(z)\n", "", "z.shape", "np.shape(z)"),
        BRANCHES + "def soft_threshold(z, gamma): return np.array([one(v, gamma) for v in z])",
        OVERWRITING,
        edited(OVERWRITING, "gamma):", "gamma):\n    z = z.copy()"),
    ),
    Mistake(
        "number-test-too-narrow",
        "A single number may be an int, a float or an array with no axes, and yours takes one of "
        "these for a sequence. np.ndim(z) is 0 for all three.",
        *(
            edited(LOOP, "np.ndim(z) == 0", test, "in z.flat", "in np.ravel(list(z))")
            for test in ("isinstance(z, float)", "isinstance(z, int)", "np.isscalar(z)")
        ),
    ),
    Mistake(
        "whole-array-at-once",
        "One decision is made for the whole array. Each entry must be compared with γ by itself.",
        "def soft_threshold(z, g): return np.sign(z) * max(np.linalg.norm(z) - g, 0)",
        "def soft_threshold(z, g): return (z - np.sign(z) * g) * np.any(np.abs(z) > g)",
        "def soft_threshold(z, g): return (z - np.sign(z) * g) * np.all(np.abs(z) > g)",
    ),
    Mistake(
        "nan-without-threshold",
        "With z and gamma both 0 you divide 0 by 0. Can you do without the division?",
        "def soft_threshold(z, gamma): return z * np.maximum(1 - gamma / np.abs(z), 0)",
    ),
    Mistake(
        "rounded",
        "The result is rounded. Return it with all its digits.",
        *(
            f"def soft_threshold(z, gamma): return np.round(z - np.clip(z, -gamma, gamma), {k})"
            for k in (2, 3, 4, 6)
        ),
    ),
    Mistake(
        "one-axis-only",
        "It expects an array with exactly one axis. Can you keep whatever shape z has?",
        edited(LOOP, "in z.flat", "in z"),
        edited(LOOP, "in z.flat", "in z", "np.ndim(z) == 0", "np.isscalar(z)"),
        edited(LOOP, "z.shape", "-1"),
    ),
    Mistake(
        "max-over-array",
        "np.max reduces an array to one number, and reads a second argument as an axis. Which "
        "function compares entry by entry?",
        "def soft_threshold(z, gamma): return np.sign(z) * np.max(np.abs(z) - gamma, 0)",
    ),
    Mistake(
        "integers-truncated",
        "The decimals have been cut off, so your result is an integer array. zeros_like and copy "
        "keep the type of z, and np.vectorize takes the type of its first result.",
        edited(MASKS, "np.zeros(z.shape)", "np.zeros_like(z)"),
        edited(VECTORISED, ", otypes=[float]", "", "return 0.0", "return 0"),
        edited(OVERWRITING, "gamma):", "gamma):\n    z = np.array(z)"),
    ),
    Mistake(
        "wrong-at-boundary",
        "Exactly at the threshold, none of your cases gives the right value. Which one should "
        "include equality?",
        edited(VECTORISED, "return 0.0", "return 0.0 if abs(z) < gamma else z"),
        edited(VECTORISED, "return 0.0", "return 0.0 if abs(z) < gamma else None"),
        edited(LOOP, "return 0.0", "return 0.0 if abs(z) < gamma else None"),
        edited(VECTORISED, "if z < -gamma", "if z < -gamma or z == gamma"),
    ),
    Mistake(
        "argument-changed",
        "The caller's array has been overwritten. np.asarray makes no copy, and both z -= … and "
        "z[…] = … work in place.",
        IN_PLACE,
    ),
]

VARIATIONS = [
    VECTORISED,
    MASKS,
    LOOP,
    edited(LOOP, "return 0.0", "return 0"),
    edited(IN_PLACE, "np.asarray", "np.array"),
    edited(IN_PLACE, "np.asarray", "np.array", "return z", "print(z)\n    return z.tolist()"),
    "def soft_threshold(z, gamma): return np.maximum(z - gamma, 0) - np.maximum(-z - gamma, 0)",
    "def soft_threshold(z, gamma): return np.copysign(np.clip(abs(z) - gamma, 0, None), z)",
    "def soft_threshold(z, g): return np.where(np.abs(z) > g, z * (1 - g / np.abs(z)), 0)",
]
