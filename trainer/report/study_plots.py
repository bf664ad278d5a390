"""The plots that answer a study's questions."""

import textwrap
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from shared import model_file
from trainer.report.plots import intervals
from trainer.report.scale import AREA, Scale
from trainer.report.style import BLUE, GREY, ORANGE, drawn
from trainer.study.participants import LEFT_OUT
from trainer.study.summary import Findings, Screened, Summary, TargetSummary

SQUARE = (4.2, 3.8)


@drawn
def roc(screen: Screened) -> Figure:
    figure, rates = Figure(SQUARE), screen.roc["false_positive_rate"]
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color=GREY)
    axes.fill_between(rates, screen.roc["low"], screen.roc["high"], color=BLUE, alpha=0.15, linewidth=0)
    axes.plot(
        [0, *rates], [0, *screen.roc["sensitivity"]], color=BLUE, clip_on=False, label=f"AUC {AREA.figure(screen.auc)}"
    )
    chosen = 1 - screen.specificity.value, screen.sensitivity.value
    axes.plot(*chosen, "o", color=ORANGE, clip_on=False, label="Thresholds set without the test people")
    axes.set(xlabel="1 \N{MINUS SIGN} specificity", ylabel="Sensitivity", xlim=(0, 1), ylim=(0, 1))
    axes.legend(loc="lower right", fontsize=8)
    return figure


@drawn
def decision_curve(screen: Screened) -> Figure:
    figure, curve = Figure(SQUARE), screen.decision_curve
    axes = figure.subplots()
    axes.plot(curve["risk_threshold"], curve["model"], color=BLUE, label="By the model")
    axes.plot(curve["risk_threshold"], curve["everyone"], "--", color=GREY, label="Everyone")
    axes.axhline(0, color="black", linewidth=0.8, label="No one")
    axes.set(xlabel="Risk at which a person would be referred", ylabel="Net benefit", xlim=(0, 1))
    axes.set_ylim(-0.2 * screen.prevalence, 1.1 * screen.prevalence)
    figure.legend(loc="outside lower center", ncols=3, fontsize=8)
    return figure


@drawn
def agreement(summary: TargetSummary) -> Figure:
    figure, bands = Figure(SQUARE), summary.agreement
    axes = figure.subplots()
    axes.errorbar(bands["estimate"], bands["truth"], bands["sd"], fmt="o", color=BLUE)
    ends = min(axes.get_xlim() + axes.get_ylim()), max(axes.get_xlim() + axes.get_ylim())
    axes.plot(ends, ends, ":", color=GREY)
    axes.set(xlabel=f"Estimated {summary.target}", ylabel=f"True {summary.target}: mean and SD", xlim=ends, ylim=ends)
    return figure


@drawn
def learning_curve(summary: Summary | TargetSummary) -> Figure:
    figure, scale, people = Figure((6, 3.2)), Scale.of(summary), list(summary.learning_curve)
    value, low, high = (
        scale.factor * np.array([(each.figure.value, *each.interval) for each in summary.learning_curve.values()]).T
    )
    axes = figure.subplots()
    axes.fill_between(people, low, high, color=BLUE, alpha=0.15, linewidth=0)
    axes.plot(people, value, "o-", color=BLUE)
    axes.axhline(scale.factor * summary.guessing, color=GREY, linestyle=":")
    axes.set(xlabel="People learnt from; the dotted line is guessing", ylabel=scale.heading, xticks=people)
    return figure


@drawn
def left_out(summary: Findings) -> Figure:
    changes = {
        name: model_file.Figure(each.change.difference, each.change.interval) for name, each in summary.left_out.items()
    }
    figure = intervals(changes, [BLUE] * len(changes), Scale.of(summary))
    figure.axes[0].axvline(0, color=GREY, linestyle=":")
    figure.axes[0].set_xlabel(f"Change in {Scale.of(summary).name} without it, with its 95% interval")
    return figure


@drawn
def flow(steps: Sequence[tuple[str, int, int]]) -> Figure:
    """Down the left, those who went on; to the right, those who were left out."""
    figure = Figure((7, 0.3 + 0.62 * len(steps)))
    axes = figure.subplots()
    axes.set(xlim=(0, 1), ylim=(len(steps) - 0.5, -0.5))
    axes.set_axis_off()
    axes.plot([0.22, 0.22], [0, len(steps) - 1], color=GREY, linewidth=1)
    for line, (name, people, visits) in enumerate(steps):
        aside = name.startswith(LEFT_OUT)
        if aside:
            axes.plot([0.22, 0.68], [line, line], color=GREY, linewidth=1)
        counts = (
            f"{people:,} {'person' if people == 1 else 'people'}"
            + f", {visits:,} {'visit' if visits == 1 else 'visits'}" * (visits != people)
        )
        box = {"boxstyle": "round,pad=0.45", "facecolor": "white", "edgecolor": GREY if aside else BLUE}
        axes.text(
            0.68 if aside else 0.22,
            line,
            f"{textwrap.fill(name, 64)}\n{counts}",
            ha="center",
            va="center",
            bbox=box,
            fontsize=8,
        )
    return figure
