"""Time Algorithm 1 as a stack against a plain `keras.Model.fit` loop with the same networks, batches and steps.

The Keras loop runs only a few rounds, and its time is scaled to 25. Both sides use one thread.
"""

import time

import numpy as np
from numpy.typing import NDArray

from trainer.data.repeatable import repeatable
from trainer.data.rows import Rows
from trainer.generators.vae import VAE
from trainer.methods.paper import DNN, ROUNDS, Experiment, algorithm_1
from trainer.methods.selection import eval_split, rfe
from trainer.networks.budget import Budget
from trainer.networks.classifier import TUNING_STEPS
from trainer.networks.layers import DROPOUT, LEAK
from trainer.networks.runtime import tf

KERAS_ROUNDS = 3
EFFORT = Budget.for_people(40)
keras, layers = tf.keras, tf.keras.layers


class Code(layers.Layer):  # type: ignore[name-defined]
    def call(self, moments: tf.Tensor) -> tf.Tensor:
        mean, log_variance = tf.split(moments, 2, axis=-1)
        self.add_loss(tf.reduce_mean(tf.reduce_sum(mean**2 + tf.exp(log_variance) - log_variance - 1, axis=-1)) / 2)
        return mean + tf.exp(log_variance / 2) * tf.random.normal(tf.shape(mean))


def block(outputs: int) -> list:
    first = [layers.Dense(EFFORT.hidden), layers.BatchNormalization(scale=False), layers.LeakyReLU(LEAK)]
    return [*first, layers.Dropout(DROPOUT), layers.Dense(outputs)]


def keras_rounds(train: NDArray, labels: NDArray, held: NDArray, held_labels: NDArray) -> None:
    rng, learn, tune = np.random.default_rng(0), [train], [held]
    for _ in range(KERAS_ROUNDS):
        vae = keras.Sequential([*block(2 * EFFORT.latent), Code(), *block(train.shape[1])])
        vae.compile(keras.optimizers.Adam(VAE.adam.rate), lambda real, made: tf.reduce_sum((real - made) ** 2, axis=-1))
        # One long epoch of ready-drawn batches is the quickest way through `fit`.
        rows = rng.choice(train, EFFORT.steps * EFFORT.batch)
        vae.fit(rows, rows, batch_size=EFFORT.batch, verbose=0)
        learn.append(vae(train).numpy())
        tune.append(vae(held).numpy())

        hidden = [layers.Dense(EFFORT.hidden, "relu"), layers.Dropout(DNN.hidden_dropout)]
        dnn = keras.Sequential([layers.Dropout(DNN.input_dropout), *hidden, layers.Dense(4, "softmax")])
        dnn.compile(keras.optimizers.Adam(DNN.adam.rate), "sparse_categorical_crossentropy")
        picks = rng.integers(len(learn) * len(train), size=TUNING_STEPS * EFFORT.batch)
        dnn.fit(
            np.vstack(learn)[picks],
            np.tile(labels, len(learn))[picks],
            batch_size=EFFORT.batch,
            epochs=EFFORT.steps // TUNING_STEPS,
            validation_data=(np.vstack(tune), np.tile(held_labels, len(tune))),
            callbacks=[keras.callbacks.EarlyStopping(patience=EFFORT.steps, restore_best_weights=True)],
            verbose=0,
        )
        dnn(held)


def main() -> None:
    train, held = eval_split(Rows.of(np.random.default_rng(0).normal(size=(48, 324)), np.arange(48) % 4), (0,))
    scaler, marks = rfe(train), [time.perf_counter()]
    with repeatable():
        for seed in range(2):
            algorithm_1(Experiment(train, held, scaler, (seed,)), "vae")
            marks.append(time.perf_counter())
        keras_rounds(scaler(train.values), train.labels, scaler(held.values), held.labels)
    first, later, plain = np.diff([*marks, time.perf_counter()]) * [1, 1, ROUNDS / KERAS_ROUNDS]
    print(f"Keras, {KERAS_ROUNDS} rounds of VAE and DNN scaled to {ROUNDS}: {plain:.1f} s")
    print(f"Stacked, first fold, with tracing: {first:.2f} s ({plain / first:.0f} times faster)")
    print(f"Stacked, each later fold: {later:.2f} s ({plain / later:.0f} times faster)")


if __name__ == "__main__":
    main()
