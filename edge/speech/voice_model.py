"""Speaker-embedding models: a stretch of speech in, a point out that lies near that voice's other points."""

from pathlib import Path

import numpy as np
import onnxruntime

from shared.runtime.errors import InputError

BANDS = 80


def _session(file: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Whisper runs beside it and has the other cores
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(file, options)


def check_graph(file: Path) -> None:
    """Refuse a file that does not turn (batch, frames, 80) filter banks into one vector."""
    try:
        session = _session(file)
        banks = np.random.default_rng(0).normal(size=(1, 150, BANDS)).astype(np.float32)
        point = session.run(None, {session.get_inputs()[0].name: banks})[0]
        fits = point.ndim == 2 and point.shape[1] > 1 and np.isfinite(point).all()
    except Exception:  # onnxruntime's errors share no narrower base
        fits = False
    if not fits:
        raise InputError(f"{file} is not a voice model. Name CAM++ as an ONNX file, or give `voice_model=builtin`.")
