"""Sort the phrases of a whole recording into voices, and say how else they might have been sorted.

Groups of phrases are joined, the likeliest pair first, until no two are likely to be one person. Then each phrase
goes to the voice that suits it best.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from pathlib import Path

import msgspec
import numpy as np

from edge.speech.versions import MAX_VOICES
from edge.speech.voices.evidence import Evidence
from edge.speech.voices.grouping import LEAST_VOICE, first_groups, members_of

WEIGHTS = Path(__file__).parent / "data" / "voice_weights.json"

# Log odds. Most speech is by those who gave a sample, in another manner; but a bystander seldom speaks.
_SAMPLE_ODDS, _BYSTANDER_ODDS = 1.0, -3.0
_CHANCE_ODDS, _SPELL_ODDS = 2.0, 4.0
_ONE_PERSON_ODDS, _HIDDEN_ODDS = 0.3, -0.5  # the weights come from talks in which like voices are unusually common
_MISCOUNT_ODDS = -1.0  # people forget a companion who hardly spoke, or count one who never did
_UNSAMPLED_ODDS, _FIRST_PHRASES = -1.5, 6  # whoever speaks so soon was there when the others gave their samples
_IMAGINED = 0.3  # the chance that faint phrases are nobody's
_DRAWS, _JOINS_DOUBTED = 40, 5
_SHARPER = (
    1.5  # the weights also serve talks whose words give nothing away, so they leave too much doubt in an interview
)


@dataclass(frozen=True)
class Weights:
    """What each sign of `Evidence` adds to the logarithm of the odds."""

    of_pairs: tuple[float, ...]
    of_phrases: tuple[float, ...]


@dataclass(frozen=True)
class Sorting:
    """Each phrase's voice. The sampled voices have the first numbers."""

    voices: np.ndarray
    rivals: Sequence[tuple[float, np.ndarray]]  # other sortings, each with its chance


@cache
def fitted_weights(built_in: bool) -> Weights:
    return msgspec.json.decode(WEIGHTS.read_bytes(), type=dict[str, Weights])["built-in" if built_in else "model"]


def chance(log_odds: float) -> float:
    return float(0.5 + 0.5 * np.tanh(log_odds / 2))


