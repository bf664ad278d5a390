"""What the words of an interview say about who is speaking."""

import re
from dataclasses import dataclass
from itertools import pairwise, takewhile

from shared.language.fillers import CONTINUERS, is_filler
from shared.language.tasks import INSTRUCTIONS
from shared.language.text import tokens_of

_SENTENCE_END = re.compile(r"(?<!\.)(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)[.?!][\"')\]]*(?:\s+|$)")
_OPENING = r"^(?:(?:and|so|now|well|okay|right|good|um|uh)\W+)*"
_REQUEST = re.compile(
    r"\b(?:tell (?:me|us)|talk me through)\b|\bi(?:'d| would) like you\b|\bi want you to\b|"
    r"\b(?:going to|gonna) ask you\b|"
    rf"{_OPENING}(?:please \w|describe|(?:repeat|name|spell|count|copy|draw|listen|start|begin|say th\w+|"
    r"subtract|take \w+ (?:away|from)|write|point|show me|(?:have|take) a (?:\w+ )?look|"
    r"try (?:to|and|again)|think of)\b|"
    r"(?:can|could|would|do|did|have|are|were) you\b|"
    r"(?:what|who|where|when|why|how)(?: \w+){0,3} (?:do|did|have|has|is|was|are|were|looks)\b.*\byour?\b)"
)
_ENCOURAGING = re.compile(
    rf"{_OPENING}(?:keep (?:going|trying|\w+ coming)|carry on|go on|go ahead|off you go|don't give up)\b|"
    r"\b(?:take your time|well done|you(?:'re| are) doing|(?:you|we) can (?:stop|leave it)|(?:stop|finish) there|"
    r"time(?:'s| is) up|you(?: still)? have (?:\w+ ){1,2}(?:minute|seconds)|(?:minute|seconds) (?:left|to go)|"
    r"more seconds|as many as you can|no (?:hurry|rush)|that's (?:fine|great|lovely|good|helpful|the minute))\b|"
    rf"\b(?:anything|what) else\?|\bany (?:more|others)\?|{_OPENING}(?:very good|anything else|any more|any others)\W*$"
)
_ACKNOWLEDGING = re.compile(
    r"(?:(?:thank you|thanks|i see|okay|all right|good|lovely|great|super|brilliant|excellent|wonderful|perfect|"
    r"that is very \w+|that's (?:okay|all right)|"
    r"(?:never mind|no problem|don't worry|that (?:sounds|must)|i'm sorry to hear)\b.*)\W*)+"
)
_FINE = re.compile(r"(?:okay|all right|good|lovely|great)\W*")
_DICTATING = re.compile(r"\b(?:after me|(?:repeat|say|remember|listen to) (?:this|these|the following))\b")
_GUESS = re.compile(
    r"(?:(?:um|uh|er|is it|was it)\W+)*(?!(?:and|or|so|wh\w+|how|any\w*|is|was|do|does|did|has|can)\b)"
    r"(?:(?!you)[\w']+\W+){1,3}"
)
_ASKING_BACK = re.compile(
    r"\b(?:say (?:that|it) again|repeat (?:that|the question)|what (?:do you mean|did you (?:say|ask))|you want me to|"
    r"(?:ask|asking|tell) me (?:that|again)|what was the question|how do you mean)\b|"
    r"^\W*(?:pardon|sorry|what|eh|me|(?:did|do|have|was|am) i)\?"
)
_LISTENER = re.compile(r"\b(?:you|your|you're|you've|yourself)\b")
_SELF = re.compile(r"\b(?:i|my|i'm|i've|myself)\b")
_EITHER_OF_US = re.compile(rf"{_LISTENER.pattern}|{_SELF.pattern}|\b(?:me|we|us|our)\b")
_OWN_AFFAIRS = re.compile(
    r"\b(?:my|myself|i've|(?:did|have|do|am|was|should|shall) i|i (?:mean|was|had|did|said|don't|can't))\b"
)
_AS_THEY_ARE = re.compile(
    r"\b(?:he|she)(?:'s|(?: just| still| often| always| never)? (?:is|has|does|can|won't|used to|"
    r"(?!was\b)\w+[^s\W]s)\b| (?:is|has|does)n't)|\b(?:yesterday|lately|last (?:week|month|year))\b"
)
_SOMEONE_ELSE = re.compile(r"\b(?:he|she|he's|she's|his|her|him|mum|mom|dad)\b")
_ACCOMPANYING = re.compile(
    r"\bi(?:'m| am) (?:his|her|the) (?:wife|husband|partner|daughter|son|sister|brother|carer)\b|"
    r"(?:^|[.,?] )tell the (?:doctor|nurse|lady|gentleman)\b"
)
_EMPTY = re.compile(r"\b(?:thank you|you know|you too|you see|mind you|i see|i'd like you|i want you)\b")
_ANYONE = re.compile(
    r"\byou(?:'d| (?:can|could|would|wouldn't|get|had to|have to|just|never|don't|do))\b|\b(?:if|as|when|tell) you\b"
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
    return ("?" in text and not _GUESS.fullmatch(text)) or bool(_REQUEST.search(text)) or encourages(text)


def encourages(sentence: str) -> bool:
    return bool(_ENCOURAGING.search(plain(sentence)))


def asks_back(sentence: str) -> bool:
    """A question about the question, which only the one who was asked would put."""
    return bool(_ASKING_BACK.search(plain(sentence)))


def dictates(sentence: str) -> bool:
    """What comes next may be the words to repeat, and no answer."""
    return bool(_DICTATING.search(plain(sentence)))


def says_you(sentence: str) -> bool:
    """To the listener, and not as in "you know" or "you get used to it"."""
    return bool(_LISTENER.search(_ANYONE.sub("", _EMPTY.sub("", plain(sentence)))))


def sentences_of(text: str) -> list[str]:
    cuts = [0, *(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]
    return [text[start:end].strip() for start, end in pairwise(cuts) if start < end]


def acknowledges(sentence: str, *, after_question: bool = False) -> bool:
    """ "Good" and "okay" may also be answers."""
    text = plain(sentence)
    return bool(_ACKNOWLEDGING.fullmatch(text)) and not (after_question and _FINE.fullmatch(text))


@dataclass(frozen=True)
class Cues:
    """Counts for a stretch of one person's talk."""

    words: int
    asks: int  # sentences that ask or instruct
    sets_task: int
    interviewer_words: int  # in sentences that hardly anyone but an interviewer would say
    left_open: int  # those of them in the questions with which it ends
    listed: int  # words that stand alone, as in a list
    described: int  # words in statements about neither speaker nor listener
    you: int
    self: int
    someone_else: int
    of_the_present: bool  # how "he" or "she" is these days, or anything of "you", which no story tells
    accompanies: bool  # "I'm his wife"
    at_a_loss: int
    only_listens: bool  # "mm-hm", "okay"


def _is_item(part: str) -> bool:
    words = [word for word in tokens_of(part) if word not in ("a", "an", "and") and not is_filler(word)]
    return len(words) == 1 and not CONTINUERS.issuperset(words) and not acknowledges(part.strip()) and "?" not in part


def cues_of(text: str) -> Cues:
    sentences = sentences_of(plain(text))
    questions = list(filter(is_asking, sentences))
    asked = [each for each in questions if not asks_back(each)]
    setting = [each for each in asked if any(task.search(each) for task in INSTRUCTIONS.values())]
    addressed = [
        each
        for each in asked
        if (_LISTENER.search(_EMPTY.sub("", each)) or _REQUEST.search(each) or _ENCOURAGING.search(each))
        and not _OWN_AFFAIRS.search(each)
    ]
    stated = [each for each in sentences if each not in questions and not acknowledges(each)]
    closing = takewhile(lambda each: each.endswith("?"), reversed(sentences))
    words, meant = tokens_of(text), _EMPTY.sub("", plain(text))
    return Cues(
        words=len(words),
        asks=len(asked),
        sets_task=len(setting),
        interviewer_words=sum(len(tokens_of(each)) for each in addressed),
        left_open=sum(len(tokens_of(each)) for each in closing if each in addressed),
        listed=sum(_is_item(part) for each in stated for part in each.split(",")),
        described=sum(len(tokens_of(each)) for each in stated if not _EITHER_OF_US.search(each)),
        you=0 if len(asked) < len(questions) else len(_LISTENER.findall(meant)),
        self=len(_SELF.findall(meant)),
        someone_else=len(_SOMEONE_ELSE.findall(meant)),
        of_the_present=bool(_AS_THEY_ARE.search(meant)) or says_you(text),
        accompanies=bool(_ACCOMPANYING.search(meant)),
        at_a_loss=len(_AT_A_LOSS.findall(plain(text))) + len(questions) - len(asked),
        only_listens=CONTINUERS.issuperset(words) or acknowledges(text),
    )
