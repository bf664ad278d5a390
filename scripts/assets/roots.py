"""Build the list of word roots from WordNet: python -m scripts.assets.roots"""

import gzip
import re

from scripts.assets import wordnet
from shared.language.word_lists import ROOTS, zipf

NOUNS, SENSES, USED = wordnet.synsets("noun"), wordnet.senses("noun"), wordnet.used()
IRREGULAR = {part: wordnet.irregular(part) for part in ("noun", "verb", "adj")}


def with_s(word: str) -> list[str]:
    if re.search(r"[^aeiou]y$", word):
        return [word[:-1] + "ies"]
    if word.endswith("o"):
        return [word + "s", word + "es"]
    return [word + "es" if re.search(r"(s|x|z|ch|sh)$", word) else word + "s"]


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


def main() -> None:
    ROOTS.write_bytes(gzip.compress(wordnet.as_text(root_rows(), "roots"), mtime=0))


if __name__ == "__main__":
    main()
