"""The signs that speech is one person's: how it sounds, what the segmentation model heard, and how the talk runs.

Each function gives signs along its last axis. `scripts/assets/voice_weights.py` fits what they weigh.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, pairwise

import numpy as np

from edge.speech.phrases import Phrase
from edge.speech.voice_model import clarity
from shared.language.role_cues import closes_sentence, is_asking

_TOGETHER, _APART, _NEXT, _GOES_ON, _REPLIES = _BONDS = range(5)
_ONE_PERSON = 0.85  # the usual likeness
_BREATH, _THOUGHT = 100, 1000  # frames


def _sentences_asked(phrases: Sequence[Phrase]) -> list[bool]:
    """For each phrase, whether the sentence that it is part of asks something."""
    asked: list[bool] = []
    for at, (phrase, after) in enumerate(zip(phrases, [*phrases[1:], None], strict=True)):
        if after is None or closes_sentence(phrase.text) or after.start - phrase.end > _BREATH:
            sentence = phrases[len(asked) : at + 1]
            asked += [is_asking(" ".join(part.text for part in sentence))] * len(sentence)
    return asked


def _bonds(phrases: Sequence[Phrase], asked: Sequence[bool]) -> Iterator[tuple[int, int, int]]:
    """Pairs of phrases, each with the kind of their bond."""
    for _, window in groupby(range(len(phrases)), lambda at: phrases[at].local[0]):
        for a, b in combinations(window, 2):
            yield a, b, _TOGETHER if phrases[a].local == phrases[b].local else _APART
    for (a, first), (b, second) in pairwise(enumerate(phrases)):
        wait, closed = second.start - first.end, closes_sentence(first.text)
        if 0 <= wait < _THOUGHT:
            yield a, b, _NEXT
            if first.text and second.text and not closed and wait < _BREATH:
                yield a, b, _GOES_ON
            elif asked[a] and not asked[b]:
                yield a, b, _REPLIES


class Evidence:
    """`members` is always (phrases, groups): how far each phrase belongs to each group."""

    def __init__(self, phrases: Sequence[Phrase], strangers: float) -> None:
        self._strangers = strangers
        self.phrases, asked = phrases, _sentences_asked(phrases)
        self.frames = np.array([phrase.frames for phrase in phrases], float)
        self.points = np.array([phrase.point for phrase in phrases], float)
        self.clarity = np.array([clarity(phrase.frames) for phrase in phrases])
        self._trust = self.clarity / (1 - 0.8 * self.clarity**2)
        self._levels_db = np.array([phrase.level_db for phrase in phrases])
        self._asked = np.array(asked, float)
        a, b, kind = np.array(list(_bonds(phrases, asked)), int).reshape(-1, 3).T
        self._from, self._to, self._kind = np.r_[a, b], np.r_[b, a], np.r_[kind, kind]

    def _bonded(self, members: np.ndarray) -> np.ndarray:
        """(bonds, phrases, groups): how much of each group a phrase has each kind of bond with."""
        bonded = np.zeros((len(_BONDS), *members.shape))
        strength = self.clarity[self._from] * self.clarity[self._to]
        np.add.at(bonded, (self._kind, self._from), members[self._to] * strength[:, None])
        return bonded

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
        return alike / np.outer(weights, weights), (own + 4 * _ONE_PERSON) / (own_pairs + 4)

    def of_pairs(self, members: np.ndarray) -> np.ndarray:
        """(groups, groups, signs) that two groups are one person."""
        between, within = self.likeness(members)
        weights = (self.clarity * self._trust) @ members
        together, apart, following, goes_on, replies = members.T @ self._bonded(members)
        level_db, asked = self._mean(self._levels_db, members), self._mean(self._asked, members)
        length = self._mean(self.clarity, members)
        heard = weights / (weights + 3)
        both = np.sqrt(np.outer(heard, heard))
        signs = (
            *(np.ones_like(between), both, between, between * both, (within[:, None] + within) / 2),
            # One person's lone words sound unlike their sentences, and two people's lone words sound alike.
            *(np.abs(length[:, None] - length), np.minimum(length[:, None], length)),
            *(np.minimum(bonds / (np.minimum(weights[:, None], weights) + 1), 1) for bonds in (together, apart)),
            *(bonds / (following + 1) for bonds in (goes_on, replies)),
            np.abs(asked[:, None] - asked) * both,
            np.minimum(np.abs(level_db[:, None] - level_db) / 10, 1),
        )
        return np.stack(signs, axis=-1)

    def of_phrases(self, members: np.ndarray) -> np.ndarray:
        """(phrases, groups, signs) that a phrase is of a group, judged by the group's other phrases."""
        trusted = members * self._trust[:, None]
        sums = trusted.T @ self.points
        # A phrase does not vote for itself, unless its group has little else.
        own = trusted * (1 - trusted / trusted.sum(axis=0)) ** 0.25
        toward = self.points @ sums.T
        cosine = (toward - own) / np.sqrt(np.maximum((sums**2).sum(axis=1) - 2 * own * toward + own**2, 1e-9))
        together, apart, following, goes_on, replies = self._bonded(members)
        asked = (self._asked @ members - self._asked[:, None] * members + 0.5) / (members.sum(axis=0) - members + 1)
        signs = (
            cosine * self._trust[:, None] ** 0.5,
            np.broadcast_to(np.log(members.sum(axis=0)), cosine.shape),
            (together - apart) / (together + apart + 1),
            *(following, goes_on, replies),
            np.log(np.where(self._asked[:, None], asked, 1 - asked)),
            np.minimum(np.abs(self._levels_db[:, None] - self._mean(self._levels_db, members)) / 10, 1.5),
        )
        return np.stack(signs, axis=-1)
