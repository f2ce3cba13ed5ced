"""A matplotlib figure as plain data, so that it is judged without being rendered."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


@contextmanager
def offstage() -> Iterator[list[Any]]:
    """Collects the figures drawn inside the block, and neither shows nor keeps them."""
    import matplotlib.pyplot as plt

    before = set(plt.get_fignums())
    drawn: list[Any] = []
    real = plt.show, plt.close

    def ignore(*args: Any, **kwargs: Any) -> None:
        pass

    def show(*args: Any, **kwargs: Any) -> None:
        # As in a notebook, whatever pyplot draws next goes on a new figure.
        plt.figure()

    plt.show, plt.close = show, ignore
    # A fresh current figure, so that bare `plt.plot` calls do not draw on an older one.
    if before:
        plt.figure()
    try:
        yield drawn
    finally:
        plt.show, plt.close = real
        for number in sorted(set(plt.get_fignums()) - before):
            drawn.append(plt.figure(number))
            plt.close(number)


def figures_of(returned: Any, drawn: list[Any]) -> list[Any]:
    """What a function drew through pyplot, or else the figure that it built and returned."""
    own = getattr(returned, "figure", None)
    return [each for each in drawn if each.axes] or ([own] if hasattr(own, "axes") else [])


def _points(xy: Any) -> np.ndarray:
    return np.array(np.ma.filled(xy, np.nan), dtype=float).reshape(-1, 2)


def _style(line: Any) -> tuple[str, ...]:
    return str(line.get_color()), line.get_linestyle(), str(line.get_marker())


def _legend_name(artist: Any, entries: list[tuple[Any, str]]) -> str:
    """The one entry that is drawn like it, since `legend(["a", "b"])` overrides its own label."""
    alike = [
        text
        for handle, text in entries
        if type(handle) is type(artist)
        and hasattr(artist, "get_marker")
        and _style(handle) == _style(artist)
    ]
    if len(alike) == 1:
        return alike[0]
    return artist.get_label() if artist.get_label() in (text for _, text in entries) else ""


def _describe_axes(axes: Any) -> dict[str, Any]:
    from matplotlib.collections import LineCollection, PathCollection
    from matplotlib.contour import ContourSet

    # Guide lines such as `axhline` are not in data coordinates, and are left out.
    curves = [
        (line, _points(line.get_xydata()))
        for line in axes.lines
        if line.get_visible() and line.get_transform() == axes.transData
    ]
    contours = []
    for artist in axes.collections:
        if isinstance(artist, ContourSet):
            for index, path in enumerate(artist.get_paths()):
                levels = np.asarray(artist.levels)[index : index + 1 + artist.filled].tolist()
                contours.append({"levels": levels, "points": _points(path.vertices)})
        elif isinstance(artist, PathCollection):
            curves.append((artist, _points(artist.get_offsets())))
        elif isinstance(artist, LineCollection):
            curves += [(artist, _points(segment)) for segment in artist.get_segments()]
    figure = axes.figure
    legends = [legend for legend in (axes.get_legend(), *figure.legends) if legend]
    entries = [
        (handle, text.get_text())
        for legend in legends
        for handle, text in zip(legend.legend_handles, legend.get_texts(), strict=False)
    ]
    return {
        "curves": [points for _, points in curves],
        "names": [_legend_name(artist, entries) for artist, _ in curves],
        "contours": contours,
        "xscale": axes.get_xscale(),
        "yscale": axes.get_yscale(),
        "xlabel": axes.get_xlabel() or figure.get_supxlabel(),
        "ylabel": axes.get_ylabel() or figure.get_supylabel(),
        "legend": [text.get_text() for legend in legends for text in legend.get_texts()],
        "texts": [text.get_text() for text in axes.texts],
    }


def describe(figures: list[Any]) -> dict[str, Any]:
    return {"axes": [_describe_axes(axes) for figure in figures for axes in figure.axes]}
