"""A plain path as source text, and the edits that turn it into other answers."""

from .slips import GRADIENT

# np.r_ would take a third of the time of each step.
PATH = (
    GRADIENT.replace("np.r_[g0, g]", "np.concatenate(([g0], g))")
    + """
def path(X, y, lambdas, tol=1e-8, max_iter=100000):
    Z = np.c_[np.ones(len(y)), X]
    curvature = np.linalg.norm(Z, 2) ** 2 / len(y)
    fits = np.zeros((Z.shape[1], len(lambdas)))
    theta = np.zeros(Z.shape[1])
    for k, lam in enumerate(lambdas):
        step = 1 / (curvature + 2 * lam)
        ahead, t = theta, 1
        for _ in range(max_iter):
            new = ahead - step * gradient(X, y, ahead, lam)
            t_next = (1 + (1 + 4 * t * t) ** 0.5) / 2
            ahead = new + (t - 1) / t_next * (new - theta)
            change = np.abs(new - theta).max()
            theta, t = new, t_next
            if change < tol:
                break
        fits[:, k] = theta
    return fits
"""
)
MOMENTUM, STEP, START = "(t - 1) / t_next", "1 / (curvature + 2 * lam)", "ahead, t = theta, 1"
DESCENT = "new = ahead - step * gradient(X, y, ahead, lam)"
LOOP = "enumerate(lambdas)"


def _lines(*lines: str) -> str:
    return "\n            ".join(lines)


def in_the_prox(divisor: str) -> tuple[str, ...]:
    descent = _lines(DESCENT.replace("lam", "0"), f"new[1:] /= {divisor}")
    return DESCENT, descent, STEP, "1 / curvature"


def backtracking(first_try: str) -> tuple[str, ...]:
    search = _lines(
        f"slope, step = gradient(X, y, ahead, lam), {first_try}",
        "def F(v): return lhs_loss(y * (Z @ v)).mean() + lam * v[1:] @ v[1:]",
        "while F(ahead - step * slope) > F(ahead) - step / 2 * slope @ slope + 1e-14:",
        "    step /= 2",
        "new = ahead - step * slope",
    )
    return DESCENT, search, STEP, "1.0"


PLAIN = (MOMENTUM, "0")
COLD = (START, "theta = 0 * theta\n        " + START)
PROX = in_the_prox("1 + 2 * step * lam")
FROBENIUS = ("norm(Z, 2)", "norm(Z)")
RESTART = ("t_next = ", _lines("if (ahead - new) @ (new - theta) > 0:", "    t = 1", "t_next = "))
MATRIX = (
    STEP,
    "np.linalg.inv(Z.T @ Z / len(y) + np.diag([0] + [2 * lam] * X.shape[1]))",
    "step * gradient",
    "step @ gradient",
)
COUNTED = (MOMENTUM, "_ / (_ + 3)")
