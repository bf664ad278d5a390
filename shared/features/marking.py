"""Marks each response in a fluency task as a clinician would. docs/features.md states the rules."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from shared.features.turns import middle
from shared.interview import MIN_PAUSE_S, Interview, Pause, Question, Word
from shared.interview.measured import measured_part
from shared.interview.script import Task
from shared.language.fluency.animals import animal_at
from shared.language.fluency.asides import LINKS, TALK, is_aside, is_recalled
from shared.language.fluency.letter_words import letter_word_at
from shared.language.fluency.phrases import Token
from shared.language.text import is_word, tokens_of

Verdict = Literal["correct", "repeat", "intrusion", "aside"]


@dataclass(frozen=True)
class Response:
    """One thing said in a fluency task. `entry` is its dictionary form, so "mice" and "mouse" share one."""

    words: tuple[Word, ...]
    verdict: Verdict
    entry: str


def mark_task(interview: Interview, task: Task) -> tuple[Response, ...]:
    """The patient's responses within the time of the "animals" or the "letter" task, if the interview has it."""
    question = find_task(interview, task)
    if question is None:
        return ()
    interview = measured_part(interview)
    words = [w for w in interview.words if w.role == "patient" and question.answer_s <= middle(w) <= question.end_s]
    return mark(words, None if task == "animals" else _letter(question, words), interview.pauses)


def find_task(interview: Interview, task: Task) -> Question | None:
    """Of several tasks of a kind, the first is scored; if it was started afresh, its last attempt."""
    found = [question for question in interview.questions if question.task == task]
    return next((question for question in reversed(found) if question.id == found[0].id), None)


def mark(words: Sequence[Word], letter: str | None = None, pauses: Sequence[Pause] = ()) -> tuple[Response, ...]:
    """Mark words that should begin with `letter` or, without one, be animals. What is no word gets no mark."""
    tokens = _tokens(words, pauses)
    responses, given, at = [], set(), 0
    while at < len(tokens):
        entry, length = letter_word_at(tokens, at, letter) if letter else animal_at(tokens, at)
        verdict: Verdict
        if entry is None:
            verdict = "aside" if is_aside(tokens, at, letter) else "intrusion"
        elif entry in given:
            verdict = "aside" if is_recalled(tokens, at, length) else "repeat"
        else:
            verdict = "correct"
            given.add(entry)
        said = tuple(dict.fromkeys(token.word for token in tokens[at : at + length]))
        responses.append(Response(said, verdict, entry or tokens[at].text))
        at += length
    return tuple(responses)


def valid_share(words: Sequence[Word]) -> float:
    """How much of a list is valid for either task, whichever was set."""
    marked = (mark(words, letter) for letter in (None, _commonest_initial(words)))
    return max(sum(each.verdict in ("correct", "repeat") for each in found) / max(len(found), 1) for found in marked)


def _letter(question: Question, words: Sequence[Word]) -> str:
    """The letter that an id such as `p_words` names, or else the one that most responses begin with."""
    match = re.fullmatch(r"([a-z])[_-]words", question.id)
    return match[1] if match else _commonest_initial(words)


def _commonest_initial(words: Sequence[Word]) -> str:
    initials = Counter(token.text[0] for token in _tokens(words, ()) if token.text not in TALK | LINKS)
    return max(initials, key=initials.__getitem__, default="p")


def _tokens(words: Sequence[Word], pauses: Sequence[Pause]) -> list[Token]:
    silences = [middle(pause) for pause in pauses]
    tokens: list[Token] = []
    phrase = 0
    for before, word in zip([None, *words], words, strict=False):
        if before and (
            not is_word(before)
            or not before.text.strip()[-1:].isalnum()
            or word.start_s - before.end_s >= MIN_PAUSE_S
            or bisect_left(silences, before.start_s + 0.05) < bisect_right(silences, word.end_s - 0.05)
        ):
            phrase += 1
        if is_word(word):
            tokens += [Token(text, word, phrase) for text in tokens_of(word.text)]
    return tokens
