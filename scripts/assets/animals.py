"""Build the animal list from WordNet and animals.toml: python -m scripts.assets.animals

Needs Debian's wordnet-base, and espeak-ng, which says what sounds like an animal.
"""
# ruff: noqa: RUF001 - the phonetic alphabet is meant

import gzip
import re
import subprocess
import tomllib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from wordfreq import top_n_list

from scripts.assets import wordnet
from scripts.assets.roots import IRREGULAR, NOUNS, SENSES, with_s
from shared.language import word_lists
from shared.language.fluency import animal_sounds
from shared.language.fluency.asides import LINKS, TALK
from shared.language.fluency.likeness import sound_of
from shared.language.text import tokens_of
from shared.language.word_lists import ANIMAL_NAMES, ANIMALS, zipf

ARTIFACT, BODY, FOOD, PLANT, SUBSTANCE = 6, 8, 13, 20, 27  # WordNet's topics
FAMILIAR_ZIPF = 3.2  # a word this common is known for its main sense, so that sense must be an animal

HEARD_ZIPF = 2.6  # an animal this common is a likelier response than any word that sounds the same
LISTED_ZIPF = 2.0  # at least, for a name in animals.toml: people say those more than they write them
OURS = tomllib.loads(Path(__file__).with_name("animals.toml").read_text(encoding="utf-8"))

# The groups of a cluster: zoological kinds, and where an animal lives.
KINDS = """bird fish insect arachnid reptile amphibian primate feline canine bovid deer rodent bear equine marsupial
    musteline_mammal lagomorph swine mollusk worm"""
HABITATS = {
    "farm": "cattle calf sheep lamb goat pig piglet horse foal donkey mule domestic_fowl duck goose",
    "pets": "dog puppy cat kitten hamster gerbil guinea_pig rabbit parrot canary goldfish",
    "africa": """lion tiger leopard cheetah panther elephant giraffe zebra rhinoceros hippopotamus antelope buffalo
        hyena jackal monkey ape lemur meerkat warthog aardvark camel ostrich crocodile""",
    "water": """fish aquatic_mammal crustacean cephalopod bivalve jellyfish starfish frog newt turtle crocodilian
        otter beaver penguin""",
}

# From the phonetic alphabet to the letters of `likeness.py`, in order.
PHONES = (
    ("j", "i"),
    ("[əo]ʊ", "o"),
    ("eɪ|ɛ", "e"),
    ("t?ʃ", "S"),
    ("d?ʒ", "j"),
    ("[θð]", "T"),
    ("ŋɡ?", "n"),
    ("ɡ", "g"),
    ("ɹ", "r"),
    ("[ɾʔ]", "t"),
    ("[ɪᵻ]", "i"),
    ("ʊ", "u"),
    ("[ɒɔ]", "o"),
    ("[æɑɐʌəɚɜ]", "a"),
    ("x", "k"),
    ("[^a-zST]", ""),
    (r"(.)\1", r"\1"),
)
ACCENTS = ("en-gb", "en-us")


def names(text: str) -> list[str]:
    return re.split(r",\s+", text.strip())


@cache
def lineage(sense: str) -> frozenset[str]:
    return frozenset({sense}).union(*map(lineage, NOUNS[sense].parents))


def is_animal(sense: str) -> bool:
    return SENSES["animal"][0] in lineage(sense) and SENSES["hominid"][0] not in lineage(sense)


def animal_sense(lemma: str) -> str:
    """The first animal that has this as its main name, or else as any name."""
    return min(filter(is_animal, SENSES[lemma]), key=lambda sense: NOUNS[sense].lemmas[0].lower() != lemma)


def is_latin(lemma: str) -> bool:
    genus, *species = re.split("[_-]", lemma)
    return lemma[0].isupper() and bool(species) and (f"genus_{genus.lower()}" in SENSES or zipf(genus) < 2)


