"""A second hearing for the responses in a list of animals that were written down as something else.

A word said alone has no sentence to help it, and Whisper doesn't know, as a clinician does, that "wrap it" among
animals is almost surely "rabbit". So it is asked how well the sound fits each animal that sounds like what it wrote.
"""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

import numpy as np

from edge.speech.frames import ReadFrames
from edge.speech.pieces.segmenter import Piece
from edge.speech.words.packing import Spoken, frames_of, pack, placed, text_of, unbroken, within
from edge.speech.words.recogniser import Clip, Recogniser
from edge.speech.words.repeats import without_loops
from shared.features.marking import mark
from shared.interview import UNINTELLIGIBLE, Word
from shared.interview.script import Task
from shared.language import word_lists
from shared.language.fluency.animal_sounds import is_known_word, likenesses
from shared.language.fluency.animals import could_be_misheard, is_noun, is_small_talk, named_in
from shared.language.fluency.likeness import is_devoiced
from shared.language.tasks import INSTRUCTIONS
from shared.language.text import tokens_of
from shared.language.transcript_style import among_animals, as_response

_SHORTEST, _LONGEST = 18, 250  # frames of one response
_NEIGHBOURS, _FEWEST_ANIMALS = 5, 3
_CANDIDATES = 12
_LEAST, _GUESS, _SURE = 0.02, 0.15, 0.8  # chances of a word

# Natural logs, added to that of the chance which Whisper gives a text. They were fitted on made-up lists, and rounded.
_LIKENESS = 15.0  # for an animal that sounds just like what was written
_LETTER = 0.6  # for each letter of its name, as Whisper must spell a rare one out
_WRITTEN, _WORD, _NOUN = 8.0, 6.0, 4.0  # for what was written; more if it is a word; more again if it is a noun
_HABIT = 3.0  # times the log of how often the list has the animal already: whoever repeats one will do so again
_BELIEF = 2.0  # times the log of a word's chance in its first reading


