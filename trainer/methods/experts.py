"""The default method's experts: small networks with different ideas of what a class looks like."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import hadamard
from sklearn.linear_model import LogisticRegression, ridge_regression

from trainer.data.rows import Rows
from trainer.methods import views
from trainer.networks.budget import Budget
from trainer.networks.classifier import Training, train_classifiers
from trainer.networks.loop import Adam, Pool
from trainer.networks.network import Branch, Dense, View

WAVE_FREQUENCY = 1.3
CURVE_FREQUENCY = 0.5  # so low that the fit is nearly a quadratic one
GENERATED_SHARE = 0.3
WIDE = 128  # with enough people for networks this wide, heavy dropout repays twice the width


def solved_experts(rows: Rows) -> dict[str, Branch]:
    """The experts whose one trained layer has one best solution, for robustly scaled rows."""
    return {"linear": _logistic(rows, views.smooth_view(rows))} | ridge_experts(rows)


def ridge_experts(rows: Rows) -> dict[str, Branch]:
    """Their outputs are on one scale, so they can be added without weights."""
    curved = waves(views.smooth_view(rows, most=views.MOST_STEPS), CURVE_FREQUENCY)
    many, few = views.step_views(rows, powers=(0.6, 1.2))
    return {
        "curved": _solve(rows, curved, penalty=0.02),
        "shrunken linear": _solve(rows, Branch((), views.gated_view(rows, power=0.25)), penalty=3.0),
        "many steps": _solve(rows, waves(many, WAVE_FREQUENCY), penalty=0.5),
        "few steps": _solve(rows, waves(few, WAVE_FREQUENCY), penalty=0.5),
    }


def trained_experts(
    parts: Sequence[Rows], generated: Sequence[Rows] | None, budget: Budget, rng: np.random.Generator
) -> list[Branch]:
    """A DNN for each part of the people, trained as one stack, on its real rows and any that were generated from it."""
    gated = [views.gated_view(part, power=0.5) for part in parts]
    sources = [(parts, 1 - GENERATED_SHARE), (generated, GENERATED_SHARE)] if generated else [(parts, 1)]
    units, labels, weights, members = [], [], [], []
    for sets, share in sources:
        for member, (view, rows) in enumerate(zip(gated, sets, strict=True)):
            units.append(view(rows.values).numpy())
            labels.append(rows.labels)
            weights.append(share * rows.balanced_weights / rows.balanced_weights.sum())
            members.append(np.full(len(rows), member))
    pool = Pool.of(np.concatenate(units), np.concatenate(labels), parts[0].classes)
    learn = [np.concatenate(weights) * (np.concatenate(members) == member) for member in range(len(parts))]
    if budget.hidden >= WIDE:
        budget = replace(budget, hidden=2 * budget.hidden)
    adam = Adam(rate=0.005, decay=min(400 / parts[0].headcount, 8), anneal=True, pooled=True)
    layers = train_classifiers(pool, learn, Training(adam, 0.6, hidden_dropout=0, gain=0.5), budget, rng)
    return [Branch(own, view) for own, view in zip(layers, gated, strict=True)]


def averaged(dnns: Sequence[Branch]) -> Branch:
    """One wider DNN that gives the mean of several that share a view."""
    hidden, output = zip(*(each.layers for each in dnns), strict=True)
    joined = (
        Dense(np.hstack([each.weights for each in hidden]), np.hstack([each.bias for each in hidden])),
        Dense(np.vstack([each.weights for each in output]), np.sum([each.bias for each in output], axis=0)),
    )
    return replace(dnns[0], layers=joined).times(1 / len(dnns))


def waves(view: View, frequency: float) -> Branch:
    """Through a fixed layer of sines and cosines, a linear fit acts like an RBF kernel's, yet stores no one's row."""
    units = len(view.sources)
    fixed = Dense(_directions()[:units] * np.float32(frequency / units**0.5), np.zeros(views.MOST_STEPS, np.float32))
    return Branch((fixed,), view, waves=True)


@cache
def _directions() -> NDArray[np.float32]:
    """Orthogonal directions, which imitate the kernel more closely than as many independent ones."""
    rng = np.random.default_rng(0)
    signs = rng.choice([-1, 1], size=(views.MOST_STEPS, 1))
    return (signs * rng.permutation(hadamard(views.MOST_STEPS))).astype(np.float32)


def last_units(unsolved: Branch, values: NDArray) -> NDArray[np.float64]:
    """What the output layer, which the branch still lacks, will read."""
    units = unsolved(values)
    return (unsolved.activate(units) if unsolved.layers else units).numpy().astype(float)


def _solve(rows: Rows, unsolved: Branch, penalty: float) -> Branch:
    """Ridge regression on the classes. The penalty counts in people, whatever the number of units."""
    units, weights = last_units(unsolved, rows.values), rows.balanced_weights
    targets = np.eye(rows.classes)[rows.labels]
    means = np.average(units, axis=0, weights=weights)
    units -= means
    spread = max(np.average((units**2).sum(axis=1), weights=weights), 1e-9)
    targets -= np.average(targets, axis=0, weights=weights)
    solution = ridge_regression(units, targets, penalty * spread, sample_weight=weights, solver="cholesky").T
    output = Dense(solution.astype(np.float32), (-means @ solution).astype(np.float32))
    return replace(unsolved, layers=(*unsolved.layers, output))


def _logistic(rows: Rows, view: View) -> Branch:
    """Lightly penalised, so that it can find a class in the small differences between features that nearly agree."""
    # A made-up average row of each class, of next to no weight, keeps a place for one that these rows lack.
    units = np.vstack([view(rows.values).numpy(), np.zeros((rows.classes, len(view.sources)))])
    labels, weights = np.r_[rows.labels, : rows.classes], np.r_[rows.balanced_weights, np.full(rows.classes, 0.01)]
    found = LogisticRegression(tol=1e-3).fit(units, labels, sample_weight=weights)
    sides = np.array([-0.5, 0.5]) if rows.classes == 2 else 1  # two classes come as one difference
    output = Dense((found.coef_.T * sides).astype(np.float32), (found.intercept_ * sides).astype(np.float32))
    return Branch((output,), view)
