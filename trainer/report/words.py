"""A study's findings in plain words. Figures in brackets are 95% intervals."""

from collections.abc import Iterator

from shared.model_file import Figure
from trainer.methods.kinds import BOTH, SCORE_ALONE
from trainer.methods.registry import BASELINES, CONFOUNDS
from trainer.report.scale import AREA, POINTS, Scale
from trainer.report.titles import TITLES
from trainer.study.summary import Comparison, Findings, Screened, Summary, TargetSummary

SIMULATED = "SIMULATED DATA. These figures show that the software works. They say nothing about real patients."
MOST_LISTED = 6  # methods or classes, in a sentence


def site_warning(summary: Findings) -> str | None:
    """What must be read before any figure."""
    if not (sites := summary.sites) or not sites.check or sites.check.holds:
        return None
    scale, check = Scale.of(summary), sites.check
    if check.across is None or sites.skipped:
        evidence = "it could not be tested at every site with a model of the others"
    else:
        evidence = f"with each site left out, its {scale.name} is {scale.figure(check.across)}"
        evidence += ", and within a site it is not shown to tell people apart" * (not sites.works_within)
    alone = f"The site alone scores {scale.figure(check.site_alone)}"
    if sites.outcome_follows_site:
        cause = f"{alone}, so the figures below may come from the room or the microphone"
        step = "Recruit every kind of patient at each site"
    else:
        cause, step = f"{alone}, but the sites' measurements differ", "Leave out features that carry the room"
    return (
        f"NOT SHOWN TO WORK ACROSS SITES: {evidence}. {cause}. A model of this table scores no one. "
        f"{step}, or train on one site's people."
    )


def headline(summary: Summary | TargetSummary) -> str:
    scale, tested = Scale.of(summary), f"on {summary.tested} people, from {summary.design}"
    if isinstance(summary, TargetSummary):
        return (
            f"{TITLES[summary.method]}: {summary.target} with RMSE {scale.number(summary.rmse)} (95% interval "
            f"{scale.span(summary.interval)}) and MAE {scale.number(summary.mae)} {tested}."
        )
    return (
        f"{TITLES[summary.method]}: macro-F1 {scale.number(summary.macro_f1)} (95% interval "
        f"{scale.span(summary.interval)}) {tested}. Guessing scores {scale.number(summary.chance)}."
    )


def findings(summary: Summary | TargetSummary) -> list[str]:
    """What a reader should take away, most important first."""
    own = _of_a_score(summary) if isinstance(summary, TargetSummary) else _of_classes(summary)
    return [*own, *_answers(summary)]


def for_terminal(summary: Summary | TargetSummary) -> str:
    lines = [site_warning(summary), headline(summary), *findings(summary), SIMULATED * summary.simulated]
    return "\n".join(filter(None, lines))


def screen(found: Screened) -> str:
    return (
        f"Screening for {' or '.join(found.positive)}: sensitivity {POINTS.figure(found.sensitivity)}, specificity "
        f"{POINTS.figure(found.specificity)}, AUC {AREA.figure(found.auc)}. At a prevalence of {found.prevalence:.0%}, "
        f"{found.ppv.value:.0%} of positive screens are right, and {found.npv.value:.0%} of negative ones."
    )


