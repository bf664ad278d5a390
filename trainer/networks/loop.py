"""The one training loop: Adam over a stack of networks, traced once for each objective, whatever the shapes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trainer.networks.layers import Pass, Weights, noise_bank, noise_offsets
from trainer.networks.runtime import program, tf

STEPS_AT_ONCE = 150  # Ctrl-C is heard only between them
MEMORY = 0.999  # Adam's second beta
LEAST_SQUARE = 1e-11
Networks = dict[str, Weights]
State = tuple[Networks, Networks, Networks]  # the weights, and running sums of their gradients and of those squared


class Pool(NamedTuple):
    """The rows that a stack draws its batches from."""

    rows: tf.Tensor  # (rows, columns), or (members, batch, columns) once drawn
    targets: tf.Tensor  # one-hot classes

    @staticmethod
    def of(rows: NDArray[np.floating], labels: NDArray[np.integer], classes: int) -> "Pool":
        return Pool(tf.constant(rows, tf.float32), tf.constant(np.eye(classes, dtype=np.float32)[labels]))

    def take(self, picks: Any) -> "Pool":
        return Pool(tf.gather(self.rows, picks), tf.gather(self.targets, picks))


Objective = Callable[[Networks, Pool, Pass], dict[tuple[str, ...], tf.Tensor]]
"""Gives each loss under the names of the networks that descend it."""
_PROGRAMS: dict[tuple[Objective, bool], Callable[..., Any]] = {}


@dataclass(frozen=True)
class Adam:
    rate: float
    momentum: float = 0.9
    decay: float = 0.0  # decoupled weight decay
    anneal: bool = False  # lower the rate to zero along a cosine
    pooled: bool = False  # one step size for each matrix, not each weight, so that a quiet input stays quiet

    def schedule(self, steps: int) -> NDArray[np.float32]:
        """(steps, 4): the rate, the share of a weight that is kept, the momentum, and the weight of a new square.

        Adam's averages are kept as plain sums, whose factors are folded in here, as each is a pass over the weights.
        """
        count = np.arange(1, steps + 1)
        rates = self.rate * ((1 + np.cos(np.pi * count / steps)) / 2 if self.anneal else np.ones(steps))
        growth = MEMORY**-count
        corrected = rates * np.sqrt(growth.cumsum()) / (self.momentum ** (count - 1)).cumsum()
        return np.stack([corrected, 1 - rates * self.decay, np.full(steps, self.momentum), growth], 1, dtype=np.float32)


def draw(weights: NDArray[np.floating], count: int, rng: np.random.Generator) -> NDArray[np.int32]:
    """Row numbers in random order, each as often as its weight asks, to within one."""
    edges = np.cumsum(weights, dtype=float)
    points = (np.arange(count) + rng.random()) * (edges[-1] / count)
    return rng.permutation(np.searchsorted(edges, points, side="right").clip(max=len(edges) - 1)).astype(np.int32)


def batches(weights: Sequence[NDArray[np.floating]], steps: int, size: int, rng: np.random.Generator) -> NDArray:
    """Row numbers (steps, members, size), from each member's weights over the pool."""
    return np.stack([draw(each, steps * size, rng).reshape(steps, size) for each in weights], axis=1)


def train(
    objective: Objective,
    networks: Networks,
    pool: Pool,
    picks: NDArray,
    adam: Adam,
    rng: np.random.Generator,
    every: int = STEPS_AT_ONCE,
) -> Iterator[Networks]:
    """Yield the networks after `every` so many steps through `picks`, which `batches` makes."""
    steps, members, size = picks.shape
    bank = noise_bank(2 * members * size * max(max(each.shape[1:]) for each in tf.nest.flatten(networks)))
    offsets, schedule = noise_offsets(bank, steps, rng), adam.schedule(steps)
    means = tf.nest.map_structure(tf.zeros_like, networks)
    state = (networks, means, tf.nest.map_structure(lambda zeros: _power(zeros, adam.pooled) + LEAST_SQUARE, means))
    run = _PROGRAMS.setdefault((objective, adam.pooled), program(partial(_steps, objective, adam.pooled)))
    for start in range(0, steps, every):
        part = slice(start, start + every)
        state = run(state, pool, bank, picks[part], offsets[part], schedule[part])
        yield state[0]


def _steps(
    objective: Objective,
    pooled: bool,
    state: State,
    pool: Pool,
    bank: tf.Tensor,
    picks: tf.Tensor,
    offsets: tf.Tensor,
    schedule: tf.Tensor,
) -> State:
    def step(index: tf.Tensor, state: State) -> tuple[tf.Tensor, State]:
        networks, means, squares = state
        gradients: Networks = {}
        for names, loss in objective(networks, pool.take(picks[index]), Pass(bank, offsets[index])).items():
            own = {name: networks[name] for name in names}
            # Added in pairs, as the order of a longer sum depends on which of its buffers happens to be free.
            slopes = tf.gradients(loss, tf.nest.flatten(own), aggregation_method=tf.AggregationMethod.EXPERIMENTAL_TREE)
            gradients |= tf.nest.pack_sequence_as(own, slopes)
        rate, kept, momentum, growth = tf.unstack(schedule[index], 4)
        each = tf.nest.map_structure
        means = each(lambda mean, slope: momentum * mean + slope, means, gradients)
        squares = each(lambda square, slope: square + growth * _power(slope, pooled), squares, gradients)
        networks = each(
            lambda weight, mean, square: kept * weight - rate * tf.math.rsqrt(square) * mean, networks, means, squares
        )
        return index + 1, (networks, means, squares)

    steps = tf.shape(picks)[0]
    return tf.while_loop(lambda index, _: index < steps, step, (0, state), parallel_iterations=1)[1]


def _power(slope: tf.Tensor, pooled: bool) -> tf.Tensor:
    return tf.reduce_mean(tf.square(slope), axis=(1, 2), keepdims=True) if pooled else tf.square(slope)
