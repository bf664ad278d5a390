"""Which word a response for a letter is, and which words sound related."""

import re

from shared.language import word_lists
from shared.language.fluency.asides import LINKS, TALK, is_no_response
from shared.language.fluency.phrases import LONGEST_NAME, Token, around
from shared.language.tagger import is_name, lexicon


def letter_word_at(tokens: list[Token], at: int, letter: str) -> tuple[str | None, int]:
    """The root of a token if it is an ordinary word with the right initial. A hyphenated word is one response."""
    token = tokens[at]
    text = token.text.removesuffix("'s")
    if not text.startswith(letter) or len(text) < 2 or is_no_response(tokens, at):
        return None, 1
    if text in TALK | LINKS and not TALK.isdisjoint(around(tokens, at, -1, 1)):
        return None, 1
    parts = [other.text for other in tokens[at : at + LONGEST_NAME] if other.word is token.word]
    roots = word_lists.roots()
    if len(parts) > 1:
        return roots.get("".join(parts), " ".join(parts)), len(parts)
    pair = " ".join([text, *around(tokens, at, 1)])
    if pair != text and pair in word_lists.animals() and pair.split()[1][0] != letter:
        return word_lists.animals()[pair].name, 2
    if text in roots:
        return roots[text], 1
    is_grammar = not lexicon().get(text, "NN").startswith(("NN", "VB", "JJ"))  # WordNet has no "per" or "from"
    is_new_word = token.word.text.islower() and word_lists.zipf(text) > 0 and not is_name(text)
    return (text if is_grammar or is_new_word else None), 1


def sound_groups(word: str) -> frozenset[str]:
    """What a word can have in common with its neighbours in a cluster."""
    return frozenset({f"begins {word[:2]}", f"ends {word[-3:]}", f"consonants {re.sub('[aeiou]+', '_', word)}"})
