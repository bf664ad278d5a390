"""How the plots look. They are matplotlib figures that need no screen."""

import colorsys
import io
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Any

import matplotlib
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999933")
BLUE, ORANGE = COLOURS[:2]
GREY = "#6b7280"
STYLE: Any = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "text.parse_math": False,  # a class's name is text
    "svg.fonttype": "none",
    "svg.hashsalt": "memvoice",
    "font.sans-serif": ["DejaVu Sans", "Segoe UI", "Helvetica", "Arial"],
    "figure.constrained_layout.use": True,
}


def drawn(plot: Callable[..., Figure]) -> Callable[..., bytes]:
    """Make a plot give its file's bytes, in our style."""

    @wraps(plot)
    def draw(*arguments: Any, kind: str = "svg", title: str = "") -> bytes:
        content = io.BytesIO()
        # A letter that the font lacks is still in the SVG, where the reader's own fonts draw it.
        with matplotlib.rc_context(STYLE), warnings.catch_warnings(action="ignore", category=UserWarning):
            figure = plot(*arguments)
            if title:
                figure.suptitle(title)
            figure.savefig(content, format=kind, dpi=150, metadata={"Date": None})
        return content.getvalue()

    return draw


def class_colours(count: int) -> list[str]:
    """All different. Past eight, hues go round the circle and alternate between dark and light."""
    if count <= len(COLOURS):
        return list(COLOURS[:count])
    return [to_hex(colorsys.hls_to_rgb(at / count, (0.33, 0.62)[at % 2], 0.85)) for at in range(count)]
