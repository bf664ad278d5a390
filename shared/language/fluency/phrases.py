"""The tokens of a spoken list, in the phrases that they were said in."""

from dataclasses import dataclass

from shared.interview import Word

LONGEST_NAME = 4  # tokens


@dataclass(frozen=True)
class Token:
    text: str
    word: Word
    phrase: int  # tokens with no punctuation, filler or pause between them share this


def around(tokens: list[Token], at: int, *offsets: int) -> list[str]:
    """The neighbours of a token that lie in its phrase."""
    places = [at + offset for offset in offsets if 0 <= at + offset < len(tokens)]
    return [tokens[place].text for place in places if tokens[place].phrase == tokens[at].phrase]


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
