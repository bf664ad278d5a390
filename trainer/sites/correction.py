"""Fit an imported model to a site without retraining it: move the features back, then recalibrate the output."""

from dataclasses import dataclass

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from scipy import optimize, special

from shared.model_file import INPUT, OUTPUT, Model
from trainer.data.averages import publishable, tamed
from trainer.data.metrics import share
from trainer.data.rows import Rows
from trainer.sites.shift import compare

Floats = NDArray[np.float64]
SMALLEST_PROBABILITY = 1e-7
PRIOR_SCALES = np.array([0, *2.0 ** np.arange(-2, 9)])  # of the true shifts, in standard errors
NO_SHIFT_VOTES = 10  # made-up features with no shift, so that a handful of real ones cannot outvote it
LOG_SD_ERROR = 1.0  # times sqrt(1 / people): the standard error of a log SD at a kurtosis of 5
LOG_SHARPNESS_SD = 0.7  # the priors of the recalibration, about no change
BIAS_SD = 0.5


@dataclass(frozen=True)
class Correction:
    """softmax(sharpness * log(model((x - here) * gain + there)) + bias)"""

    here: NDArray[np.float32]
    gain: NDArray[np.float32]
    there: NDArray[np.float32]
    sharpness: float
    bias: Floats

    def predict(self, model: Model, values: Floats) -> Floats:
        logs = _logs(model, (values - self.here) * self.gain + self.there)
        return special.softmax(self.sharpness * logs + self.bias, axis=1)

    def wrap(self, model: Model) -> bytes:
        """The model's graph with the correction around it, so that it still takes raw features."""
        whole = onnx.compose.add_prefix(onnx.load_from_string(model.content), "imported/")
        graph, constants = whole.graph, {"floor": SMALLEST_PROBABILITY, **vars(self)}
        inner = [onnx.NodeProto.FromString(node.SerializeToString()) for node in graph.node]
        del graph.node[:]
        graph.node.extend(
            [
                helper.make_node("Sub", [INPUT, "here"], ["centred"]),
                helper.make_node("Mul", ["centred", "gain"], ["scaled"]),
                helper.make_node("Add", ["scaled", "there"], [f"imported/{INPUT}"]),
                *inner,
                helper.make_node("Max", [f"imported/{OUTPUT}", "floor"], ["floored"]),
                helper.make_node("Log", ["floored"], ["logs"]),
                helper.make_node("Mul", ["logs", "sharpness"], ["sharpened"]),
                helper.make_node("Add", ["sharpened", "bias"], ["logits"]),
                helper.make_node("Softmax", ["logits"], [OUTPUT], axis=1),
            ]
        )
        graph.initializer.extend(
            numpy_helper.from_array(np.asarray(value, np.float32), name) for name, value in constants.items()
        )
        graph.input[0].name, graph.output[0].name = INPUT, OUTPUT
        return bytes(whole.SerializeToString())


def fit_correction(model: Model, rows: Rows) -> Correction:
    """Every number in it comes from averages over five or more of `rows`' people."""
    found = compare(model.info, rows)
    usable = publishable(tamed(rows).values, rows.people)[1] & (found.expected_sd > 0) & (found.sd > 0)
    here, gain, there = np.zeros(len(usable)), np.ones(len(usable)), np.zeros(len(usable))
    if usable.any():
        people, sent = found.people[usable], sum(model.info.cohort.people.values())
        ratio = share(found.sd, found.expected_sd)[usable] * np.sqrt(people / (people - 1))
        there[usable] = found.expected_mean[usable]
        here[usable] = there[usable] + shrink((found.mean - found.expected_mean)[usable], found.error[usable])
        gain[usable] = np.exp(-shrink(np.log(ratio), LOG_SD_ERROR * np.sqrt(1 / people + 1 / sent)))
    sharpness, bias = _recalibrate(_logs(model, (rows.values - here) * gain + there), np.log(model.info.priors), rows)
    return Correction(here.astype(np.float32), gain.astype(np.float32), there.astype(np.float32), sharpness, bias)


def shrink(estimates: Floats, errors: Floats) -> Floats:
    """Empirical Bayes over all the features: clear shifts stay nearly whole, and those that could be noise vanish.

    The prior is a mixture of normal distributions about zero, whose weights are fitted by EM.
    """
    variances = 1 + PRIOR_SCALES**2
    logs = -0.5 * (share(estimates, errors)[:, None] ** 2 / variances + np.log(variances))  # (features, scales)
    weights = np.ones(len(variances))
    for _ in range(200):
        belonging = special.softmax(np.nan_to_num(logs) + np.log(weights), axis=1)
        weights = belonging.sum(axis=0) + NO_SHIFT_VOTES * (PRIOR_SCALES == 0) + 1e-9
    return estimates * (belonging @ (1 - 1 / variances))


def _logs(model: Model, values: Floats) -> Floats:
    return np.log(model.predict(values).clip(min=SMALLEST_PROBABILITY))


def _recalibrate(logs: Floats, log_priors: Floats, rows: Rows) -> tuple[float, Floats]:
    """Swap the sender's case mix for the local one, and let the labels move the temperature and biases a little."""

    def unpack(free: Floats) -> tuple[float, Floats]:
        sharpness = float(np.exp(LOG_SHARPNESS_SD * free[0]))
        return sharpness, np.log(rows.priors) - sharpness * log_priors + BIAS_SD * free[1:]

    def loss(free: Floats) -> float:
        sharpness, bias = unpack(free)
        fitted = special.log_softmax(sharpness * logs + bias, axis=1)[np.arange(len(rows)), rows.labels]
        return float(free @ free / 2 - rows.weights @ fitted)

    return unpack(optimize.minimize(loss, np.zeros(1 + rows.classes)).x)