def is_ordinary(lemma: str) -> bool:
    """Whether someone who says this word in a list would be taken to mean the animal."""
    if lemma.lower() in names(OURS["also"]) + names(OURS["never"]):
        return lemma.lower() in names(OURS["also"])
    if zipf(lemma) < FAMILIAR_ZIPF or not lemma.isalpha():
        return True
    # Meat and fur are named after the animal, and a sense with a capital is a place or a surname.
    plain = [s for s in SENSES[lemma.lower()] if lemma in NOUNS[s].lemmas and NOUNS[s].topic not in (FOOD, SUBSTANCE)]
    return lemma.islower() and bool(plain) and is_animal(plain[0])


def plurals(name: str) -> list[str]:
    *first, last = name.split()
    return [" ".join([*first, form]) for form in with_s(last) + IRREGULAR["noun"].get(last, [])]


def spellings(name: str, animals: dict[str, str]) -> set[str]:
    """A name as one word or two ("sea horse", "jelly fish"), unless the two would be animals each ("cat fish")."""
    halves = [(name[:at], name[at:]) for at in range(3, len(name)) if name.isalpha() and name[at:] in animals]
    parted = {f"{first} {last}" for first, last in halves if first not in animals and zipf(first) >= 2.5}
    return {name, *parted, *([joined] if zipf(joined := name.replace(" ", "")) else [])}


def is_short_for(short: str, name: str) -> bool:
    """As "hippo", "panda" or "sea horse". WordNet's other synonyms are too loose: it has a toad for a frog."""
    return name.replace(" ", "").startswith(short.replace(" ", "")) or name.endswith(f" {short}")


def senses() -> dict[str, str]:
    lemmas = {lemma for sense in filter(is_animal, NOUNS) for lemma in NOUNS[sense].lemmas}
    lemmas = {lemma for lemma in lemmas if not is_latin(lemma) and is_ordinary(lemma) and "animal" not in lemma}
    return {" ".join(tokens_of(lemma)): animal_sense(lemma.lower()) for lemma in sorted(lemmas)}


def entries(sense_of: dict[str, str], lacking: Sequence[str]) -> dict[str, str]:
    """Each way to say an animal, with the name under which it is listed."""
    same = {name: entry for entry, others in OURS["same"].items() for name in [entry, *names(others)]}
    listed: dict[str, list[str]] = {}
    entry_of: dict[str, str] = {}
    for name in sorted({*sense_of, *same}, key=lambda name: (name not in same, len(name), name)):
        synonyms = listed.setdefault(name if name in lacking else sense_of.get(name, name), [])
        known = same.get(name) or entry_of.get(name)
        entry = known or next((short for short in synonyms if is_short_for(short, name)), name)
        synonyms.append(entry)
        for spelling in sorted(spellings(name, sense_of)):
            for form in (spelling, *plurals(spelling)):
                entry_of.setdefault(form, entry)
    return entry_of


def sounds(words: Sequence[str], accent: str) -> list[str]:
    command = ["espeak-ng", "-q", "--ipa", "-v", accent]
    said = subprocess.run(command, input=".\n".join(words), capture_output=True, text=True, check=True).stdout
    return [re.sub("[ˈˌ ]", "", line) for line in said.splitlines()]


def in_letters(sound: str) -> str:
    for pattern, letter in PHONES:
        sound = re.sub(pattern, letter, sound)
    return sound


@cache
def our_names() -> set[str]:
    texts = [*OURS["lacking"].values(), *OURS["same"], *OURS["same"].values()]
    return {name for text in texts for name in names(text)}


def commonness(form: str) -> float:
    return max(zipf(form), LISTED_ZIPF * (form in our_names()))


def is_everyday_thing(word: str) -> bool:
    """As "key" and "crate" are. Said in a list, it is likelier an intrusion than a kea or a krait."""
    meanings = SENSES.get(word) or SENSES.get(word.removesuffix("s"), [])
    is_thing = any(NOUNS[first].topic in (ARTIFACT, BODY, FOOD, PLANT, SUBSTANCE) for first in meanings[:1])
    return is_thing and zipf(word) >= FAMILIAR_ZIPF


