"""The classifiers and generators for a notebook, with scikit-learn's and imbalanced-learn's conventions."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, validate_data

from shared.model_file import FEWEST_PEOPLE
from shared.model_file.decision import in_set
from shared.runtime.errors import InputError
from trainer.data.dataset import Dataset
from trainer.data.repeatable import repeatable
from trainer.data.rows import Rows
from trainer.data.scaling import standard_scaler
from trainer.data.splits import seeded
from trainer.generators import SOURCES
from trainer.methods.method import Lesson
from trainer.methods.registry import EXPORTABLE, METHODS, check_method
from trainer.networks.budget import Budget
from trainer.networks.network import Network


def _seed(random_state: Any) -> int:
    return int(random_state if isinstance(random_state, int) else check_random_state(random_state).randint(2**31))


class Classifier(ClassifierMixin, BaseEstimator):
    """Any method of `trainer fit`. It takes raw values with NaN for missing ones, so it needs no scaler or imputer."""

    def __init__(self, method: str = "default", random_state: Any = 0) -> None:
        self.method = method
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> "Classifier":
        """Where people have several rows, `groups` must name each row's person, or the inner folds will leak."""
        method, seed = METHODS[check_method(self.method, EXPORTABLE)], (_seed(self.random_state),)
        values, labels = validate_data(self, X, y, ensure_all_finite="allow-nan", ensure_min_samples=FEWEST_PEOPLE + 1)
        check_classification_targets(labels)
        check_consistent_length(labels, groups)
        rows = Rows.of(values, labels, groups)
        if rows.classes < 2:
            raise InputError("y has only one class. Training needs two or more.")
        self.classes_ = np.unique(labels)
        names = getattr(self, "feature_names_in_", [f"{column:06}" for column in range(self.n_features_in_)])
        dataset = Dataset(rows, tuple(map(str, self.classes_)), tuple(names))
        if not method.applies(dataset):
            raise InputError(f"X has nothing for {method.name} to work on. Choose another method.")
        with repeatable():
            fitted = method.fit(Lesson(dataset, seed))
        assert isinstance(fitted.model, Network)
        self.network_ = fitted.model.within(method.columns(dataset), self.n_features_in_)
        self.thresholds_ = fitted.thresholds
        self.feature_importances_ = self.network_.importance(rows.values)
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        return self.network_.predict(validate_data(self, X, ensure_all_finite="allow-nan", reset=False))

    def predict(self, X: ArrayLike) -> NDArray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def predict_set(self, X: ArrayLike) -> NDArray[np.bool_]:
        """(rows, classes): the plausible classes, which hold the true one about 90% of the time."""
        return in_set(self.predict_proba(X), self.thresholds_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class Augmenter(BaseEstimator):
    """Appends one generated row for each real row in each of `rounds`, from a fresh generator each.

    In an imbalanced-learn `Pipeline` it runs only while fitting, so no test row is ever generated from.
    """

    def __init__(self, generator: str = "vae", rounds: int = 1, random_state: Any = 0) -> None:
        self.generator = generator
        self.rounds = rounds
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> "Augmenter":
        """Check the input. As with imbalanced-learn's samplers, the work is in `fit_resample`."""
        check_method(self.generator, SOURCES)
        if not isinstance(self.rounds, int | np.integer) or self.rounds < 1:
            raise InputError(f"rounds must be a whole number of 1 or more, not {self.rounds!r}.")
        check_classification_targets(validate_data(self, X, y, ensure_all_finite="allow-nan")[1])
        return self

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        """The real rows and then the new ones, in the units and containers that they came in."""
        self.fit(X, y)
        values, labels = np.asarray(X, dtype=float), np.ravel(y)
        rows, rng = Rows.of(values, labels), seeded(_seed(self.random_state))
        scaler = standard_scaler(rows)
        scaled, source = rows.with_values(scaler(rows.values)), check_method(self.generator, SOURCES)
        with repeatable():
            made = SOURCES[source].train(scaled, [rows.weights] * self.rounds, Budget.for_people(len(rows)), rng)(
                scaled
            )
        # A new row keeps its original's empty cells, and its values in the columns that hardly vary.
        new = np.tile(values, (self.rounds, 1))
        new[:, scaler.columns] = np.where(
            np.isnan(new[:, scaler.columns]), np.nan, scaler.restore(np.concatenate(made))
        )
        values, labels = np.vstack([values, new]), np.tile(labels, self.rounds + 1)
        return (
            type(X)(values, columns=X.columns) if hasattr(X, "iloc") else values,
            type(y)(labels, name=y.name, dtype=y.dtype) if hasattr(y, "to_frame") else labels,
        )
