"""Marks each response in a fluency task as a clinician would. docs/features.md states the rules."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from typing import Literal

from shared.features.turns import middle
from shared.interview import MIN_PAUSE_S, Interview, Pause, Question, Word
from shared.interview.script import Task
from shared.language import word_lists
from shared.language.tagger import is_name, lexicon
from shared.language.text import tokens_of

Verdict = Literal["correct", "repeat", "intrusion", "aside"]

LONGEST_NAME = 4  # tokens
SHORTEST_MISS, LIKENESS = 5, 0.8  # one letter in five may be wrong


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


LINKS = _set("a an the and or then also plus oh ah ooh well so okay ok right yes yeah no now hmm mm er um uh")
TALK = _set("""
    i i'm i've i'd i'll me my we we've you you've your it it's its that that's this these those they they're them he she
    there there's what what's which who how why where when is are was were be been am do does did don't didn't doesn't
    have has had haven't can can't cannot could couldn't will won't would should must not of with to in on at for from
    about as if but because let let's think thinking know see say said saying mentioned done got get go going gone
    remember forget forgotten mean suppose like else more any some all other others another one ones already again
    twice just really very many much lots sorry dear god gosh goodness blank stuck hard difficult enough up out come
    comes mind time minute word words letter begin begins beginning start starts starting animal animals thing things
    name names sort sorts kind kinds type types course maybe wait hang next finished stop too here isn't thank thanks
""")
RECALLING = _set("said say mentioned done had already")
# Valid responses that are also the small change of talk, as in "that's probably all" and "things that fly".
TWO_FACED = _set("probably perhaps possibly please pardon pretty people places place proper person plenty fly")
SOUND_ALIKES = {"dear": "deer", "bare": "bear", "hair": "hare", "links": "lynx", "hoarse": "horse", "bore": "boar"}
SOUND_ALIKES |= {"wail": "whale", "wales": "whale", "mousse": "moose", "towed": "toad", "aunt": "ant", "be": "bee"}
SOUND_ALIKES |= {"flee": "flea", "muscle": "mussel", "lama": "llama", "cheater": "cheetah", "guerrilla": "gorilla"}


@dataclass(frozen=True)
class Response:
    """One thing said in a fluency task. `entry` is its dictionary form, so "mice" and "mouse" share one."""

    words: tuple[Word, ...]
    verdict: Verdict
    entry: str


@dataclass(frozen=True)
class _Token:
    text: str
    word: Word
    phrase: int  # tokens with no punctuation, filler or pause between them share this


def mark_task(interview: Interview, task: Task) -> tuple[Response, ...]:
    """The patient's responses within the time of the "animals" or the "letter" task, if the interview has it."""
    question = find_task(interview, task)
    if question is None:
        return ()
    words = [w for w in interview.words if w.role == "patient" and question.answer_s <= middle(w) <= question.end_s]
    return mark(words, None if task == "animals" else _letter(question, words), interview.pauses)


def find_task(interview: Interview, task: Task) -> Question | None:
    """Of several tasks of a kind, the first is scored; if it was started afresh, its last attempt."""
    found = [question for question in interview.questions if question.task == task]
    return next((question for question in reversed(found) if question.id == found[0].id), None)


def mark(words: Sequence[Word], letter: str | None = None, pauses: Sequence[Pause] = ()) -> tuple[Response, ...]:
    """Mark words that should begin with `letter` or, without one, be animals. Fillers get no mark."""
    tokens = _tokens(words, pauses)
    responses, given, at = [], set(), 0
    while at < len(tokens):
        entry, length = _letter_word(tokens, at, letter) if letter else _animal(tokens, at)
        verdict: Verdict
        if entry is None:
            verdict = "aside" if _is_aside(tokens, at, letter) else "intrusion"
        elif entry in given:
            verdict = "aside" if _is_recalled(tokens, at, length) else "repeat"
        else:
            verdict = "correct"
            given.add(entry)
        said = tuple(dict.fromkeys(token.word for token in tokens[at : at + length]))
        responses.append(Response(said, verdict, entry or tokens[at].text))
        at += length
    return tuple(responses)


def _letter(question: Question, words: Sequence[Word]) -> str:
    """The letter that an id such as `p_words` names, or else the one that most responses begin with."""
    if match := re.fullmatch(r"([a-z])[_-]words", question.id):
        return match[1]
    initials = Counter(token.text[0] for token in _tokens(words, ()) if token.text not in TALK | LINKS)
    return max(initials, key=initials.__getitem__, default="p")


def _tokens(words: Sequence[Word], pauses: Sequence[Pause]) -> list[_Token]:
    silences = [middle(pause) for pause in pauses]
    tokens: list[_Token] = []
    phrase = 0
    for before, word in zip([None, *words], words, strict=False):
        if before and (
            before.filler
            or not before.text.strip()[-1:].isalnum()
            or word.start_s - before.end_s >= MIN_PAUSE_S
            or bisect_left(silences, before.start_s + 0.05) < bisect_right(silences, word.end_s - 0.05)
        ):
            phrase += 1
        if not word.filler:
            tokens += [_Token(text, word, phrase) for text in tokens_of(word.text)]
    return tokens


