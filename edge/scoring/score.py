"""From an interview's measurements to its result, and the result in words for the terminal and lists."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from edge.scoring import withholding
from edge.scoring.drivers import find_drivers
from edge.scoring.result import KEY_MEASURES, Result, Scorer
from edge.site.preferences import describe_shares, percent, read_site
from shared.interview import Interview, Visit
from shared.model_file import Model, ModelInfo, Spread
from shared.model_file.decision import adjust_to_case_mix, plausible_classes
from shared.table.describing import tidy_sex

__all__ = ["Result", "headline", "score", "summary"]

HIDDEN = "Scores are hidden at this site while it collects training data."
RESEARCH_ONLY = "For research use only. This is not a diagnosis."


def score(interview: Interview, features: Mapping[str, float], model: Model | None) -> Result:
    """The result under the site's case mix. Hiding scores changes what is shown, never what is stored."""
    visit = interview.visit
    values = _values(visit, features, model.info) if model else {}
    withheld = tuple(withholding.reasons(interview, values, model))
    result = Result(visit.subject, visit.date, withheld=withheld, simulated_interview=visit.simulated)
    if model is None:
        return result
    info = model.info
    comparable = not withholding.mismatches(interview.recipe, info)
    result = replace(result, model=_scorer(model), groups=_groups(info) if comparable else {})
    if withheld:
        return result
    row = np.array(list(values.values()))
    case_mix = read_site().mix_for(info.classes)
    (unadjusted,) = model.predict(row)
    chances = adjust_to_case_mix(info, unadjusted, case_mix)
    return replace(
        result,
        probabilities=dict(zip(info.classes, chances.tolist(), strict=True)),
        predicted=info.classes[chances.argmax()],
        plausible=plausible_classes(info, unadjusted, case_mix),
        case_mix=case_mix or dict(zip(info.classes, info.priors, strict=True)),
        case_mix_from="site" if case_mix else "model",
        drivers=find_drivers(model, row, int(chances.argmax()), case_mix),
    )


def headline(result: Result) -> str:
    """One line, for a list of visits."""
    if result.withheld:
        text = f"No score. {result.withheld[0]}"
    elif read_site().hide_scores:
        text = "Score hidden"
    else:
        text = " or ".join(f"{name} {percent(result.ranked[name])}" for name in result.plausible)
    return f"SIMULATED: {text}" if result.simulated else text


def summary(result: Result) -> str:
    """The result, for the terminal."""
    lines = [f"SIMULATED: {result.simulated}, so this says nothing about anyone."] if result.simulated else []
    if result.withheld:
        return "\n".join([*lines, "No score:", *(f"  - {reason}" for reason in result.withheld)])
    if read_site().hide_scores or not result.model:
        return "\n".join([*lines, HIDDEN])
    width = max(map(len, result.ranked))
    tested = result.model.results
    lines.append(f"Plausible: {' or '.join(result.plausible)}")
    lines += [f"  {name:<{width}}  {percent(chance):>4}" for name, chance in result.ranked.items()]
    lines.append(f"Case mix assumed (the {result.case_mix_from}'s): {describe_shares(result.case_mix or {})}")
    lines.append(
        f"Model: {result.model.name}, macro-F1 {tested.macro_f1:.0%} ({tested.interval[0]:.0%} to "
        f"{tested.interval[1]:.0%}; chance {tested.chance:.0%}) on {tested.people:,} people"
    )
    return "\n".join([*lines, RESEARCH_ONLY])


def _values(visit: Visit, features: Mapping[str, float], info: ModelInfo) -> dict[str, float]:
    """The model's inputs, in its order. Sex counts as it does in a table."""
    stated = {"age": visit.age, "sex": {"F": 1, "M": 0}.get(tidy_sex(visit.sex or "")), "education": visit.education}
    found = {name: features.get(name, stated.get(name.lower())) for name in info.features}
    return {name: math.nan if value is None else float(value) for name, value in found.items()}


def _scorer(model: Model) -> Scorer:
    info = model.info
    return Scorer(
        model.name,
        hashlib.sha256(model.content).hexdigest(),
        info.classes,
        info.method,
        info.simulated,
        info.results,
        info.cohort.people,
        info.cohort.age,
        recipe_known=info.recipe is not None,
    )


def _groups(info: ModelInfo) -> dict[str, dict[str, Spread]]:
    return {
        name: {group: spread for group, spreads in info.cohort.by_class.items() if (spread := spreads[position])}
        for position, name in enumerate(info.features)
        if name in KEY_MEASURES
    }
