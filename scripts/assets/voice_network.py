"""Fit the built-in voice network, edge/speech/voices/data/voices.onnx. It takes a few minutes.

    python -m scripts.assets.voice_network ../shared/data

It learns to name the readers of `voices` (LibriSpeech train-clean-100, Panayotov et al. 2015, CC BY 4.0) from a
second of speech, in made-up rooms and on the telephone. The readers that the benchmark uses are left out. Run
`voice_weights` afterwards.
"""

from collections.abc import Iterator
from pathlib import Path

import keras
import numpy as np
import parselmouth
import soundfile
import soxr
import tensorflow as tf
import tf2onnx
import typer
from keras import layers, ops
from scipy.signal import lfilter

from edge.speech.voices.voice_model import BANDS, BUILT_IN_NETWORK, filter_banks
from scripts.benchmarks.voices.cast import readers
from shared.interview import SAMPLE_RATE

# Readers are few, so each is also played as other people: at each of these pitches, at each of its speeds.
OTHER_PEOPLE = {1.0: (0.84, 0.92, 1, 1.09, 1.19), 0.8: (0.88, 1, 1.13), 1.25: (0.88, 1, 1.13)}
STEPS, BATCH, LENGTHS = 5000, 64, (40, 60, 80, 120)
DIMENSIONS = 96
_RIPPLES = np.cos(np.pi * np.outer(np.arange(1, 7), np.linspace(0, 1, BANDS))) / np.sqrt(np.arange(1, 7))[:, None]


def people(clip: Path) -> Iterator[np.ndarray]:
    """For each, the (frames, bands) power of their speech without its pauses."""
    sound = parselmouth.Sound(soundfile.read(clip)[0], SAMPLE_RATE)
    pitch_hz = sound.to_pitch().selected_array["frequency"]
    for pitch, speeds in OTHER_PEOPLE.items():
        median_hz = pitch * np.median(pitch_hz[pitch_hz > 0])
        moved = sound if pitch == 1 else parselmouth.praat.call(sound, "Change gender", 60, 500, 1, median_hz, 1, 1)
        for speed in speeds:
            power = np.exp(filter_banks(soxr.resample(moved.values[0], SAMPLE_RATE * speed, SAMPLE_RATE)))
            level = np.log(power.sum(axis=1))
            power = power[np.convolve(level > np.percentile(level, 95) - 6, np.ones(11), "same") > 0]
            yield np.resize(power / power.mean(), (max(len(power), 2 * max(LENGTHS)), BANDS))


def as_recorded(power: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Filter banks of (crops, frames, bands) of power, with an echo, a microphone, noise and perhaps a telephone."""
    crops, band = len(power), np.arange(BANDS)

    def each(low: float, high: float) -> np.ndarray:
        return rng.uniform(low, high, (crops, 1, 1))

    def colour(spread: float) -> np.ndarray:
        return np.exp(rng.normal(0, spread, (crops, 1, len(_RIPPLES))) @ _RIPPLES)

    flutter = rng.standard_gamma(2.5, power.shape, np.float32) / 2.5
    decay = np.exp(-0.138 / rng.uniform(0.15, 0.6))  # for each frame, from the time in which a room falls by 60 dB
    power = power + lfilter([0, 1 - decay], [1, -decay], power, axis=1) * flutter * 10 ** -each(-0.1, 2.2)
    power *= colour(0.4) * np.exp(rng.normal(0, 0.2, (crops, 1, BANDS)))
    noise = colour(1.0)
    noise *= power.mean(axis=(1, 2), keepdims=True) / noise.mean(axis=2, keepdims=True) * 10 ** -each(1, 4.5)
    telephone = 1 / (1 + np.exp(2 * (band - each(55, 61)))) / (1 + np.exp(each(-3, 9) - band))
    power = (power + noise * flutter[::-1]) * np.where(each(0, 1) < 0.25, telephone, 1)
    return np.log(power + 1e-9).astype(np.float32)


def network() -> keras.Model:
    def then(layer: keras.Layer, values: keras.KerasTensor) -> keras.KerasTensor:
        return layers.ReLU()(layers.BatchNormalization(momentum=0.95)(layer(values)))

    banks = keras.Input((None, BANDS))
    level = ops.log(ops.mean(ops.sum(ops.exp(banks), axis=2, keepdims=True), axis=1, keepdims=True))
    values = ops.expand_dims((ops.softplus(banks - level + 11) - 4) / 3, -1)  # all that is 48 dB down is alike
    for filters, size, strides in ((16, (3, 5), (2, 1)), (16, 3, (1, 2)), (32, 3, (2, 2))):
        values = then(layers.Conv2D(filters, size, strides, "same", use_bias=False), values)
    values = then(layers.Dense(192, use_bias=False), layers.Reshape((-1, 32 * BANDS // 4))(values))
    values += then(layers.Conv1D(192, 3, padding="same", use_bias=False), values)
    values = then(layers.Dense(384, use_bias=False), values)
    pooled = ops.concatenate([ops.mean(values, axis=1), ops.sqrt(ops.var(values, axis=1) + 1e-4)], axis=1)
    point = layers.Dense(DIMENSIONS)(layers.Dropout(0.15)(layers.BatchNormalization(momentum=0.95)(pooled)))
    return keras.Model(banks, layers.BatchNormalization(momentum=0.95, scale=False, center=False)(point))


def main(data: Path, out: Path = BUILT_IN_NETWORK) -> None:
    keras.utils.set_random_seed(0)
    rng, model = np.random.default_rng(0), network()
    voices = [person for clip in readers(data, "fit") for person in people(clip)]
    centres = keras.Variable(rng.normal(0, 0.05, (DIMENSIONS, len(voices))), dtype="float32")
    rate = keras.optimizers.schedules.CosineDecay(0.0, STEPS, warmup_target=4e-3, warmup_steps=60)
    optimiser, variables = keras.optimizers.AdamW(rate, weight_decay=0.1), [*model.trainable_variables, centres]

    @tf.function(input_signature=[tf.TensorSpec((BATCH, None, BANDS)), tf.TensorSpec((BATCH,), tf.int64)])
    def step(banks: tf.Tensor, who: tf.Tensor) -> None:
        with tf.GradientTape() as tape:
            cosines = ops.normalize(model(banks, training=True), axis=1) @ ops.normalize(centres, axis=0)
            with_margin = 20 * (cosines - 0.15 * tf.one_hot(who, len(voices)))
            loss = ops.mean(ops.sparse_categorical_crossentropy(who, with_margin, from_logits=True))
        optimiser.apply(tape.gradient(loss, variables), variables)

    for _ in range(STEPS):
        who, frames = rng.integers(len(voices), size=BATCH), rng.choice(LENGTHS)
        crops = [voices[person][rng.integers(len(voices[person]) - frames) :][:frames] for person in who]
        step(as_recorded(np.stack(crops), rng), who)
    trained = tf.function(lambda banks: model(banks, training=False))
    tf2onnx.convert.from_function(trained, [tf.TensorSpec((1, None, BANDS))], opset=17, output_path=str(out))


if __name__ == "__main__":
    typer.run(main)