def sound_alikes(entry_of: dict[str, str]) -> dict[str, str]:
    """The words that a British or an American voice says as it says an animal which many people know."""
    known = {entry for entry in entry_of.values() if commonness(entry) >= animal_sounds.FAMILIAR_ZIPF}
    forms = [form for form, entry in entry_of.items() if entry in known and zipf(form) and form.isalpha()]
    forms.sort(key=zipf)  # of two animals that sound the same, the commoner wins
    taken = {*entry_of, *TALK, *LINKS}
    # Further down the list are misspellings of every sound, which marking weighs otherwise.
    words = [*top_n_list("en", 40_000), *filter(animal_sounds.is_known_word, top_n_list("en", 100_000)[40_000:])]
    words = [word for word in words if re.fullmatch("[a-z]{3,}", word) and word not in taken]
    found = dict(OURS["sound_alikes"])
    for accent in ACCENTS:
        animal_of = dict(zip(sounds(forms, accent), forms, strict=True))
        spoken = zip(words, sounds(words, accent), strict=True)
        alike = {word: entry_of[animal_of[sound]] for word, sound in spoken if sound in animal_of}
        found |= {word: name for word, name in alike.items() if zipf(name) >= HEARD_ZIPF or not is_everyday_thing(word)}
    return found


def by_entry(entry_of: dict[str, str]) -> dict[str, list[str]]:
    words: dict[str, list[str]] = defaultdict(list)
    for word, entry in sorted(entry_of.items()):
        words[entry] += [word] * (word != entry)
    return words


def rows() -> list[list[str]]:
    """Name, groups, kinds, the other ways to say it, and the words that sound like it."""
    seeds = {kind: [kind] for kind in KINDS.split()} | {place: names.split() for place, names in HABITATS.items()}
    groups = {group: set(map(animal_sense, names)) for group, names in seeds.items()}
    kinds = {kind: set(filter(is_animal, SENSES[kind])) for kind in names(OURS["kinds"])}
    kinds["cow"] |= kinds["cattle"]
    sense_of = senses()
    lacking = {name: kind for kind, text in OURS["lacking"].items() for name in names(text) if name not in sense_of}
    sense_of |= {name: animal_sense(kind) for name, kind in lacking.items()}
    entry_of = entries(sense_of, list(lacking))
    forms, alikes = by_entry(entry_of), by_entry(sound_alikes(entry_of))

    def among(sets: dict[str, set[str]], entry: str) -> str:
        return " ".join(name for name, members in sets.items() if members & lineage(sense_of[entry]))

    return [
        [entry, among(groups, entry), among(kinds, entry), ",".join(forms[entry]), ",".join(alikes[entry])]
        for entry in sorted(set(entry_of.values()))
    ]


def name_rows(entry_of: dict[str, str]) -> list[list[str]]:
    """Each way to say an animal, how common it is, and its sounds."""
    plural = {form for name in entry_of for form in plurals(name) if form not in (name, entry_of.get(form))}
    common = {form for form in plural if " " not in form and zipf(form) >= animal_sounds.FAMILIAR_ZIPF}
    forms = sorted(set(entry_of) - (plural - common))
    spoken = zip(forms, *(sounds(forms, accent) for accent in ACCENTS), strict=True)
    return [[form, str(commonness(form)), *sorted({sound_of(form), *map(in_letters, said)})] for form, *said in spoken]


if __name__ == "__main__":
    ANIMALS.write_bytes(wordnet.as_text(rows(), "animals"))
    written = name_rows({form: animal.name for form, animal in word_lists.animals().items()})
    ANIMAL_NAMES.write_bytes(gzip.compress(wordnet.as_text(written, "animals"), mtime=0))
