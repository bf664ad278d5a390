"""Building on a method's outputs, which takes outputs for train people whom it had not seen."""

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression, Ridge

from trainer.data.averages import moments
from trainer.data.dataset import Dataset
from trainer.data.splits import FOLDS, assign_folds, seeded
from trainer.methods.kinds import BOTH, SCORE_ALONE
from trainer.methods.method import Lesson, Method

LEAST_PROBABILITY = 0.005


def cross_validated(method: Method, lesson: Lesson) -> NDArray[np.float64]:
    """For a method that has no inner folds of its own."""
    dataset = lesson.dataset
    folds = assign_folds(dataset.rows, FOLDS, seeded(*lesson.seed, "inner"))
    held_out = np.zeros((len(dataset.rows), dataset.rows.classes))
    for fold in np.unique(folds).tolist():
        fitted = method.fit(Lesson(dataset.take(folds != fold), (*lesson.seed, fold)))
        held_out[folds == fold] = fitted.model.predict(method.inputs(dataset.take(folds == fold)).values)
    return held_out


def with_known_score(train: Dataset, held_out: NDArray, test: Dataset, speech: NDArray) -> dict[str, NDArray]:
    """Outputs for the test rows from the known score alone, and from it and a method's outputs, `speech`.

    As one more feature among hundreds the score would be drowned, so it meets the method's outputs on equal terms.
    Those are not standardised, so that a method that has found nothing adds nothing.
    """
    from_score = np.isfinite(train.known_scores()[:, 0])
    rows = train.rows.take(from_score)
    mean, sd = moments(train.known_scores()[from_score], rows.weights)
    level, spread = moments(rows.outcomes[:, None].astype(float), rows.weights)

    def inputs(dataset: Dataset, outputs: NDArray) -> NDArray:
        logs = np.log(outputs.clip(min=LEAST_PROBABILITY))
        heard = (outputs - level) / (spread[0] or 1) if train.target else logs - logs.mean(axis=1, keepdims=True)
        return np.hstack([np.nan_to_num((dataset.known_scores() - mean) / (sd[0] or 1)), heard])

    learn, asked, found = inputs(train, held_out)[from_score], inputs(test, speech), {}
    for name, columns in ((SCORE_ALONE, slice(1)), (BOTH, slice(None))):
        model = Ridge() if train.target else LogisticRegression(max_iter=1000)
        model.fit(learn[:, columns], rows.outcomes, sample_weight=rows.weights)
        found[name] = (
            model.predict(asked[:, columns])[:, None] if train.target else model.predict_proba(asked[:, columns])
        )
    return found
