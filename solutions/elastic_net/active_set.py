"""The compiled core of the default Elastic Net solver. Only this module imports numba.

Each iteration takes a Newton step on the support, dropping weights that reach zero, then lets in
violating features by coordinate updates. A Cholesky factor RᵀR of the support's Hessian follows
those changes. Its ridge term may date from a larger λ: the step then minimises an upper bound on
J, so it still descends, and the factor is renewed only when that has become the cheaper course.

Everything is written as loops, which numba compiles several times faster than array expressions.
"""

import math
from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.extending import register_jitable

from solutions.elastic_net.formulas import enet_update
from solutions.proximal import soft_threshold
from solutions.validation import EPSILON, Array, Indices

register_jitable(soft_threshold)
register_jitable(enet_update)

OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy"}
# These helpers allocate nothing. Not counting references to their slices halves a small solve.
_inner = register_jitable(_nrt=False, **OPTIONS)


def _cached(function: Callable[..., Any]) -> Callable[..., Any]:
    try:
        return numba.njit(cache=True, nogil=True, **OPTIONS)(function)
    except RuntimeError:  # no folder is writable, so compile in every process
        return numba.njit(nogil=True, **OPTIONS)(function)


@_inner
def _subtract(target: Array, multiple: float, source: Array) -> None:
    for i in range(len(target)):
        target[i] -= multiple * source[i]


@_inner
def _dot(first: Array, second: Array) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@_inner
def _subtract_four(target: Array, multiples: Array, a: Array, b: Array, c: Array, d: Array) -> None:
    """Four rows at once, since loading and storing `target` is what takes the time."""
    s, t, u, v = multiples[0], multiples[1], multiples[2], multiples[3]
    for i in range(len(target)):
        target[i] -= s * a[i] + t * b[i] + u * c[i] + v * d[i]


@_inner
def _solve_lower(R: Array, x: Array, size: int) -> None:
    """x ← R⁻ᵀx"""
    for start in range(0, size, 4):
        stop = min(start + 4, size)
        for i in range(start, stop):
            x[i] /= R[i, i]
            for j in range(i + 1, stop):
                x[j] -= x[i] * R[i, j]
        if stop < size:
            a, b = R[start, stop:size], R[start + 1, stop:size]
            c, d = R[start + 2, stop:size], R[start + 3, stop:size]
            _subtract_four(x[stop:size], x[start:stop], a, b, c, d)


@_inner
def _solve_upper(R: Array, x: Array, size: int) -> None:
    """x ← R⁻¹x"""
    for i in range(size - 1, -1, -1):
        x[i] = (x[i] - _dot(R[i, i + 1 : size], x[i + 1 : size])) / R[i, i]


@_inner
def _append(R: Array, members: Indices, size: int, row: Array, l2: float, work: Array) -> None:
    """Extend the factor by `members[size]`, whose row of the Gram matrix is `row`."""
    for i in range(size):
        work[i] = row[members[i]]
    _solve_lower(R, work, size)
    diagonal = pivot = row[members[size]] + l2
    for i in range(size):
        R[i, size] = work[i]
        pivot -= work[i] * work[i]
    # A dependent column gets a tiny pivot, hence a long step that ends when some weight is zero.
    R[size, size] = math.sqrt(max(abs(pivot), 1e-14 * diagonal))


@_inner
def _remove(R: Array, position: int, size: int) -> None:
    """Delete a column of the factor, and restore its triangle by Givens rotations."""
    for i in range(size):
        row = R[i, max(position, i - 1) : size]
        for j in range(len(row) - 1):
            row[j] = row[j + 1]
    for i in range(position, size - 1):
        upper, lower = R[i, i : size - 1], R[i + 1, i : size - 1]
        radius = math.hypot(upper[0], lower[0])
        cos, sin = upper[0] / radius, lower[0] / radius
        for j in range(len(upper)):
            upper[j], lower[j] = cos * upper[j] + sin * lower[j], cos * lower[j] - sin * upper[j]


@_inner
def _descend(R: Array, members: Indices, size: int, w: Array, slope: Array, step: Array) -> int:
    """Take Newton steps, each up to the first zero, until one is whole. Returns the new size."""
    while True:
        for i in range(size):
            step[i] = slope[i]
        _solve_lower(R, step, size)
        _solve_upper(R, step, size)
        length, blocking = 1.0, -1
        for i in range(size):
            weight = w[members[i]]
            if weight * step[i] < 0 and abs(weight) <= length * abs(step[i]):
                length, blocking = -weight / step[i], i
        for i in range(size):
            w[members[i]] += length * step[i]
            slope[i] *= 1 - length
        if blocking < 0:
            return size
        w[members[blocking]] = 0.0
        for position in range(size - 1, -1, -1):
            if w[members[position]] == 0:
                _remove(R, position, size)
                size -= 1
                for i in range(position, size):
                    members[i], slope[i] = members[i + 1], slope[i + 1]