def _around(tokens: list[_Token], at: int, *offsets: int) -> list[str]:
    """The neighbours of a token that lie in its phrase."""
    places = [at + offset for offset in offsets if 0 <= at + offset < len(tokens)]
    return [tokens[place].text for place in places if tokens[place].phrase == tokens[at].phrase]


def _is_no_response(tokens: list[_Token], at: int) -> bool:
    """A word broken off ("ele-"), or one that serves the talk around it."""
    token = tokens[at]
    return (
        token.word.text.strip().endswith("-")
        or (token.text in TWO_FACED and not TALK.isdisjoint(_around(tokens, at, -1, 1)))
        or (token.text == "bear" and _around(tokens, at, 1) in (["with"], ["in"]))
    )


def _animal(tokens: list[_Token], at: int) -> tuple[str | None, int]:
    """The animal that begins at a token, and how many tokens its name has."""
    animals = word_lists.animals()
    if _is_no_response(tokens, at):
        return None, 1
    for length in range(min(LONGEST_NAME, len(tokens) - at), 0, -1):
        parts = [token.text for token in tokens[at : at + length]]
        if (name := " ".join(parts)) in animals and not _is_two_animals(tokens, at, length):
            return animals[name].name, length
    # The clinician hears a sound; its spelling is only the transcriber's guess.
    in_talk = not (TALK | {"oh"}).isdisjoint(_around(tokens, at, -1, 1))
    after_oh = at > 0 and tokens[at - 1].text == "oh"
    return (None if in_talk or after_oh else _sounds_like(tokens[at].text)), 1


@lru_cache(maxsize=4096)
def _sounds_like(text: str) -> str | None:
    """The animal behind a sound-alike ("dear") or a near miss that is no word ("sebra")."""
    if (
        text in SOUND_ALIKES
        or text in word_lists.roots()
        or text in lexicon()
        or is_name(text)
        or len(text) < SHORTEST_MISS
    ):
        return SOUND_ALIKES.get(text)
    nearest = get_close_matches(text, word_lists.familiar_animals(), n=1, cutoff=LIKENESS)
    return word_lists.animals()[nearest[0]].name if nearest else None


def _is_two_animals(tokens: list[_Token], at: int, length: int) -> bool:
    """Whether a name such as "tiger shark" is parted, or is run together with other animals. "Polar... bear" is one."""
    animals, first, last = word_lists.animals(), tokens[at], tokens[at + length - 1]
    if first.word is last.word or first.text not in animals or last.text not in animals:
        return False
    return first.phrase != last.phrase or any(other in animals for other in _around(tokens, at, -1, length))


def _letter_word(tokens: list[_Token], at: int, letter: str) -> tuple[str | None, int]:
    """The root of a token if it is an ordinary word with the right initial. A hyphenated word is one response."""
    token = tokens[at]
    text = token.text.removesuffix("'s")
    if not text.startswith(letter) or len(text) < 2 or _is_no_response(tokens, at):
        return None, 1
    if text in TALK | LINKS and not TALK.isdisjoint(_around(tokens, at, -1, 1)):
        return None, 1
    parts = [other.text for other in tokens[at : at + LONGEST_NAME] if other.word is token.word]
    roots = word_lists.roots()
    if len(parts) > 1:
        return roots.get("".join(parts), " ".join(parts)), len(parts)
    pair = " ".join([text, *_around(tokens, at, 1)])
    if pair != text and pair in word_lists.animals() and pair.split()[1][0] != letter:
        return word_lists.animals()[pair].name, 2
    if text in roots:
        return roots[text], 1
    is_grammar = not lexicon().get(text, "NN").startswith(("NN", "VB", "JJ"))  # WordNet has no "per" or "from"
    is_new_word = token.word.text.islower() and word_lists.zipf(text) > 0 and not is_name(text)
    return (text if is_grammar or is_new_word else None), 1


def _is_recalled(tokens: list[_Token], at: int, length: int) -> bool:
    """Whether the speaker mentions a word ("I said dog", "dog, I've had that") and does not offer it again."""
    before = _around(tokens, at, -3, -2, -1)
    while before and before[-1] in LINKS:
        before.pop()
    after = " ".join(token.text for token in tokens[at + length : at + length + 5])
    noticed = re.match(
        r"(no |oh )?(already|again|(i|i've|did i|have i) (already )?(said|say|had|done) (that|it))", after
    )
    return bool(noticed) or (bool(before) and before[-1] in TALK and not RECALLING.isdisjoint(before))


def _is_aside(tokens: list[_Token], at: int, letter: str | None) -> bool:
    """Whether a token that earns nothing is talk about the task, as against a wrong response."""
    text = tokens[at].text
    if text in TALK | LINKS or len(text) < 2 or _is_no_response(tokens, at):
        return True
    if not TALK.isdisjoint(_around(tokens, at, -2, -1, 1)):
        return True
    if letter:
        return False
    describes_next = any(after in word_lists.animals() for after in _around(tokens, at, 1))
    return describes_next or not lexicon().get(text, "NN").startswith("NN")
