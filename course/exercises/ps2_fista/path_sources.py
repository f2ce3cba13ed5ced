"""Three right ways to write `enet_fista_path`, as source to be edited."""

from grader.exercises import edited

PLAIN = """
def f(X, y, lambdas, alpha, tol=1e-8, max_iter=10000):
    n, p = X.shape
    L = np.linalg.norm(X, 2) ** 2 / n
    path, w = np.zeros((p, len(lambdas))), np.zeros(p)
    for i in np.argsort(-lambdas):
        l1, l2 = lambdas[i] * alpha, lambdas[i] * (1 - alpha)
        s = 1 / L
        z, t = w, 1.0
        for k in range(max_iter):
            v = z - s * (X.T @ (X @ z - y) / n)
            new = np.sign(v) * np.maximum(np.abs(v) - s * l1, 0) / (1 + s * l2)
            t_next = (1 + (1 + 4 * t * t) ** 0.5) / 2
            moved = new - z
            z, w, t = new + (t - 1) / t_next * (new - w), new, t_next
            if not tol**2 < moved @ moved < 1e60:
                break
        path[:, i] = w
    return path
"""
SPECTRAL, GRADIENT = "np.linalg.norm(X, 2) ** 2 / n", "X.T @ (X @ z - y) / n"
WEIGHT, STOP = "(t - 1) / t_next", "not tol**2 < moved @ moved < 1e60"
FROBENIUS = (SPECTRAL, "np.sum(X * X) / n")
RIDGE_IN_GRADIENT = (GRADIENT, f"{GRADIENT} + l2 * z", " / (1 + s * l2)", "")

IN_BLOCKS = """
def f(X, y, lambdas, alpha, tol=1e-8, max_iter=10000):
    step = len(y) / np.linalg.eigvalsh(X.T @ X)[-1]
    columns, w = [], np.zeros(X.shape[1])
    for lam in lambdas:
        grad = lambda w: data_gradient(X, y, w)
        prox = lambda v, s: penalty_prox(v, s, lam, alpha)
        for _ in range(max_iter // 10):
            w = fista(grad, prox, w, step, 10)
            if optimality_residual(X, y, w, lam, alpha) < tol:
                break
        columns.append(w)
    return np.array(columns).T
"""

BACKTRACKING = """
def f(X, y, lambdas, alpha, tol=1e-8, max_iter=10000):
    n, p = X.shape
    fits, w, s = {}, np.ones(p), 1.0
    for lam in np.unique(lambdas):
        z = w
        for k in range(1, max_iter + 1):
            while True:
                new = penalty_prox(z - s * data_gradient(X, y, z), s, lam, alpha)
                if s * np.sum((X @ (new - z)) ** 2) / n <= np.sum((new - z) ** 2):
                    break
                s /= 2
            z, w, old = new + (k - 1) / (k + 2) * (new - w), new, w
            if np.linalg.norm(w - old) <= tol * max(1, np.linalg.norm(w)):
                break
        print(lam, k)
        fits[lam] = w
    return np.column_stack([fits[lam] for lam in lambdas])
"""


def plain(*edits: str) -> str:
    """A loose stop and a low default budget keep a wrong answer quick, and change no verdict."""
    return edited(PLAIN, "tol**2", "max(tol**2, 1e-14)", "=10000", "=600", *edits)


def before_all(statement: str, *edits: str) -> str:
    return plain("n, p = X.shape", f"n, p = X.shape; {statement}", *edits)


def in_blocks(*edits: str) -> str:
    """Quick, as `plain` is."""
    return edited(IN_BLOCKS, "< tol", "< max(tol, 1e-6)", *edits)
