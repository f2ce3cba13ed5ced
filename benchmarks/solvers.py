"""Benchmark the default solvers on one thread, and print Markdown tables.

python -m benchmarks.solvers enet [--rscript PATH]   against scikit-learn and R's glmnet
python -m benchmarks.solvers lhsc                    against one eigendecomposition
python -m benchmarks.solvers memory                  peak memory at 10,000 rows
python -m benchmarks.solvers startup                 import, compilation and cached start
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.solvers_peers import Peers, Timing, best_time
from solutions import enet_path, lhsc, load_diabetes, rbfdot
from solutions.validation import Array

BUPA_GRID = np.logspace(3, -3, 10)
SMALL_GRID = np.logspace(-1, -7, 10)


def regression(n: int, p: int, correlation: float) -> tuple[Array, Array]:
    """Equally correlated Gaussian columns, 20 of which matter, and noise of deviation 1."""
    rng = np.random.default_rng(0)
    X = np.sqrt(1 - correlation) * rng.standard_normal((n, p))
    X += np.sqrt(correlation) * rng.standard_normal((n, 1))
    return X, X[:, :20] @ rng.standard_normal(20) + rng.standard_normal(n)


def classification(n: int) -> tuple[Array, Array]:
    """Six Gaussian features, and noisy labels from a curved boundary."""
    rng = np.random.default_rng(0)
    x = rng.standard_normal((n, 6))
    return x, np.sign(x[:, 0] + x[:, 1] * x[:, 2] + 0.3 + 0.5 * rng.standard_normal(n))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*titles: str) -> None:
    row(*titles)
    print("|---" * len(titles) + "|")


def milliseconds(seconds: float) -> str:
    return f"{1e3 * seconds:.0f}" if seconds >= 0.1 else f"{1e3 * seconds:.3g}"


def peer_cell(timing: Timing | None) -> str:
    if timing is None:
        return "–"
    return ("" if timing.accurate else "> ") + milliseconds(timing.seconds)


def compare_enet(options: argparse.Namespace) -> None:
    problems = {
        "442×10, diabetes": tuple(load_diabetes().scaled()),
        "1000×100, ρ = 0.8": regression(1000, 100, 0.8),
        "200×5000, ρ = 0.5": regression(200, 5000, 0.5),
        "200×5000, ρ = 0": regression(200, 5000, 0.0),
        "10000×500, ρ = 0": regression(10_000, 500, 0.0),
    }
    if not options.rscript:
        print("No Rscript was found, so glmnet is left out.", file=sys.stderr)
    header("Problem", "α", "`enet_path`", "scikit-learn CD", "LARS", "glmnet", "Speed-up")
    for name, (X, y) in problems.items():
        centred = np.asfortranarray(X - X.mean(axis=0)), y - y.mean()
        for alpha in options.alphas:
            lambdas = enet_path(X, y, alpha=alpha).lambdas
            ours, fit = best_time(partial(enet_path, X, y, lambdas, alpha), options.repeats)
            peers = Peers(
                *centred, lambdas, alpha, options.accuracy, options.repeats, 8 * ours + 0.1
            )
            if not peers.is_accurate(fit.coef):
                raise SystemExit(f"enet_path missed the accuracy on {name}.")
            timings = [
                peers.coordinate_descent(),
                peers.lars() if alpha == 1 else None,
                peers.glmnet(options.rscript) if options.rscript else None,
            ]
            fastest = min(filter(None, timings), key=lambda timing: timing.seconds)
            speed_up = f"{'' if fastest.accurate else '> '}{fastest.seconds / ours:.2f}"
            row(name, f"{alpha:g}", milliseconds(ours), *map(peer_cell, timings), speed_up)


def compare_lhsc(options: argparse.Namespace) -> None:
    header("Rows", "σ", "λ", "`lhsc`", "`eigh`", "Speed-up", "Largest gap")
    for n in (400, 2000):
        x, y = classification(n)
        for sigma in (1.0, 0.1):
            kern = rbfdot(sigma)
            eigh, _ = best_time(partial(np.linalg.eigh, kern(x)), options.repeats)
            for grid in (BUPA_GRID, SMALL_GRID):
                ours, fit = best_time(partial(lhsc, x, y, kern, grid), options.repeats)
                times = milliseconds(ours), milliseconds(eigh), f"{eigh / ours:.1f}"
                row(n, f"{sigma:g}", f"{grid[0]:g} to {grid[-1]:g}", *times, f"{fit.gap.max():.0e}")


def measure_memory(options: argparse.Namespace) -> None:
    """The whole process's peak, interpreter and libraries included."""
    n = 10_000
    x, y = classification(n)
    header("Rows", "λ", "Seconds", "Peak so far, in kernel matrices", "Largest gap")
    for grid in (BUPA_GRID, SMALL_GRID):
        seconds, fit = best_time(partial(lhsc, x, y, rbfdot(1), grid), 1)
        unit = 1 if sys.platform == "darwin" else 1024
        peak = unit * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (8 * n * n)
        row(
            n,
            f"{grid[0]:g} to {grid[-1]:g}",
            f"{seconds:.1f}",
            f"{peak:.2f}",
            f"{fit.gap.max():.0e}",
        )


def measure_startup(options: argparse.Namespace) -> None:
    """CPU time of a new interpreter, from its start to the end of one statement."""
    fit = "import solutions as s; s.enet_path(*s.load_diabetes())"
    statements = {
        "`import numpy`": "import numpy",
        "`import solutions`": "import solutions",
        "First default `enet_path`, compiling": fit,
        "First default `enet_path`, cached": fit,
    }
    header("A new process", "Seconds")
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"NUMBA_CACHE_DIR": cache, "OPENBLAS_NUM_THREADS": "1"}
        for name, statement in statements.items():
            command = [
                sys.executable,
                "-c",
                f"{statement}; import time; print(time.process_time())",
            ]
            row(name, f"{float(subprocess.check_output(command, env=environment)):.2f}")


def main() -> None:
    parts = {
        "enet": compare_enet,
        "lhsc": compare_lhsc,
        "memory": measure_memory,
        "startup": measure_startup,
    }
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("--rscript", default=shutil.which("Rscript"), help="an R that has glmnet")
    parser.add_argument("--alphas", type=float, nargs="+", default=[1, 0.5, 0.05])
    parser.add_argument("--accuracy", type=float, default=1e-6, help="relative gap for the peers")
    parser.add_argument("--repeats", type=int, default=9, help="the best of this many runs counts")
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # for R
    with threadpool_limits(1):
        parts[options.part](options)


if __name__ == "__main__":
    main()
