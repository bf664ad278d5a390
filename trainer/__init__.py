"""The researcher's side: table -> folds -> generators -> network -> evaluation -> ONNX."""

from importlib import import_module
from typing import Any

from shared import __version__

# Loaded on first use, so that `--help`, and the commands that train nothing, need no TensorFlow.
_HOMES = {
    "Augmenter": "trainer.estimators",
    "Classifier": "trainer.estimators",
    "evaluate": "trainer.study.evaluation",
    "fit": "trainer.study.fitting",
    "read_table": "shared.table",
}
__all__ = ["__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'trainer' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