@dataclass(frozen=True)
class _Response:
    run: Sequence[Piece]
    heard: Sequence[Spoken]
    asked: Task | None  # the task that was last heard being set

    @property
    def text(self) -> str:
        return text_of(self.heard)

    @property
    def chance(self) -> float:
        return max(min(word.probability for word in self.heard), _LEAST)

    def as_animal(self, name: str) -> list[Spoken]:
        parts, start = as_response(name).split(), self.run[0].start
        edges = [start + (self.run[-1].end - start) * part // len(parts) for part in range(len(parts) + 1)]
        return list(map(Spoken, parts, edges, edges[1:]))


def with_misheard_animals(
    recogniser: Recogniser, words: list[Spoken], pieces: Sequence[Piece], read: ReadFrames, task: Task | None
) -> list[Spoken]:
    """Where the `task` is unknown, a list is known by its instruction and by the animals around a response."""
    responses = list(_responses(words, pieces)) if task in ("animals", None) else []
    named = [named_in(response.text) for response in responses]
    waiting = list(range(len(responses)))
    # An animal that is found may show that its neighbours are in a list too.
    while listed := [at for at in waiting if task or _is_among_animals(at, named, responses[at].asked)]:
        waiting = [at for at in waiting if at not in listed]
        doubtful = [at for at in listed if _is_doubtful(responses[at])]
        given = [word_lists.animals()[name].name for at, name in enumerate(named) if name and at not in doubtful]
        with ThreadPoolExecutor(recogniser.readers) as readers:
            found = [readers.submit(_likely_animal, recogniser, responses[at], read, given) for at in doubtful]
        for at, hearing in zip(doubtful, found, strict=True):
            if animal := hearing.result():
                named[at], response = animal, responses[at]
                words = [word for word in words if word not in response.heard] + response.as_animal(animal)
    return sorted(words, key=lambda word: word.start)


def _responses(words: Sequence[Spoken], pieces: Sequence[Piece]) -> Iterator[_Response]:
    """The short utterances that may be an animal's name."""
    asked, before = None, ""
    for run in unbroken(pieces):
        heard = within(words, run)
        text = text_of(heard)
        setting = next((task for task, wording in INSTRUCTIONS.items() if wording.search(f"{before} {text}")), None)
        asked, before = setting or asked, "" if setting else text
        is_short = bool(heard) and _SHORTEST <= frames_of(run) <= _LONGEST
        if is_short and could_be_misheard(text) and asked in ("animals", None):
            yield _Response(run, heard, asked)


def _is_among_animals(at: int, named: Sequence[str | None], asked: Task | None) -> bool:
    """Animals with one initial may be words for a letter."""
    near = sorted(range(len(named)), key=lambda other: abs(other - at))[1 : _NEIGHBOURS + 1]
    initials = [name[0] for other in near if (name := named[other])]
    if asked:  # and a list has begun, which a lone animal further back does not show
        return any(named[at + 1 :][:_NEIGHBOURS]) or any(named[:at][-2:]) or len(initials) >= _FEWEST_ANIMALS
    return len(initials) >= _FEWEST_ANIMALS and len(set(initials)) > 1


def _is_doubtful(response: _Response) -> bool:
    """A noun that was clearly heard is an intrusion, which is a finding and must stand."""
    if _is_animals(response.text):
        return response.chance < _GUESS
    return response.chance < _SURE or not _is_plain(response.text)


def _is_animals(text: str) -> bool:
    """Whether it names an animal as a dictionary does, and has nothing else in it but asides."""
    marked = mark([Word(word, 0, 0, "patient") for word in text.split()]) if named_in(text) else ()
    given = [" ".join(word.text for word in each.words) for each in marked if each.verdict != "aside"]
    return bool(marked) and all(map(named_in, given))


def _is_plain(text: str) -> bool:
    return is_noun(text) or is_small_talk(text)


def _likely_animal(recogniser: Recogniser, response: _Response, read: ReadFrames, given: Sequence[str]) -> str | None:
    """`given` are the list's other animals."""
    audio, clock = pack(response.run, read)
    clip, text, style = recogniser.take_in(audio), response.text, among_animals(given)
    standing = _standing(text, response.chance)
    if text == UNINTELLIGIBLE:  # a murmur must not pass for an animal, so its reading stands as firmly as any
        text = text_of(without_loops(placed(clip.transcribe(style).words, response.run, clock), audio))
        standing = _WRITTEN + _WORD + _NOUN
    if not tokens_of(text):
        return None
    likeness = _candidates(clip, text, style, {name for name in given if given.count(name) > 1})
    written, *chances = clip.log_chances(list(map(as_response, [text, *likeness])), style)
    merits = {
        name: chance
        + (_merit(name, 1) + _NOUN if is_devoiced(text, name) else _merit(name, likeness[name]))
        + _HABIT * np.log(max(given.count(word_lists.animals()[name].name), 1))
        for name, chance in zip(likeness, chances, strict=True)
    }
    if (part := named_in(text)) and (head := word_lists.animals()[part]).name in given:
        # A misspelt "Siberian tiger" becomes a repeat of "tiger" only if the sound alone says so.
        merits |= {n: c + standing for n, c in zip(likeness, chances, strict=True) if word_lists.animals()[n] == head}
    best = max(merits, key=merits.__getitem__)
    return best if merits[best] > written + standing else None


def _merit(name: str, likeness: float) -> float:
    return _LIKENESS * likeness + _LETTER * len(name)


def _standing(text: str, chance: float) -> float:
    said = tokens_of(text)
    if _is_animals(text):
        return _merit(named_in(text) or "", 1)
    if len(said) != 1 or not is_known_word(said[0]):
        return _WRITTEN
    return _WRITTEN + _WORD + _NOUN * _is_plain(text) + _BELIEF * np.log(chance)


@cache
def _names() -> tuple[list[str], np.ndarray]:
    """Each animal's name as a response, and how often it is given. A phrase is rarer than its words."""
    names = word_lists.animal_names()
    commonness = [min(name.zipf, 3.5) - 1.5 if " " in name.text else name.zipf for name in names]
    return [as_response(name.text) for name in names], np.array(commonness)


def _candidates(clip: Clip, text: str, style: str, repeated: Collection[str]) -> dict[str, float]:
    """The animals worth a trial, with their likeness: common, like the text, and with a start that fits the sound.

    So is one that is `repeated`, or is part of the text.
    """
    (responses, commonness), likeness = _names(), likenesses(text)
    promise = commonness + 1.5 * _LIKENESS * likeness
    likely = np.argsort(-promise, kind="stable")[: 30 * _CANDIDATES]
    promise = promise[likely] + clip.log_chances_of_start([responses[at] for at in likely], style) / 2
    best = likely[np.argsort(-promise, kind="stable")[:_CANDIDATES]]
    names = word_lists.animal_names()
    tried = [*best, *(at for at, name in enumerate(names) if name.text in repeated)]
    return {names[at].text: float(likeness[at]) for at in tried} | ({part: 1.0} if (part := named_in(text)) else {})
