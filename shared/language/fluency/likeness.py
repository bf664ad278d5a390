"""How alike two words sound. A sound is written with a letter for each phone, or class of like phones.

S is as in "sheep" and "chick", T as in "moth", and j as in "badger". There are five vowels.
"""

import re
from collections.abc import Sequence

import numpy as np

# Spellings of one sound, in the order in which they are levelled.
_RESPELLINGS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        ("[^a-z]|(?<![^ ])[kgw](?=[nr](?<!gr))|gh(?![aeiou])", ""),
        ("ph", "f"),
        ("dg|j", "j"),
        ("c(?=[eiy])|z", "s"),
        ("t?ch|sh", "S"),
        ("ck|c|q", "k"),
        ("x", "ks"),
        ("wh", "w"),
        ("(er|or|ar|ah|re)$", "a"),
        ("(?<=[^aeiou])le$", "el"),
        ("ee|ea|ie|ey|y", "i"),
        ("oo|ew", "u"),
        (r"(.)\1", r"\1"),
    )
]
# What it costs to hear a phone as another of its group. Any other exchange costs 1.
_CONFUSIONS = (("ptkbdg fvTszSjh mnl lrw wuo bvw", 0.65), ("aeiou", 0.4), ("pb td kg fv sz Sj mn Tf", 0.35))
_FAINT, _FAINT_GAP, _GAP = b"aeiouhr", 0.5, 0.9  # and to miss or add one
_VOICELESS = dict(zip("bdgv", "ptkf", strict=True))
_LONGEST = 18  # phones that are compared


def sound_of(text: str) -> str:
    """A guess from the spelling. It suits a word that was written down by ear."""
    text = text.lower()
    for pattern, sound in _RESPELLINGS:
        text = pattern.sub(sound, text)
    return text


def is_devoiced(text: str, word: str) -> bool:
    """Whether `text` is `word` as many people say it alone, with no voice in its last consonant: "doc" for "dog"."""
    sound = sound_of(word)
    return sound[-1:] in _VOICELESS and sound_of(text) == sound[:-1] + _VOICELESS[sound[-1]]


def _phones(sound: str) -> bytes:
    return sound.replace("th", "T").encode()[:_LONGEST]


class Sounds:
    """Thousands of sounds, against all of which another is measured at once by an edit distance."""

    def __init__(self, sounds: Sequence[str]) -> None:
        self._exchanges, self._gaps = np.ones((128, 128), np.float32), np.full(128, _GAP, np.float32)
        for groups, cost in _CONFUSIONS:
            for group in groups.encode().split():
                self._exchanges[np.ix_(list(group), list(group))] = cost
        np.fill_diagonal(self._exchanges, 0)
        self._gaps[list(_FAINT)] = _FAINT_GAP
        padded = np.array(list(map(_phones, sounds)), f"S{_LONGEST}")
        self._phones = padded.view(np.uint8).reshape(-1, _LONGEST).T.copy()  # (phones, sounds)
        self._lengths = np.count_nonzero(self._phones, axis=0)
        self._added = np.pad(self._gaps[self._phones].cumsum(axis=0), ((1, 0), (0, 0)))  # (phones + 1, sounds)

    def likenesses(self, sound: str) -> np.ndarray:
        """1 for the same sound, and about 0 for one that has nothing in common."""
        heard, costs = _phones(sound), self._added
        for phone in heard:
            exchanged, costs = costs[:-1] + self._exchanges[phone][self._phones], costs + self._gaps[phone]
            np.minimum(costs[1:], exchanged, out=costs[1:])
            costs = np.minimum.accumulate(costs - self._added) + self._added
        return 1 - 2 * costs[self._lengths, np.arange(len(self._lengths))] / (len(heard) + self._lengths)
