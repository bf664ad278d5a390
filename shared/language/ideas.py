"""Counts propositions from parts of speech, as is usual for idea density."""

from collections.abc import Sequence

from shared.language.tagger import tag

_ASSERTING = ("VB", "JJ", "RB", "RP", "IN", "TO", "CC", "CD", "DT", "PDT", "PRP$", "W")
_ARTICLES = frozenset({"a", "an", "the"})
_BE = frozenset({"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'re", "'m"})
_AUXILIARIES = _BE | {"have", "has", "had", "'ve", "'d", "do", "does", "did"}
_NOT = frozenset({"not", "n't"})


def propositions(sentence: Sequence[str]) -> int:
    """Verbs, adjectives, adverbs, prepositions, conjunctions and quantifiers, less those that only serve another."""
    parts, count = tag(sentence), 0
    for at, (word, penn) in enumerate(parts):
        later = [(other, its) for other, its in parts[at + 1 :] if other not in _NOT]
        follows = next((its for _, its in later if not its.startswith("RB")), "")
        helps = (word in _AUXILIARIES or penn == "TO") and follows.startswith("VB")
        links = word in _BE and follows.startswith("JJ")  # "is old" is one idea
        stutters = bool(later) and later[0][0] == word
        count += penn.startswith(_ASSERTING) and not (word in _ARTICLES or helps or links or stutters)
    return count
