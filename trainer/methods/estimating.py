"""The default method for a score: four ridge experts, whose penalties and weights come from inner cross-validation.

With more features than people, a ridge fitted to the scores gives each person's back when it is shown their row. A
heavier penalty only scales that echo down. So the experts that are kept are fitted, not to the scores, but to what
their like estimated for each person without having seen them.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import special

from trainer.data.averages import moments
from trainer.data.rows import Rows
from trainer.data.splits import assign_folds, seeded
from trainer.data.steadying import prepared
from trainer.methods import views
from trainer.methods.experts import WAVE_FREQUENCY, last_units, waves
from trainer.methods.kinds import inner_folds
from trainer.methods.method import Fitted, Tick
from trainer.networks.network import Branch, Dense, Network

PENALTIES = 10.0 ** np.arange(-1.5, 2.6, 0.5)  # counted in people
LINEAR_PENALTIES = 10.0 ** np.arange(-6, 2.6, 0.5)  # a score can lie in small differences between near copies
LINEAR_SLOPE = 0.1
EXPERT_EVIDENCE = 0.25  # experts are weighed as if by this share of the people, as a blend beats a lucky winner
RETOLD_PENALTY = 0.2  # of the penalty that suited the scores, as estimates have been shrunk once already
OWN_SHARE = 0.25  # of a person's error, times the variance explained: little enough to hide among the estimates' spread
UNLIMITED = (-1e30, 1e30)


def fit_estimator(
    rows: Rows, scale: tuple[float, float] | None, seed: tuple[int, ...], tick: Tick, copies: NDArray | None = None
) -> Fitted:
    scaler, steadying, scaled = prepared(rows, copies)
    (mean,), (sd,) = moments(rows.outcomes[:, None], rows.weights)
    scaled = scaled.with_outcomes((rows.outcomes - mean) / (sd or 1))
    folds = assign_folds(rows, inner_folds(rows), seeded(*seed, "default"))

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
        retold = _retold(scaled, paths[name] @ blends[name])
        weights, bias = _ridge_path(last_units(unsolved, scaled.values), retold, RETOLD_PENALTY * penalties)
        blend = sd * shares[name] * blends[name][:, None]
        output = Dense((weights @ blend).astype(np.float32), (bias @ blend).astype(np.float32))
        branches.append(replace(unsolved, layers=(*unsolved.layers, output)))
    tick()
    limits = scale or UNLIMITED
    return Fitted(
        Network(rows.values.shape[1], scaler, tuple(branches), np.array([mean], np.float32), limits, steadying),
        held_out=(mean + sd * held_out @ list(shares.values())).clip(*limits)[:, None],
        choice={name: round(share, 3) for name, share in shares.items()},
    )


def _retold(scaled: Rows, estimates: NDArray) -> Rows:
    """With held-out estimates in place of the standardised scores, moved a little towards them."""
    errors = scaled.outcomes - estimates
    errors -= np.average(errors, weights=scaled.weights)
    explained = max(1 - np.average(errors**2, weights=scaled.weights), 0)
    return scaled.with_outcomes(scaled.outcomes - (1 - OWN_SHARE * explained) * errors)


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
