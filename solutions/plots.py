"""Path, cross-validation and decision-boundary plots. Each draws on `ax` and returns it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from solutions.cross_validation import CrossValidation
from solutions.elastic_net.path import EnetPath
from solutions.hockey_stick.fit import LhscPath
from solutions.validation import Array, as_labels, as_matrix, as_number

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_LEGEND_ENTRIES = 12
CLASS_STYLES = {-1: ("tab:blue", "o"), 1: ("tab:orange", "^")}


def plot_path(
    fit: EnetPath | LhscPath, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """One line per coefficient against λ, without the intercept."""
    if isinstance(fit, EnetPath):
        coef = fit.coef
    else:
        coef = fit.alpha[1:] if fit.beta is None else fit.beta
    if names is None and (isinstance(fit, EnetPath) or fit.beta is not None):
        names = fit.feature_names
    if names is not None and len(names) != len(coef):
        raise ValueError(f"There are {len(names)} names for {len(coef)} lines; give one for each.")
    ax = _lambda_axes(ax, fit.lambdas, "Coefficient")
    order = np.argsort(fit.lambdas)
    lines = ax.plot(fit.lambdas[order], coef[:, order].T, marker="o" if len(order) == 1 else "")
    if names is not None and len(names) <= MAX_LEGEND_ENTRIES:
        ax.legend(lines, list(names), fontsize="small", ncols=2)
    return ax


def plot_cv(cv: CrossValidation, ax: Axes | None = None) -> Axes:
    """Held-out error with one standard error either way, and the two chosen λ."""
    ax = _lambda_axes(ax, cv.lambdas, cv.measure)
    order = np.argsort(cv.lambdas)
    ax.errorbar(cv.lambdas[order], cv.cvm[order], cv.cvsd[order], fmt=".-", ecolor="0.75")
    ax.axvline(cv.lambda_min, color="black", linestyle="--", label="Least error")
    ax.axvline(cv.lambda_1se, color="black", linestyle=":", label="Within one standard error")
    ax.legend()
    return ax


def plot_boundary(
    fit: LhscPath, x: ArrayLike, y: ArrayLike, lam: float | None = None, ax: Axes | None = None
) -> Axes:
    """The two classes' regions for a fit to two features, at `lam` or else the smallest λ."""
    points = as_matrix(x, "x")
    if points.shape[1] != 2 or not callable(fit.info["kern"]):
        raise ValueError("A boundary plot needs a fit to two features, with its kernel function.")
    labels = as_labels(y, len(points))
    wanted = fit.lambdas.min() if lam is None else as_number(lam, "lam")
    k = np.abs(fit.lambdas - wanted).argmin()
    if not np.isclose(fit.lambdas[k], wanted, rtol=1e-3, atol=0):
        raise ValueError(f"lam = {wanted:g} was not fitted; the nearest is {fit.lambdas[k]:g}.")

    pad = 0.08 * np.where(np.ptp(points, axis=0) > 0, np.ptp(points, axis=0), 1.0)
    across, up = np.meshgrid(
        *np.linspace(points.min(axis=0) - pad, points.max(axis=0) + pad, 150).T
    )
    link = fit.predict(np.column_stack([across.ravel(), up.ravel()]), type="link")[:, k]
    link = link.reshape(across.shape)
    ax = _axes(ax)
    reach = np.abs(link).max() + 1
    colours = [colour for colour, _ in CLASS_STYLES.values()]
    ax.contourf(across, up, link, levels=[-reach, 0, reach], colors=colours, alpha=0.15)
    if link.min() < 0 < link.max():
        ax.contour(across, up, link, levels=[0], colors="black")
    for label, (colour, marker) in CLASS_STYLES.items():
        members = points[labels == label]
        ax.scatter(
            members[:, 0], members[:, 1], s=18, c=colour, marker=marker, label=f"y = {label}"
        )
    first, second = fit.feature_names or ("x₁", "x₂")
    ax.set(xlabel=first, ylabel=second, title=f"λ = {fit.lambdas[k]:.3g}")
    ax.legend()
    return ax


def _axes(ax: Axes | None) -> Axes:
    import matplotlib.pyplot as plt

    return plt.subplots()[1] if ax is None else ax


def _lambda_axes(ax: Axes | None, lambdas: Array, ylabel: str) -> Axes:
    """Axes with λ on a log scale, which turns linear near zero if λ = 0 is among them."""
    ax = _axes(ax)
    if lambdas.all():
        ax.set_xscale("log")
    elif lambdas.any():
        ax.set_xscale("symlog", linthresh=lambdas[lambdas > 0].min())
    ax.set(xlabel="λ", ylabel=ylabel)
    return ax
