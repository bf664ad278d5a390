"""Fit what each sign of `edge.speech.voices.evidence` weighs, on the tuning talks of the voices benchmark.

python -m scripts.assets.voice_weights ../shared/data --voice-model CAMPPLUS.onnx
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

import msgspec
import numpy as np
import typer
from scipy import optimize, special
from sklearn.linear_model import LogisticRegression

from edge.speech.voices import voice_model, voice_model_source
from edge.speech.voices.evidence import Evidence
from edge.speech.voices.grouping import first_groups, members_of
from edge.speech.voices.sorting import WEIGHTS, Sorter, Weights
from edge.speech.voices.speakers import Speakers
from scripts.benchmarks.voices.scores import true_shares
from scripts.benchmarks.voices.talks import BASE_EN, CACHE, soundtrack, talks
from shared.interview.recipe import BUILT_IN_VOICES

REAL_WEIGHT = 4  # real talks are few
TWIN_WEIGHT = 0.3  # two people seldom have one voice

Example = tuple[Evidence, np.ndarray, np.ndarray, float]  # the sampled voices, (phrases, true voices), the weight


def examples(data: Path, cache: Path, model: voice_model.VoiceModel) -> Iterator[Example]:
    for talk, speech in talks(data, "tune", 0, BASE_EN, cache):
        if talk.kind != "television" and speech.pieces:
            with soundtrack(talk) as track:
                evidence, sampled, _ = Speakers(track.read, model, None).evidence(speech)
            weight = REAL_WEIGHT if talk.is_real else TWIN_WEIGHT if talk.kind.startswith("twin") else 1
            yield evidence, sampled, true_shares(evidence.phrases, talk.truth), weight


def _pairs(example: Example, of_phrases: tuple[float, ...]) -> Iterator[tuple[np.ndarray, bool, float]]:
    """Sort as the truth has it. At each step: each pair's signs, whether it is one person, and its worth."""
    evidence, sampled, shares, weight = example
    sorter = Sorter(evidence, Weights((), of_phrases), sampled)
    voices, seen, is_parted = sorter.settled(first_groups(evidence, sampled)), set(), False
    while True:
        members = members_of(voices)
        signs, likeness = evidence.of_pairs(members), evidence.likeness(members)[0]
        whose = (members.T * evidence.frames) @ shares
        frames, person = whose.sum(axis=1), whose.argmax(axis=1)
        pairs = [(a, b) for a, b in combinations(range(len(person)), 2) if b > sampled.max()]
        for a, b in pairs:
            key = members[:, a].tobytes(), members[:, b].tobytes()
            if key not in seen and (whose[[a, b]].max(axis=1) > 0.7 * frames[[a, b]]).all():
                seen.add(key)
                yield signs[a, b], person[a] == person[b], weight * min(frames[a], frames[b], 500) / 250 / len(person)
        if same := [(a, b) for a, b in pairs if person[a] == person[b]]:
            first, second = max(same, key=likeness.__getitem__)
            voices = sorter.settled(np.where(voices == second, first, voices))
        elif is_parted:
            return
        else:
            voices, is_parted = sorter.by_manner(voices), True


def _phrase_weights(found: Sequence[Example]) -> np.ndarray:
    choices = []
    for evidence, _, shares, weight in found:
        members = members_of(shares.argmax(axis=1))
        clear = (shares.max(axis=1) > 0.5) & (members @ members.sum(axis=0) > 1)
        choices.append((evidence.of_phrases(members)[clear], members[clear], weight))

    def loss(weights: np.ndarray) -> float:
        fits = (worth * (special.log_softmax(signs @ weights, axis=1) * true).sum() for signs, true, worth in choices)
        return 0.05 * weights @ weights - sum(fits)

    return optimize.minimize(loss, np.zeros(choices[0][0].shape[-1])).x


def fit(found: Sequence[Example]) -> Weights:
    of_phrases = tuple(_phrase_weights(found).round(2).tolist())
    signs, is_one, worth = zip(*(pair for example in found for pair in _pairs(example, of_phrases)), strict=True)
    of_pairs = LogisticRegression(C=50, fit_intercept=False, max_iter=1000).fit(signs, is_one, worth).coef_[0]
    return Weights(tuple(of_pairs.round(2).tolist()), of_phrases)


def main(data: Path, voice_model_file: str = typer.Option(..., "--voice-model"), cache: Path = CACHE) -> None:
    models = {"built-in": BUILT_IN_VOICES, "model": voice_model_source.resolve(voice_model_file)}
    fitted = {name: fit(list(examples(data, cache, voice_model.load(model)))) for name, model in models.items()}
    WEIGHTS.write_bytes(msgspec.json.encode(fitted) + b"\n")


if __name__ == "__main__":
    typer.run(main)
