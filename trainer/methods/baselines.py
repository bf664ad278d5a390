"""scikit-learn's estimators at their usual settings, given the same people as our methods."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from trainer.data.rows import Rows

TREES = 200


@dataclass(frozen=True)
class Standard:
    scaling: Pipeline
    estimator: Any
    classes: int

    def predict(self, values: NDArray[np.floating]) -> NDArray[np.float64]:
        asked = self.scaling.transform(values).clip(-1e6, 1e6)
        if isinstance(self.estimator, SVC):
            # Platt scaling on so few people overturns many of the SVM's decisions, so its margins stand in.
            margins = self.estimator.decision_function(asked)
            found = softmax(np.column_stack([-margins, margins]) if margins.ndim == 1 else margins, axis=1)
        else:
            found = self.estimator.predict_proba(asked)
        probabilities = np.zeros((len(values), self.classes))
        probabilities[:, self.estimator.classes_] = found
        return probabilities


def fit_baseline(name: str, train: Rows, rng: np.random.Generator) -> Standard:
    """Empty cells get the train mean, and columns are standardised."""
    scaling = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())
    estimator = {
        "linear": LogisticRegression(max_iter=1000),
        "forest": RandomForestClassifier(TREES, random_state=int(rng.integers(2**31))),
        "svm": SVC(),
    }[name]
    estimator.fit(scaling.fit_transform(train.values), train.labels, sample_weight=train.weights)
    return Standard(scaling, estimator, train.classes)
