"""Parts of speech: each word's commonest tag in Brill's lexicon, mended by a few rules for spoken English."""

import re
from collections.abc import Sequence
from functools import cache

from shared.language import word_lists

_CONTRACTION = re.compile(r"(.+?)(n't|'s|'re|'ve|'ll|'d|'m)$")
_INTERJECTION = re.compile(r"yes|yeah|yep|nope|oh+|ooh|ah+|okay|ok|alright|hello|hi|bye|m+|m?hm+|huh")
_BEFORE_IS = re.compile(r"it|that|s?he|t?here|what|who|where|how")
_BEFORE_VERB = re.compile(r"i|you|we|they|s?he|n't|to|'ll|'d|can|could|would|should|will|must|might")
_BEFORE_NOUN = re.compile(r"an?|the|my|your|his|our|their")
_BE = re.compile(r"is|are|am|was|were|be|been|'s|'re|'m")
_TAGS = {"mum": "NN", "right": "RB"}  # the lexicon comes from American print
_BY_ENDING = {
    "CD": re.compile(r"^[0-9]+$"),
    "JJ": re.compile(r"([ai]ble|al|ful|ient|ish|ive|less|tic|ous)$"),
    "NNS": re.compile(r"(?<![is])s$"),
    "RB": re.compile(r"ly$"),
    "VBG": re.compile(r"ing$"),
    "VBN": re.compile(r"ed$"),
    "VBP": re.compile(r"(ate|ify|i[sz]e)$"),
}


@cache
def lexicon() -> dict[str, str]:
    """Each word's commonest Penn Treebank tag. Names are listed with their capital."""
    return word_lists.commonest_tags() | _TAGS


def is_name(word: str) -> bool:
    """Whether the lexicon knows a lower-case word only with a capital."""
    return word not in lexicon() and word.title() in lexicon()


def tag(sentence: Sequence[str]) -> list[tuple[str, str]]:
    """Split the contractions of lower-case tokens, and give each part its Penn Treebank tag."""
    parts = [part for token in sentence for part in _split(token)]
    # Capitals depend on the transcriber, so the lexicon alone decides which words have one.
    spelt = [part.title() if part == "i" or is_name(part) else part for part in parts]
    tags = [lexicon().get(part) or _guess(part) for part in spelt]
    neighbours = zip(["", *parts], parts, [*parts[1:], ""], tags, strict=False)
    return [(part, _in_context(before, part, after, found)) for before, part, after, found in neighbours]


def _guess(unknown: str) -> str:
    return next((found for found, ending in _BY_ENDING.items() if ending.search(unknown)), "NN")


def _split(token: str) -> tuple[str, ...]:
    if token == "cannot":
        return "can", "not"
    return match.groups() if (match := _CONTRACTION.match(token)) else (token,)


def _can_be_verb(word: str) -> bool:
    stem = word.removesuffix("ing").removesuffix("s").removesuffix("e")
    return any(lexicon().get(stem + end, "").startswith("VB") for end in ("ed", "ing", stem[-1:] + "ed"))


def _in_context(before: str, part: str, after: str, found: str) -> str:
    """Mend a word's commonest tag from its neighbours."""
    after_tag = lexicon().get(after, "")
    if _INTERJECTION.fullmatch(part) or (part in ("well", "right") and not before):
        return "UH"
    if part == "no":
        return "DT" if after == "one" or after_tag.startswith(("NN", "JJ")) else "UH"
    if part == "there":
        return "EX" if _BE.fullmatch(after) or after_tag == "MD" or after in ("has", "have", "had", "used") else "RB"
    if part == "that":
        return "IN" if before and (after_tag in ("PRP", "PRP$", "DT", "EX") or after == "i") else "DT"
    if part == "'s" and _BEFORE_IS.fullmatch(before):
        return "VBZ"
    if found.startswith("VB") and found not in ("VBN", "VBD") and _BEFORE_NOUN.fullmatch(before):
        return "JJ" if after_tag.startswith("NN") else "NN"
    opens_verb = (_BE if part.endswith("ing") else _BEFORE_VERB).fullmatch(before)
    if opens_verb and (found in ("NN", "NNS") or part == "like") and _can_be_verb(part):
        # "To" also leads to places, and those take no object: "went to school", but "to phone the doctor".
        return "VB" if before != "to" or after_tag in ("DT", "PRP", "PRP$") else found
    return found
