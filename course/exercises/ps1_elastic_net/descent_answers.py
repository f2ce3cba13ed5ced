"""Coordinate descent as source to be edited, and the right ways to write it."""

from grader.exercises import edited

UPDATE = "S(rho, lam * alpha) / (c[j] + lam * (1 - alpha))"
DIVISOR = "(c[j] + lam * (1 - alpha))"
MEAN_SQUARE = "np.mean(X ** 2, axis=0)"
PARTIAL = "y - X @ w + X[:, j] * w[j]"
SETTLED = "np.abs(w - before).max() < tol"
START = "n, p = X.shape"

# Every form is run on every case when the plan is built, and this S is the quickest on a number.
PLAIN = f"""
def S(z, gamma):
    return z - gamma if z > gamma else z + gamma if z < -gamma else 0.0 * z

def enet_cd(X, y, lam, alpha, tol=1e-8, max_iter=10000):
    {START}
    c = {MEAN_SQUARE}
    w = np.zeros(p)
    for sweep in range(max_iter):
        before = w.copy()
        for j in range(p):
            rho = X[:, j] @ ({PARTIAL}) / n
            w[j] = {UPDATE}
        if {SETTLED}:
            break
    return w
"""


def changed(*edits: str) -> str:
    return edited(PLAIN, *edits)


def prepared(line: str, *edits: str) -> str:
    """With one more line at the start."""
    return changed(START, f"{line}\n    {START}", *edits)


RUNNING = prepared(
    "r = y.astype(float)",
    f"({PARTIAL}) / n",
    "r / n + c[j] * w[j]",
    UPDATE,
    f"{UPDATE}\n            r -= X[:, j] * (w[j] - before[j])",
)
"""The other usual form, which keeps one residual up to date. Its slips give other values."""


OBJECTIVE = "enet_objective(X, y, {}, lam, alpha)"

VARIATIONS = [
    RUNNING,
    changed("in range(p)", "in reversed(range(p))"),
    changed("in range(p)", "in np.random.default_rng(sweep).permutation(p)"),
    changed("np.zeros(p)", "np.ones(p)"),
    changed("np.zeros(p)", "np.linalg.lstsq(X, y, rcond=None)[0]"),
    changed(UPDATE, "enet_update(rho / c[j], lam / c[j], alpha)"),
    changed(SETTLED, "np.sum((w - before) ** 2) < tol"),
    changed(SETTLED, "np.allclose(w, before, atol=tol)"),
    changed(SETTLED, "np.linalg.norm(w - before) <= tol * np.linalg.norm(w)"),
    changed(SETTLED, f"{OBJECTIVE.format('before')} - {OBJECTIVE.format('w')} < tol"),
    changed(SETTLED, "False"),
    changed("S(rho", "soft_threshold(rho", "return w", "return list(w)"),
    # The ridge term in the gradient, and not in the prox.
    changed(UPDATE, f"S(w[j] + (rho - {DIVISOR} * w[j]) / {DIVISOR}, lam * alpha / {DIVISOR})"),
    changed("return w", "print(sweep, 'sweeps')\n    return w[:, None]"),
    """
    def enet_cd(X, y, lam, alpha, tol=1e-8, max_iter=10000):
        rows, target = X.tolist(), y.tolist()
        n, p = len(rows), len(rows[0])
        w, sweeps, moved = [0] * p, 0, float("inf")
        while moved > tol and sweeps < max_iter:
            sweeps, moved = sweeps + 1, 0
            for j in range(p):
                rho = c = 0
                for row, value in zip(rows, target):
                    rest = sum(row[k] * w[k] for k in range(p) if k != j)
                    rho += row[j] * (value - rest) / n
                    c += row[j] ** 2 / n
                top = max(rho - lam * alpha, 0) + min(rho + lam * alpha, 0)
                new = top / (c + lam * (1 - alpha))
                moved, w[j] = max(moved, abs(new - w[j])), new
        return w
    """,
]
