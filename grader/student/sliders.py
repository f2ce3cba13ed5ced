"""Figures with sliders, which remain as still pictures where widgets do not work."""

from __future__ import annotations

import io
from collections.abc import Callable, Sequence
from typing import Any

from .figures import figures_of, offstage


def explore(draw: Callable[..., Any], **choices: tuple[Sequence[Any], Any]) -> None:
    """Shows `draw(**values)`, with a slider for each `name=(its values, where it starts)`."""
    from IPython.display import Image, display

    def picture(values: dict[str, Any]) -> Any:
        with offstage() as drawn:
            returned = draw(**values)
        png = io.BytesIO()
        figures_of(returned, drawn)[-1].savefig(
            png, format="png", dpi=100, bbox_inches="tight", facecolor="white"
        )
        return Image(png.getvalue())

    starts = {
        name: min(values, key=lambda value: abs(value - start))
        for name, (values, start) in choices.items()
    }
    try:
        import ipywidgets
    except ImportError:
        display(picture(starts))
        print("Install ipywidgets to get sliders here, or change the starting values in this cell.")
        return
    sliders = {
        name: ipywidgets.SelectionSlider(
            options=[(f"{value:.3g}", value) for value in values],
            value=starts[name],
            description=name,
            continuous_update=False,
        )
        for name, (values, _) in choices.items()
    }
    display(ipywidgets.VBox(list(sliders.values())))
    # An ordinary output, not a widget's, so that it is saved with the notebook.
    shown = display(picture(starts), display_id=True)

    def redraw(change: Any) -> None:
        shown.update(picture({name: slider.value for name, slider in sliders.items()}))

    for slider in sliders.values():
        slider.observe(redraw, names="value")
