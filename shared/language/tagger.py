"""Parts of speech, from the tagger that TextBlob bundles and a few rules for spoken English."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from shared.runtime.lone_module import lone_module

_CONTRACTION = re.compile(r"(.+?)(n't|'s|'re|'ve|'ll|'d|'m)$")
_INTERJECTION = re.compile(r"yes|yeah|yep|nope|oh+|ooh|ah+|okay|ok|alright|hello|hi|bye|m+|m?hm+|huh")
_BEFORE_IS = re.compile(r"it|that|s?he|t?here|what|who|where|how")
_BEFORE_VERB = re.compile(r"i|you|we|they|s?he|n't|to|'ll|'d|can|could|would|should|will|must|might")
_BEFORE_NOUN = re.compile(r"an?|the|my|your|his|our|their")
_BE = re.compile(r"is|are|am|was|were|be|been|'s|'re|'m")
_TAGS = {"mum": "NN", "right": "RB"}  # the lexicon comes from American print


def _textblob() -> Any:
    """TextBlob's tagging module. The whole package would bring in NLTK, which takes seconds and is not used."""
    return lone_module("textblob", "_text.py")


@cache
def lexicon() -> dict[str, str]:
    """Each word's commonest Penn Treebank tag. Names are listed with their capital."""
    module = _textblob()
    return dict(module.Lexicon(str(Path(module.__file__).parent / "en" / "en-lexicon.txt")).items()) | _TAGS


def is_name(word: str) -> bool:
    """Whether the lexicon knows a lower-case word only with a capital."""
    return word not in lexicon() and word.title() in lexicon()


def tag(sentence: Sequence[str]) -> list[tuple[str, str]]:
    """Split the contractions of lower-case tokens, and give each part its Penn Treebank tag."""
    module, known = _textblob(), lexicon()
    parts = [part for token in sentence for part in _split(token)]
    # Capitals depend on the transcriber, so the lexicon alone decides which words have one.
    spelt = [part.title() if part == "i" or is_name(part) else part for part in parts]
    # TextBlob's rules of context stay off: they give a word tags that it cannot have, such as a verb's to "thing".
    tags = [found for _, found in module.find_tags(spelt, lexicon=known)]
    neighbours = zip(["", *parts], parts, [*parts[1:], ""], tags, strict=False)
    return [(part, _in_context(before, part, after, found)) for before, part, after, found in neighbours]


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
