"""Measures every feature of one interview."""

import hashlib
import importlib
import math
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np

from shared.features import sentence_vectors
from shared.features.catalogue import CATALOGUE
from shared.features.families.language import statements
from shared.features.feature import MISSING, Feature
from shared.features.losses import may_have_lost_words
from shared.features.marking import find_task
from shared.features.sound import Sound, analyse, pool
from shared.features.speech import Speech
from shared.interview import Interview, Word, rounded
from shared.interview.measured import measured_part
from shared.interview.script import Task
from shared.language import tagger, word_lists

LONGEST_STRETCH_S = 30  # bounds the memory that Praat needs

ReadAudio = Callable[[float, float], np.ndarray]  # start and end in seconds -> float32 samples at 16 kHz


def preload() -> None:
    """Load the libraries, models and word lists, so that the first measurement is as quick as the rest."""
    for library in ("parselmouth", "kaldi_native_fbank", "soxr"):
        importlib.import_module(library)
    sentence_vectors.load()
    tagger.lexicon()
    word_lists.zipf("word")
    word_lists.roots()
    word_lists.word_axes()


class Meter:
    """The features of one recording. Warming does the costly work early, and never changes a value."""

    def __init__(self, read_audio: ReadAudio) -> None:
        self._read_audio = read_audio
        self._sounds: dict[tuple[float, float], Sound] = {}
        self._meaning = cache(lambda sentence: sentence_vectors.embed([sentence])[0])

    def warm(self, start_s: float, end_s: float) -> None:
        """Measure the sound of a segment of the patient or the companion now."""
        self._sound(start_s, end_s)

    def warm_words(self, words: Iterable[Word]) -> None:
        """Find the meaning of the patient's sentences now. Give whole turns where possible."""
        for sentence in statements(word for word in words if word.role == "patient"):
            self._meaning(sentence)

    def measure(self, interview: Interview) -> dict[str, float]:
        """Every feature of the catalogue, in its order, with NaN for what can't be measured."""
        speech = Speech(measured_part(interview), self._sound, self._meaning)
        return {feature.name: _value(feature, speech) for feature in CATALOGUE}

    def _sound(self, start_s: float, end_s: float) -> Sound:
        span = rounded(start_s), rounded(end_s)
        if span not in self._sounds:
            cuts = np.linspace(*span, max(math.ceil((span[1] - span[0]) / LONGEST_STRETCH_S), 0) + 1).tolist()
            self._sounds[span] = pool([_analysed(self._read_audio(rounded(a), rounded(b))) for a, b in pairwise(cuts)])
        return self._sounds[span]


@lru_cache(maxsize=400)  # stretches, which is about one long interview
def _place_for(digest: bytes) -> list[Sound]:
    return []


def _analysed(samples: np.ndarray) -> Sound:
    """A mended role or word leaves nearly all stretches as they were, and Praat is most of its cost."""
    if not (kept := _place_for(hashlib.sha256(samples.tobytes()).digest())):
        kept.append(analyse(samples))
    return kept[0]


def _value(feature: Feature, speech: Speech) -> float:
    is_whole = speech.once(_is_whole, feature.tasks, feature.question)
    return float(feature.compute(speech)) if is_whole and speech.turns(feature.speaker) else MISSING


def _is_whole(speech: Speech, tasks: tuple[Task, ...], question_id: str | None) -> bool:
    """Whether these tasks, or this one question, were set, and all of the answer was recorded."""
    interview = speech.interview
    needed = [find_task(interview, task) for task in tasks]
    if question_id:
        needed = [question for question in interview.questions if question.id == question_id] or [None]
    return all(question and not may_have_lost_words(interview, question) for question in needed)
