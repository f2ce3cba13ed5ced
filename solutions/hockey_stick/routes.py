"""Solve a descending λ grid by the route that suits the method and the shape of the data."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from solutions.arrays import centre
from solutions.hockey_stick.accelerated import fista_solve
from solutions.hockey_stick.kernel_direction import KernelDirection
from solutions.hockey_stick.newton import FeatureDirection, newton_solve
from solutions.hockey_stick.problem import KernelProblem, Problem, Solution, Stopping
from solutions.hockey_stick.spectral import Spectral, check_bounded, from_features, from_kernel
from solutions.memory import has_room
from solutions.paths import descending_route
from solutions.validation import Array

# How many kernel matrices each method holds at its peak.
MATRICES_NEEDED = {"auto": 2.3, "fista": 6.0}
# A λ that FISTA has not solved in this many iterations is too ill-conditioned for it.
FISTA_PATIENCE = 20_000


@dataclass(frozen=True)
class PathSolution:
    """One solution per λ, and for a linear fit the (p, L) slopes."""

    solutions: list[Solution]
    beta: Array | None = None


def linear_path(
    x: Array, y: Array, shares: Array, lambdas: Array, method: str, stop: Stopping, on_rows: bool
) -> PathSolution:
    """Fit f = xβ. With `on_rows`, the coefficients returned are the α with β = xᵀα."""
    if on_rows and method == "auto" and lambdas[-1] > 0:
        centred, means = centre(x, shares)
        solutions = _kernel_newton(centred @ centred.T, y, shares, lambdas, stop)
        if not _lost_in_rounding(solutions, stop):
            coef = _stack(solutions)
            beta = centred.T @ coef[1:]
            coef[0] -= means @ beta
            return PathSolution(_with_coef(solutions, coef), beta)

    spectral = from_features(x, y, shares)
    solutions = _spectral_path(spectral, lambdas, method, stop)
    rotated = _stack(solutions)
    coef = spectral.expand(rotated)
    beta = coef[1:]
    if on_rows:
        weighted = shares[:, None] * spectral.problem.design
        alpha = weighted @ np.linalg.solve(spectral.problem.design.T @ weighted, rotated[1:])
        coef = np.vstack([coef[0], alpha - shares[:, None] * alpha.sum(axis=0)])
    return PathSolution(_with_coef(solutions, coef), beta)


def kernel_path(
    K: Array, y: Array, shares: Array, lambdas: Array, method: str, stop: Stopping
) -> PathSolution:
    """Fit f = Kα. Where rounding defeats Newton's method on K itself, use its eigenvectors."""
    direct = None
    if method == "auto" and lambdas[-1] > 0:
        direct = _kernel_newton(K, y, shares, lambdas, stop)
        if not (_lost_in_rounding(direct, stop) and has_room(MATRICES_NEEDED["fista"] * K.size)):
            return PathSolution(direct)

    spectral, original = from_kernel(K, y, shares), KernelProblem(K, y, shares)
    solutions = []
    for k, found in enumerate(_spectral_path(spectral, lambdas, method, stop)):
        coef = spectral.expand(found.coef)
        gap = found.gap + _gap_from_rounding(original, spectral, found.coef, lambdas[k])
        solution = replace(found, coef=coef, gap=gap, converged=found.converged and gap <= stop.tol)
        if direct is not None:
            better = direct[k] if direct[k].converged or direct[k].gap < gap else solution
            solution = replace(better, iterations=direct[k].iterations + found.iterations)
        solutions.append(solution)
    return PathSolution(solutions)


def _gap_from_rounding(
    original: KernelProblem, spectral: Spectral, coef: Array, lam: float
) -> float:
    """How much the gap changes when primal and dual are evaluated on K, not on its eigenvectors."""
    rotated = spectral.problem
    change = original.objective(spectral.expand(coef), lam) - rotated.objective(coef, lam)
    if lam > 0:
        pull = rotated.shares * rotated.y * rotated.dual_point(rotated.margins(coef))
        dropped = pull @ original.design @ pull - np.square(pull @ rotated.design).sum()
        change += float(dropped) / (4 * lam)
    return abs(change)


def _kernel_newton(
    K: Array, y: Array, shares: Array, lambdas: Array, stop: Stopping
) -> list[Solution]:
    problem = KernelProblem(K, y, shares)
    return _warm_started(
        problem, partial(newton_solve, problem, KernelDirection(problem)), lambdas, stop
    )


def _spectral_path(
    spectral: Spectral, lambdas: Array, method: str, stop: Stopping
) -> list[Solution]:
    problem = spectral.problem
    if lambdas[-1] == 0:
        check_bounded(problem)
    if method == "auto":
        newton = partial(newton_solve, problem, FeatureDirection(problem))
        return _warm_started(problem, newton, lambdas, stop)

    def fista_then_newton(start: Array, lam: float, stop: Stopping) -> Solution:
        first = fista_solve(
            problem, start, lam, replace(stop, maxit=min(stop.maxit, FISTA_PATIENCE))
        )
        if first.converged or first.iterations == stop.maxit:
            return first
        rest = replace(stop, maxit=stop.maxit - first.iterations)
        second = newton_solve(problem, FeatureDirection(problem), first.coef, lam, rest)
        return replace(second, iterations=first.iterations + second.iterations)

    return _warm_started(problem, fista_then_newton, lambdas, stop)


def _warm_started(
    problem: Problem,
    solve: Callable[[Array, float, Stopping], Solution],
    lambdas: Array,
    stop: Stopping,
) -> list[Solution]:
    """Start each λ from the last. A long drop is taken in stages, which share the λ's `maxit`."""
    top = problem.spread() or 1.0
    coef, solutions = problem.start(), []
    for lam in lambdas:
        used = 0
        for stage in descending_route(np.array([lam]), top, 10.0)[0][:-1]:
            rough = Stopping(eps=1e-1, tol=1e-2, maxit=(stop.maxit - used) // 20)
            if rough.maxit:
                reached = solve(coef, stage, rough)
                coef, used = reached.coef, used + reached.iterations
        solution = solve(coef, lam, replace(stop, maxit=stop.maxit - used))
        solutions.append(replace(solution, iterations=used + solution.iterations))
        coef, top = solution.coef, min(top, lam)
    return solutions


def _lost_in_rounding(solutions: list[Solution], stop: Stopping) -> bool:
    """Whether some λ failed with iterations to spare."""
    return any(not one.converged and one.iterations < stop.maxit for one in solutions)


def _stack(solutions: list[Solution]) -> Array:
    return np.column_stack([solution.coef for solution in solutions])


def _with_coef(solutions: list[Solution], coef: Array) -> list[Solution]:
    return [replace(one, coef=column) for one, column in zip(solutions, coef.T, strict=True)]
