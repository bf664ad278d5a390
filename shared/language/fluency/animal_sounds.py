"""The animals behind a transcriber's spellings. A clinician marks what was said, not how it was written down."""

import re
from difflib import SequenceMatcher, get_close_matches
from functools import cache, lru_cache

from shared.language import word_lists
from shared.language.tagger import is_name, lexicon

FAMILIAR_ZIPF = 1.7
SHORTEST_MISS, LIKENESS = 5, 0.8  # one letter in five may be wrong

# Spellings of one sound, in the order in which they are levelled.
_RESPELLINGS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("[^a-z]|(?<![^ ])[kgw](?=[nr](?<!gr))|gh(?![aeiou])", ""),
        ("ph", "f"),
        ("dg|j", "j"),
        ("c(?=[eiy])|z", "s"),
        ("t?ch|sh", "S"),
        ("ck|c|q", "k"),
        ("x", "ks"),
        ("wh", "w"),
        ("(er|or|ar|ah|re)$", "a"),
        ("(?<=[^aeiou])le$", "el"),
        ("ee|ea|ie|ey|y", "i"),
        ("oo|ew", "u"),
        (r"(.)\1", r"\1"),
    )
]
_UNVOICED = str.maketrans("bdgvj", "ptkfS")


def _sound(text: str) -> str:
    text = text.lower()
    for pattern, sound in _RESPELLINGS:
        text = pattern.sub(sound, text)
    return text


@cache
def familiar() -> dict[str, str]:
    """The names of the animals that many people know, and their plurals, by their sound."""
    animals = word_lists.animals()
    known = [(word_lists.zipf(form), form) for form in animals if " " not in form or form == animals[form].name]
    return {_sound(form): form for zipf, form in sorted(known) if zipf >= FAMILIAR_ZIPF}


@cache
def _sound_alikes() -> dict[str, str]:
    return {word: animal.name for animal in word_lists.animals().values() for word in animal.sound_alikes}


def likenesses(text: str) -> list[float]:
    """How like `text` each `familiar` name is, from 0 to 1. Mishearing often changes a consonant's voicing."""
    heard = _sound(text).translate(_UNVOICED)
    return [SequenceMatcher(None, heard, sound.translate(_UNVOICED)).ratio() for sound in familiar()]


def _is_word(token: str) -> bool:
    stem = token.partition("'")[0]
    return stem in word_lists.roots() or stem in lexicon() or is_name(stem)


@lru_cache(maxsize=4096)
def misspelt(*tokens: str) -> str | None:
    """The animal behind a sound-alike ("dear", "see lion") or a near miss that is no word ("sebra", "arma dilo")."""
    text = " ".join(tokens)
    if text in _sound_alikes():
        return _sound_alikes()[text]
    all_words = all(map(_is_word, tokens))
    if all_words and len(tokens) == 1:
        return None
    found = get_close_matches(_sound(text), familiar(), 1, 1 if all_words or len(text) < SHORTEST_MISS else LIKENESS)
    return word_lists.animals()[familiar()[found[0]]].name if found else None
