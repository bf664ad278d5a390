"""Beyond the paper: the patient's kinds of hesitation, vocabulary and coherence."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise

from shared.features.families.lexical import content_words, tallies
from shared.features.feature import Feature, lowest, mean, ratio
from shared.features.speech import Speech
from shared.interview import Word
from shared.language.fillers import filler_kind
from shared.language.text import sentences
from shared.language.word_lists import zipf

VERSION = 2

RICHNESS_WINDOW = 25  # words; short, so that a patient who says little is still measured
SHORTEST_STATEMENT = 4  # words; "yes" and "that's it" have no topic
LONGEST_REPEAT = 3  # words


def _fillers(speech: Speech) -> Counter[str]:
    return Counter(filler_kind(word.text) for turn in speech.talk() for word in turn.words if word.filler)


def _filler_rate(kind: str, speech: Speech) -> float:
    return 100 * ratio(_fillers(speech)[kind], len(speech.said()))


def _um_share(speech: Speech) -> float:
    fillers = _fillers(speech)
    return ratio(fillers["um"], fillers.total())


def _repeats(speech: Speech) -> float:
    found = 0
    for turn in speech.talk():
        said, at = turn.tokens, 0
        while at < len(said):
            sizes = range(1, LONGEST_REPEAT + 1)
            size = next((n for n in sizes if said[at : at + n] == said[at + n : at + 2 * n]), 0)
            found += size > 0
            at += size or 1
    return 100 * ratio(found, len(speech.said()))


def _richness(speech: Speech) -> float:
    said = speech.said()
    starts = range(len(said) - RICHNESS_WINDOW + 1)
    return mean([len(set(said[start : start + RICHNESS_WINDOW])) / RICHNESS_WINDOW for start in starts])


def _pronoun_share(speech: Speech) -> float:
    total = sum(speech.once(tallies, "patient"), Counter())
    return ratio(total["pronouns"], total["pronouns"] + total["nouns"])


def _word_frequency(speech: Speech) -> float:
    return mean([known for word in content_words(speech) if (known := zipf(word))])


def statements(words: Iterable[Word]) -> list[str]:
    """The sentences that are long enough to be about something."""
    return [" ".join(sentence) for sentence in sentences(words) if len(sentence) >= SHORTEST_STATEMENT]


def _likenesses(speech: Speech) -> list[float]:
    """The cosine between each statement and the next of the same turn."""
    pairs = [pair for turn in speech.talk() for pair in pairwise(statements(turn.words))]
    return [float(speech.meaning(first) @ speech.meaning(second)) for first, second in pairs]


def _word_share(speech: Speech) -> float:
    return ratio(len(speech.said()), len(speech.said()) + len(speech.said("companion")))


def _feature(name: str, unit: str, meaning: str, compute: Callable[[Speech], float]) -> Feature:
    return Feature(f"patient_{name}", "language", unit, meaning, compute, beyond=True)


FEATURES = [
    _feature("um", "per 100 words", 'Uses of "um" and "erm"', partial(_filler_rate, "um")),
    _feature("uh", "per 100 words", 'Uses of "uh" and "er"', partial(_filler_rate, "uh")),
    _feature("um_share", "share", 'Fillers that are "um" and not "uh"', _um_share),
    _feature("repeats", "per 100 words", 'One to three words said twice running ("I went, I went")', _repeats),
    _feature("vocabulary_richness", "share", "Different words in each 25 (moving-average type-token ratio)", _richness),
    _feature("pronoun_share", "share", "Pronouns among the pronouns and nouns", _pronoun_share),
    _feature("word_frequency", "Zipf", "How common the nouns, verbs, adjectives and adverbs are", _word_frequency),
    _feature("coherence_mean", "cosine", "Likeness of each sentence to the next", lambda s: mean(s.once(_likenesses))),
    _feature(
        "coherence_min", "cosine", "Likeness at the sharpest change of topic", lambda s: lowest(s.once(_likenesses))
    ),
    _feature("word_share", "share", "The patient's part of all that patient and companion say", _word_share),
]
