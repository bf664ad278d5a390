"""The default method: several experts learn from everyone, and inner cross-validation weighs and calibrates them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from trainer.data.rows import Rows
from trainer.data.scaling import Scaler
from trainer.data.splits import assign_folds, seeded
from trainer.data.steadying import Steadying, prepared
from trainer.data.thresholds import set_thresholds
from trainer.generators import GENERATORS
from trainer.methods.experts import averaged, solved_experts, trained_experts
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
    steadying: Steadying | None
    scaled: Rows
    parts: list[NDArray[np.bool_]]  # the experts are fitted once without each inner fold, and last of all on everyone
    experts: dict[str, Branch] = field(default_factory=dict)
    held_out: dict[str, NDArray] = field(default_factory=dict)

    def joined_by(self, by_part: Iterable[dict[str, Branch]]) -> "Panel":
        """With further experts, each as it was fitted to every one of the parts."""
        held_out: dict[str, NDArray] = {}
        for part, experts in zip(self.parts, by_part, strict=True):
            for name, expert in experts.items():
                logits = held_out.setdefault(name, np.zeros((len(self.rows), self.rows.classes)))
                logits[~part] = expert(self.scaled.values[~part]).numpy()
        # Weighting the classes alike does not make an expert even-handed. A small class's few people cover less of what
        # it can look like, so its new people are taken for the large one. The cohort's mix would then count twice.
        leanings = {name: np.average(each, 0, self.rows.balanced_weights) for name, each in held_out.items()}
        return replace(
            self,
            experts=self.experts | {name: expert.plus(-leanings[name]) for name, expert in experts.items()},
            held_out=self.held_out | {name: logits - leanings[name] for name, logits in held_out.items()},
        )

    def combined(self) -> Fitted:
        """The experts as one network."""
        rows, logits, bias = self.rows, np.stack(list(self.held_out.values())), np.log(self.rows.priors)
        weights, shares = weigh_experts(logits, rows)
        branches = tuple(expert.times(weight) for expert, weight in zip(self.experts.values(), weights, strict=True))
        held_out = special.softmax(np.tensordot(weights, logits, 1) + bias, axis=1)
        return Fitted(
            Network(rows.values.shape[1], self.scaler, branches, bias.astype(np.float32), steadying=self.steadying),
            tuple(rows.priors.tolist()),
            set_thresholds(rows, held_out),
            held_out=held_out,
            choice=dict(zip(self.experts, shares.round(3).tolist(), strict=True)),
        )


def train_panel(rows: Rows, seed: tuple[int, ...], tick: Tick, copies: NDArray | None = None) -> Panel:
    """The experts that learn from real rows alone."""
    (scaler, steadying, scaled), rng = prepared(rows, copies), seeded(*seed, "default")
    folds = assign_folds(rows, inner_folds(rows), rng)
    parts = [folds != fold for fold in range(folds.max() + 2)]
    real = [scaled.take(part) for part in parts]
    dnns = trained_experts(real, None, Budget.for_people(rows.headcount), rng)

    def experts(own: Rows, dnn: Branch) -> dict[str, Branch]:
        solved = solved_experts(own)
        tick()
        return solved | {"DNN": dnn}

    return Panel(rows, scaler, steadying, scaled, parts).joined_by(map(experts, real, dnns))


def with_generators(panel: Panel, seed: tuple[int, ...], tick: Tick) -> Panel:
    """With one more expert: the mean of a DNN for each kind of generator. Each part has generators of its own."""
    scaled, parts, rng = panel.scaled, panel.parts, seeded(*seed, "generators")
    budget, real = Budget.for_people(scaled.headcount), [scaled.take(part) for part in parts]
    tame = scaled.with_values(scaled.values.clip(-GENERATOR_REACH, GENERATOR_REACH))
    originals = np.tile(np.arange(len(tame)), max(1, GENERATED_ROWS // len(tame)))
    asked, by_source = tame.take(originals), []
    brief = replace(budget, steps=budget.steps // 2)  # generators are most of the cost, and the blend scores the same
    for source in GENERATORS.values():
        made = source.train(tame, [tame.balanced_weights * part for part in parts], brief, rng)(asked)
        generated = [asked.with_values(values).take(part[originals]) for values, part in zip(made, parts, strict=True)]
        by_source.append(trained_experts(real, generated, budget, rng))
        tick()
    return panel.joined_by({"DNN + generators": averaged(dnns)} for dnns in zip(*by_source, strict=True))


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
