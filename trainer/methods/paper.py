"""Algorithm 1 of Mirheidari et al. 2020, with the gate of its section 4.4. Nothing here is given the test people."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from trainer.data.averages import tamed
from trainer.data.metrics import macro_f1
from trainer.data.rows import Rows
from trainer.data.scaling import Scaler, pixel_scaler
from trainer.data.splits import seeded
from trainer.data.thresholds import set_thresholds
from trainer.generators import GENERATORS, SOURCES
from trainer.methods.kinds import GATED, UNAUGMENTED, Rounds
from trainer.methods.method import Candidate, Fitted, Lesson
from trainer.methods.selection import eval_split, rfe
from trainer.networks.budget import Budget
from trainer.networks.classifier import Training, train_classifiers
from trainer.networks.loop import Adam, Pool
from trainer.networks.network import Branch, Network

ROUNDS = 25
PIXEL_ROUNDS = 20
SCATTER_ROWS = 300
DNN = Training(Adam(rate=0.003), input_dropout=0.25, hidden_dropout=0.25)
Plan = tuple[str, tuple[int, ...]]  # a method, and the rounds whose rows one of its DNNs learns from


@dataclass(frozen=True)
class Experiment:
    train: Rows
    eval: Rows
    scaler: Scaler
    seed: tuple[int, ...]
    rounds: int = ROUNDS

    @property
    def budget(self) -> Budget:
        return Budget.for_people(self.train.headcount)

    def scaled(self, rows: Rows) -> Rows:
        return rows.with_values(self.scaler(rows.values))


def algorithm_1(experiment: Experiment, source: str) -> tuple[list[Candidate], NDArray]:
    """Every round's DNN with its score on the eval people, and the first round's new rows. Lines are the paper's.

    No round's networks depend on another's, so the generators train as one stack before the loop, and the DNNs after.
    """
    x_train, x_eval = experiment.scaled(experiment.train), experiment.scaled(experiment.eval)
    rounds, rng = experiment.rounds, seeded(*experiment.seed, source)

    reconstruct = SOURCES[source].train(x_train, [x_train.weights] * rounds, experiment.budget, rng)  # line 5
    new_train = reconstruct(x_train)  # lines 6 and 7: X' = Dec(Enc(X_train)), for each round
    new_eval = reconstruct(x_eval)  # lines 9 and 10

    plain: list[Plan] = []
    gated: list[Plan] = []
    every: tuple[int, ...] = ()
    passed: tuple[int, ...] = ()
    nearest = np.inf
    for recon in range(1, rounds + 1):  # line 4
        every += (recon,)  # lines 8 and 11: the training and tuning sets grow by this round's rows
        plain.append((source, every))
        distance = np.linalg.norm(new_train[recon - 1] - x_train.values, axis=1).mean()
        if source in GENERATORS and distance < nearest:  # section 4.4: only rows nearer their originals than any yet
            nearest, passed = distance, (*passed, recon)
            gated.append((source + GATED, passed))

    learn, tune = [x_train.values, *new_train], [x_eval.values, *new_eval]
    return train_dnns(experiment, plain + gated, learn, tune, rng), new_train[0].copy()  # lines 12 and 13


def best_on_eval(candidates: Sequence[Candidate]) -> Candidate:
    """Lines 15 to 17, by which ties go to the later round."""
    return max(candidates, key=lambda each: (round(each.eval_f1, 9), each.round))


def train_dnns(
    experiment: Experiment, plans: list[Plan], learn: list[NDArray], tune: list[NDArray], rng: np.random.Generator
) -> list[Candidate]:
    """A DNN for each plan, stopped early on its tuning set. `learn` and `tune` hold real rows, then each round's."""
    train, held, stack = experiment.train, experiment.eval, experiment.budget.stack
    labels = np.concatenate([train.labels] * len(learn) + [held.labels] * len(tune))
    pool = Pool.of(np.concatenate(learn + tune), labels, train.classes)
    layers = []
    for start in range(0, len(plans), stack):
        used = [np.isin(np.arange(len(learn)), [0, *rounds]) for _, rounds in plans[start : start + stack]]
        learning = [np.kron(each, train.weights) for each in used]
        tuning = [np.pad(np.kron(each, held.weights), (len(learn) * len(train), 0)) for each in used]
        layers += train_classifiers(pool, learning, DNN, experiment.budget, rng, tuning)
    candidates = []
    for (method, rounds), own in zip(plans, layers, strict=True):
        network = Network(train.values.shape[1], experiment.scaler, (Branch(own),), np.zeros(train.classes, np.float32))
        score = macro_f1(held.labels, network.predict(held.values), held.weights)
        candidates.append(Candidate(method, max(rounds, default=0), len(train) * (len(rounds) + 1), score, network))
    return candidates


def fit_rounds(method: Rounds, lesson: Lesson) -> Fitted:
    experiment = lesson.once("experiment", lambda: _prepare(method, lesson))
    train, held = experiment.train, experiment.eval
    runs = [lesson.once(source, partial(_run, experiment, source, lesson)) for source in method.sources]
    candidates = tuple(each for found, _ in runs for each in found if each.method in method.among)
    best = best_on_eval(candidates)
    return Fitted(
        best.model,
        tuple(train.priors.tolist()),
        set_thresholds(held, best.model.predict(held.values)),
        averaged=np.unique(train.people),
        choice={"method": best.method, "round": best.round, "train_rows": best.train_rows},
        rounds=candidates if len(method.among) == 1 else (),
        scatter={name: points for _, scatter in runs for name, points in scatter.items()},
    )


def _prepare(method: Rounds, lesson: Lesson) -> Experiment:
    rows = method.inputs(lesson.dataset)
    train, held = eval_split(rows, lesson.seed, lesson.pixels)
    train = tamed(train)  # a wild cell, scaled by the others' SD, would rule the generators' squared errors
    if lesson.pixels:
        return Experiment(train, held, pixel_scaler(train), lesson.seed, PIXEL_ROUNDS)
    return Experiment(
        train, held, rfe(rows.join(method.inputs(lesson.leaked)) if lesson.leaked else train), lesson.seed
    )


def _run(experiment: Experiment, source: str, lesson: Lesson) -> tuple[list[Candidate], dict[str, NDArray]]:
    """A source's candidates and, for a generator, its rows and the real ones on the real ones' first two components."""
    real = experiment.scaler(experiment.train.values)
    if source == UNAUGMENTED:
        tune = experiment.scaler(experiment.eval.values)
        return train_dnns(experiment, [(source, ())], [real], [tune], seeded(*experiment.seed, source)), {}
    candidates, made = algorithm_1(experiment, source)
    lesson.tick()
    if source not in GENERATORS:
        return candidates, {}
    shown = seeded("scatter").permutation(len(real))[:SCATTER_ROWS]
    centre = real[shown].mean(axis=0)
    axes = np.linalg.svd(real[shown] - centre, full_matrices=False)[2][:2]
    axes = np.pad(axes, [(0, 2 - len(axes)), (0, 0)])
    return candidates, {
        name: np.column_stack([(rows[shown] - centre) @ axes.T, experiment.train.labels[shown]])
        for name, rows in (("real", real), (source, made))
    }
