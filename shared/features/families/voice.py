"""Beyond the paper: how clear and how lively the patient's voice is."""

from collections.abc import Callable

from shared.features.families.acoustic import of_voiced_turns
from shared.features.feature import Feature, mean, sd
from shared.features.sound import Sound

VERSION = 1


def _feature(name: str, meaning: str, measure: Callable[[Sound], float]) -> Feature:
    values = of_voiced_turns(measure)
    return Feature(f"patient_{name}", "voice", "dB", meaning, lambda s: mean(values(s, "patient")), beyond=True)


FEATURES = [
    _feature("cpp", "How far the voice's harmonics stand out (cepstral peak prominence)", lambda s: mean(s.cpp_db)),
    _feature("loudness_variation", "Spread of the voice's level within a turn", lambda s: sd(s.level_db)),
]
