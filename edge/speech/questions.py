"""Find the questions: from a task file, the log, the file's name or the interviewer's words."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np

from edge.speech.audio import log
from edge.speech.setup import Hints
from edge.speech.timeline import with_pauses
from shared.features import sentence_vectors
from shared.interview import Interview, Question, Segment, Word, rounded
from shared.interview.script import Prompt, Script
from shared.language.fillers import CONTINUERS
from shared.language.tasks import INSTRUCTIONS, PICTURE_WORDS, TASK_WORDS
from shared.language.text import ends_sentence, tokens

# Likeness of meaning, as a cosine. A question may be put loosely once another shows that the script is being followed.
_SURELY_ASKED, _LIKELY_ASKED = 0.7, 0.5


def foreknown(hints: Hints, script: Script) -> Sequence[Question]:
    """The tasks that a task file or the file's name gives away before anything is heard."""
    return hints.questions or locate((), (), math.inf, script, file_name=hints.file_name)


def find(interview: Interview, hints: Hints, script: Script) -> tuple[Question, ...]:
    """The questions of an interview whose roles are settled, from the best source that it has."""
    words, segments, events, duration_s = interview.words, interview.segments, interview.log, interview.duration_s
    if hints.questions:
        return tuple(replace(each, end_s=min(each.end_s, duration_s)) for each in hints.questions)
    if not any(event.kind == "question" for event in events):
        return locate(words, segments, duration_s, script, file_name=hints.file_name)
    asked = log.questions(events, script, duration_s, words)
    if _agent_asked(interview):
        return asked
    timed = {event.question for event in events if event.kind == "timer_start"}
    return tuple(each if each.id in timed else with_answer(each, words, segments, script) for each in asked)


def placed_again(interview: Interview, script: Script) -> Interview:
    """After its roles or words have changed: the interview with the questions that rest on them, and its pauses, anew.

    Questions from a task file or from the agent's own log stay as they are.
    """
    asked, sources = interview.questions, {question.found_by for question in interview.questions}
    if sources == {"file name"} and len(asked) == 1:
        whole = replace(asked[0], answer_s=0.0, end_s=interview.duration_s)
        asked = (with_answer(whole, interview.words, interview.segments, script),)
    elif sources <= {"words", "log"} and not _agent_asked(interview):
        asked = find(interview, Hints(), script)
    return with_pauses(replace(interview, questions=asked))


def _agent_asked(interview: Interview) -> bool:
    return any(event.kind == "agent_start" for event in interview.log)


def locate(
    words: Sequence[Word],
    segments: Sequence[Segment],
    duration_s: float,
    script: Script,
    *,
    file_name: str | None = None,
) -> tuple[Question, ...]:
    """A file that is named for a task holds that task alone. Otherwise the interviewer's words say what was asked."""
    name = re.findall(r"[a-z]+", Path(file_name or "").stem.lower())
    named = {TASK_WORDS[word] for word in name if word in TASK_WORDS}
    prompt = next((prompt for prompt in script.prompts if {prompt.task} == named), None)
    if prompt is None:
        return _from_words(words, duration_s, script)
    units = next((PICTURE_WORDS[word] for word in name if word in PICTURE_WORDS), prompt.units)
    whole = Question(prompt.id, prompt.task, 0.0, 0.0, duration_s, "file name", prompt.text, prompt.timer_s, units)
    return (with_answer(whole, words, segments, script),)


def with_answer(question: Question, words: Sequence[Word], segments: Sequence[Segment], script: Script) -> Question:
    """For a question that a person asked: the answer starts when they stop, and a timed one ends with its time."""
    replies = (word for word in words if word.role == "patient" and question.start_s <= word.start_s < question.end_s)
    first = next((word for word in replies if not CONTINUERS.issuperset(tokens([word]))), None)
    if first is None:
        return question
    asking = [part.end_s for part in segments if part.role == "agent" and part.end_s <= first.start_s]
    answer_s = max([question.start_s, *asking])
    timer_s = next(prompt.timer_s for prompt in script.prompts if prompt.id == question.id)
    end_s = min(rounded(answer_s + timer_s), question.end_s) if timer_s else question.end_s
    return replace(question, answer_s=answer_s, end_s=end_s)


def _sentences(words: Sequence[Word]) -> list[str]:
    cuts = [0, *(at for at, word in enumerate(words[:-1], 1) if ends_sentence(word)), len(words)]
    return [" ".join(word.text for word in words[a:b] if not word.filler) for a, b in pairwise(cuts)]


@cache
def _meanings(prompts: tuple[Prompt, ...]) -> np.ndarray:
    return sentence_vectors.embed([prompt.text for prompt in prompts])


def _likeness(turn: Sequence[Word], prompts: tuple[Prompt, ...]) -> np.ndarray:
    """How like each prompt an interviewer's turn is. A task must be set in so many words."""
    sentences = _sentences(turn)
    text = " ".join(sentences)
    parts = [part for part in dict.fromkeys([text, *sentences[-3:]]) if len(part.split()) >= 4]
    meaning = (sentence_vectors.embed(parts) @ _meanings(prompts).T).max(axis=0) if parts else np.zeros(len(prompts))
    for index, prompt in enumerate(prompts):
        if prompt.task in INSTRUCTIONS:
            meaning[index] = 1 + meaning[index] if INSTRUCTIONS[prompt.task].search(text) else 0
    return meaning


def _from_words(words: Sequence[Word], duration_s: float, script: Script) -> tuple[Question, ...]:
    turns = [list(turn) for is_agent, turn in groupby(words, lambda word: word.role == "agent") if is_agent]
    if not turns:
        return ()
    likeness = np.array([_likeness(turn, script.prompts) for turn in turns])  # (turns, prompts)
    if likeness.max() < _SURELY_ASKED:
        return ()
    asked = []
    while likeness.max() >= _LIKELY_ASKED:
        index = int(likeness.max(axis=0).argmax())
        # A question that was put again is timed from its first asking.
        at = int(np.flatnonzero(likeness[:, index] >= max(likeness[:, index].max() - 0.05, _LIKELY_ASKED))[0])
        prompt, turn = script.prompts[index], turns[at]
        times_s = turn[0].start_s, turn[-1].end_s, duration_s
        asked.append(Question(prompt.id, prompt.task, *times_s, "words", prompt.text, prompt.timer_s, prompt.units))
        likeness[at], likeness[:, index] = 0, 0
    asked.sort(key=lambda question: question.start_s)
    timers = {prompt.id: prompt.timer_s or duration_s for prompt in script.prompts}
    ends_s = [*(question.start_s for question in asked[1:]), duration_s]
    return tuple(
        replace(question, end_s=rounded(min(end_s, question.answer_s + timers[question.id])))
        for question, end_s in zip(asked, ends_s, strict=True)
    )
