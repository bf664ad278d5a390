"""The default method: several experts learn from everyone, and inner cross-validation weighs and calibrates them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from trainer.data.rows import Rows
from trainer.data.scaling import Scaler, robust_scaler
from trainer.data.splits import assign_folds, seeded
from trainer.data.thresholds import set_thresholds
from trainer.generators import GENERATORS
from trainer.methods.experts import AUGMENTED_EXPERT, solved_experts, trained_experts
from trainer.methods.kinds import inner_folds
from trainer.methods.method import Fitted, Tick
from trainer.networks.budget import Budget
from trainer.networks.network import Branch, Network

GENERATED_ROWS = 200  # each generator makes about this many, and at least one for each real row
GENERATOR_REACH = 4.0  # wilder values are cut off for the generators, whose squared errors they would rule
WEIGHT_PENALTY = 1.0
LEAST_WEIGHT = 1e-3  # so that the experts still order the classes where none of them has proved itself
ASSURED_WEIGHT = 4.0  # over the root of the number of people: what the experts keep between them, whatever their record
MOST_TRUST = 4.0  # but no more than this many times what an even blend has earned, so that noise stays unconvincing


@dataclass(frozen=True)
class Panel:
    """The experts that learnt from all of `rows`, and the logits of their like for rows that those had not seen."""

    rows: Rows
    scaler: Scaler
    experts: dict[str, Branch]
    held_out: dict[str, NDArray]

    def combined(self, generated: bool) -> Fitted:
        """One network, with or without the expert that learnt from generated rows."""
        rows, names = self.rows, [name for name in self.experts if generated or name != AUGMENTED_EXPERT]
        logits, bias = np.stack([self.held_out[name] for name in names]), np.log(rows.priors)
        weights, shares = weigh_experts(logits, rows)
        branches = tuple(self.experts[name].times(weight) for name, weight in zip(names, weights, strict=True))
        held_out = special.softmax(np.tensordot(weights, logits, 1) + bias, axis=1)
        return Fitted(
            Network(rows.values.shape[1], self.scaler, branches, bias.astype(np.float32)),
            tuple(rows.priors.tolist()),
            set_thresholds(rows, held_out),
            held_out=held_out,
            choice=dict(zip(names, shares.round(3).tolist(), strict=True)),
        )


def train_panel(rows: Rows, seed: tuple[int, ...], tick: Tick) -> Panel:
    scaler, rng = robust_scaler(rows), seeded(*seed, "default")
    scaled = rows.with_values(scaler(rows.values))
    budget = Budget.for_people(rows.headcount)
    folds = assign_folds(rows, inner_folds(rows), rng)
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
    # Weighting the classes alike does not make an expert even-handed. A small class's few people cover less of what it
    # can look like, so its new people are taken for the large one. The cohort's mix would then count twice.
    leanings = {name: np.average(logits, axis=0, weights=rows.balanced_weights) for name, logits in held_out.items()}
    experts = {name: expert.plus(-leanings[name]) for name, expert in experts.items()}
    return Panel(rows, scaler, experts, {name: logits - leanings[name] for name, logits in held_out.items()})


def weigh_experts(logits: NDArray, rows: Rows) -> tuple[NDArray, NDArray]:
    """The weights under which held-out logits (experts, rows, classes) best predict the classes, and their shares.

    This is logistic regression with one coefficient for each expert, so it also sets the temperature. Every expert
    learnt with the classes balanced, so the cohort's own mix comes in as a fixed bias.

    A few people cannot tell good experts from lucky ones, and understate them all, which leaves the bias to call
    nearly everyone the commonest class. So each expert has a least weight, which fades as people are added.
    """
    centred = logits - logits.mean(axis=2, keepdims=True)
    sizes = np.maximum(centred.std(axis=(1, 2)), 1e-6)
    centred /= sizes[:, None, None]
    truth, counts = np.eye(rows.classes)[rows.labels], rows.weights[:, None]

    def loss(weights: NDArray) -> tuple[float, NDArray]:
        logs = special.log_softmax(np.tensordot(weights, centred, 1) + np.log(rows.priors), axis=1)
        slope = np.tensordot(centred, counts * (np.exp(logs) - truth), 2) + WEIGHT_PENALTY * weights
        return WEIGHT_PENALTY * weights @ weights / 2 - (counts * truth * logs).sum(), slope

    even = np.full(len(logits), 1 / len(logits))
    earned = optimize.minimize_scalar(lambda total: loss(total * even)[0], bounds=(0, ASSURED_WEIGHT)).x
    least = max(min(ASSURED_WEIGHT / rows.headcount**0.5, MOST_TRUST * earned) / len(logits), LEAST_WEIGHT)
    found = optimize.minimize(loss, even, jac=True, bounds=[(least, None)] * len(logits)).x
    return found / sizes, found / found.sum()


def _generate(
    scaled: Rows, parts: list[NDArray], budget: Budget, rng: np.random.Generator, tick: Tick
) -> Iterator[list[Rows]]:
    """For each part of the people, new rows from each kind of generator, which has seen that part alone."""
    tame = scaled.with_values(scaled.values.clip(-GENERATOR_REACH, GENERATOR_REACH))
    originals = np.tile(np.arange(len(tame)), max(1, GENERATED_ROWS // len(tame)))
    learn = [tame.balanced_weights * part for part in parts]
    made = []
    for source in GENERATORS.values():
        made.append(source.train(tame, learn, budget, rng)(tame.take(originals)))
        tick()
    for member, part in enumerate(parts):
        yield [tame.take(originals).with_values(each[member]).take(part[originals]) for each in made]
