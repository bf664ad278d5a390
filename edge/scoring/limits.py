"""How far a person may lie from a model's training data, for an interview and for a table's row alike."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from shared.features.catalogue import BY_NAME
from shared.interview.recipe import Recipe
from shared.model_file import ModelInfo

AGE_SDS = 2.5
AGE_MARGIN_YEARS = 5.0
MOST_RELIANCE_MISSING = 0.25
BEYOND_ROOMS = {
    "noise": "The background noise is beyond what the model has learnt. "
    "Switch off any fan, bring the microphone closer, and record again.",
    "echo": "The room's echo is beyond what the model has learnt. "
    "Bring the microphone closer or use a smaller, furnished room, and record again.",
    "microphone": "The sound is more muffled or coloured than any microphone's that the model has learnt. "
    "Uncover the microphone or use another, switch off any sound effects, and record again.",
}


def recipe_differences(info: ModelInfo, recipe: Recipe) -> list[str]:
    """The parts of a recipe that are not the model's. The feature families that it does not take do no harm."""
    if info.recipe is None:
        return []
    used = {BY_NAME[name].family for name in info.features if name in BY_NAME}
    alike = all(info.recipe.features.get(family) == recipe.features.get(family) for family in used)
    return [part for part in info.recipe.differences(recipe) if not (part == "features" and alike)]


def missing_reliance(info: ModelInfo, values: ArrayLike) -> NDArray[np.float64]:
    """For each value, the share of the model's weight that is lost because it is missing, where few people lack it."""
    shares = np.array(info.importance) / (sum(info.importance) or 1)
    return np.isnan(np.asarray(values, dtype=float)) * shares * (info.novelty.expected if info.novelty else 1)


def usual_ages(info: ModelInfo) -> tuple[int, int] | None:
    """A small class can lie at the edge of the whole cohort's ages, so each class's own range counts too."""
    spreads = [spread for spread in (info.cohort.age, *info.cohort.age_by_class.values()) if spread]
    reaches = [(spread.mean, max(AGE_SDS * spread.sd, AGE_MARGIN_YEARS)) for spread in spreads]
    if not reaches:
        return None
    return max(round(min(mean - far for mean, far in reaches)), 0), round(max(mean + far for mean, far in reaches))
