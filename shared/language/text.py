"""Transcribed words as the features see them: plain tokens, and sentences."""

import re
from collections.abc import Iterable

from shared.interview import UNINTELLIGIBLE, Word

LONGEST_SENTENCE = 30  # words; a transcript may have no punctuation at all

_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_SENTENCE_END = re.compile(r"(?<!\.)[.?!][\"')\]]*$")  # an ellipsis marks a hesitation, not an end
_TITLES = frozenset({"mr.", "mrs.", "ms.", "dr.", "st."})


def tokens_of(text: str) -> list[str]:
    """Lower-case words without punctuation. A contraction is one token, and a hyphen parts two."""
    return _TOKEN.findall(text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'"))


def tokens(words: Iterable[Word]) -> list[str]:
    """The words that were said."""
    return [token for word in words if is_word(word) for token in tokens_of(word.text)]


def ends_sentence(word: Word) -> bool:
    text = word.text.strip()
    return bool(_SENTENCE_END.search(text)) and text.lower() not in _TITLES


def sentences(words: Iterable[Word]) -> list[list[str]]:
    """The tokens of each sentence."""
    found: list[list[str]] = [[]]
    for word in words:
        found[-1] += tokens([word])
        if ends_sentence(word) or len(found[-1]) >= LONGEST_SENTENCE:
            found.append([])
    return [sentence for sentence in found if sentence]


def syllables(token: str) -> int:
    """An estimate from the spelling: groups of vowels, less the silent endings of "make", "makes" and "walked"."""
    if token.isdigit():
        return len(token)
    sounded = re.sub(
        r"(?<=[^aeiouytd])ed$|(?<=[^aeiouyscxzgh])(?<![^aeiouyl]l)es$|(?<=[^aeiouy])(?<![^aeiouyl]l)e$", "", token
    )
    return max(len(re.findall(r"[aeiouy]+", sounded)), 1)


def is_word(word: Word) -> bool:
    """Fillers, and speech that could not be made out, are no words."""
    return not word.filler and word.text != UNINTELLIGIBLE
