"""What the paper does before Algorithm 1: the eval set, the non-zero filter and recursive feature elimination."""

import numpy as np
from sklearn.feature_selection import RFE
from sklearn.linear_model import LogisticRegression

from trainer.data.rows import Rows
from trainer.data.scaling import Scaler, standard_scaler
from trainer.data.splits import assign_folds, seeded

PAPER_COUNTS = {324: 68, 78: 13}
RFE_STEP = 0.02  # the share of the columns that each elimination drops; at least one


def eval_split(rows: Rows, seed: tuple[int, ...], pixels: bool = False) -> tuple[Rows, Rows]:
    """The train people and the eval people: a sixth, as in the paper's 8 of 48, or a tenth of MNIST."""
    parts = 10 if pixels else 6
    held = assign_folds(rows, parts, seeded(*seed, "eval")) == parts - 1
    return rows.take(~held), rows.take(held)


def non_zero(rows: Rows) -> Scaler:
    """Drop the columns that are zero or missing in over half the rows, unless that would drop them all."""
    scaler = standard_scaler(rows)
    kept = (np.nan_to_num(rows.values[:, scaler.columns]) == 0).mean(axis=0) <= 0.5
    return scaler.keep(kept) if kept.any() else scaler


def rfe(rows: Rows) -> Scaler:
    """Of the non-zero columns, keep 68 for a table of 324, 13 for one of 78, and otherwise a fifth."""
    scaler, columns = non_zero(rows), rows.values.shape[1]
    wanted = PAPER_COUNTS.get(columns, max(1, round(columns / 5)))
    if wanted >= len(scaler.columns):
        return scaler
    search = RFE(LogisticRegression(max_iter=200), n_features_to_select=wanted, step=RFE_STEP)
    return scaler.keep(search.fit(scaler(rows.values), rows.labels, sample_weight=rows.weights).support_)
