"""The passage: what every transcript format has in common."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from shared.interview import UNINTELLIGIBLE, Word
from shared.interview.edits import Passage
from shared.language.speaker_names import NOT_MADE_OUT, NOT_SPOKEN
from shared.runtime.errors import InputError

BREAK_S = 1.0  # a silence this long starts a new passage
NAMELESS = "?"  # the speaker of a caption that names none

# Notes in brackets, and CHAT's codes for events, fragments, non-words and untranscribed talk.
_NOT_SPEECH = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\{[^{}]*\}|(?<!\w)\([^()]*\)(?!\w)|&[=+~]\S+|\bwww\b|&-", re.I)


class Media(NamedTuple):
    """The recording that a transcript is written for. `name` has no suffix."""

    name: str
    duration_s: float


def checked(passage: Passage, place: str) -> Passage:
    """The passage, if it has a speaker and possible times. `place` names the file and line."""
    if not passage.speaker:
        raise InputError(f"{place} names no speaker. Fill it in.")
    if not 0 <= passage.start_s <= passage.end_s < math.inf:
        raise InputError(f"{place} runs from {passage.start_s:g} s to {passage.end_s:g} s. Mend its times.")
    return passage


def spoken_words(text: str) -> list[str]:
    """The words of a passage with their punctuation, less the transcriber's notes: [cough], <UNSURE>, sil.

    Any mark for speech that could not be made out, such as xxx or (inaudible), becomes `UNINTELLIGIBLE`.
    """
    words: list[str] = []
    last = None  # the latest real word, which takes the punctuation that stands alone
    for token in _NOT_SPEECH.sub(" ", NOT_MADE_OUT.sub(" xxx ", unicodedata.normalize("NFC", text))).split():
        token = "".join(filter(str.isprintable, token))
        if token == "xxx":
            words.append(UNINTELLIGIBLE)
        elif any(character.isalnum() for character in token):
            if token.lower() not in NOT_SPOKEN:
                last = len(words)
                words.append(token)
        elif last is not None and set(token) <= set(".,?!;:…") and words[last][-1].isalnum():
            words[last] += token
    return words


def passages_of(words: Iterable[Word]) -> list[Passage]:
    """Words grouped into sentences. One speaker's passages never overlap and have length, as Praat requires."""
    groups: list[list[Word]] = []
    latest: dict[str, list[Word]] = {}
    ends_s: dict[str, float] = {}
    previous = None
    for word in words:
        group = latest.get(word.role)
        end_s = ends_s.get(word.role, 0.0)
        can_close = group and group[0].start_s < end_s <= word.start_s
        if group is None or (can_close and _ends_passage(group[-1], word, previous)):
            group = latest[word.role] = []
            groups.append(group)
        group.append(word)
        ends_s[word.role] = max(end_s, word.end_s)
        previous = word
    return [
        Passage(
            group[0].role,
            group[0].start_s,
            round(max(group[0].start_s + 0.001, *(word.end_s for word in group)), 3),
            " ".join(word.text for word in group),
            tuple((word.start_s, word.end_s) for word in group),
        )
        for group in groups
    ]


def _ends_passage(last: Word, following: Word, before_following: Word | None) -> bool:
    interrupted = before_following is not last
    return interrupted or last.text.endswith((".", "?", "!")) or following.start_s - last.end_s >= BREAK_S
