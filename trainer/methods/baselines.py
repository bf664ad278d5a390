"""scikit-learn's estimators at their usual settings, given the same people as our methods."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from sklearn.base import is_regressor
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.model_selection import PredefinedSplit
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from trainer.data.rows import Rows
from trainer.data.splits import FOLDS, assign_folds

TREES = 200
FEWEST_TRIED = 100  # features at a split of a score's forest; a wider table gets Breiman's third, for speed
PENALTIES = np.logspace(-3, 4, 15)


@dataclass(frozen=True)
class Standard:
    scaling: Pipeline
    estimator: Any
    classes: int

    def predict(self, values: NDArray[np.floating]) -> NDArray[np.float64]:
        asked = self.scaling.transform(values).clip(-1e6, 1e6)
        if is_regressor(self.estimator):
            return self.estimator.predict(asked)[:, None]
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
    learn = scaling.fit_transform(train.values)
    estimator = _classifier(name, rng) if train.targets is None else _regressor(name, train, rng)
    return Standard(scaling, estimator.fit(learn, train.outcomes, sample_weight=train.weights), train.classes)


def _classifier(name: str, rng: np.random.Generator) -> Any:
    return {
        "linear": LogisticRegression(max_iter=1000),
        "forest": RandomForestClassifier(TREES, random_state=int(rng.integers(2**31))),
        "svm": SVC(),
    }[name]


def _regressor(name: str, train: Rows, rng: np.random.Generator) -> Any:
    if name == "mean":
        return DummyRegressor()
    if name == "forest":
        width = train.values.shape[1]
        tried = min(width, max(FEWEST_TRIED, width // 3))
        return RandomForestRegressor(TREES, max_features=tried, random_state=int(rng.integers(2**31)))
    if train.headcount == len(train):
        return RidgeCV(PENALTIES)
    # Leaving out one row would leave in that person's other visits, and so pick far too light a penalty.
    folds = PredefinedSplit(assign_folds(train, FOLDS, rng))
    return RidgeCV(PENALTIES, scoring="neg_mean_squared_error", cv=folds)
