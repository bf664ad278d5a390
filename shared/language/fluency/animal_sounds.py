"""The animals behind a transcriber's spellings. A clinician marks what was said, not how it was written down."""

from difflib import get_close_matches
from functools import cache, lru_cache

import numpy as np

from shared.language import word_lists
from shared.language.fluency.likeness import Sounds, sound_of
from shared.language.tagger import is_name, lexicon

FAMILIAR_ZIPF = 1.7
SHORTEST_MISS, LIKENESS = 5, 0.8  # one letter in five may be wrong


@cache
def _familiar() -> dict[str, str]:
    """The names of the animals that many people know, and their plurals, by their sound."""
    known = sorted((name.zipf, name.text) for name in word_lists.animal_names() if name.zipf >= FAMILIAR_ZIPF)
    return {sound_of(text): text for _, text in known}


@cache
def _sound_alikes() -> dict[str, str]:
    return {word: animal.name for animal in word_lists.animals().values() for word in animal.sound_alikes}


@cache
def _sounds() -> tuple[Sounds, np.ndarray]:
    """Each name's sounds in a row, and where each name's begin."""
    names = word_lists.animal_names()
    counts = [len(name.sounds) for name in names]
    return Sounds([sound for name in names for sound in name.sounds]), np.cumsum([0, *counts[:-1]])


def likenesses(text: str) -> np.ndarray:
    """How like `text` each of the `animal_names` sounds, up to 1."""
    sounds, starts = _sounds()
    return np.maximum.reduceat(sounds.likenesses(sound_of(text)), starts)


def is_known_word(token: str) -> bool:
    stem = token.partition("'")[0]
    return stem in word_lists.roots() or stem in lexicon() or is_name(stem)


@lru_cache(maxsize=4096)
def misspelt(*tokens: str) -> str | None:
    """The animal behind a sound-alike ("dear", "see lion") or a near miss that is no word ("sebra", "arma dilo")."""
    text = " ".join(tokens)
    if text in _sound_alikes():
        return _sound_alikes()[text]
    all_words = all(map(is_known_word, tokens))
    if all_words and len(tokens) == 1:
        return None
    least = 1 if all_words or len(text) < SHORTEST_MISS else LIKENESS
    found = get_close_matches(sound_of(text), _familiar(), 1, least)
    return word_lists.animals()[_familiar()[found[0]]].name if found else None
