"""A summary in plain words. Scores are in points, from 0 to 100."""

from trainer.methods.registry import BASELINES, CONFOUNDS
from trainer.report.titles import TITLES
from trainer.study.points import points, span
from trainer.study.scores import Difference
from trainer.study.summary import Summary

SIMULATED = "SIMULATED DATA. These figures show that the software works. They say nothing about real patients."


def gap(found: Difference) -> str:
    return f"{100 * found.difference:+.1f} points (95% interval {span(found.interval, '+')})"


def direction(found: Difference, better: str, worse: str, unclear: str) -> str:
    return better if found.interval[0] > 0 else worse if found.interval[1] < 0 else unclear


def headline(summary: Summary) -> str:
    return (
        f"{TITLES[summary.method]}: macro-F1 {points(summary.macro_f1)} (95% interval {span(summary.interval)}) "
        f"on {summary.tested} people, from {summary.design}. Guessing scores {points(summary.chance)}."
    )


def findings(summary: Summary) -> list[str]:
    """What a reader should take away, most important first."""
    found = []
    if summary.interval[0] <= summary.chance:
        found.append("The interval reaches down to guessing, so this is not shown to work.")
    for each in summary.augmentation:
        verdict = direction(each, "Augmentation helped", "Augmentation hurt", "Augmentation made no clear difference")
        where = "the paper's method" if each.method == "paper" else "the default"
        found.append(f"{verdict} in {where}: {gap(each)} against the same without generated rows.")
    against = {each.against: each for each in summary.differences}
    if rivals := [name for name in against if name in BASELINES]:
        best = max(rivals, key=lambda name: summary.methods[name].macro_f1)
        verdict = direction(against[best], "It beat", "It lost to", "It cannot be told apart from")
        found.append(f"{verdict} the best standard classifier tried ({TITLES[best]}): {gap(against[best])}.")
    for name in CONFOUNDS:
        if name in against and summary.methods[name].interval[0] > summary.chance:
            found.append(
                f"Take care: {TITLES[name].lower()} scored {points(summary.methods[name].macro_f1)}. "
                f"Part of the score may come from that. The lead over it is {gap(against[name])}."
            )
    if test := summary.permutation:
        found.append(f"Against {len(test.shuffled)} shuffles of the classes, p = {test.p:.3f}.")
    if summary.sites and (away := summary.sites.methods.get(summary.method)):
        found.append(
            f"At a site that it had not learnt from, it scored {points(away.macro_f1)} ({span(away.interval)})."
        )
    if summary.sites and summary.sites.skipped:
        found.append(f"Not tested as a new site, as too few people would remain: {', '.join(summary.sites.skipped)}.")
    return found


def for_terminal(summary: Summary) -> str:
    lines = [f"{'Method':<30}{'Macro-F1':>9}   {'95% interval':<14}{'AUC':>6}"]
    for name, score in summary.methods.items():
        lines.append(f"{TITLES[name]:<30}{points(score.macro_f1):>9}   {span(score.interval):<14}{score.auc:>6.2f}")
    return "\n".join([*lines, "", headline(summary), *findings(summary), *[SIMULATED] * summary.simulated])
