"""From an interview's measurements to its result."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from edge.scoring import withholding
from edge.scoring.drivers import find_drivers
from edge.scoring.result import KEY_MEASURES, Chance, Estimate, Result, Scorer, Screen
from edge.scoring.speaker_faults import findings
from edge.site.preferences import read_site
from shared.interview import Interview, Visit
from shared.model_file import Model, ModelInfo, Spread
from shared.model_file.decision import (
    adjust_to_case_mix,
    plausible_classes,
    predictive_values,
    score_interval,
    screens_positive,
)
from shared.table.describing import tidy_sex


def score(interview: Interview, features: Mapping[str, float], model: Model | None) -> Result:
    """The result under the site's case mix. Hiding scores changes what is shown, never what is stored."""
    visit = interview.visit
    values = _values(visit, features, model.info) if model else {}
    result = Result(
        visit.subject,
        visit.date,
        withheld=tuple(withholding.reasons(interview, values, model)),
        simulated_interview=visit.simulated,
        findings=tuple(findings(interview)),
    )
    if model is None:
        return result
    result = replace(result, model=_scorer(model))
    if not withholding.mismatches(interview.recipe, model.info):
        result = replace(result, groups=_groups(model.info), chance=_chance(model.info))
    if result.withheld:
        return result
    return (_estimated if model.info.target else _classified)(result, model, np.array(list(values.values())))


def _classified(result: Result, model: Model, row: np.ndarray) -> Result:
    info = model.info
    site_mix = read_site().mix_for(info.classes)
    case_mix = site_mix or dict(zip(info.classes, info.priors, strict=True))
    (unadjusted,) = model.predict(row)
    chances = adjust_to_case_mix(info, unadjusted, site_mix)
    if info.screening:
        screen = Screen(bool(screens_positive(info, unadjusted)), *predictive_values(info.screening, case_mix))
        result = replace(result, screen=screen)
    return replace(
        result,
        probabilities=dict(zip(info.classes, chances.tolist(), strict=True)),
        predicted=info.classes[chances.argmax()],
        plausible=plausible_classes(info, unadjusted, site_mix),
        case_mix=case_mix,
        case_mix_from="site" if site_mix else "model",
        drivers=find_drivers(model, row, int(chances.argmax()), site_mix),
    )


def _estimated(result: Result, model: Model, row: np.ndarray) -> Result:
    assert model.info.target
    value = float(model.predict(row)[0, 0])
    estimate = Estimate(value, *map(float, score_interval(model.info.target, value)))
    return replace(result, estimate=estimate, drivers=find_drivers(model, row, 0, None))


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
        captions={name: info.caption(name) for name in info.classes if info.caption(name)},
        screening=info.screening,
        target=info.target,
        sites=info.sites,
    )


def _chance(info: ModelInfo) -> Chance | None:
    if info.retest is None:
        return None
    outputs = (info.target.name,) if info.target else info.classes
    moves = zip((*info.features, *outputs), (*info.retest.features, *info.retest.outputs), strict=True)
    shown = (*KEY_MEASURES, *outputs)
    return Chance(info.retest.people, {name: move for name, move in moves if name in shown and move is not None})


def _values(visit: Visit, features: Mapping[str, float], info: ModelInfo) -> dict[str, float]:
    """The model's inputs, in its order. Sex counts as it does in a table."""
    stated = {"age": visit.age, "sex": {"F": 1, "M": 0}.get(tidy_sex(visit.sex or "")), "education": visit.education}
    found = {name: features.get(name, stated.get(name.lower())) for name in info.features}
    return {name: math.nan if value is None else float(value) for name, value in found.items()}


def _groups(info: ModelInfo) -> dict[str, dict[str, Spread]]:
    return {
        name: {group: spread for group, spreads in info.cohort.by_class.items() if (spread := spreads[position])}
        for position, name in enumerate(info.features)
        if name in KEY_MEASURES
    }
