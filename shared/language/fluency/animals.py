"""Which animal a response names."""

from shared.language import word_lists
from shared.language.fillers import is_filler
from shared.language.fluency.animal_sounds import misspelt
from shared.language.fluency.asides import LINKS, TALK, is_no_response
from shared.language.fluency.phrases import LONGEST_NAME, Token, around, word_set
from shared.language.tagger import is_name, lexicon
from shared.language.text import tokens_of

# With an animal's name, these make another animal's: a "lion cub" or an "arctic fox" is no repeat. A "big dog" is.
YOUNG = word_set("cub pup calf chick foal")
VARIETIES = word_set("""
    arctic wild giant pygmy dwarf miniature spotted striped horned hooded crested flying snowy tawny pied golden silver
    royal common greater lesser northern southern eastern western tropical electric marine saltwater freshwater baby
""")
COLOURS = word_set("black white grey gray red blue green yellow brown")
NO_VARIETY = word_set("pet mummy daddy mother father toy zoo farm circus")


def listed_as(entry: str) -> word_lists.Animal:
    """The animal that an entry is, or is a variety or the young of."""
    animals, parts = word_lists.animals(), entry.split()
    names = [entry, " ".join(parts[:-1]) if parts[-1] in YOUNG else "", " ".join(parts[1:])]
    return next(animals[name] for name in names if name in animals)


def animal_at(tokens: list[Token], at: int) -> tuple[str | None, int]:
    """The animal that begins at a token, and how many tokens its name has."""
    if is_no_response(tokens, at):
        return None, 1
    for find in (_listed, _misspelt_in_two, _variety, _misspelt):
        if found := find(tokens, at):
            return _with_next(tokens, at, *found)
    return None, 1


def named_in(text: str) -> str | None:
    """The first animal in a short utterance, if one is spelt as a dictionary has it."""
    said, animals = tokens_of(text), word_lists.animals()
    names = (" ".join(said[at:end]) for at in range(len(said)) for end in range(len(said), at, -1))
    return next((name for name in names if name in animals), None)


def is_noun(text: str) -> bool:
    said = " ".join(tokens_of(text))
    return lexicon().get(said, "").startswith("NN") and said in word_lists.roots()


def is_small_talk(text: str) -> bool:
    return (TALK | LINKS).issuperset(tokens_of(text))


def could_be_misheard(text: str) -> bool:
    """Whether an utterance may be an animal's name. "Oh dear" and "um" are likelier just what they seem."""
    said = tokens_of(text)
    hesitates = text.endswith("-") or any(map(is_filler, said))
    return len(said) < LONGEST_NAME and not (is_small_talk(text) and len(said) > 1) and not hesitates


def _listed(tokens: list[Token], at: int) -> tuple[str, int] | None:
    animals = word_lists.animals()
    for length in range(min(LONGEST_NAME, len(tokens) - at), 0, -1):
        name = " ".join(token.text for token in tokens[at : at + length])
        if length == 2 and around(tokens, at, 1) and name not in animals and tokens[at + 1].text not in animals:
            name = name if tokens[at + 1].text in TALK | LINKS else name.replace(" ", "")  # "ant eater"
        if name in animals and not _is_two_animals(tokens, at, length):
            return animals[name].name, length
    return None


def _is_two_animals(tokens: list[Token], at: int, length: int) -> bool:
    """Whether a name such as "tiger shark" is parted, or is run together with other animals. "Polar... bear" is one."""
    animals, first, last = word_lists.animals(), tokens[at], tokens[at + length - 1]
    if first.word is last.word or first.text not in animals or last.text not in animals:
        return False
    return first.phrase != last.phrase or _runs_on(tokens, at, length)


def _runs_on(tokens: list[Token], at: int, length: int) -> bool:
    """Whether another animal comes just before or after, with no break. Then no break marks a name's ends either."""
    return any(other in word_lists.animals() for other in around(tokens, at, -1, length))


def _with_next(tokens: list[Token], at: int, entry: str, length: int) -> tuple[str, int]:
    """Take in a word that only says what kind of animal it is ("dodo bird"), or that it is young."""
    animals = word_lists.animals()
    after = "".join(around(tokens, at + length - 1, 1))
    if after in animals and not _runs_on(tokens, at, length + 1):
        if animals[after].name in listed_as(entry).kinds - {entry}:
            return entry, length + 1
        if animals[after].name in YOUNG and entry in animals:
            return f"{entry} {animals[after].name}", length + 1
    return entry, length


def _variety(tokens: list[Token], at: int) -> tuple[str, int] | None:
    """An animal after a word that names a variety of it: "Siberian tiger", "Jersey cow", "desert fox"."""
    text = tokens[at].text
    named = _listed(tokens, at + 1) if around(tokens, at, 1) else None
    if not named or text in TALK | LINKS | NO_VARIETY or _is_in_talk(tokens, at):
        return None
    tag = lexicon().get(text, "NN")  # a word that is none is a variety misheard: "tiberian tiger"
    is_modifier = tag.startswith("NN") and not misspelt(text) and not _runs_on(tokens, at, named[1] + 1)
    is_wild = not {"pets", "farm"} & listed_as(named[0]).groups  # a "black cat" is only a cat
    if is_name(text) or is_modifier or text in VARIETIES or (text in COLOURS and is_wild):
        return f"{text} {named[0]}", named[1] + 1
    return None


def _is_in_talk(tokens: list[Token], at: int) -> bool:
    return not TALK.isdisjoint(around(tokens, at, -1))


def _misspelt_in_two(tokens: list[Token], at: int) -> tuple[str, int] | None:
    pair = [tokens[at].text, *around(tokens, at, 1)]
    if len(pair) < 2 or pair[0] in LINKS or TALK.issuperset(pair) or _is_in_talk(tokens, at):
        return None
    entry = misspelt(*pair)
    alone = word_lists.animals().get(pair[1])
    return (entry, 2) if entry and not (alone and alone.name == entry) else None


def _misspelt(tokens: list[Token], at: int) -> tuple[str, int] | None:
    in_talk = not TALK.isdisjoint(around(tokens, at, -2, -1, 1)) or (at > 0 and tokens[at - 1].text == "oh")
    before = "".join(around(tokens, at, -1))
    is_described = lexicon().get(before) == "JJ" and before not in VARIETIES | COLOURS  # "a hot place"
    entry = None if (in_talk or is_described) and tokens[at].text in lexicon() else misspelt(tokens[at].text)
    return (entry, 1) if entry else None
