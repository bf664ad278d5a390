"""Each task's words and sound as a vector. They are many and costly, so they are measured and used only on request."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import get_args

import numpy as np

from shared.features.losses import may_have_lost_words
from shared.features.marking import find_task
from shared.features.speech import spans_alone
from shared.features.turns import Turn, find_turns
from shared.interview import SAMPLE_RATE, Interview, Role
from shared.interview.measured import measured_part
from shared.interview.script import Task
from shared.runtime.errors import InputError
from shared.table.sheet import name_key

WORDS, SOUND = "word_embedding", "sound_embedding"
VERSIONS = {WORDS: 1, SOUND: 2}
TASKS: tuple[Task, ...] = get_args(Task)
WIDEST = {WORDS: 384, SOUND: 2280}  # MiniLM's, and the largest Whisper's

LONGEST_RUN = 20  # words, so that even rare ones fit in what MiniLM is given
WINDOW_S = 30
SHORTEST_S = 1.0
LEVEL = 0.05  # the RMS that speech is brought to, so that the microphone's gain makes no difference

Embed = Callable[[np.ndarray], np.ndarray]  # up to a window of sound -> one vector


@dataclass(frozen=True)
class Embedding:
    """What all the numbers of one vector have in common. It is described as a `Feature` is."""

    family: str
    task: Task
    meaning: str
    unit: str = ""
    speaker: Role = "patient"

    @property
    def tasks(self) -> tuple[Task, ...]:
        """A recording with no known questions is all conversation."""
        return () if self.task == "conversation" else (self.task,)


def columns(family: str, task: Task, width: int) -> list[str]:
    return [f"{family}_{task}_{number}" for number in range(1, width + 1)]


BY_COLUMN = {
    name: embedding
    for family, of in ((WORDS, "words"), (SOUND, "sound"))
    for task in TASKS
    for embedding in [Embedding(family, task, f"One number of the embedding of the patient's {of}: {task}")]
    for name in columns(family, task, WIDEST[family])
}


def families_of(features: Iterable[str]) -> tuple[str, ...]:
    """The embeddings that are among these features."""
    used = {BY_COLUMN[name].family for name in features if name in BY_COLUMN}
    return tuple(family for family in VERSIONS if family in used)


def meant_by(name: str) -> set[str]:
    """A family's name, however it is typed, means that family, and "embeddings" means both."""
    key = name_key(name).removesuffix("s")
    return {family for family in VERSIONS if key in (name_key(family), "embedding")}


def named(asked: Iterable[str]) -> tuple[str, ...]:
    """The families that a user asks to have measured. Each text may hold several, with commas between."""
    names = [name for text in asked for name in text.split(",") if name.strip()]
    if unknown := [name for name in names if not meant_by(name)]:
        raise InputError(
            f"`features=` adds {' or '.join(VERSIONS)} to the usual features, and {unknown[0]!r} is neither. "
            "Choose among the usual ones when you train."
        )
    return tuple(family for family in VERSIONS if any(family in meant_by(name) for name in names))


def of_words(interview: Interview, embed: Callable[[str], np.ndarray]) -> dict[str, float]:
    """Runs of words and not sentences, as Whisper's punctuation of a list is a matter of chance."""
    found: dict[str, float] = {}
    for task, turns in _answers(measured_part(interview)):
        runs = [run for turn in turns for run in _even_parts(np.array(turn.tokens), LONGEST_RUN)]
        vectors = [embed(" ".join(run)) for run in runs]
        found |= _mean(WORDS, task, vectors, list(map(len, runs)), WIDEST[WORDS])
    return found


def of_sound(
    interview: Interview, read_audio: Callable[[float, float], np.ndarray], embed: Embed, width: int
) -> dict[str, float]:
    """The patient's speech alone, without its silences. The windows that gave the words held every voice."""
    interview = measured_part(interview)
    found: dict[str, float] = {}
    for task, turns in _answers(interview):
        heard = [read_audio(*span) for spans in spans_alone(interview, "patient", turns) for span in spans]
        speech = np.concatenate([np.zeros(0, np.float32), *heard])
        is_enough = len(speech) >= SHORTEST_S * SAMPLE_RATE and speech.any()
        windows = _even_parts(speech * (LEVEL / speech.std()), WINDOW_S * SAMPLE_RATE) if is_enough else []
        found |= _mean(SOUND, task, list(map(embed, windows)), list(map(len, windows)), width)
    return found


def _answers(interview: Interview) -> Iterator[tuple[Task, list[Turn]]]:
    """The patient's turns in each task. A task that may have lost a word has none, as for the other features."""
    turns = find_turns(interview, "patient")
    for task in TASKS:
        if task == "conversation":
            yield task, [turn for turn in turns if turn.question is None or turn.question.task == task]
        else:
            question = find_task(interview, task)
            is_whole = question and not may_have_lost_words(interview, question)
            yield task, [turn for turn in turns if is_whole and turn.question == question]


def _even_parts(items: np.ndarray, longest: int) -> list[np.ndarray]:
    return np.array_split(items, math.ceil(len(items) / longest)) if len(items) else []


def _mean(family: str, task: Task, vectors: list[np.ndarray], lengths: list[int], width: int) -> dict[str, float]:
    mean = np.average(vectors, axis=0, weights=lengths) if vectors else np.full(width, math.nan)
    return {name: float(f"{value:.5g}") for name, value in zip(columns(family, task, width), mean, strict=True)}
