"""The plots of methods, and of how they were trained."""

import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from shared import model_file
from trainer.generators import GENERATORS, SOURCES
from trainer.methods.kinds import GATED
from trainer.methods.registry import BASELINES, CONFOUNDS
from trainer.report.scale import Scale
from trainer.report.style import BLUE, COLOURS, GREY, ORANGE, class_colours, drawn
from trainer.report.titles import TITLES
from trainer.study.summary import Curve, Summary, TargetSummary

LEGEND_WIDTH = 130  # characters
WRAP = 40


@drawn
def methods(summary: Summary | TargetSummary) -> Figure:
    if isinstance(summary, TargetSummary):
        figures = {name: model_file.Figure(each.rmse, each.interval) for name, each in summary.methods.items()}
    else:
        figures = {name: model_file.Figure(each.macro_f1, each.interval) for name, each in summary.methods.items()}
    colours = [
        ORANGE if name == summary.method else GREY if name in BASELINES + CONFOUNDS else BLUE for name in figures
    ]
    figure = intervals({TITLES[name]: each for name, each in figures.items()}, colours, Scale.of(summary))
    axes, scale = figure.axes[0], Scale.of(summary)
    axes.axvline(scale.factor * summary.guessing, color=GREY, linestyle=":")
    axes.set_xlim(0, None if scale.lower_is_better else 100)
    axes.set_xlabel(f"{scale.heading} with its 95% interval; the dotted line is guessing")
    return figure


def intervals(figures: Mapping[str, model_file.Figure], colours: Sequence[str], scale: Scale) -> Figure:
    """A line for each."""
    figure = Figure((8.6, 0.9 + 0.24 * len(figures)))
    axes = figure.subplots()
    for line, (each, colour) in enumerate(zip(figures.values(), colours, strict=True)):
        axes.plot(scale.factor * np.array(each.interval), [line, line], color=colour)
        axes.plot(scale.factor * each.value, line, "o", color=colour, clip_on=False)
    axes.set_yticks(range(len(figures)), list(figures))
    axes.set_ylim(len(figures) - 0.5, -0.5)
    return figure


@drawn
def rounds(curves: Mapping[str, Curve]) -> Figure:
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
    return figure


@drawn
def calibration(summary: Summary) -> Figure:
    figure = Figure((4, 3.6))
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color=GREY)
    shown = [name for name in dict.fromkeys((summary.method, "paper")) if name in summary.methods]
    for colour, name in zip((ORANGE, BLUE), shown, strict=False):
        curve = summary.methods[name].calibration
        axes.plot(curve.stated, curve.observed, color=colour, linewidth=1, label=TITLES[name])
        axes.scatter(curve.stated, curve.observed, 8 + 250 * np.array(curve.shares), colour, alpha=0.7, clip_on=False)
    axes.set(xlabel="Stated probability", ylabel="How often it came true", xlim=(0, 1), ylim=(0, 1))
    figure.legend(loc="outside lower center", ncols=2)
    return figure


@drawn
def generated(scatter: Mapping[str, np.ndarray], classes: Sequence[str]) -> Figure:
    names, colours = [name for name in GENERATORS if name in scatter], class_colours(len(classes))
    labels = [textwrap.fill(name, WRAP) for name in classes]
    columns = LEGEND_WIDTH // (min(max(map(len, classes)), WRAP) + 8)
    lines = -(-len(labels) // columns) * max(label.count("\n") + 1 for label in labels)
    figure = Figure((8.6, 3.2 + 0.2 * lines))
    panels = figure.subplots(1, len(names), sharex=True, sharey=True, squeeze=False)[0]
    for axes, name in zip(panels, names, strict=True):
        for label, colour in enumerate(colours):
            real, made = (rows[rows[:, 2] == label, :2].T for rows in (scatter["real"], scatter[name]))
            axes.scatter(*real, 16, colour, alpha=0.7, linewidths=0)
            axes.scatter(*made, 16, colour, marker="x", linewidths=0.8)
        axes.set(title=GENERATORS[name].title, xlabel="First component")
    panels[0].set_ylabel("Second component")
    figure.legend(panels[0].collections[::2], labels, loc="outside lower center", ncols=columns, markerscale=2)
    return figure
