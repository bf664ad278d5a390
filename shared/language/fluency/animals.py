"""Which animal a response names."""

from difflib import get_close_matches
from functools import lru_cache

from shared.language import word_lists
from shared.language.fluency.asides import TALK, is_no_response
from shared.language.fluency.phrases import LONGEST_NAME, Token, around
from shared.language.tagger import is_name, lexicon

SHORTEST_MISS, LIKENESS = 5, 0.8  # one letter in five may be wrong
SOUND_ALIKES = {"dear": "deer", "bare": "bear", "hair": "hare", "links": "lynx", "hoarse": "horse", "bore": "boar"}
SOUND_ALIKES |= {"wail": "whale", "wales": "whale", "mousse": "moose", "towed": "toad", "aunt": "ant", "be": "bee"}
SOUND_ALIKES |= {"flee": "flea", "muscle": "mussel", "lama": "llama", "cheater": "cheetah", "guerrilla": "gorilla"}


def animal_at(tokens: list[Token], at: int) -> tuple[str | None, int]:
    """The animal that begins at a token, and how many tokens its name has."""
    animals = word_lists.animals()
    if is_no_response(tokens, at):
        return None, 1
    for length in range(min(LONGEST_NAME, len(tokens) - at), 0, -1):
        parts = [token.text for token in tokens[at : at + length]]
        if (name := " ".join(parts)) in animals and not _is_two_animals(tokens, at, length):
            return animals[name].name, length
    # The clinician hears a sound; its spelling is only the transcriber's guess.
    in_talk = not (TALK | {"oh"}).isdisjoint(around(tokens, at, -1, 1))
    after_oh = at > 0 and tokens[at - 1].text == "oh"
    return (None if in_talk or after_oh else _sounds_like(tokens[at].text)), 1


@lru_cache(maxsize=4096)
def _sounds_like(text: str) -> str | None:
    """The animal behind a sound-alike ("dear") or a near miss that is no word ("sebra")."""
    if (
        text in SOUND_ALIKES
        or text in word_lists.roots()
        or text in lexicon()
        or is_name(text)
        or len(text) < SHORTEST_MISS
    ):
        return SOUND_ALIKES.get(text)
    nearest = get_close_matches(text, word_lists.familiar_animals(), n=1, cutoff=LIKENESS)
    return word_lists.animals()[nearest[0]].name if nearest else None


def _is_two_animals(tokens: list[Token], at: int, length: int) -> bool:
    """Whether a name such as "tiger shark" is parted, or is run together with other animals. "Polar... bear" is one."""
    animals, first, last = word_lists.animals(), tokens[at], tokens[at + length - 1]
    if first.word is last.word or first.text not in animals or last.text not in animals:
        return False
    return first.phrase != last.phrase or any(other in animals for other in around(tokens, at, -1, length))
