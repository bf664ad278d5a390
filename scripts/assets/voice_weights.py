"""Fit the built-in network's whitening, and then what each sign of `edge.speech.voices.evidence` weighs.

    python -m scripts.assets.voice_weights ../shared/data --voice-model CAMPPLUS.onnx

The weights come from the tuning talks of the voices benchmark. Piper never says a line the same way twice, so they
are the same again only while its clips are kept, in `.cache`.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

import msgspec
import numpy as np
import typer
from scipy import optimize
from sklearn.linear_model import LogisticRegression

from edge.speech.voices import voice_model, voice_model_source
from edge.speech.voices.evidence import Evidence
from edge.speech.voices.grouping import first_groups, members_of
from edge.speech.voices.sorting import WEIGHTS, Sorter, Weights
from edge.speech.voices.speakers import Speakers
from scripts.benchmarks.voices.cast import readers
from scripts.benchmarks.voices.scene import Line, staged
from scripts.benchmarks.voices.scores import true_shares
from scripts.benchmarks.voices.splices import pitch_and_phrases
from scripts.benchmarks.voices.talks import BASE_EN, CACHE, soundtrack, talks
from shared.interview import SAMPLE_RATE
from shared.interview.recipe import BUILT_IN_VOICES

REAL_WEIGHT = 4  # real talks are few
TWIN_WEIGHT = 0.3  # two people seldom have one voice
STRETCHES = (30, 40, 50, 60, 80, 100, 130, 170) * 5  # frames
SHRINKING = 2  # toward no whitening

Example = tuple[Evidence, np.ndarray, np.ndarray, float]  # the sampled voices, (phrases, true voices), the weight


def whitening(data: Path) -> np.ndarray:
    """From stretches of the network's own readers, each in one room. See `voice_model.whitening`."""
    rng, model, points = np.random.default_rng(0), voice_model.VoiceModel(None), []
    for clip in readers(data, "fit"):
        audio, (turn,) = staged([Line("", np.concatenate(pitch_and_phrases(clip)[1]), 0)], rng)
        banks = voice_model.filter_banks(audio[round(turn.start_s * SAMPLE_RATE) : round(turn.end_s * SAMPLE_RATE)])
        points.append([model.quick_point(banks[rng.integers(max(len(banks) - n, 1)) :][:n]) for n in STRETCHES])
    within = np.concatenate(points - np.mean(points, axis=1, keepdims=True))
    spreads, axes = np.linalg.eigh(np.cov(within.T))
    return np.vstack([np.mean(points, axis=(0, 1)), axes / np.sqrt(spreads + SHRINKING * spreads.mean()) @ axes.T])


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
    rows, worth = [], []  # for each phrase, how the signs of every voice differ from those of its own
    for evidence, _, shares, weight in found:
        members, clear = members_of(shares.argmax(axis=1)), shares.max(axis=1) > 0.5
        signs = evidence.of_phrases(members)[clear]
        rows += list(signs - signs[members[clear] > 0][:, None])
        worth += [weight] * len(signs)
    differences, firsts = np.concatenate(rows), np.cumsum([0, *map(len, rows[:-1])])

    def loss(weights: np.ndarray) -> float:
        return 0.05 * weights @ weights + np.logaddexp.reduceat(differences @ weights, firsts) @ worth

    return optimize.minimize(loss, np.zeros(differences.shape[1])).x


def fit(found: Sequence[Example]) -> Weights:
    of_phrases = tuple(_phrase_weights(found).round(2).tolist())
    signs, is_one, worth = zip(*(pair for example in found for pair in _pairs(example, of_phrases)), strict=True)
    of_pairs = LogisticRegression(C=50, fit_intercept=False, max_iter=1000).fit(signs, is_one, worth).coef_[0]
    return Weights(tuple(of_pairs.round(2).tolist()), of_phrases)


def main(data: Path, voice_model_file: str = typer.Option(..., "--voice-model"), cache: Path = CACHE) -> None:
    np.save(voice_model.WHITENING, whitening(data).astype(np.float16))
    models = {"built-in": BUILT_IN_VOICES, "model": voice_model_source.resolve(voice_model_file)}
    fitted = {name: fit(list(examples(data, cache, voice_model.load(model)))) for name, model in models.items()}
    WEIGHTS.write_bytes(msgspec.json.encode(fitted) + b"\n")


if __name__ == "__main__":
    typer.run(main)
