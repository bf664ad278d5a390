"""How the talk is shared out, and the answers that conversation analysis found to tell the groups apart."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from shared.features.feature import MISSING, Feature, mean, ratio
from shared.features.speech import Speech
from shared.features.turns import Turn
from shared.interview import MEASURED_ROLES, Role
from shared.language.answer_cues import ALL_THE_TIME, ASKS_AGAIN, BOTH, DONT_KNOW, EMPTY_WORDS, ONESELF, SOMEONE_ELSE

VERSION = 2


def _count(pattern: re.Pattern[str], turns: Sequence[Turn]) -> int:
    return sum(1 for turn in turns for _ in pattern.finditer(" ".join(turn.tokens)))


def _turns(role: Role, speech: Speech) -> float:
    return len(speech.talk(role)) or MISSING


def _turn_words(role: Role, speech: Speech) -> float:
    return mean([len(turn.tokens) for turn in speech.worded(role)])


def _distinct_words(role: Role, speech: Speech) -> float:
    return mean([len(set(turn.tokens)) for turn in speech.worded(role)])


def _dont_know(speech: Speech) -> float:
    return mean([_count(DONT_KNOW, [turn]) > 0 for turn in speech.worded()])


def _fillers(speech: Speech) -> float:
    return 100 * ratio(sum(word.filler for turn in speech.talk() for word in turn.words), len(speech.said()))


def _empty_words(speech: Speech) -> float:
    return 100 * ratio(_count(EMPTY_WORDS, speech.talk()), len(speech.said()))


def _pauses(speech: Speech) -> float:
    return 100 * ratio(sum(len(turn.pauses) for turn in speech.worded()), len(speech.said()))


def _pause_length(speech: Speech) -> float:
    return mean([pause.end_s - pause.start_s for turn in speech.talk() for pause in turn.pauses])


def _says(pattern: re.Pattern[str], question: str, speech: Speech) -> float:
    answer = speech.worded(question=question)
    return _count(pattern, answer) > 0 if answer else MISSING


def _worried_self(speech: Speech) -> float:
    """Unless it is both, the first person named decides, so "my wife, more than me" is 0."""
    answer = " ".join(speech.said(question="worried"))
    if BOTH.search(answer):
        return 0.5
    choices = ((SOMEONE_ELSE, 0.0), (ONESELF, 1.0))
    named = [(match.start(), value) for pattern, value in choices if (match := pattern.search(answer))]
    return min(named)[1] if named else MISSING


def _memory_words(speech: Speech) -> float:
    words = len(speech.said(question="memory"))
    return MISSING if speech.talk(question="memory") and not words else words


def _memory_silence(speech: Speech) -> float:
    answer = speech.talk(question="memory")
    return ratio(sum(turn.paused_s for turn in answer), sum(turn.duration_s for turn in answer))


def _repeated_questions(speech: Speech) -> float:
    """The log knows. Without one, count the patient's requests."""
    log = speech.interview.log
    if any(event.kind == "question" for event in log):
        return sum(event.kind == "repeat" for event in log)
    return sum(_count(ASKS_AGAIN, [turn]) > 0 for turn in speech.talk()) if speech.talk() else MISSING


_feature = partial(Feature, original=True)


def _each_speaker(name: str, unit: str, meaning: str, compute: Callable[[Role, Speech], float]) -> list[Feature]:
    return [
        _feature(f"{role}_{name}", "conversation", unit, meaning.format(role), partial(compute, role), speaker=role)
        for role in MEASURED_ROLES
    ]


def _whole(name: str, unit: str, meaning: str, compute: Callable[[Speech], float]) -> Feature:
    return _feature(name, "conversation", unit, meaning, compute)


def _answer(question: str, name: str, unit: str, meaning: str, compute: Callable[[Speech], float]) -> Feature:
    return _feature(name, "conversation", unit, meaning, compute, tasks=("conversation",), question=question)


FEATURES = [
    *_each_speaker("turns", "turns", "Number of turns that the {} takes", _turns),
    *_each_speaker("turn_words", "words", "Mean length of the {}'s turns", _turn_words),
    *_each_speaker("distinct_words", "words", "Mean number of different words in a turn of the {}", _distinct_words),
    _whole("patient_dont_know", "share", 'Turns with "I don\'t know", "I can\'t remember" or the like', _dont_know),
    _whole("patient_fillers", "per 100 words", 'Fillers, such as "um" and "er"', _fillers),
    _whole("patient_empty_words", "per 100 words", 'Vague words, such as "thing" and "stuff"', _empty_words),
    _whole("patient_pauses", "per 100 words", "Silences of 0.25 s or more within the patient's turns", _pauses),
    _whole("patient_pause_length", "s", "Mean length of the pauses within the patient's turns", _pause_length),
    _whole("repeated_questions", "count", "Times that a question had to be asked again", _repeated_questions),
    _answer(
        "reason",
        "reason_dont_know",
        "0 or 1",
        "The patient does not know why they came or what to expect",
        partial(_says, DONT_KNOW, "reason"),
    ),
    _answer(
        "worried",
        "worried_self",
        "0, 0.5 or 1",
        "Who is most worried: the patient (1), both (0.5), or someone else or nobody (0)",
        _worried_self,
    ),
    _answer(
        "memory",
        "memory_words",
        "words",
        "Length of the patient's account of a memory lapse",
        _memory_words,
    ),
    _answer("memory", "memory_silence", "share", "Time spent in pauses in the account of a lapse", _memory_silence),
    _answer(
        "memory",
        "memory_all_the_time",
        "0 or 1",
        'Asked for one memory lapse, the patient says "all the time" or the like',
        partial(_says, ALL_THE_TIME, "memory"),
    ),
]
