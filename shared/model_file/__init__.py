"""The model file, its description, and what follows from its probabilities."""

from shared.model_file.info import (
    FEWEST_PEOPLE,
    FORMAT_VERSION,
    VISIT_FEATURES,
    Cohort,
    ModelInfo,
    Novelty,
    Results,
    Score,
    Spread,
)
from shared.model_file.model import (
    INPUT,
    MAX_MODEL_BYTES,
    METADATA_KEY,
    OUTPUT,
    ROWS_AT_ONCE,
    Model,
    as_float32,
    load_model,
    open_model,
    with_info,
)

__all__ = [
    "FEWEST_PEOPLE",
    "FORMAT_VERSION",
    "INPUT",
    "MAX_MODEL_BYTES",
    "METADATA_KEY",
    "OUTPUT",
    "ROWS_AT_ONCE",
    "VISIT_FEATURES",
    "Cohort",
    "Model",
    "ModelInfo",
    "Novelty",
    "Results",
    "Score",
    "Spread",
    "as_float32",
    "load_model",
    "open_model",
    "with_info",
]
