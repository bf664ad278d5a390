"""A result in words, for the terminal and for lists."""

from edge.scoring.result import Estimate, Result, Scorer
from edge.site.preferences import describe_shares, percent, read_site
from shared.model_file.standing import track_record

HIDDEN = "Scores are hidden at this site while it collects training data."
RESEARCH_ONLY = "For research use only. This is not a diagnosis."


def headline(result: Result) -> str:
    """One line, for a list of visits."""
    if result.withheld:
        text = f"No score. {result.withheld[0]}"
    elif read_site().hide_scores:
        text = "Score hidden"
    elif result.estimate and result.model:
        text = _estimate(result.estimate, result.model)
    else:
        text = " or ".join(f"{name} {percent(result.ranked[name])}" for name in result.plausible)
    return f"SIMULATED: {text}" if result.simulated else text


def summary(result: Result) -> str:
    """The result, for the terminal."""
    lines = [f"SIMULATED: {result.simulated}, so this says nothing about anyone."] if result.simulated else []
    lines += [f"Finding: {finding}" for finding in result.findings]
    if result.joint:
        lines.append(f"One result for the {len(result.joint.folders)} recordings of this visit.")
    if result.withheld:
        return "\n".join([*lines, "No score:", *(f"  - {reason}" for reason in result.withheld)])
    model = result.model
    if read_site().hide_scores or not model:
        return "\n".join([*lines, HIDDEN])
    lines += [_estimate(result.estimate, model)] if result.estimate else _classes(result, model)
    return "\n".join([*lines, f"Model: {model.name}, {track_record(model)}", RESEARCH_ONLY])


def _estimate(estimate: Estimate, model: Scorer) -> str:
    name = model.target.name if model.target else ""
    return f"Estimated {name}: {estimate.value:.3g} (90% interval {estimate.low:.3g} to {estimate.high:.3g})"


def _classes(result: Result, model: Scorer) -> list[str]:
    width = max(map(len, result.ranked))
    lines = [f"Plausible: {' or '.join(result.plausible)}"]
    lines += [f"  {name:<{width}}  {percent(chance):>4}" for name, chance in result.ranked.items()]
    lines.append(f"Case mix assumed (the {result.case_mix_from}'s): {describe_shares(result.case_mix or {})}")
    if result.screen and (screening := model.screening):
        lines.append(
            f"Screen for {' or '.join(screening.positive)}: {'POSITIVE' if result.screen.positive else 'negative'} "
            f"(sensitivity {screening.sensitivity.value:.0%}, specificity {screening.specificity.value:.0%})"
        )
    return lines
