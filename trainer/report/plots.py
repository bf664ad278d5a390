"""The plots, as matplotlib figures that need no screen."""

import io
from collections.abc import Callable, Mapping, Sequence
from functools import wraps
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from trainer.generators import GENERATORS, SOURCES
from trainer.methods.kinds import GATED
from trainer.methods.registry import BASELINES, CONFOUNDS
from trainer.report.titles import TITLES
from trainer.study.summary import Curve, Summary

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999933")
GREY = "#6b7280"
STYLE: Any = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "memvoice",
    "font.sans-serif": ["DejaVu Sans", "Segoe UI", "Helvetica", "Arial"],
    "figure.constrained_layout.use": True,
}


def drawn(plot: Callable[..., Figure]) -> Callable[..., bytes]:
    """Make a plot give its file's bytes, in our style."""

    @wraps(plot)
    def draw(*arguments: Any, kind: str = "svg") -> bytes:
        content = io.BytesIO()
        with matplotlib.rc_context(STYLE):
            plot(*arguments).savefig(content, format=kind, dpi=150, metadata={"Date": None})
        return content.getvalue()

    return draw


@drawn
def methods(summary: Summary) -> Figure:
    figure = Figure((8.6, 0.8 + 0.24 * len(summary.methods)))
    axes = figure.subplots()
    for line, (name, score) in enumerate(summary.methods.items()):
        colour = COLOURS[1] if name == summary.method else GREY if name in BASELINES + CONFOUNDS else COLOURS[0]
        axes.plot(100 * np.array(score.interval), [line, line], color=colour)
        axes.plot(100 * score.macro_f1, line, "o", color=colour, clip_on=False)
    axes.axvline(100 * summary.chance, color=GREY, linestyle=":")
    axes.set_yticks(range(len(summary.methods)), [TITLES[name] for name in summary.methods])
    axes.set(xlim=(0, 100), ylim=(len(summary.methods) - 0.5, -0.5))
    axes.set_xlabel("Macro-F1 with its 95% interval; the dotted line is guessing")
    return figure


@drawn
def rounds(curves: Mapping[str, Curve], title: str = "") -> Figure:
    figure = Figure((8.6, 3.4))
    panels = figure.subplots(1, 2, sharey=True)
    for axes, part in zip(panels, ("eval", "test"), strict=True):
        for colour, source in zip(COLOURS, SOURCES, strict=False):
            for suffix, style in (("", "-" if source in GENERATORS else ":"), (GATED, "--")):
                if source + suffix in curves:
                    scores = 100 * np.array(getattr(curves[source + suffix], part))
                    label = SOURCES[source].title + (", gated" if suffix else "")
                    axes.plot(np.arange(1, len(scores) + 1), scores, style, color=colour, linewidth=1.2, label=label)
        if "dnn" in curves:
            axes.axhline(100 * getattr(curves["dnn"], part)[0], color="black", linewidth=0.8, label="no augmentation")
        axes.locator_params(axis="x", integer=True)
        axes.set(xlabel="Round", title="Eval set: picks the round" if part == "eval" else "Test set: never picks")
    panels[0].set_ylabel("Macro-F1")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    if title:
        figure.suptitle(title)
    return figure


@drawn
def calibration(summary: Summary) -> Figure:
    figure = Figure((4, 3.6))
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color=GREY)
    shown = [name for name in dict.fromkeys((summary.method, "paper")) if name in summary.methods]
    for colour, name in zip((COLOURS[1], COLOURS[0]), shown, strict=False):
        curve = summary.methods[name].calibration
        axes.plot(curve.stated, curve.observed, color=colour, linewidth=1, label=TITLES[name])
        axes.scatter(curve.stated, curve.observed, 8 + 250 * np.array(curve.shares), colour, alpha=0.7, clip_on=False)
    axes.set(xlabel="Stated probability", ylabel="How often it came true", xlim=(0, 1), ylim=(0, 1))
    figure.legend(loc="outside upper center", ncols=2)
    return figure


@drawn
def generated(scatter: Mapping[str, np.ndarray], classes: Sequence[str]) -> Figure:
    names = [name for name in GENERATORS if name in scatter]
    figure = Figure((8.6, 3.3))
    panels = figure.subplots(1, len(names), sharex=True, sharey=True, squeeze=False)[0]
    for axes, name in zip(panels, names, strict=True):
        for label in range(len(classes)):
            real, made = (rows[rows[:, 2] == label, :2].T for rows in (scatter["real"], scatter[name]))
            axes.scatter(*real, 16, COLOURS[label % len(COLOURS)], alpha=0.6, linewidths=0)
            axes.scatter(*made, 16, COLOURS[label % len(COLOURS)], marker="x", linewidths=0.8)
        axes.set(title=GENERATORS[name].title, xlabel="First component")
    panels[0].set_ylabel("Second component")
    return figure
