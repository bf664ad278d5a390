"""A second hearing for the responses in a list of animals that were written down as something else.

A word said alone has no sentence to help it, and Whisper doesn't know, as a clinician does, that "wrap it" among
animals is almost surely "rabbit". So it is asked how well the sound fits each animal that is spelt somewhat alike.
"""

from collections.abc import Sequence

import numpy as np

from edge.speech.frames import ReadFrames
from edge.speech.pieces.segmenter import Piece
from edge.speech.words.packing import Spoken, frames_of, pack, placed, text_of, unbroken, within
from edge.speech.words.recogniser import Clip, Recogniser
from edge.speech.words.repeats import without_loops
from shared.interview import UNINTELLIGIBLE
from shared.interview.script import Task
from shared.language.fluency import animal_sounds
from shared.language.fluency.animals import could_be_misheard, is_plain_noun, named_in
from shared.language.transcript_style import among_animals, as_response
from shared.language.word_lists import zipf

_LONGEST = 200  # frames of one response
_NEIGHBOURS, _FEWEST_ANIMALS = 5, 3
_CANDIDATES = 5
_LIKENESS = 12  # the worth of the same spelling, as a natural log
_GUESS, _CLEAR = 0.15, 0.3  # chances of a word
_BENEFIT = 5.0  # by how much, as a natural log, an animal may fit worse than the best reading


def with_misheard_animals(
    recogniser: Recogniser, words: list[Spoken], pieces: Sequence[Piece], read: ReadFrames, task: Task | None
) -> list[Spoken]:
    """Where the `task` is unknown, a list is known by the animals around a response."""
    if task not in ("animals", None):
        return words
    runs = [run for run in unbroken(pieces) if frames_of(run) <= _LONGEST and within(words, run)]
    texts = [text_of(within(words, run)) for run in runs]
    named = [named_in(text) for text in texts]
    style = among_animals([name for name in named if name])
    for at, (run, text) in enumerate(zip(runs, texts, strict=True)):
        heard = within(words, run)
        is_settled = named[at] and min(word.probability for word in heard) >= _GUESS
        if is_settled or not could_be_misheard(text) or not (task or _is_among_animals(at, named)):
            continue
        if animal := _likely_animal(recogniser, run, read, heard, style):
            parts, start = animal.split(), run[0].start
            edges = [start + (run[-1].end - start) * part // len(parts) for part in range(len(parts) + 1)]
            words = [word for word in words if not within([word], run)] + list(map(Spoken, parts, edges, edges[1:]))
    return sorted(words, key=lambda word: word.start)


def _is_among_animals(at: int, named: Sequence[str | None]) -> bool:
    """Animals with one initial may be words for a letter."""
    near = sorted(range(len(named)), key=lambda other: abs(other - at))[1 : _NEIGHBOURS + 1]
    initials = [name[0] for other in near if (name := named[other])]
    return len(initials) >= _FEWEST_ANIMALS and len(set(initials)) > 1


def _likely_animal(
    recogniser: Recogniser, run: Sequence[Piece], read: ReadFrames, heard: Sequence[Spoken], style: str
) -> str | None:
    text = text_of(heard)
    audio, clock = pack(run, read)
    clip = recogniser.take_in(audio)
    afresh = text_of(without_loops(placed(clip.transcribe(style).words, run, clock), audio))
    readings = {as_response(each) for each in (text, afresh) if each not in ("", UNINTELLIGIBLE)}
    if not readings:
        return None
    is_clear_noun = is_plain_noun(text) and heard[0].probability >= _CLEAR

    def merit(response: str) -> float:
        # A plain noun that was heard in context may well be an intrusion, which is a finding and must stand.
        is_expected = named_in(response) or (is_clear_noun and response == as_response(text))
        return float(clip.log_chances([response], style)[0]) + _BENEFIT * bool(is_expected)

    best = max(sorted(readings | _candidates(clip, readings, style)), key=merit)
    return best if named_in(best) else None


def _candidates(clip: Clip, readings: set[str], style: str) -> set[str]:
    """The animals worth a trial: common, spelt like a reading, and with a start that fits the sound."""
    names = list(animal_sounds.familiar().values())
    responses = list(map(as_response, names))
    commonness = np.array([zipf(name) - 1.5 * (" " in name) for name in names])  # a phrase is rarer than its words
    likeness = np.max([animal_sounds.likenesses(text) for text in readings], axis=0)
    merit = clip.log_chances_of_start(responses, style) + commonness + _LIKENESS * likeness
    return {responses[at] for at in np.argsort(-merit, kind="stable")[:_CANDIDATES]}