def _of_classes(summary: Summary) -> Iterator[str]:
    scores, against = summary.methods, {each.against: each for each in summary.differences}
    if summary.interval[0] <= summary.chance:
        yield "The interval reaches down to guessing, so this is not shown to work."
    by_class = scores[summary.method].by_class
    if summary.screening:
        yield screen(summary.screening)
    else:
        shown = list(by_class)
        if len(shown) > MOST_LISTED:
            shown = sorted(shown, key=lambda name: by_class[name].sensitivity)[:2]
        hits = {name: Figure(by_class[name].sensitivity, by_class[name].sensitivity_interval) for name in shown}
        which = "Sensitivity" if len(shown) == len(by_class) else "Lowest sensitivities"
        yield f"{which}: {'; '.join(f'{name} {POINTS.figure(each)}' for name, each in hits.items())}."
    for name in CONFOUNDS:
        if name in against and scores[name].interval[0] > summary.chance:
            yield (
                f"Take care: {TITLES[name].lower()} scored {POINTS.number(scores[name].macro_f1)}. "
                f"Part of the score may come from that. The lead over it is {POINTS.gap(against[name])}."
            )
    if 1 < len(scores) <= MOST_LISTED:
        yield f"Beside it: {'; '.join(f'{TITLES[name]} {POINTS.number(scores[name].macro_f1)}' for name in against)}."
    if rivals := [name for name in against if name in BASELINES]:
        best = max(rivals, key=lambda name: scores[name].macro_f1)
        verdict = POINTS.verdict(against[best], "It beat", "It lost to", "It cannot be told apart from")
        yield f"{verdict} the best standard classifier tried ({TITLES[best]}): {POINTS.gap(against[best])}."
    effects = [
        f"{POINTS.verdict(each, 'helped', 'hurt', 'made no clear difference')} in "
        f"{TITLES[each.method].lower() if each.method == 'paper' else 'the default'}, {POINTS.gap(each)}"
        for each in summary.augmentation
    ]
    if effects:
        yield f"Augmentation {', and '.join(effects)}."


def _of_a_score(summary: TargetSummary) -> Iterator[str]:
    scale, against = Scale.of(summary), {each.against: each for each in summary.differences}
    if not summary.beats_mean:
        yield "It is not shown to beat giving everyone the mean."
    if others := [f"{TITLES[name]} {scale.number(summary.methods[name].rmse)}" for name in against]:
        yield f"RMSE beside it: {'; '.join(others)}."
    yield (
        f"A person's 90% interval is their estimate ± {scale.number(summary.reach)}. "
        f"It held the true {summary.target} for {summary.coverage:.0%} of test people."
    )
    for name in CONFOUNDS:
        if summary.beats_mean and name in against and against[name].interval[1] >= 0:
            yield f"Take care: it is not shown to beat {TITLES[name].lower()}: {scale.gap(against[name])}."


def _added(compared: Comparison, summary: Findings) -> str:
    """By AUC where there is one, as is usual for what a marker adds. A screen's AUC, beside it, is another."""
    method, scale = summary.method, Scale.of(summary)
    figures, gain = {name: each.figure.value for name, each in compared.methods.items()}, compared.gain
    if compared.auc_gain:
        figures, gain, scale = compared.auc, compared.auc_gain, AREA
    over = " over all classes" * (isinstance(summary, Summary) and len(summary.methods[method].by_class) > 2)
    alone, speech, both = (scale.number(figures[name]) for name in (SCORE_ALONE, method, BOTH))
    return (
        f"Speech {scale.verdict(gain, 'adds to', 'detracts from', 'is not shown to add to')} {compared.column}: "
        f"{scale.gap(gain)} in {scale.name}{over}. On {compared.methods[BOTH].people} people, that was "
        f"{alone} for {compared.column} alone, {speech} for speech alone and {both} for both."
    )


def _answers(summary: Findings) -> Iterator[str]:
    scale = Scale.of(summary)
    if (sites := summary.sites) and not site_warning(summary):
        if away := sites.methods.get(summary.method):
            yield f"At a site that it had not learnt from, it scored {scale.figure(away.figure)}."
        if sites.skipped:
            yield f"Not tested as a new site: {', '.join(sites.skipped)}. The others have too few people to learn from."
    if summary.copied:
        yield f"It also learnt from {summary.copied} people's sound in simulated rooms. Only originals were scored."
    elif summary.copied == 0:
        yield "It learnt from no other rooms, so another microphone can move a score. `edge cohort` simulates them."
    if compared := summary.comparison:
        yield _added(compared, summary)
    if summary.left_out:
        needed = [name for name, each in summary.left_out.items() if scale.verdict(each.change, "", "needed", "")]
        yield f"Left out in turn, {', '.join(needed) or 'no one family or task'} clearly made it worse."
    if test := summary.permutation:
        yield f"Against {len(test.shuffled)} shuffles of the outcomes, p = {test.p:.3f}."
    for each in summary.people_needed:
        yield (
            f"For {each.measure} within ± {scale.factor * each.margin:g}, cross-validate about "
            f"{each.cross_validated:,} people, or test a finished model on {each.in_a_new_test:,}."
        )
