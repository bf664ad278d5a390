"""What drove a score, found by asking the model about people who are part this patient and part the cohort's average.

Single features overlap too much to be blamed alone, so they move in themes. A theme's effect is its Shapley value,
estimated over fixed orders, so the effects add up to the patient's probability less the average person's.
"""

import math
import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from edge.scoring.result import Driver
from shared.features.catalogue import BY_NAME
from shared.features.embeddings import BY_COLUMN
from shared.model_file import Model
from shared.model_file.decision import adjust_to_case_mix

ORDERS = 8  # each is also taken backwards

# A feature's theme is the first whose pattern is found in "family name".
THEMES = {
    "What was said, as a whole": r"^word_embedding ",
    "How it sounded, as a whole": r"^sound_embedding ",
    "The companion's part": r"companion|word_share",
    "Naming animals": r" animals_",
    "Words for the letter": r" letter_",
    "Describing the picture": r" picture_",
    "Sound of the voice, room and microphone": r"^mfcc ",
    "Pauses and pace": r"^timing |pause|silence",
    "Hesitations and restarts": r"fillers|_um|_uh|_repeats",
    "Length of answers": r"_turns|_turn_words|distinct_words|duration|memory_words",
    "Pitch and voice quality": r"^(acoustic|voice) ",
    "How questions were answered": r"^conversation (?!.*empty_words)",
    "Choice of words and grammar": r"",
}


def theme_of(name: str) -> str:
    if name not in BY_NAME:
        return "Age, sex and education"
    return next(theme for theme, pattern in THEMES.items() if re.search(pattern, f"{BY_NAME[name].family} {name}"))


def find_drivers(
    model: Model, row: NDArray[np.float64], target: int, case_mix: Mapping[str, float] | None
) -> tuple[Driver, ...]:
    """Each theme's effect on the probability of class number `target`, or on the estimate, the largest first."""
    info = model.info
    usual = np.array([spread.mean if spread else math.nan for spread in info.cohort.overall])
    average = np.where(np.isnan(usual), row, usual)
    themes, theme_numbers = np.unique([theme_of(name) for name in info.features], return_inverse=True)

    forwards = np.random.default_rng(0).permuted(np.tile(np.arange(len(themes)), (ORDERS, 1)), axis=1)
    ranks = np.vstack([forwards, len(themes) - 1 - forwards])  # (orders, themes): when each theme turns to the patient
    walks = ranks[:, None, theme_numbers] < np.arange(len(themes) + 1)[:, None]  # (orders, steps, features)
    alone = np.flatnonzero([name not in BY_COLUMN for name in info.features])  # one number of a vector tells nothing
    singles = alone[:, None] != np.arange(len(row))  # the patient, but for one feature
    trials = np.where(np.vstack([walks.reshape(-1, len(row)), singles]), row, average)
    chances = adjust_to_case_mix(info, model.predict(trials), case_mix)

    walked, without = np.split(chances, [len(chances) - len(alone)])
    effects = np.take_along_axis(np.diff(walked[:, target].reshape(len(ranks), -1)), ranks, axis=1).mean(axis=0)
    # Near certainty, only the other classes' small probabilities still tell features apart in float32.
    against = np.zeros(len(row))
    against[alone] = -without[:, 0] if info.target else np.delete(without, target, axis=1).sum(axis=1)
    drivers = []
    for number in np.argsort(-np.abs(effects), kind="stable"):
        members = np.flatnonzero(theme_numbers == number)
        chief = members[np.argmax(np.sign(effects[number]) * against[members])]
        value, mean = (None if math.isnan(each[chief]) else float(each[chief]) for each in (row, usual))
        drivers.append(Driver(str(themes[number]), float(effects[number]), info.features[chief], value, mean))
    return tuple(drivers)
