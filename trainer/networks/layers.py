"""Layers for a stack of networks. Every tensor's first axis runs over the stack's members."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from trainer.networks.runtime import tf

Weights = dict[str, tf.Tensor]
LEAK = 0.2
DROPOUT = 0.1
DRAWS_PER_STEP = 12


@lru_cache(maxsize=4)
def _bank(size: int) -> tf.Tensor:
    return tf.constant(np.random.default_rng(0).standard_normal(size, dtype=np.float32))


def noise_bank(largest_draw: int) -> tf.Tensor:
    """Normal numbers to cut draws from. On a CPU, making fresh ones at each step costs more than the step itself."""
    return _bank(max(2**20, 2 ** (2 * largest_draw).bit_length()))


def noise_offsets(bank: tf.Tensor, steps: int, rng: np.random.Generator) -> NDArray[np.int32]:
    return rng.integers(bank.shape[0] // 2, size=(steps, DRAWS_PER_STEP), dtype=np.int32)


@dataclass
class Pass:
    """One pass through a network: its randomness, and whether it is training."""

    bank: tf.Tensor
    offsets: tf.Tensor
    reference: int | None = None  # after training: batch normalisation takes its statistics from this many first rows
    draws: int = 0

    def normal(self, shape: tf.Tensor | Sequence[tf.Tensor]) -> tf.Tensor:
        self.draws += 1
        start = self.offsets[self.draws - 1 : self.draws]
        return tf.reshape(tf.slice(self.bank, start, tf.reduce_prod(shape, keepdims=True)), shape)

    def dropout(self, rows: tf.Tensor, rate: float) -> tf.Tensor:
        if self.reference or not rate:
            return rows
        return rows * tf.cast(self.normal(tf.shape(rows)) > NormalDist().inv_cdf(rate), tf.float32) / (1 - rate)


def new_network(members: int, sizes: tuple[int, int, int], rng: np.random.Generator, gain: float = 1.0) -> Weights:
    """Fresh two-layer networks of sizes (inputs, hidden, outputs), with Glorot's uniform start times `gain`."""

    def matrix(inputs: int, outputs: int) -> NDArray[np.float32]:
        limit = gain * (6 / (inputs + outputs)) ** 0.5
        return (2 * rng.random((members, inputs, outputs), dtype=np.float32) - 1) * limit

    inputs, hidden, outputs = sizes
    weights = {
        "w1": matrix(inputs, hidden),
        "b1": np.zeros((members, 1, hidden), np.float32),
        "w2": matrix(hidden, outputs),
        "b2": np.zeros((members, 1, outputs), np.float32),
    }
    return {name: tf.constant(array) for name, array in weights.items()}


def forward(weights: Weights, rows: tf.Tensor, run: Pass, normalise: bool = True) -> tf.Tensor:
    """A generator's building block: dense, batch normalisation, LeakyReLU, dropout, dense."""
    hidden = rows @ weights["w1"]
    if normalise:
        mean, variance = tf.nn.moments(hidden[:, : run.reference], axes=[1], keepdims=True)
        hidden = (hidden - mean) * tf.math.rsqrt(variance + 1e-3)
    return run.dropout(tf.nn.leaky_relu(hidden + weights["b1"], LEAK), DROPOUT) @ weights["w2"] + weights["b2"]


def total(losses: tf.Tensor) -> tf.Tensor:
    """The mean over rows, summed over members, so that each member's gradient is what it would be alone."""
    return tf.reduce_sum(tf.reduce_mean(losses, axis=1))


def cross_entropy(logits: tf.Tensor, targets: tf.Tensor) -> tf.Tensor:
    return -tf.reduce_sum(targets * tf.nn.log_softmax(logits), axis=-1)
