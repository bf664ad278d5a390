"""Algorithm 1 of Mirheidari et al. 2020, with the gate of its section 4.4. Nothing here is given the test people."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from trainer.data.describe import set_thresholds
from trainer.data.metrics import macro_f1
from trainer.data.rows import Rows
from trainer.data.scaling import Scaler
from trainer.data.splits import seeded
from trainer.generators import SOURCES
from trainer.methods.fitted import Fitted, Tick
from trainer.methods.names import AUGMENTED, GATED, GENERATORS, sources_for
from trainer.networks.budget import Budget
from trainer.networks.classifier import Training, train_classifiers
from trainer.networks.loop import Adam, Pool
from trainer.networks.network import Branch, Network

ROUNDS = 25
PIXEL_ROUNDS = 20
DNN = Training(Adam(rate=0.003), input_dropout=0.25, hidden_dropout=0.25)


@dataclass(frozen=True)
class Candidate:
    """The DNN of one round."""

    method: str
    round: int
    train_rows: int
    eval_f1: float
    network: Network


@dataclass(frozen=True)
class Experiment:
    train: Rows
    eval: Rows
    scaler: Scaler
    seed: tuple[int, ...]
    rounds: int = ROUNDS

    def algorithm_1(self, source: str) -> tuple[list[Candidate], NDArray]:
        """Every round's candidate, and the first round's new rows. Rounds are independent, so they train at once."""
        train, tuning, rng = self._scaled(self.train), self._scaled(self.eval), seeded(*self.seed, source)
        # A fresh generator for each round learns from the real train rows, and reconstructs the train and eval rows.
        reconstruct = SOURCES[source](train, [train.weights] * self.rounds, self._budget, rng)
        new_train, new_tuning = reconstruct(train), reconstruct(tuning)
        # Both sets grow by each round's rows or, with the gate, only by those of the rounds that it lets through.
        growth = {source: list(range(1, self.rounds + 1))}
        if source in GENERATORS:
            growth[source + GATED] = gate(train.values, new_train)
        plans = [(method, kept[: count + 1]) for method, kept in growth.items() for count in range(len(kept))]
        # A DNN learns from each training set, stops early on its tuning set, and is scored on the real eval rows.
        return self._candidates(plans, [train.values, *new_train], [tuning.values, *new_tuning], rng), new_train[
            0
        ].copy()

    def unaugmented(self) -> list[Candidate]:
        train, tuning = self.scaler(self.train.values), self.scaler(self.eval.values)
        return self._candidates([("dnn", [])], [train], [tuning], seeded(*self.seed, "dnn"))

    def run(self, methods: Collection[str], tick: Tick) -> tuple[dict[str, list[Candidate]], dict[str, NDArray]]:
        """The candidates among which each of `methods` chooses, and a sample of each source's rows."""
        found = self.unaugmented() if "dnn" in methods else []
        samples = {}
        for source in sources_for(methods):
            candidates, samples[source] = self.algorithm_1(source)
            found += candidates
            tick()
        among = {method: AUGMENTED if method == "paper" else {method} for method in methods}
        return {method: [each for each in found if each.method in among[method]] for method in methods}, samples

    def fitted(self, candidates: Sequence[Candidate]) -> Fitted:
        best = choose(candidates)
        thresholds = set_thresholds(self.eval, best.network.predict(self.eval.values))
        choice: dict[str, str | float] = {"method": best.method, "round": best.round, "train_rows": best.train_rows}
        return Fitted(best.network, tuple(self.train.priors.tolist()), thresholds, np.unique(self.train.people), choice)

    @property
    def _budget(self) -> Budget:
        return Budget.for_people(self.train.headcount)

    def _scaled(self, rows: Rows) -> Rows:
        return rows.with_values(self.scaler(rows.values))

    def _candidates(
        self, plans: list[tuple[str, list[int]]], learn: list[NDArray], tune: list[NDArray], rng: np.random.Generator
    ) -> list[Candidate]:
        """Train a DNN for each plan: a method and its rounds. `learn` and `tune` hold real rows, then new ones."""
        train, held, stack = self.train, self.eval, self._budget.stack
        labels = np.concatenate([train.labels] * len(learn) + [held.labels] * len(tune))
        pool = Pool.of(np.concatenate(learn + tune), labels, train.classes)
        layers = []
        for start in range(0, len(plans), stack):
            # The last stack is filled up with repeats, so that every stack runs the same compiled program.
            members = (plans[start : start + stack] * stack)[:stack]
            used = [np.isin(np.arange(len(learn)), [0, *rounds]) for _, rounds in members]
            learning = [np.kron(each, train.weights) for each in used]
            tuning = [np.pad(np.kron(each, held.weights), (len(learn) * len(train), 0)) for each in used]
            layers += train_classifiers(pool, learning, DNN, self._budget, rng, tuning)
        candidates = []
        for (method, rounds), own in zip(plans, layers, strict=False):
            network = Network(train.values.shape[1], self.scaler, (Branch(own),), np.zeros(train.classes, np.float32))
            score = macro_f1(held.labels, network.predict(held.values), held.weights)
            candidates.append(Candidate(method, max(rounds, default=0), len(train) * (len(rounds) + 1), score, network))
        return candidates


def gate(real: NDArray, rebuilt: NDArray) -> list[int]:
    """The rounds, from 1, whose rows lie nearer their originals than those of every round before."""
    distances = np.array([np.linalg.norm(rows - real, axis=1).mean() for rows in rebuilt])
    nearest_before = np.minimum.accumulate(np.concatenate([[np.inf], distances[:-1]]))
    return (np.flatnonzero(distances < nearest_before) + 1).tolist()


def choose(candidates: Sequence[Candidate]) -> Candidate:
    """The best on the eval people. Ties go to the later round."""
    return max(candidates, key=lambda each: (round(each.eval_f1, 9), each.round))
