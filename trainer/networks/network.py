"""A trained model as plain arrays, and the TensorFlow function from raw features to outputs that is exported."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from shared.model_file import ROWS_AT_ONCE, as_float32
from trainer.data.scaling import FARTHEST, Scaler
from trainer.data.steadying import Steadying
from trainer.networks.runtime import tf

Array = NDArray[np.float32]


@dataclass(frozen=True)
class Dense:
    weights: Array
    bias: Array

    def times(self, factor: float) -> "Dense":
        return Dense(self.weights * np.float32(factor), self.bias * np.float32(factor))


@dataclass(frozen=True)
class View:
    """A layer whose every unit reads one scaled feature: gain * tanh(slope * (feature - knot)) - offset."""

    sources: NDArray[np.int32]
    knots: Array
    slope: float
    gains: Array
    offsets: Array

    def __call__(self, scaled: tf.Tensor) -> tf.Tensor:
        return self.gains * tf.tanh(self.slope * (tf.gather(scaled, self.sources, axis=1) - self.knots)) - self.offsets


@dataclass(frozen=True)
class Branch:
    """Dense layers with ReLU between them, from scaled features (through a view, if there is one) to logits."""

    layers: tuple[Dense, ...]
    view: View | None = None
    waves: bool = False  # cosines and sines take the place of ReLU

    def __call__(self, scaled: tf.Tensor) -> tf.Tensor:
        rows = self.view(scaled) if self.view else scaled
        for depth, layer in enumerate(self.layers):
            rows = tf.matmul(self.activate(rows) if depth else rows, layer.weights) + layer.bias
        return rows

    def activate(self, rows: tf.Tensor) -> tf.Tensor:
        return tf.concat([tf.cos(rows), tf.sin(rows)], axis=1) if self.waves else tf.nn.relu(rows)

    def times(self, factor: float) -> "Branch":
        return replace(self, layers=(*self.layers[:-1], self.layers[-1].times(factor)))

    def plus(self, logits: NDArray[np.floating]) -> "Branch":
        *hidden, last = self.layers
        return replace(self, layers=(*hidden, replace(last, bias=last.bias + logits.astype(np.float32))))


@dataclass(frozen=True)
class Network:
    """Imputes, selects and scales raw features, then adds its branches' logits."""

    features: int
    scaler: Scaler
    branches: tuple[Branch, ...]
    bias: Array
    limits: tuple[float, float] | None = None  # if given, it estimates a score within them, and not classes
    steadying: Steadying | None = None

    def __call__(self, raw: tf.Tensor) -> tf.Tensor:
        chosen = tf.gather(raw, self.scaler.columns, axis=1)
        filled = tf.where(tf.math.is_nan(chosen), self.scaler.centres, chosen)
        scaled = tf.clip_by_value((filled - self.scaler.centres) / self.scaler.scales, -FARTHEST, FARTHEST)
        logits = self.logits(scaled)
        return tf.clip_by_value(logits, *self.limits) if self.limits else tf.nn.softmax(logits)

    def within(self, columns: NDArray[np.intp], features: int) -> "Network":
        """The same network, for a table of `features` columns, of which it was given only `columns`."""
        scaler = replace(self.scaler, columns=columns[self.scaler.columns].astype(np.int32))
        return replace(self, features=features, scaler=scaler)

    def logits(self, scaled: tf.Tensor) -> tf.Tensor:
        if self.steadying:
            filtered = tf.matmul(tf.gather(scaled, self.steadying.moved, axis=1), self.steadying.passed)
            scaled = tf.gather(tf.concat([scaled, filtered], axis=1), self.steadying.places, axis=1)
        return sum((branch(scaled) for branch in self.branches), start=tf.constant(self.bias))

    def predict(self, values: NDArray[np.floating]) -> NDArray[np.float64]:
        rows = as_float32(values)
        blocks = [self(rows[start : start + ROWS_AT_ONCE]).numpy() for start in range(0, len(rows), ROWS_AT_ONCE)]
        found = np.concatenate(blocks).astype(float)
        return found if self.limits else found / found.sum(axis=1, keepdims=True)

    def importance(self, values: NDArray[np.floating]) -> NDArray[np.float64]:
        """Each feature's share of the mean of |gradient x distance from the centre|, over rows and classes."""
        scaled = tf.constant(self.scaler(values[:: -(-len(values) // 2000)]))
        with tf.GradientTape(persistent=True) as tape:
            tape.watch(scaled)
            logits = self.logits(scaled)
            contrasts = tf.unstack(logits - (0 if self.limits else tf.reduce_mean(logits, 1, keepdims=True)), axis=1)
        shares = np.zeros(self.features)
        for contrast in contrasts:
            shares[self.scaler.columns] += np.abs(tape.gradient(contrast, scaled) * scaled).mean(axis=0)
        return shares / (shares.sum() or 1)
