"""What each phrase's sentence does in the talk. People keep to their parts: one asks, and another answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from edge.speech.frames import to_seconds
from edge.speech.voices.phrases import Phrase
from shared.language.mentions import of_someone_present
from shared.language.role_cues import acknowledges, asks_back, closes_sentence, dictates, is_asking

BREATH = 100  # frames; a sentence is taken to end at a longer silence


@dataclass(frozen=True)
class Manner:
    """A value for each phrase."""

    asks: np.ndarray
    thanks: np.ndarray
    answers: np.ndarray  # the first words after a question
    for_another: np.ndarray  # it tells of someone in the room


def _sentences(phrases: Sequence[Phrase]) -> Iterator[tuple[str, int]]:
    """The text of each, and the number of its phrases."""
    first = 0
    for end, (phrase, after) in enumerate(zip(phrases, [*phrases[1:], None], strict=True), 1):
        text = " ".join(part.text for part in phrases[first:end]).strip()
        if after is None or not 0 <= after.start - phrase.end <= BREATH or (after.text and closes_sentence(text)):
            yield text, end - first
            first = end


def manner_of(phrases: Sequence[Phrase], prompts_s: Sequence[float]) -> Manner:
    texts, lengths = zip(*_sentences(phrases), strict=True)
    prompted = follow_prompts([to_seconds(phrases[at].start) for at in np.cumsum(lengths) - lengths], prompts_s)
    asks = np.array([is_asking(text) and not asks_back(text) for text in texts])
    awaited = np.r_[False, (asks & [not dictates(text) for text in texts])[:-1]] | prompted
    thanks = ~asks & [acknowledges(text, after_question=due) for text, due in zip(texts, awaited, strict=True)]
    answers = awaited & ~asks & ~thanks
    for_another = ~asks & list(of_someone_present(texts, prompted))
    by_sentence = (asks, thanks, answers & ~for_another, for_another)
    return Manner(*(np.repeat(values, lengths) for values in by_sentence))


def follow_prompts(starts_s: Sequence[float], prompts_s: Sequence[float]) -> list[bool]:
    """For each sentence, whether the laptop has spoken since the one before."""
    return (np.diff(np.searchsorted(prompts_s, starts_s), prepend=0) > 0).tolist()
