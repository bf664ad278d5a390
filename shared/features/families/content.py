"""Beyond the paper: how much the patient's words tell."""

from collections.abc import Callable

from shared.features.feature import MISSING, Feature, ratio
from shared.features.marking import find_task
from shared.features.speech import Speech
from shared.features.turns import Turn
from shared.language import pictures
from shared.language.ideas import propositions
from shared.language.text import sentences

VERSION = 1


def _description(speech: Speech) -> list[Turn]:
    picture = find_task(speech.interview, "picture")
    return speech.talk(question=picture.id) if picture else []


def _units(speech: Speech) -> float:
    """Missing for a picture that has no list, since another picture's would give a false low count."""
    picture, turns = find_task(speech.interview, "picture"), _description(speech)
    said = [sentence for turn in turns for sentence in sentences(turn.words)]
    units = (picture and picture.units) or pictures.recognised(said)
    if not units or (turns and not said):
        return MISSING
    return pictures.told(pictures.UNITS[units] if isinstance(units, str) else units, said)


def _units_rate(speech: Speech) -> float:
    return 60 * ratio(speech.once(_units), sum(turn.duration_s for turn in _description(speech)))


def _idea_density(speech: Speech) -> float:
    said = [sentence for turn in speech.talk() for sentence in sentences(turn.words)]
    return 10 * ratio(sum(map(propositions, said)), len(speech.said()))


def _picture(name: str, unit: str, meaning: str, compute: Callable[[Speech], float]) -> Feature:
    return Feature(f"picture_{name}", "content", unit, meaning, compute, beyond=True, tasks=("picture",))


FEATURES = [
    _picture("units", "count", "People, things and events of the picture that are named", lambda s: s.once(_units)),
    _picture("units_rate", "per minute", "Information units for the time that the description takes", _units_rate),
    Feature("patient_idea_density", "content", "per 10 words", "Propositions in the talk", _idea_density, beyond=True),
]
