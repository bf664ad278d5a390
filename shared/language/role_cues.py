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
    rf"{_OPENING}(?:please \w|describe|(?:repeat|name|spell|count|copy|draw|listen|start|begin|say th\w+)\b|"
    r"(?:can|could|would|do|did|have|are|were) you\b|"
    r"(?:what|who|where|when|why|how)(?: \w+){0,3} (?:do|did|have|has|is|was|are|were|looks)\b.*\byour?\b)"
)
_ENCOURAGING = re.compile(
    r"\b(?:keep going|carry on|go on|go ahead|take your time|well done|very good|you(?:'re| are) doing|you can stop|"
    r"time(?:'s| is) up|you have (?:one|a) minute|that's (?:fine|great|lovely|good|helpful|the minute))\b|"
    r"\b(?:anything|what) else\?|\bany (?:more|others)\?"
)
_ACKNOWLEDGING = re.compile(
    r"(?:(?:thank you|thanks|i see|okay|all right|good|lovely|great|that is very \w+|that's (?:okay|all right)|"
    r"(?:never mind|no problem|don't worry)\b.*)\W*)+"
)
_GUESS = re.compile(
    r"(?:(?:um|uh|er|is it|was it)\W+)*(?!(?:and|or|so|wh\w+|how|any\w*|is|was|do|does|did|has|can)\b)"
    r"(?:(?!you)[\w']+\W+){1,3}"
)
_ASKING_BACK = re.compile(
    r"\b(?:say (?:that|it) again|repeat (?:that|the question)|what (?:do you mean|did you (?:say|ask))|you want me to|"
    r"(?:ask|asking|tell) me (?:that|again)|what was the question|how do you mean)\b|^\W*(?:pardon|sorry|what|eh)\?"
)
_LISTENER = re.compile(r"\b(?:you|your|you're|you've|yourself)\b")
_SELF = re.compile(r"\b(?:i|my|i'm|i've|myself)\b")
_OWN_AFFAIRS = re.compile(
    r"\b(?:my|myself|i've|(?:did|have|do|am|was|should|shall) i|i (?:mean|was|had|did|said|don't|can't))\b"
)
_AS_THEY_ARE = re.compile(
    r"\b(?:he|she)(?:'s|(?: just| still| often| always| never)? (?:is|has|does|can|won't|used to|"
    r"(?!was\b)\w+[^s\W]s)\b| (?:is|has|does)n't)|\b(?:yesterday|lately|last (?:week|month|year))\b"
)
_SOMEONE_ELSE = re.compile(r"\b(?:he|she|he's|she's|his|her|him|mum|mom|dad)\b")
_EMPTY = re.compile(r"\b(?:thank you|you know|you too|you see|mind you|i see|i'd like you|i want you)\b")
_ANYONE = re.compile(
    r"\byou(?:'d| (?:can|could|would|get|had to|have to|just|never|don't|do))\b|\b(?:if|as|when|tell) you\b"
)
_AT_A_LOSS = re.compile(
    r"\b(?:i (?:keep )?forg[eo]t\w*|my memory|(?:can't|cannot|don't|do not) (?:remember|recall|know)|not sure|"
    r"it's gone|couldn't tell you|you tell them)\b"
)


def plain(text: str) -> str:
    return text.lower().replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")


def closes_sentence(text: str) -> bool:
    return any(found.end() == len(text) for found in _SENTENCE_END.finditer(text))


def is_asking(sentence: str) -> bool:
    """A question or an instruction, with or without its question mark. A guess, such as "March?", is neither."""
    text = plain(sentence)
    return ("?" in text and not _GUESS.fullmatch(text)) or bool(_REQUEST.search(text) or _ENCOURAGING.search(text))


def asks_back(sentence: str) -> bool:
    """A question about the question, which only the one who was asked would put."""
    return bool(_ASKING_BACK.search(plain(sentence)))


def says_you(sentence: str) -> bool:
    """To the listener, and not as in "you know" or "you get used to it"."""
    return bool(_LISTENER.search(_ANYONE.sub("", _EMPTY.sub("", plain(sentence)))))


def sentences_of(text: str) -> list[str]:
    cuts = [0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]
    return [text[start:end].strip() for start, end in pairwise(cuts) if start < end]


def acknowledges(sentence: str) -> bool:
    return bool(_ACKNOWLEDGING.fullmatch(plain(sentence)))


@dataclass(frozen=True)
class Cues:
    """Counts for a stretch of one person's talk."""

    words: int
    asks: int  # sentences that ask or instruct
    ends_asking: bool
    sets_task: int
    interviewer_words: int  # in sentences that hardly anyone but an interviewer would say
    you: int
    self: int
    someone_else: int
    of_the_present: bool  # how "he" or "she" is these days, which no story tells
    at_a_loss: int
    only_listens: bool  # "mm-hm", "okay"


def cues_of(text: str) -> Cues:
    questions = list(filter(is_asking, sentences_of(plain(text))))
    asked = [each for each in questions if not asks_back(each)]
    setting = [each for each in asked if any(task.search(each) for task in INSTRUCTIONS.values())]
    addressed = [
        each
        for each in asked
        if (_LISTENER.search(_EMPTY.sub("", each)) or _REQUEST.search(each) or _ENCOURAGING.search(each))
        and not _OWN_AFFAIRS.search(each)
    ]
    words, meant = tokens_of(text), _EMPTY.sub("", plain(text))
    return Cues(
        words=len(words),
        asks=len(asked),
        ends_asking=text.rstrip().endswith("?"),
        sets_task=len(setting),
        interviewer_words=sum(len(tokens_of(each)) for each in addressed),
        you=0 if len(asked) < len(questions) else len(_LISTENER.findall(meant)),
        self=len(_SELF.findall(meant)),
        someone_else=len(_SOMEONE_ELSE.findall(meant)),
        of_the_present=bool(_AS_THEY_ARE.search(meant)),
        at_a_loss=len(_AT_A_LOSS.findall(plain(text))) + len(questions) - len(asked),
        only_listens=CONTINUERS.issuperset(words) or acknowledges(text),
    )
