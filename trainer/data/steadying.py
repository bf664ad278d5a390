"""A linear filter that keeps what tells people's voices apart, and turns down what rooms move."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from trainer.data.copies import copied
from trainer.data.rows import Rows
from trainer.data.scaling import Scaler, robust_scaler

TOLERATED = 0.1  # a direction is halved where rooms move it by this share of the spread between people
FARTHEST_PERSON, FARTHEST_MOVE = 3.0, 6.0  # in scaled units; wilder values would rule the covariances
# A whole covariance would give away its rows, as there are more features than people. Only leading patterns are kept.
PEOPLE_FOR_A_VOICE_PATTERN, PEOPLE_FOR_A_ROOM_PATTERN = 10, 2
TRUST_IN_PATTERNS = 0.8
LEAST_VARIANCE = 0.5  # between people, for a feature that many lack


@dataclass(frozen=True)
class Steadying:
    moved: NDArray[np.int32]
    passed: NDArray[np.float32]  # (moved, moved)
    places: NDArray[np.int32]  # where each feature is found, once the filtered ones are appended to a row

    def __call__(self, scaled: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.hstack([scaled, scaled[:, self.moved] @ self.passed]).take(self.places, axis=1)


def prepared(rows: Rows, copies: NDArray | None) -> tuple[Scaler, Steadying | None, Rows]:
    """The first two steps of the default method's networks, and the rows as those leave them."""
    scaler = robust_scaler(rows)
    steady, scaled = steadying(rows, copies, scaler), scaler(rows.values)
    return scaler, steady, rows.with_values(steady(scaled) if steady else scaled)


def steadying(rows: Rows, copies: NDArray | None, scaler: Scaler) -> Steadying | None:
    """Wiener's filter, for voices as the signal and rooms as a magnified noise. It never sees a class or a score."""
    have = copied(rows, copies)
    if copies is None or not have.any():
        return None
    scaled = scaler(rows.values)
    moves = np.stack([scaler(each) - scaled[have] for each in copies[have].swapaxes(0, 1)], axis=1)
    (moved,) = np.nonzero(moves.any(axis=(0, 1)))
    if not len(moved):
        return None
    owners, moves = rows.take(have), moves[..., moved].clip(-FARTHEST_MOVE, FARTHEST_MOVE)
    weights = np.repeat(owners.weights, moves.shape[1])
    rooms = _covariance(moves.reshape(-1, len(moved)), weights, owners.headcount // PEOPLE_FOR_A_ROOM_PATTERN)
    voices = scaled[:, moved].clip(-FARTHEST_PERSON, FARTHEST_PERSON)
    people = _covariance(voices, rows.weights, rows.headcount // PEOPLE_FOR_A_VOICE_PATTERN)
    np.fill_diagonal(people, people.diagonal().clip(min=LEAST_VARIANCE))

    passed = np.linalg.solve(people + rooms / TOLERATED**2, people)
    # What is left regains its size, or the experts would overlook the voice beside the words.
    passed *= np.sqrt(people.trace() / (passed.T @ people @ passed).trace())
    places = np.arange(scaled.shape[1], dtype=np.int32)
    places[moved] = len(places) + np.arange(len(moved))
    return Steadying(moved.astype(np.int32), passed.astype(np.float32), places)


def _covariance(values: NDArray, weights: NDArray, patterns: int) -> NDArray[np.float64]:
    """About zero, with no correlation but that of the leading `patterns`."""
    whole = values.T * (weights / weights.sum()) @ values
    sizes, axes = (each[..., ::-1][..., :patterns] for each in np.linalg.eigh(whole))
    kept = TRUST_IN_PATTERNS * (axes * sizes) @ axes.T
    np.fill_diagonal(kept, whole.diagonal())
    return kept
