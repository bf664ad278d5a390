"""The clinic laptop: audio -> speakers -> words -> features -> ONNX -> report."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from shared import __version__
from shared.runtime.errors import InputError, SetupError

if TYPE_CHECKING:
    from edge.batch.one import analyse
    from edge.scoring.stored import StoredInterview, open_interview

__all__ = ["InputError", "SetupError", "StoredInterview", "__version__", "analyse", "open_interview"]

# Imported on first use, as every command passes through here and the speech libraries are slow to load.
_HOMES = {
    "analyse": "edge.batch.one",
    "open_interview": "edge.scoring.stored",
    "StoredInterview": "edge.scoring.stored",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'edge' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
