"""The two-layer DNN, trained as a stack."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import NDArray

from trainer.networks.budget import Budget
from trainer.networks.layers import Pass, Weights, cross_entropy, new_network, total
from trainer.networks.loop import Adam, Networks, Pool, batches, train
from trainer.networks.network import Dense
from trainer.networks.runtime import program, tf

TUNING_ROWS = 256
TUNING_STEPS = 10  # between two looks at the tuning rows


@dataclass(frozen=True)
class Training:
    """A way to train the DNN. Called, it is the loop's objective."""

    adam: Adam = field(compare=False)  # its settings are inputs of the program, so they need no new one
    input_dropout: float
    hidden_dropout: float
    gain: float = 1.0  # on the starting weights

    def __call__(self, networks: Networks, batch: Pool, run: Pass) -> dict[tuple[str, ...], tf.Tensor]:
        weights, rows, targets = networks["dnn"], batch.rows, batch.targets
        hidden = run.dropout(_hidden(weights, run.dropout(rows, self.input_dropout)), self.hidden_dropout)
        return {("dnn",): total(cross_entropy(hidden @ weights["w2"] + weights["b2"], targets))}


def _hidden(weights: Weights, rows: tf.Tensor) -> tf.Tensor:
    return tf.nn.relu(rows @ weights["w1"] + weights["b1"])


def train_classifiers(
    pool: Pool,
    learn: Sequence[NDArray[np.floating]],
    training: Training,
    budget: Budget,
    rng: np.random.Generator,
    tune: Sequence[NDArray[np.floating]] | None = None,
) -> list[tuple[Dense, Dense]]:
    """One DNN for each set of weights over the pool in `learn`. With `tune`, each stops early, by its loss there."""
    members = len(learn)
    kept = new_network(members, (pool.rows.shape[1], budget.hidden, pool.targets.shape[1]), rng, training.gain)
    picks = batches(learn, budget.steps, budget.batch, rng)
    run = partial(train, training, {"dnn": kept}, pool, picks, training.adam, rng)
    if tune:
        tuning, least = pool.take(batches(tune, 1, TUNING_ROWS, rng)[0]), tf.fill((members, 1, 1), np.float32(np.inf))
        for networks in run(every=TUNING_STEPS):
            kept, least = _keep_better(networks["dnn"], kept, least, tuning)
    else:
        kept = deque(run(), maxlen=1)[0]["dnn"]
    w1, b1, w2, b2 = (kept[name].numpy() for name in ("w1", "b1", "w2", "b2"))
    return [(Dense(w1[each], b1[each, 0]), Dense(w2[each], b2[each, 0])) for each in range(members)]


@program
def _keep_better(now: Weights, kept: Weights, least: tf.Tensor, tuning: Pool) -> tuple[Weights, tf.Tensor]:
    logits = _hidden(now, tuning.rows) @ now["w2"] + now["b2"]
    loss = tf.reduce_mean(cross_entropy(logits, tuning.targets), axis=1)[:, None, None]
    return {name: tf.where(loss < least, now[name], kept[name]) for name in now}, tf.minimum(loss, least)
