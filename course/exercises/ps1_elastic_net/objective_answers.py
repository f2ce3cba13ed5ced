"""Wrong and right ways to write the objective."""

from grader.exercises import Mistake, edited

ERROR = "np.sum((y - X @ w) ** 2)"
PLAIN = """
def enet_objective(X, y, w, lam, alpha):
    fit = np.sum((y - X @ w) ** 2) / (2 * len(y))
    size = np.sum(np.abs(w))
    square = np.sum(w ** 2) / 2
    return fit + lam * (alpha * size + (1 - alpha) * square)
"""


def wrong(*edits: str) -> str:
    return edited(PLAIN, *edits)


MISTAKES = [
    Mistake(
        "data-term-scale",
        "The squared error is scaled wrongly. What exactly is it divided by in J?",
        *(
            wrong("(2 * len(y))", divisor)
            for divisor in ("2", "len(y)", "1", "2 * len(y)", "(2 * len(w))", "(2 * X.size)")
        ),
        wrong("np.sum((y", "np.mean((y"),
        wrong("(2 * len(y))", "(2 * (len(y) - 1))"),
        credit=0.25,
    ),
    Mistake(
        "norm-not-squared",
        "A norm that J squares is not squared. np.linalg.norm gives the length itself.",
        wrong(ERROR, "np.linalg.norm(y - X @ w)"),
        wrong("np.sum(w ** 2)", "np.linalg.norm(w)"),
        wrong(ERROR, "np.linalg.norm(y - X @ w)", "np.sum(w ** 2)", "np.linalg.norm(w)"),
    ),
    Mistake(
        "not-squared",
        "Something that J squares is not squared. In Python a square is ** 2.",
        *(wrong(ERROR, f"np.sum({r})") for r in ("y - X @ w", "abs(y - X @ w)")),
        wrong("w) ** 2", "w) * 2"),
        *(wrong("w ** 2", square) for square in ("w", "w * 2", "abs(w)")),
    ),
    Mistake(
        "squared-after-summing",
        "You add the entries up and then square. Which comes first in a squared norm?",
        wrong(ERROR, "np.sum(y - X @ w) ** 2"),
        wrong("np.sum(w ** 2)", "np.sum(w) ** 2"),
        wrong("np.sum(w ** 2)", "np.sum(abs(w)) ** 2"),
    ),
    Mistake(
        "residual-sign",
        "The data term is not zero for a perfect fit. How do you form the residual?",
        wrong("y - X @ w", "y + X @ w"),
        wrong("(y - X @ w) ** 2", "y - (X @ w) ** 2"),
    ),
    Mistake(
        "residual-broadcast",
        "Your residual is an n by n matrix: a column minus a row broadcasts. Print its shape.",
        wrong("y - X @ w", "y[:, None] - X @ w"),
        wrong(f"{ERROR} / (2 * len(y))", "np.mean((y[:, None] - X @ w) ** 2) / 2"),
    ),
    Mistake(
        "half-lost",
        "The halves in the penalty are not where J has them. Which term carries one?",
        wrong("np.sum(w ** 2) / 2", "np.sum(w ** 2)"),
        wrong("np.sum(np.abs(w))", "np.sum(np.abs(w)) / 2"),
        wrong("np.sum(w ** 2) / 2", "np.sum(w ** 2) / 4"),
        wrong("fit + lam", "fit + lam / 2"),
        wrong("fit + lam", "fit + lam / 2", "np.sum(w ** 2) / 2", "np.sum(w ** 2)"),
        credit=0.5,
    ),
    Mistake(
        "wrong-l1-norm",
        "The lasso part is off. It adds up the sizes of all the weights, whatever their signs.",
        *(
            wrong("np.sum(np.abs(w))", size)
            for size in ("np.sum(w)", "abs(np.sum(w))", "np.linalg.norm(w)", "np.abs(w).max()")
        ),
        wrong("np.sum(np.abs(w))", "np.sum(np.abs(w)) ** 2"),
        wrong("np.sum(np.abs(w))", "np.count_nonzero(w)"),
    ),
    Mistake(
        "penalty-averaged",
        "The penalty is averaged. Only the data term is a mean; the norms of w are sums.",
        wrong("np.sum(np.abs", "np.mean(np.abs", "np.sum(w **", "np.mean(w **"),
        wrong("np.sum(np.abs", "np.mean(np.abs"),
        wrong("np.sum(w **", "np.mean(w **"),
        wrong("fit + lam", "fit + lam / len(y)"),
        wrong("fit + lam", "fit + lam / (2 * len(y))"),
    ),
    Mistake(
        "alpha-swapped",
        "The two penalties have changed places. Which one is left at alpha = 1?",
        wrong("alpha * size + (1 - alpha) * square", "(1 - alpha) * size + alpha * square"),
    ),
    Mistake(
        "alpha-ignored",
        "One penalty is there at full strength whatever alpha is. Each has its own share.",
        wrong("alpha * size", "size"),
        wrong("(1 - alpha) * square", "square"),
    ),
    Mistake(
        "brackets",
        "Part of the penalty escapes lam. Check how far your brackets reach.",
        wrong("(alpha * size + (1 - alpha) * square)", "alpha * size + (1 - alpha) * square"),
        wrong("lam * (", "("),
        wrong("lam * (alpha * size + ", "(alpha * size + lam * "),
    ),
    Mistake(
        "ridge-brackets",
        "The ridge term is grouped wrongly. In (1 − α)/2 times ‖w‖², what does the 2 divide?",
        wrong("(1 - alpha) * square", "(2 - alpha) * square"),
        wrong("(1 - alpha) * square", "1 - alpha * square"),
        wrong("(1 - alpha) * square", "(1 - alpha) / (4 * square)"),
    ),
    Mistake(
        "penalty-sign",
        "A penalty is subtracted, so large weights are rewarded. Check each sign.",
        wrong("fit + lam", "fit - lam"),
        wrong("(1 - alpha)", "(alpha - 1)"),
        wrong("alpha * size", "-alpha * size"),
    ),
    Mistake(
        "knobs-swapped",
        "lam and alpha have changed places. Here lam is the strength and alpha the mix.",
        wrong("    fit =", "    lam, alpha = alpha, lam\n    fit ="),
    ),
    Mistake(
        "weight-unpenalised",
        "The first weight escapes the penalty. There is no intercept here: every weight pays.",
        wrong("np.abs(w)", "np.abs(w[1:])", "w ** 2", "w[1:] ** 2"),
        wrong("np.abs(w)", "np.abs(w[1:])"),
        wrong("w ** 2", "w[1:] ** 2"),
    ),
    Mistake(
        "term-missing",
        "J has three terms, and one of yours adds nothing. Is each in the value that you return?",
        wrong("alpha * size + ", ""),
        wrong(" + (1 - alpha) * square", ""),
        wrong("fit + lam", "lam"),
    ),
    Mistake(
        "not-summed",
        "J is one number, and you return several. Which norm has not been added up?",
        wrong("np.sum(np.abs(w))", "np.abs(w)"),
        wrong("np.sum(w ** 2)", "w ** 2"),
        wrong("np.sum(np.abs(w))", "np.abs(w)", "np.sum(w ** 2)", "w ** 2"),
        wrong(ERROR, "(y - X @ w) ** 2"),
    ),
    Mistake(
        "not-a-matrix-product",
        "Check the shapes on that line. The prediction Xw is X @ w, in that order; * "
        "multiplies entry by entry.",
        wrong("X @ w", "X * w"),
    ),
    Mistake(
        "maths-notation",
        "Look at how that line is spelt. In Python a power is ** and not ^, and every "
        "product needs its *.",
        wrong("lam * (", "lam("),
        wrong("w) ** 2", "w) ^ 2"),
        wrong("w ** 2", "w ^ 2"),
    ),
    Mistake(
        "rounded",
        "The result is rounded. Return it with all its digits.",
        *(wrong("return ", "return round(", "square)", f"square), {k})") for k in (2, 3, 4)),
    ),
    Mistake(
        "data-term",
        "At lam = 0 only the data term is left, and it is wrong. Print the residual, its "
        "squared length and what you divide by.",
        wrong("/ (2 * len(y))", "// (2 * len(y))"),
    ),
    Mistake(
        "lasso-term",
        "The data term is right, but the penalty at alpha = 1 is not. Only λ‖w‖₁ should be "
        "left of it there.",
        wrong("np.sum(np.abs(w))", "abs(w[-1])"),
    ),
    Mistake(
        "ridge-term",
        "The data term and the lasso are right, but the penalty at alpha = 0 is not. Only "
        "λ‖w‖²/2 should be left of it there.",
        wrong("np.sum(w ** 2)", "w[0] ** 2"),
    ),
    Mistake(
        "wrong-share",
        "A penalty has the wrong share of lam. What multiplies each norm in J?",
        *(wrong("(1 - alpha)", share) for share in ("alpha", "(1 + alpha)")),
        wrong("(1 - alpha)", "alpha * (1 - alpha)"),
    ),
    Mistake(
        "penalty-missing",
        "That is the data term alone. Where is the penalty?",
        wrong(" + lam * (alpha * size + (1 - alpha) * square)", ""),
    ),
]

VARIATIONS = [
    """
    def enet_objective(X, y, w, lam, alpha):
        r = X.dot(w) - y
        penalty = alpha * np.linalg.norm(w, 1) + 0.5 * (1 - alpha) * np.linalg.norm(w) ** 2
        return float(0.5 * np.mean(r * r) + lam * penalty)
    """,
    """
    def enet_objective(X, y, w, lam, alpha):
        total = 0
        for row, target in zip(X, y):
            total += (target - sum(a * b for a, b in zip(row, w))) ** 2 / (2 * len(y))
        for weight in w:
            total += lam * alpha * abs(weight) + lam * (1 - alpha) * weight ** 2 / 2
        return total
    """,
]