@_inner
def _correlate(
    gram: Array, correlation: Array, members: Indices, size: int, w: Array, work: Array, g: Array
) -> None:
    """g ← Xᵀr/n, afresh so that rounding does not build up."""
    for j in range(len(g)):
        g[j] = correlation[j]
    for i in range(size):
        work[i] = w[members[i]]
    whole = size - size % 4
    for i in range(0, whole, 4):
        a, b = gram[members[i]], gram[members[i + 1]]
        c, d = gram[members[i + 2]], gram[members[i + 3]]
        _subtract_four(g, work[i : i + 4], a, b, c, d)
    for i in range(whole, size):
        _subtract(g, work[i], gram[members[i]])


@_cached
def _follow_path(
    gram: Array,
    correlation: Array,
    scale: Array,
    lambdas: Array,
    alpha: float,
    tol: float,
    max_iter: int,
    w: Array,
    coef: Array,
    R: Array,
    members: Indices,
    scratch: Array,
) -> int:
    g, slope, work = scratch[0], scratch[1], scratch[2]
    size = factored = iterations = 0
    for j in range(len(w)):
        if w[j] != 0:
            members[size] = j
            size += 1
    _correlate(gram, correlation, members, size, w, work, g)
    factor_l2, wasted = lambdas[0] * (1 - alpha), 0

    for k in range(len(lambdas)):
        lam = lambdas[k]
        l1, l2 = lam * alpha, lam * (1 - alpha)
        for iteration in range(max_iter):
            # A new factor costs about size/16 iterations; a small one is always renewed.
            if factor_l2 != l2:
                wasted += iteration >= 3
                if 16 * (wasted + 3) > size:
                    factor_l2, factored, wasted = l2, 0, 0
            for i in range(factored, size):
                _append(R, members, i, gram[members[i]], factor_l2, work)
            for i in range(size):
                j = members[i]
                slope[i] = g[j] - l2 * w[j] - math.copysign(l1, w[j])
            size = factored = _descend(R, members, size, w, slope, work)
            _correlate(gram, correlation, members, size, w, work, g)
            iterations += 1

            # Violations v add at most ‖v‖∞/l1 or ‖v‖²/(2 l2 J) to the relative gap.
            magnitude = penalty = squares = 0.0
            for i in range(size):
                weight = abs(w[members[i]])
                magnitude += scale[members[i]] * weight
                penalty += weight * (l1 + l2 * weight / 2)
            allowed, rounding = 0.1 * tol * l1, 8 * EPSILON * magnitude
            settled = True
            for i in range(size):
                j = members[i]
                violation = abs(g[j] - l2 * w[j] - math.copysign(l1, w[j]))
                squares += violation * violation
                settled &= violation <= allowed + rounding * scale[j]
            for j in range(len(w)):
                if abs(g[j]) > l1 + allowed + rounding * scale[j] and w[j] == 0 and scale[j] > 0:
                    w[j] = enet_update(g[j], lam, alpha, gram[j, j])
                    _subtract(g, w[j], gram[j])
                    members[size] = j
                    size += w[j] != 0
            if size == factored and (settled or squares <= 0.01 * tol * l2 * penalty):
                break
        for j in range(len(w)):
            coef[k, j] = w[j]
    return iterations


def active_set_path(
    gram: Array,
    correlation: Array,
    start: Array,
    lambdas: Array,
    alpha: float,
    tol: float,
    max_iter: int,
) -> tuple[Array, int]:
    """Solve descending λ from XᵀX/n and Xᵀy/n. Returns (p, L) weights and the iterations used."""
    p = len(start)
    coef = np.empty((len(lambdas), p))
    problem = map(np.ascontiguousarray, (gram, correlation, np.sqrt(gram.diagonal()), lambdas))
    workspace = np.empty((p, p)), np.empty(p, np.intp), np.empty((3, p))
    iterations = _follow_path(*problem, alpha, tol, max_iter, start.copy(), coef, *workspace)
    return coef.T, iterations
