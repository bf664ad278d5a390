"""The default method for a score: four ridge experts, whose penalties and weights come from inner cross-validation."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import special

from trainer.data.averages import moments
from trainer.data.rows import Rows
from trainer.data.scaling import robust_scaler
from trainer.data.splits import INNER_FOLDS, assign_folds, seeded
from trainer.methods import views
from trainer.methods.experts import WAVE_FREQUENCY, last_units, waves
from trainer.methods.method import Fitted, Tick
from trainer.networks.network import Branch, Dense, Network

PENALTIES = 10.0 ** np.arange(-1.5, 2.6, 0.5)  # counted in people
LINEAR_PENALTIES = 10.0 ** np.arange(-6, 2.6, 0.5)  # a score can lie in small differences between near copies
LINEAR_SLOPE = 0.1
EXPERT_EVIDENCE = 0.25  # experts are weighed as if by this share of the people, as a blend beats a lucky winner
UNLIMITED = (-1e30, 1e30)


def fit_estimator(rows: Rows, scale: tuple[float, float] | None, seed: tuple[int, ...], tick: Tick) -> Fitted:
    scaler = robust_scaler(rows)
    (mean,), (sd,) = moments(rows.outcomes[:, None], rows.weights)
    scaled = rows.with_values(scaler(rows.values)).with_outcomes((rows.outcomes - mean) / (sd or 1))
    folds = assign_folds(rows, min(INNER_FOLDS, rows.headcount), seeded(*seed, "default"))

    paths: dict[str, NDArray] = {}  # by expert: held-out estimates (rows, penalties)
    for fold in np.unique(folds):
        learn, asked = scaled.take(folds != fold), scaled.values[folds == fold]
        for name, (unsolved, penalties) in _experts(learn).items():
            weights, bias = _ridge_path(last_units(unsolved, learn.values), learn, penalties)
            path = paths.setdefault(name, np.zeros((len(rows), len(penalties))))
            path[folds == fold] = last_units(unsolved, asked) @ weights + bias
        tick()
    blends = {name: _evidence(path, scaled, 1) for name, path in paths.items()}
    held_out = np.column_stack([paths[name] @ blend for name, blend in blends.items()])
    shares = dict(zip(blends, _evidence(held_out, scaled, EXPERT_EVIDENCE).tolist(), strict=True))

    branches = []
    for name, (unsolved, penalties) in _experts(scaled).items():
        weights, bias = _ridge_path(last_units(unsolved, scaled.values), scaled, penalties)
        blend = sd * shares[name] * blends[name][:, None]
        output = Dense((weights @ blend).astype(np.float32), (bias @ blend).astype(np.float32))
        branches.append(replace(unsolved, layers=(*unsolved.layers, output)))
    tick()
    limits = scale or UNLIMITED
    return Fitted(
        Network(rows.values.shape[1], scaler, tuple(branches), np.array([mean], np.float32), limits),
        held_out=(mean + sd * held_out @ list(shares.values())).clip(*limits)[:, None],
        choice={name: round(share, 3) for name, share in shares.items()},
    )


def _experts(rows: Rows) -> dict[str, tuple[Branch, NDArray]]:
    """Each without its output layer, and the penalties to try for that."""
    many, few = views.step_views(rows, powers=(0.6, 1.2))
    return {
        "linear": (Branch((), views.smooth_view(rows, LINEAR_SLOPE)), LINEAR_PENALTIES),
        "gated linear": (Branch((), views.gated_view(rows, power=1)), PENALTIES),
        "many steps": (waves(many, WAVE_FREQUENCY), PENALTIES),
        "few steps": (waves(few, WAVE_FREQUENCY / 2), PENALTIES),
    }


def _ridge_path(units: NDArray, rows: Rows, penalties: NDArray) -> tuple[NDArray, NDArray]:
    """The weights (units, penalties) and biases of ridge regression, for all the penalties from one decomposition."""
    centre, level = (np.average(each, axis=0, weights=rows.weights) for each in (units, rows.outcomes))
    root = np.sqrt(rows.weights)
    design, wanted = (units - centre) * root[:, None], (rows.outcomes - level) * root
    wide = design.shape[1] > len(design)
    sizes, axes = np.linalg.eigh(design @ design.T if wide else design.T @ design)
    shrunk = sizes.clip(min=0)[:, None] + penalties * max(sizes.sum() / rows.headcount, 1e-9)
    solved = axes @ ((axes.T @ (wanted if wide else design.T @ wanted))[:, None] / shrunk)
    weights = design.T @ solved if wide else solved
    return weights, level - centre @ weights


def _evidence(held_out: NDArray, rows: Rows, share: float) -> NDArray:
    """Weights for columns of held-out estimates, by their likelihood under normal errors, to the power `share`."""
    errors = np.average((held_out - rows.outcomes[:, None]) ** 2, axis=0, weights=rows.weights)
    return special.softmax(-share * rows.headcount / 2 * np.log(errors + 1e-12))