class Sorter:
    """`sampled` numbers, from 0, the voice of each phrase that is part of a sample, and is -1 for the rest.

    `count` is the number of voices, if that is known. `bystanders` are the sampled voices that have no part to play.
    """

    def __init__(
        self,
        evidence: Evidence,
        weights: Weights,
        sampled: np.ndarray,
        count: int | None = None,
        bystanders: Container[int] = (),
    ) -> None:
        self._evidence, self._weights, self._sampled, self._count = evidence, weights, sampled, count
        self._known = int(sampled.max()) + 1
        self._priors = np.array([_BYSTANDER_ODDS if at in bystanders else _SAMPLE_ODDS for at in range(self._known)])

    def odds(self, voices: np.ndarray) -> np.ndarray:
        """Above the diagonal, the log odds that two voices are one person. Sampled voices never are."""
        members = members_of(voices)
        odds = self._evidence.of_pairs(members) @ self._weights.of_pairs + _ONE_PERSON_ODDS
        by_chance = self._evidence.by_chance(members)
        odds += _CHANCE_ODDS * np.maximum(by_chance[:, None], by_chance)
        odds += _SPELL_ODDS * self._evidence.in_spells(voices)
        odds[: self._known] += self._priors[:, None]
        odds[:, : self._known] = odds[np.tril_indices(len(odds))] = -np.inf
        return odds

    def chances(self, labels: np.ndarray, rounds: int = 3) -> np.ndarray:
        """(phrases, groups): where each phrase belongs."""
        members = members_of(labels)
        for _ in range(rounds):
            score = self._evidence.of_phrases(members) @ self._weights.of_phrases
            chances = np.exp(score - score.max(axis=1, keepdims=True)) + 1e-9
            chances /= chances.sum(axis=1, keepdims=True)
            chances[self._sampled >= 0] = np.eye(members.shape[1])[self._sampled[self._sampled >= 0]]
            members = (members + chances) / 2  # by halves, or neighbours would swap to and fro
        return chances

    def settled(self, labels: np.ndarray) -> np.ndarray:
        """Each phrase's voice, numbered from 0, once it has gone where it fits and slight groups have broken up."""
        voices, at_least = self.chances(labels).argmax(axis=1), self._count or 1
        if len(np.unique(voices)) < at_least:
            voices = np.where(labels < 0, voices, np.searchsorted(np.unique(labels[labels >= 0]), labels))
        voices = np.unique(voices, return_inverse=True)[1]
        members = members_of(voices)
        frames, with_scraps = (self._evidence.standing(members, with_scraps=scraps) for scraps in (False, True))
        if not self._known:
            # Lone words and brief answers fall into groups by their sounds. So only one voice may stand on them,
            # and none beside samples.
            lister = np.where(frames < LEAST_VOICE, with_scraps, -1).argmax()
            frames[lister] = with_scraps[lister]
        frames[: self._known] = np.inf
        if len(frames) > at_least and frames.min() < LEAST_VOICE:
            return self.settled(np.where(voices == frames.argmin(), -1, voices))
        return voices

    def by_manner(self, voices: np.ndarray) -> np.ndarray:
        """Each voice parted into its questions, what it tells of someone present, its first answers, and the rest."""
        manner = self._evidence.manner
        parts = np.select([manner.asks | manner.thanks, manner.for_another, manner.answers], [1, 2, 3])
        return self.settled(voices + parts * (self._sampled < 0) * (voices.max() + 1))

    def sort(self, *, with_rivals: bool = True) -> Sorting:
        voices, unjoined = self._joined(self.settled(first_groups(self._evidence, self._sampled, self._count)))
        if not with_rivals:
            return Sorting(voices, ())
        voices, manners = self._joined(self.by_manner(voices))
        doubted = [*unjoined[-_JOINS_DOUBTED:], *manners[-_JOINS_DOUBTED:]]
        rivals = [*self._drawn(voices), *self._recounted(voices, doubted)]
        if (faint := self._evidence.faint(voices) & (self._sampled < 0)).any():
            rivals.append((_IMAGINED, np.where(faint, voices.max() + 1, voices)))
        return Sorting(voices, rivals)

    def _joined(self, voices: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
        """The voices once all likely pairs are joined, and the phrases of the lesser group of each pair."""
        unjoined = []
        while voices.max() >= max(self._count or 1, self._known):
            odds = self.odds(voices)
            if odds.max() < 0 and not self._count and len(odds) <= MAX_VOICES:
                break
            first, second = divmod(int(odds.argmax()), len(odds))
            lesser = min((second, first), key=lambda voice: (voice < self._known, np.sum(voices == voice)))
            unjoined.append(voices == lesser)
            voices = self.settled(np.where(voices == second, first, voices))
        return voices, unjoined

    def _drawn(self, voices: np.ndarray) -> Iterator[tuple[float, np.ndarray]]:
        """The same voices, with each phrase's drawn by lot."""
        sharper = self.chances(voices, rounds=1) ** _SHARPER
        edges = (sharper.cumsum(axis=1) / sharper.sum(axis=1, keepdims=True))[:, :-1]
        for lots in np.random.default_rng(0).random((_DRAWS, len(voices), 1)):
            yield 1 / _DRAWS, (lots > edges).sum(axis=1)

    def _recounted(self, voices: np.ndarray, unjoined: Sequence[np.ndarray]) -> Iterator[tuple[float, np.ndarray]]:
        """Two of the voices may be one person, or a group that was joined to one may be another's or its own."""
        odds, miscounted = self.odds(voices), _MISCOUNT_ODDS if self._count else 0
        for first, second in combinations(range(len(odds)), 2):
            yield chance(odds[first, second] + miscounted), np.where(voices == second, first, voices)
        tried = {voices.tobytes()}
        for part in unjoined:
            parted = self.settled(np.where(part & (self._sampled < 0), len(odds), voices))
            if parted.max() > voices.max() and parted.tobytes() not in tried:
                tried.add(parted.tobytes())
                group = parted == len(odds)
                unsampled = _UNSAMPLED_ODDS if self._known > 1 and group[:_FIRST_PHRASES].any() else 0
                itself = _HIDDEN_ODDS + miscounted + unsampled
                hosts = np.exp(np.append(self.odds(parted)[:-1, -1], itself))
                for host, host_odds in enumerate(hosts):
                    yield float(host_odds / hosts.sum()), np.where(group, host, parted)
