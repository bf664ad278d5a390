"""Build the animal list and the list of word roots from WordNet: python -m scripts.assets.word_lists"""

import gzip
import re
from functools import cache

from scripts.assets import wordnet
from shared.language.text import tokens_of
from shared.language.word_lists import ANIMALS, ROOTS, zipf

NOUNS, SENSES, USED = wordnet.synsets("noun"), wordnet.senses("noun"), wordnet.used()
IRREGULAR = {part: wordnet.irregular(part) for part in ("noun", "verb", "adj")}
FOOD, SUBSTANCE = 13, 27  # WordNet's topics
FAMILIAR_ZIPF = 3.2  # a word this common is known for its main sense, so that sense must be an animal

# Where the rule in `is_ordinary` errs, and names that WordNet lacks, each with its nearest kind.
ALSO = """tiger whale donkey turtle seal beaver crane mole swallow sole kite boxer tick ram bass cod tuna pike skate
    cock coral sponge ray kiwi canary shrimp slug perch bunny kitty cub tit hog buck dragon chihuahua cardinal"""
NEVER = """animal beast creature pet young male female giant stray queen entire beef livestock feeder drone bot ai mount
    charger argentine brit brent cisco jenny molly liza mara mina ridley"""
LACKING = {"clownfish": "fish", "t rex": "dinosaur", "labrador": "dog", "jack russell": "dog", "cockapoo": "dog"}
LACKING |= {"daddy long legs": "insect", "unicorn": "equine"}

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
    if lemma in ALSO.split() or lemma in NEVER.split():
        return lemma in ALSO.split()
    if zipf(lemma) < FAMILIAR_ZIPF or not lemma.isalpha():
        return True
    # Meat and fur are named after the animal, and a sense with a capital is a place or a surname.
    plain = [s for s in SENSES[lemma.lower()] if lemma in NOUNS[s].lemmas and NOUNS[s].topic not in (FOOD, SUBSTANCE)]
    return lemma.islower() and bool(plain) and is_animal(plain[0])


def with_s(word: str) -> list[str]:
    if re.search(r"[^aeiou]y$", word):
        return [word[:-1] + "ies"]
    if word.endswith("o"):
        return [word + "s", word + "es"]
    return [word + "es" if re.search(r"(s|x|z|ch|sh)$", word) else word + "s"]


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


def animal_rows() -> list[list[str]]:
    """Name, groups, and the other ways to say it."""
    seeds = {kind: [kind] for kind in KINDS.split()} | {place: names.split() for place, names in HABITATS.items()}
    groups = {group: set(map(animal_sense, names)) for group, names in seeds.items()}
    lemmas = {lemma for sense in filter(is_animal, NOUNS) for lemma in NOUNS[sense].lemmas}
    lemmas = {lemma for lemma in lemmas if not is_latin(lemma) and is_ordinary(lemma)}
    sense_of = {" ".join(tokens_of(lemma)): animal_sense(lemma.lower()) for lemma in sorted(lemmas)}
    sense_of |= {name: animal_sense(kind) for name, kind in LACKING.items()}

    entry_of: dict[str, str] = {}
    entries: dict[str, list[str]] = {}
    for name in sorted(sense_of, key=lambda name: (len(name), name)):
        synonyms = entries.setdefault(sense_of[name], [])
        entry = entry_of.get(name) or next((short for short in synonyms if is_short_for(short, name)), name)
        synonyms.append(entry)
        for spelling in sorted(spellings(name, sense_of)):
            for form in (spelling, *plurals(spelling)):
                entry_of.setdefault(form, entry)

    forms: dict[str, list[str]] = {}
    for form, entry in sorted(entry_of.items()):
        forms.setdefault(entry, []).extend([form] if form != entry else [])
    return [
        [entry, " ".join(g for g, members in groups.items() if members & lineage(sense_of[entry])), ",".join(others)]
        for entry, others in sorted(forms.items())
    ]


def inflections(word: str, part: str) -> list[str]:
    stem = re.sub(r"(?<=[^aeiou])y$", "i", word).removesuffix("e")
    regular = {"noun": with_s(word), "verb": with_s(word), "adj": [], "adv": []}[part]
    if not re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", word):  # "pin" doubles its end, so "pined" is not its form
        endings = {"verb": [stem + "ed", word.removesuffix("e") + "ing"], "adj": [stem + "er", stem + "est"]}
        regular += endings.get(part, [])
    return regular + IRREGULAR.get(part, {}).get(word, [])


def is_mostly_a_name(word: str) -> bool:
    """As "Peter" and "Panama" are: their first sense is one named person or place."""
    first = NOUNS[SENSES[word][0]] if word in SENSES else None
    return first is not None and not first.parents and word not in first.lemmas and word not in USED


def root_rows() -> list[list[str]]:
    """Each ordinary word that is in use, and then its inflections."""
    parts: dict[str, set[str]] = {}
    for part in ("noun", "verb", "adj", "adv"):
        for synset in wordnet.synsets(part).values():
            for lemma in synset.lemmas:
                if re.fullmatch("[a-z]{2,}", lemma) and zipf(lemma) and not is_mostly_a_name(lemma):
                    parts.setdefault(lemma, set()).add(part)
    root_of = {word: word for word in parts}
    for word in sorted(parts, key=lambda word: (zipf(word), word)):  # the commonest root wins
        for part in sorted(parts[word]):
            for form in inflections(word, part):
                # "Painting" is a form of "paint", but "pliers" and "pester" are words of their own.
                is_own_word = form in parts and (part == "adj" or word not in USED)
                if form.isalpha() and zipf(form) and not is_own_word:
                    root_of[form] = word
    rows: dict[str, list[str]] = {}
    for form, root in sorted(root_of.items()):
        rows.setdefault(root_of[root], [root_of[root]]).extend([form] if form != root_of[root] else [])
    return sorted(rows.values())


def as_text(rows: list[list[str]]) -> bytes:
    header = "# Made by scripts/assets/word_lists.py from WordNet 3.0, whose licence follows.\n" + wordnet.licence()
    return (header + "".join("\t".join(row) + "\n" for row in rows)).encode()


def main() -> None:
    ANIMALS.write_bytes(as_text(animal_rows()))
    ROOTS.write_bytes(gzip.compress(as_text(root_rows()), mtime=0))


if __name__ == "__main__":
    main()
