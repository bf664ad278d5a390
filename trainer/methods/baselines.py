"""scikit-learn's classifiers at their usual settings, given the same people as our methods."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from trainer.data.rows import Rows

TREES = 200


def baseline(name: str, train: Rows, test: NDArray, rng: np.random.Generator) -> NDArray[np.float64]:
    """Probabilities for the `test` values. Empty cells get the train mean, and columns are standardised."""
    imputer, scaler = SimpleImputer(keep_empty_features=True), StandardScaler()
    learn = scaler.fit_transform(imputer.fit_transform(train.values))
    asked = scaler.transform(imputer.transform(test)).clip(-1e6, 1e6)
    model: Any = {
        "logistic": LogisticRegression(max_iter=1000),
        "forest": RandomForestClassifier(TREES, random_state=int(rng.integers(2**31))),
        "svm": SVC(),
    }[name].fit(learn, train.labels, sample_weight=train.weights)
    probabilities = np.zeros((len(test), train.classes))
    if name == "svm":
        # Platt scaling on so few people overturns many of the SVM's decisions, so its margins stand in, uncalibrated.
        margins = model.decision_function(asked)
        found = softmax(np.column_stack([-margins, margins]) if margins.ndim == 1 else margins, axis=1)
    else:
        found = model.predict_proba(asked)
    probabilities[:, model.classes_] = found
    return probabilities
