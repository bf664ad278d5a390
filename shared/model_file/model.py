"""One ONNX graph from raw features to class probabilities or an estimated score, which carries its own description."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from shared.model_file.info import FORMAT_VERSION, ModelInfo
from shared.runtime.errors import InputError
from shared.runtime.storage import decode_record

INPUT, OUTPUT, ESTIMATE = "features", "probabilities", "estimate"
METADATA_KEY = "memvoice"
MAX_MODEL_BYTES = 200 * 2**20
ROWS_AT_ONCE = 512


@dataclass(frozen=True)
class Model:
    name: str
    info: ModelInfo
    content: bytes = field(repr=False)
    session: Any = field(repr=False, compare=False)

    def predict(self, values: ArrayLike) -> NDArray[np.float64]:
        """Probabilities (rows, classes), or estimates (rows, 1), for raw values in the order of `info.features`."""
        rows = np.atleast_2d(as_float32(values))
        if rows.shape[1] != len(self.info.features):
            raise InputError(f"{self.name} takes {len(self.info.features)} features, not {rows.shape[1]}.")
        outputs, estimates = np.empty((len(rows), self.info.outputs)), self.info.target is not None
        for start in range(0, len(rows), ROWS_AT_ONCE):
            block = rows[start : start + ROWS_AT_ONCE]
            try:
                (result,) = self.session.run([ESTIMATE if estimates else OUTPUT], {INPUT: block})
                sound = result.shape == (len(block), self.info.outputs) and np.isfinite(result).all()
                sound = sound and (estimates or ((result >= 0).all() and np.allclose(result.sum(axis=1), 1, atol=1e-3)))
            except Exception:
                sound = False
            if not sound:
                wanted = "an estimate" if estimates else "class probabilities"
                raise InputError(f"{self.name} does not give {wanted}. Use an intact copy of the model.")
            outputs[start : start + len(block)] = result
        return outputs


def as_float32(values: ArrayLike) -> NDArray[np.float32]:
    """Values as the graph takes them. One that float32 cannot hold becomes the largest that it can."""
    largest = np.finfo(np.float32).max
    return np.asarray(values, dtype=np.float64).clip(-largest, largest).astype(np.float32)


def load_model(path: Path | str, name: str | None = None) -> Model:
    path = Path(path)
    if not path.is_file():
        raise InputError(f"There is no model file {path}. Name a model.onnx made by `trainer fit`.")
    if path.stat().st_size > MAX_MODEL_BYTES:
        raise InputError(f"{path} is over {MAX_MODEL_BYTES >> 20} MB, the limit for a model. Check the path.")
    folder = path.resolve().parent.name
    return open_model(path.read_bytes(), name or (folder if path.stem == "model" else path.stem), source=path)


def open_model(content: bytes, name: str, source: object = None) -> Model:
    """Check a model file's bytes and make them ready to run. `source` names them in errors."""
    import onnxruntime

    from shared.model_file.onnx_checks import check_graph

    source = source or name
    check_graph(content, source)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"], enable_fallback=False)
        description = session.get_modelmeta().custom_metadata_map.get(METADATA_KEY)
    except Exception:
        raise InputError(f"{source} is not an ONNX model that can run. Use an intact copy.") from None
    if description is None:
        raise InputError(f"{source} is not a memvoice model. Name a model.onnx made by `trainer fit`.")
    model = Model(name, decode_record(description, ModelInfo, FORMAT_VERSION, source), content, session)
    model.predict(np.full(len(model.info.features), np.nan))  # a broken graph fails now, not after an interview
    return model


def with_info(content: bytes, info: ModelInfo) -> bytes:
    """An ONNX graph with `info` as its description. Classes and features also stand alone, for other programs."""
    import onnx

    graph = onnx.load_from_string(content)
    parts = {METADATA_KEY: info, "classes": info.classes, "features": info.features}
    onnx.helper.set_model_props(graph, {key: msgspec.json.encode(part).decode() for key, part in parts.items()})
    return bytes(graph.SerializeToString())
