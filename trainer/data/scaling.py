"""Imputation and scaling, from averages alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shared.model_file import FEWEST_PEOPLE, as_float32
from shared.runtime.errors import InputError
from trainer.data.averages import moments, publishable, tamed
from trainer.data.rows import Rows

FARTHEST = 50.0  # scaled values are cut off here, so that no input can overflow a network
SMALLEST_SCALE = 1e-30
WINSOR_SDS = 1.5
WINSOR_SHRINKAGE = 0.882  # the SD of a standard normal that is cut off at WINSOR_SDS


@dataclass(frozen=True)
class Scaler:
    columns: NDArray[np.int32]
    centres: NDArray[np.float32]  # these also fill the empty cells
    scales: NDArray[np.float32]

    def __call__(self, values: NDArray[np.floating]) -> NDArray[np.float32]:
        scaled = (values[:, self.columns].astype(float) - self.centres) / self.scales
        return np.nan_to_num(scaled).clip(-FARTHEST, FARTHEST).astype(np.float32)

    def restore(self, scaled: NDArray[np.floating]) -> NDArray[np.float64]:
        return scaled.astype(float) * self.scales + self.centres

    def keep(self, chosen: NDArray) -> "Scaler":
        return Scaler(self.columns[chosen], self.centres[chosen], self.scales[chosen])


def standard_scaler(rows: Rows) -> Scaler:
    """Means and SDs of the columns that vary, and that enough people have for an average to hide each of them."""
    rows = tamed(rows)
    means, sds = moments(rows.values, rows.weights)
    (columns,) = np.nonzero(publishable(rows.values, rows.people)[1] & (sds > SMALLEST_SCALE))
    if not len(columns):
        raise InputError(
            f"No feature both varies and is present in {FEWEST_PEOPLE} or more training people. Add people or features."
        )
    return Scaler(columns.astype(np.int32), as_float32(means[columns]), as_float32(sds[columns]))


def pixel_scaler(rows: Rows) -> Scaler:
    """One scale for all columns, which suits columns of one unit."""
    plain = standard_scaler(rows)
    return Scaler(plain.columns, plain.centres, np.full_like(plain.scales, plain.scales.max()))


def robust_scaler(rows: Rows) -> Scaler:
    """Huber's winsorised means and SDs, which wild values barely move. Unlike medians, they are nobody's value."""
    plain = standard_scaler(rows)
    values = tamed(rows).values[:, plain.columns]
    centres, scales = plain.centres, plain.scales
    for _ in range(4):
        reach = WINSOR_SDS * scales.astype(float)
        centres, sds = moments(values.clip(centres - reach, centres + reach), rows.weights)
        scales = np.maximum(sds / WINSOR_SHRINKAGE, 0.15 * plain.scales)
    return Scaler(plain.columns, as_float32(centres), as_float32(scales))
