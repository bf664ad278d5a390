"""What the words of an interview say about who is speaking."""

import re
from dataclasses import dataclass
from itertools import pairwise

from shared.language.fillers import CONTINUERS
from shared.language.tasks import INSTRUCTIONS
from shared.language.text import tokens_of

_SENTENCE_END = re.compile(r"(?<!\.)(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)[.?!][\"')\]]*(?:\s+|$)")
_OPENING = r"^(?:(?:and|so|now|well|okay|right|good|um|uh)\W+)*"
_REQUEST = re.compile(
    r"\btell (?:me|us)\b|\bi(?:'d| would) like you\b|\bi want you to\b|\b(?:going to|gonna) ask you\b|"
    rf"{_OPENING}(?:please \w|describe|(?:can|could|would|do|did|have|are|were) you\b|"
    r"(?:what|who|where|when|why|how)(?: \w+){0,3} (?:do|did|have|has|is|was|are|were|looks)\b.*\byour?\b)"
)
_ENCOURAGING = re.compile(
    r"\b(?:keep going|carry on|go on|go ahead|take your time|well done|very good|you(?:'re| are) doing|you can stop|"
    r"time(?:'s| is) up|you have (?:one|a) minute|that's (?:fine|great|lovely|good|helpful|the minute))\b|"
    r"\b(?:anything|what) else\?|\bany (?:more|others)\?"
)
_ACKNOWLEDGING = re.compile(r"(?:(?:thank you|thanks|i see|okay|all right|good|lovely|great|that is very \w+)\W*)+")
_ABOUT_LISTENER = re.compile(r"\byour\b|\b(?:did|have|were|are) you\b")
_LISTENER = re.compile(r"\b(?:you|your|you're|you've|yourself)\b")
_SELF = re.compile(r"\b(?:i|my|i'm|i've|myself)\b")
_SOMEONE_ELSE = re.compile(r"\b(?:he|she|he's|she's|his|her|him|mum|mom|dad)\b")
_EMPTY = re.compile(r"\b(?:thank you|you know|you too|you see|mind you|i see|i'd like you|i want you)\b")
_AT_A_LOSS = re.compile(
    r"\b(?:i (?:keep )?forg[eo]t\w*|my memory|(?:can't|cannot|don't|do not) (?:remember|recall|know)|not sure|"
    r"it's gone|couldn't tell you|you tell them)\b"
)


def _plain(text: str) -> str:
    return text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def closes_sentence(text: str) -> bool:
    return any(found.end() == len(text) for found in _SENTENCE_END.finditer(text))


def is_asking(sentence: str) -> bool:
    """A question or an instruction, with or without its question mark."""
    text = _plain(sentence)
    return "?" in text or bool(_REQUEST.search(text) or _ENCOURAGING.search(text))


def acknowledges(sentence: str) -> bool:
    return bool(_ACKNOWLEDGING.fullmatch(_plain(sentence)))


@dataclass(frozen=True)
class Cues:
    """Counts for a stretch of one person's talk."""

    words: int
    asks: int  # sentences that ask or instruct
    asks_about_listener: bool
    sets_task: int
    interviewer_words: int  # in sentences that hardly anyone but an interviewer would say
    you: int
    self: int
    someone_else: int
    at_a_loss: int
    only_listens: bool  # "mm-hm", "okay"


def cues_of(text: str) -> Cues:
    cuts = [0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]
    sentences = [_plain(text[start:end]).strip() for start, end in pairwise(cuts)]
    asked = list(filter(is_asking, sentences))
    setting = [each for each in asked if any(task.search(each) for task in INSTRUCTIONS.values())]
    addressed = [
        each
        for each in asked
        if (_LISTENER.search(_EMPTY.sub("", each)) or _REQUEST.search(each) or _ENCOURAGING.search(each))
        and not _SELF.search(_EMPTY.sub("", each))
    ]
    plain, words = _plain(text), tokens_of(text)
    meant = _EMPTY.sub("", plain)
    return Cues(
        words=len(words),
        asks=len(asked),
        asks_about_listener=any(map(_ABOUT_LISTENER.search, asked)),
        sets_task=len(setting),
        interviewer_words=sum(len(tokens_of(each)) for each in addressed),
        you=len(_LISTENER.findall(meant)),
        self=len(_SELF.findall(meant)),
        someone_else=len(_SOMEONE_ELSE.findall(meant)),
        at_a_loss=len(_AT_A_LOSS.findall(plain)),
        only_listens=CONTINUERS.issuperset(words) or acknowledges(text),
    )
