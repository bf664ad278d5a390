"""The word lists in `data/`, which the scripts in `scripts/assets/` make."""

import gzip
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

DATA = Path(__file__).parent / "data"
ANIMALS, ROOTS, AXES = DATA / "animals.tsv", DATA / "roots.tsv.gz", DATA / "word_axes.npz"
LEXICON, ANIMAL_NAMES = DATA / "lexicon.tsv.gz", DATA / "animal_names.tsv.gz"


@dataclass(frozen=True, slots=True)
class Animal:
    name: str
    groups: frozenset[str]  # of a cluster
    kinds: frozenset[str]  # what it is a kind of: "bird", "whale"
    sound_alikes: frozenset[str]


@dataclass(frozen=True, slots=True)
class AnimalName:
    text: str
    zipf: float
    sounds: tuple[str, ...]  # as it is spelt, and as British and American voices say it


def _rows(text: str) -> list[list[str]]:
    return [line.split("\t") for line in text.splitlines() if not line.startswith("#")]


@cache
def animals() -> dict[str, Animal]:
    """Each way to say an animal, plurals too, as tokens with a space between them."""
    found = {}
    for name, groups, kinds, forms, alikes in _rows(ANIMALS.read_text(encoding="utf-8")):
        animal = Animal(name, *(frozenset(words.split()) for words in (groups, kinds, alikes.replace(",", " "))))
        found.update(dict.fromkeys(filter(None, [name, *forms.split(",")]), animal))
    return found


@cache
def animal_names() -> list[AnimalName]:
    """The ways to say an animal, less the rare plurals."""
    rows = _rows(gzip.decompress(ANIMAL_NAMES.read_bytes()).decode())
    return [AnimalName(text, float(zipf), tuple(sounds)) for text, zipf, *sounds in rows]


@cache
def roots() -> dict[str, str]:
    """Each ordinary English word, with the word that it is an inflection of, or itself. Names are not listed."""
    return {form: row[0] for row in _rows(gzip.decompress(ROOTS.read_bytes()).decode()) for form in row}


def commonest_tags() -> dict[str, str]:
    return {word: tag for tag, *words in _rows(gzip.decompress(LEXICON.read_bytes()).decode()) for word in words}


@cache
def word_axes() -> dict[str, np.ndarray]:
    """Where each word of a public vocabulary lies on the fixed axes of meaning."""
    with np.load(AXES) as stored:
        return dict(zip(stored["words"].tolist(), stored["places"].astype(float), strict=True))


def zipf(word: str) -> float:
    """How common a word is: log10 of its uses in a billion words, or 0 for an unknown word."""
    from wordfreq import zipf_frequency

    return zipf_frequency(word, "en")
