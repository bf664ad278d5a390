"""pyannote's segmentation model: who is active in each frame of one window, with no memory between windows."""

from functools import cache

import numpy as np
import onnxruntime

from edge.speech.frames import FRAME
from shared.runtime.hub import SEGMENTATION
from shared.runtime.networks import open_network

WINDOW = 1000  # frames; the length that the model was trained on

# The model's seven classes are: nobody, each of three voices alone, and each pair.
_ACTIVE = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0], [1, 0, 1], [0, 1, 1]], np.float32)
_STRIDE, _FIRST_CENTRE = 270, 495  # in samples


@cache
def session() -> onnxruntime.InferenceSession:
    return open_network(SEGMENTATION.fetch() / "onnx" / "model.onnx")


def activity(windows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From (windows, samples), the chance of speech (windows, frames) and of each voice (windows, frames, 3)."""
    scaled = windows / (windows.std(axis=1, keepdims=True) + 1e-9)
    classes = np.exp(session().run(None, {"input_values": scaled[:, None].astype(np.float32)})[0])
    centres = (np.arange(windows.shape[1] // FRAME) + 0.5) * FRAME
    classes = classes[:, np.clip(np.rint((centres - _FIRST_CENTRE) / _STRIDE).astype(int), 0, classes.shape[1] - 1)]
    return 1 - classes[..., 0], classes @ _ACTIVE
