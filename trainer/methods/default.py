"""The default method: several experts learn from everyone, and inner cross-validation weighs and calibrates them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from trainer.data.describe import set_thresholds
from trainer.data.rows import Rows
from trainer.data.scaling import robust_scaler
from trainer.data.splits import assign_folds, seeded
from trainer.generators import SOURCES
from trainer.methods.experts import solved_experts, trained_experts
from trainer.methods.fitted import Fitted, Tick
from trainer.methods.names import GENERATORS, INNER_FOLDS
from trainer.networks.budget import Budget
from trainer.networks.network import Branch, Network

GENERATED_ROWS = 200  # each generator makes about this many, and at least one for each real row
GENERATOR_REACH = 4.0  # wilder values are cut off for the generators, whose squared errors they would rule
WEIGHT_PENALTY = 1.0
LEAST_WEIGHT = 1e-3  # so that the experts still order the classes where none of them has proved itself


def fit_default(rows: Rows, seed: tuple[int, ...], tick: Tick = lambda: None) -> dict[str, Fitted]:
    """The default model, and the same without the expert that learnt from generated rows."""
    scaler, rng = robust_scaler(rows), seeded(*seed, "default")
    scaled = rows.with_values(scaler(rows.values))
    budget = Budget.for_people(rows.headcount)
    folds = assign_folds(rows, min(INNER_FOLDS, rows.headcount), rng)
    # The experts are fitted once without each inner fold, and last of all on everyone.
    parts = [folds != fold for fold in range(folds.max() + 2)]
    experts: dict[str, Branch] = {}
    held_out: dict[str, NDArray] = {}
    for part, generated in zip(parts, _generate(scaled, parts, budget, rng, tick), strict=True):
        experts = solved_experts(scaled.take(part)) | trained_experts(scaled.take(part), generated, budget, rng)
        for name, expert in experts.items():
            logits = held_out.setdefault(name, np.zeros((len(rows), rows.classes)))
            logits[~part] = expert(scaled.values[~part]).numpy()
        tick()

    def combine(names: list[str]) -> Fitted:
        logits, bias = np.stack([held_out[name] for name in names]), np.log(rows.priors)
        weights, shares = weigh_experts(logits, rows)
        branches = tuple(experts[name].times(weight) for name, weight in zip(names, weights, strict=True))
        thresholds = set_thresholds(rows, special.softmax(np.tensordot(weights, logits, 1) + bias, axis=1))
        network = Network(rows.values.shape[1], scaler, branches, bias.astype(np.float32))
        choice = dict(zip(names, shares.round(3).tolist(), strict=True))
        return Fitted(network, tuple(rows.priors.tolist()), thresholds, np.unique(rows.people), choice)

    return {
        "default": combine(list(experts)),
        "default-real-only": combine([name for name in experts if name != "DNN + generators"]),
    }


def weigh_experts(logits: NDArray, rows: Rows) -> tuple[NDArray, NDArray]:
    """The weights under which held-out logits (experts, rows, classes) best predict the classes, and their shares.

    This is logistic regression with one coefficient for each expert, so it also sets the temperature. Every expert
    learnt with the classes balanced, so the cohort's own mix comes in as a fixed bias.
    """
    centred = logits - logits.mean(axis=2, keepdims=True)
    sizes = np.maximum(centred.std(axis=(1, 2)), 1e-6)
    centred /= sizes[:, None, None]
    truth, counts = np.eye(rows.classes)[rows.labels], rows.weights[:, None]

    def loss(weights: NDArray) -> tuple[float, NDArray]:
        logs = special.log_softmax(np.tensordot(weights, centred, 1) + np.log(rows.priors), axis=1)
        slope = np.tensordot(centred, counts * (np.exp(logs) - truth), 2) + WEIGHT_PENALTY * weights
        return WEIGHT_PENALTY * weights @ weights / 2 - (counts * truth * logs).sum(), slope

    found = optimize.minimize(loss, np.full(len(logits), 0.2), jac=True, bounds=[(LEAST_WEIGHT, None)] * len(logits)).x
    return found / sizes, found / found.sum()


def _generate(
    scaled: Rows, parts: list[NDArray], budget: Budget, rng: np.random.Generator, tick: Tick
) -> Iterator[list[Rows]]:
    """For each part of the people, new rows from each kind of generator, which has seen that part alone."""
    tame = scaled.with_values(scaled.values.clip(-GENERATOR_REACH, GENERATOR_REACH))
    originals = np.tile(np.arange(len(tame)), max(1, GENERATED_ROWS // len(tame)))
    learn = [tame.balanced_weights * part for part in parts]
    made = []
    for name in GENERATORS:
        made.append(SOURCES[name](tame, learn, budget, rng)(tame.take(originals)))
        tick()
    for member, part in enumerate(parts):
        yield [tame.take(originals).with_values(each[member]).take(part[originals]) for each in made]
