"""The signs that speech is one person's: how it sounds, what the segmentation model heard, and how the talk runs.

Each function gives signs along its last axis. `scripts/assets/voice_weights.py` fits what they weigh.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, pairwise

import numpy as np

from edge.speech.voices.manner import BREATH, Manner, manner_of
from edge.speech.voices.phrases import Phrase
from edge.speech.voices.voice_model import clarity
from shared.language.fillers import is_filler
from shared.language.role_cues import closes_sentence, encourages

_TOGETHER, _APART, _NEXT, _GOES_ON, _REPLIES, _UNBROKEN = _BONDS = range(6)
_FEW_PHRASES, _SPELL = 25, 8
_HESITATION = 0.05
_ONE_PERSON = 0.85  # the usual likeness
_HALF_KNOWN = 1.5  # a voice's weight after about a second and a half of speech
_FAINT_DB = 18
_SENTENCE, _THOUGHT = 100, 1000  # frames
_AN_ANSWER, _URGING = 3, 2  # how much more each says for a voice of its own than other speech does


def _bonds(phrases: Sequence[Phrase], manner: Manner) -> Iterator[tuple[int, int, int]]:
    """Pairs of phrases, each with the kind of their bond."""
    for _, window in groupby(range(len(phrases)), lambda at: phrases[at].local[0]):
        for a, b in combinations(window, 2):
            yield a, b, _TOGETHER if phrases[a].local == phrases[b].local else _APART
    for (a, first), (b, second) in pairwise(enumerate(phrases)):
        wait, closed = second.start - first.end, closes_sentence(first.text)
        if 0 <= wait < _THOUGHT:
            yield a, b, _NEXT
            if not wait and not (closed and second.text):
                yield a, b, _UNBROKEN
            if first.text and second.text and not closed and wait < BREATH:
                yield a, b, _GOES_ON
            elif manner.asks[a] and (manner.answers[b] or manner.for_another[b]):
                yield a, b, _REPLIES


class Evidence:
    """`members` is always (phrases, groups): how far each phrase belongs to each group."""

    def __init__(self, phrases: Sequence[Phrase], strangers: float, prompts_s: Sequence[float] = ()) -> None:
        self._strangers = strangers
        self.phrases, self.manner = phrases, manner_of(phrases, prompts_s)
        self.frames = np.array([phrase.frames for phrase in phrases], float)
        # Breaths, echoes and "um"s sound much the same from anyone, and make no voice.
        self.worded = self.frames * [not all(map(is_filler, phrase.text.split())) for phrase in phrases]
        self.points = np.array([phrase.point for phrase in phrases], float)
        self.clarity = np.array([clarity(phrase.frames) for phrase in phrases])
        self._trust = self.clarity / (1 - 0.8 * self.clarity**2)  # its signal over its noise, of which some stays
        self._levels_db = np.array([phrase.level_db for phrase in phrases])
        self._leading = self.manner.asks + 0.7 * self.manner.thanks - self.manner.answers  # marks who leads the talk
        hesitations = np.array([bool(phrase.text) for phrase in phrases]) & (self.worded == 0)
        self._trust[hesitations] *= _HESITATION  # or one "um" would draw all the others after it
        lone_words = np.array([len(phrase.text.split()) == 1 for phrase in phrases])
        self._scraps = ((self.frames < _SENTENCE) | lone_words | hesitations) & (self._leading <= 0)
        self._urging = np.array([encourages(phrase.text) for phrase in phrases])
        self._unprompted = self._scraps & ~self.manner.answers
        a, b, kind = np.array(list(_bonds(phrases, self.manner)), int).reshape(-1, 3).T
        self._rows, self._to = np.r_[kind, kind] * len(phrases) + np.r_[a, b], np.r_[b, a]

    def _bonded(self, members: np.ndarray) -> np.ndarray:
        """(bonds, phrases, groups): how much of each group a phrase has each kind of bond with."""
        rows = len(_BONDS) * len(members)
        sums = [np.bincount(self._rows, group[self._to], rows) for group in members.T * self.clarity]
        return np.transpose(sums).reshape(len(_BONDS), *members.shape)

    def _mean(self, values: np.ndarray, members: np.ndarray) -> np.ndarray:
        return (values * self.frames) @ members / (self.frames @ members)

    def likeness(self, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Between groups (groups, groups), and within each (groups,).

        It is 0 for strangers, and for one person it is the same however briefly they speak.
        """
        trusted = members * self._trust[:, None]
        sums, totals, weights = trusted.T @ self.points, trusted.sum(axis=0), self.clarity @ trusted
        alike = (sums @ sums.T - self._strangers * np.outer(totals, totals)) / (1 - self._strangers)
        own, own_pairs = alike.diagonal() - (trusted**2).sum(axis=0), weights**2 - self.clarity**2 @ trusted**2
        # Within a group, pairs are few and may be the same word twice, so it is drawn toward the usual.
        return alike / np.outer(weights, weights), np.minimum((own + 4 * _ONE_PERSON) / (own_pairs + 4), 1)

    def by_chance(self, members: np.ndarray) -> np.ndarray:
        """For each group, 0 or more: how far it may be one person's scraps that happen to sound alike.

        A long talk has many lone words that neither ask nor answer, such as all the words in P.
        """
        return self._mean(self._unprompted, members) * np.log(max(len(members) / _FEW_PHRASES, 1))

    def in_spells(self, voices: np.ndarray) -> np.ndarray:
        """(voices, voices), up to 1: how far two come in long spells. People take turns; one person's moods don't."""
        spells = np.zeros((voices.max() + 1,) * 2)
        for a, b in combinations(np.flatnonzero(np.bincount(voices) >= _SPELL), 2):
            is_first = voices[(voices == a) | (voices == b)] == a
            by_chance = 2 * len(is_first) * is_first.var()
            spells[a, b] = spells[b, a] = max(1 - np.count_nonzero(np.diff(is_first)) / by_chance, 0) ** 2
        return spells

    def standing(self, members: np.ndarray, *, with_scraps: bool) -> np.ndarray:
        """The frames of each group that speak for a voice of its own. The tail of another's sentence does not."""
        is_tail = (self.frames < _SENTENCE) & (self._bonded(members)[_UNBROKEN] * (1 - members)).any(axis=1)
        worth = np.where(self.manner.answers, _AN_ANSWER, 1) if with_scraps else ~self._scraps
        worth = np.where(self._urging, _URGING, worth)
        return (self.worded * ~is_tail * worth) @ members / (1 + self.by_chance(members))

    def faint(self, voices: np.ndarray) -> np.ndarray:
        """Phrases that stand alone, far below their voice's loudest. Their words may be imagined in a noise."""
        loudest_db = np.full(voices.max() + 1, -np.inf)
        np.maximum.at(loudest_db, voices, self._levels_db)
        is_alone = self._bonded(np.ones((len(voices), 1)))[_UNBROKEN, :, 0] == 0
        return is_alone & (self._levels_db < loudest_db[voices] - _FAINT_DB)

    def of_pairs(self, members: np.ndarray) -> np.ndarray:
        """(groups, groups, signs) that two groups are one person. Level is none: real people raise their voices."""
        between, within = self.likeness(members)
        weights = (self.clarity * self._trust) @ members
        _, apart, following, goes_on, replies, _ = (members.T * self.clarity) @ self._bonded(members)
        leading = self._mean(self._leading, members)
        length, for_another = self._mean(self.clarity, members), self._mean(self.manner.for_another, members)
        answering, asked = self._mean(self.manner.answers, members), self.manner.asks @ members
        heard = weights / (weights + 3)
        both = np.sqrt(np.outer(heard, heard))
        signs = (
            *(np.ones_like(between), both, between, (within[:, None] + within) / 2),
            np.minimum(length[:, None], length),  # two people's lone words sound alike
            np.minimum(apart / (np.minimum(weights[:, None], weights) + 1), 1),
            goes_on / (following + 1),
            replies / (asked[:, None] + asked + 1),  # whoever gets no answer goes on talking
            np.abs(leading[:, None] - leading) * both,
            np.outer(for_another, answering) + np.outer(answering, for_another),
            np.minimum(answering[:, None], answering),  # a patient's "yes"es may sound unlike their other answers
        )
        return np.stack(signs, axis=-1)

    def of_phrases(self, members: np.ndarray) -> np.ndarray:
        """(phrases, groups, signs) that a phrase is of a group, judged by the group's other phrases."""

        def others(values: np.ndarray | float) -> np.ndarray:
            own = np.reshape(values, (-1, 1)) * members
            return own.sum(axis=0) - own

        def gap(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
            return np.abs(values[:, None] - (others(values * weights) + values.mean()) / (others(weights) + 1))

        def shared(habit: np.ndarray) -> np.ndarray:
            return habit[:, None] * others(habit) / count

        trusted, clear, count = members * self._trust[:, None], self.clarity[:, None], others(1) + 1
        toward = self.points @ (self.points.T @ trusted) - trusted - self._strangers * others(self._trust)
        # The less a group has said, the less its sound counts, for a phrase or against it.
        weights = others(self._trust * self.clarity)
        alike, expected = np.array([toward / (1 - self._strangers), clear * weights]) / (weights + _HALF_KNOWN)
        together, apart, following, goes_on, replies, unbroken = self._bonded(members)
        level_gap = np.minimum(gap(self._levels_db, self.frames) / 10, 1.5)
        signs = (
            *(alike, alike * clear**2, expected, expected * clear**2),
            np.log(count),
            (together - apart) / (together + apart + 1),
            *(following, goes_on, replies, unbroken),
            *map(shared, (self._leading, self.manner.for_another * 1.0)),
            *(level_gap, level_gap * clear**2),  # a sentence's last word is soft, whoever says it
            gap(self.clarity, np.ones(len(members))),
        )
        return np.moveaxis(np.array(signs), 0, -1)
