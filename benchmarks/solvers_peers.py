"""Time scikit-learn and R's glmnet on an Elastic Net path, at an accuracy measured the same way."""

import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from sklearn import linear_model

from solutions.elastic_net.certificate import certify
from solutions.validation import Array

T = TypeVar("T")
Timed = tuple[float, Array]

# A run that takes longer than this is not repeated.
LONG_RUN_SECONDS = 1.0


def best_time(run: Callable[[], T], repeats: int) -> tuple[float, T]:
    """The least CPU seconds that `run` takes, and its result."""
    best = np.inf
    for _ in range(repeats):
        start = time.process_time()
        result = run()
        best = min(best, time.process_time() - start)
        if best > LONG_RUN_SECONDS:
            break
    return best, result


@dataclass(frozen=True)
class Timing:
    """A peer's time, and whether it reached the accuracy. If not, the time is a lower bound."""

    seconds: float
    accurate: bool


@dataclass(frozen=True)
class Peers:
    """One problem for the peers. They get X centred and in their own layout, off the clock."""

    X: Array
    y: Array
    lambdas: Array
    alpha: float
    accuracy: float
    repeats: int
    give_up_seconds: float

    def is_accurate(self, coef: Array) -> bool:
        return certify(self.X, self.y, coef, self.lambdas, self.alpha).max() <= self.accuracy

    def coordinate_descent(self) -> Timing:
        def run(tol: float) -> Array:
            options = {"l1_ratio": self.alpha, "tol": tol, "max_iter": 100_000}
            return linear_model.enet_path(self.X, self.y, alphas=self.lambdas, **options)[1]

        return self._loosest(partial(self._time, partial(run, 10.0**-k)) for k in range(4, 15))

    def lars(self) -> Timing:
        def run() -> Array:
            options = {"method": "lasso", "alpha_min": self.lambdas[-1], "max_iter": 100_000}
            knots, _, path = linear_model.lars_path(self.X, self.y, Gram="auto", **options)
            # The lasso path is linear between its knots.
            place = np.interp(-self.lambdas, -knots, np.arange(len(knots)))
            left = np.minimum(place.astype(int), len(knots) - 2)
            return path[:, left] + (place - left) * (path[:, left + 1] - path[:, left])

        return self._loosest([partial(self._time, run)])

    def glmnet(self, rscript: str) -> Timing:
        script = Path(__file__).with_name("solvers_glmnet.R")
        with tempfile.TemporaryDirectory() as folder:
            for name in ("X", "y", "lambdas"):
                getattr(self, name).T.tofile(Path(folder, name))

            def run(threshold: float, repeats: int) -> Timed:
                numbers = *self.X.shape, len(self.lambdas), self.alpha, threshold, repeats
                subprocess.run([rscript, str(script), folder, *map(str, numbers)], check=True)
                result = np.fromfile(Path(folder, "result"))
                return result[0], result[1:].reshape(len(self.lambdas), -1).T

            return self._loosest(partial(run, 10.0**-k) for k in range(7, 25))

    @staticmethod
    def _time(run: Callable[[], Array], repeats: int) -> Timed:
        with warnings.catch_warnings(action="ignore"):
            return best_time(run, repeats)

    def _loosest(self, settings: Iterable[Callable[[int], Timed]]) -> Timing:
        """Time the first of ever tighter settings that is accurate at every λ."""
        for setting in settings:
            seconds, coef = setting(1)
            if self.is_accurate(coef):
                return Timing(min(seconds, setting(self.repeats)[0]), True)
            if seconds > self.give_up_seconds:
                break
        return Timing(seconds, False)
