"""The weights in CTranslate2's model.bin. Each is mapped when asked for, so none is held in memory twice."""

import struct
from pathlib import Path
from typing import BinaryIO

import numpy as np
from onnx import TensorProto
from onnx.helper import tensor_dtype_to_np_dtype

from shared.runtime.errors import InputError

_TYPES = ("FLOAT", "INT8", "INT16", "INT32", "FLOAT16", "BFLOAT16")


def _numbers(file: BinaryIO, layout: str) -> tuple[int, ...]:
    return struct.unpack(f"<{layout}", file.read(struct.calcsize(f"<{layout}")))


def _name(file: BinaryIO) -> str:
    return file.read(*_numbers(file, "H"))[:-1].decode()


class Stored:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._places: dict[str, tuple[np.dtype, int, tuple[int, ...]]] = {}
        try:
            with path.open("rb") as file:
                self._list(file)
        except (struct.error, ValueError, LookupError):
            raise InputError(f"{path} is damaged, or is no Whisper. Delete its folder and fetch it again.") from None

    def _list(self, file: BinaryIO) -> None:
        _numbers(file, "I")  # the format's version
        if _name(file) != "WhisperSpec":
            raise ValueError
        _revision, count = _numbers(file, "II")
        for _ in range(count):
            name, (rank,) = _name(file), _numbers(file, "B")
            *shape, kind, size = _numbers(file, f"{rank}IBI")
            self._places[name] = tensor_dtype_to_np_dtype(getattr(TensorProto, _TYPES[kind])), file.tell(), (*shape,)
            file.seek(size, 1)
        for _ in range(*_numbers(file, "I")):
            alias, name = _name(file), _name(file)
            self._places |= {
                alias + end: self._places[name + end] for end in ("", "_scale") if name + end in self._places
            }

    def __getitem__(self, name: str) -> np.ndarray:
        dtype, offset, shape = self._places[name]
        return np.asarray(np.memmap(self._path, dtype, "r", offset, shape))

    def layers(self, half: str) -> list[str]:
        count = sum(name.startswith(half) and name.endswith("ffn/linear_0/weight") for name in self._places)
        return [f"{half}/layer_{index}" for index in range(count)]

    def floats(self, name: str) -> np.ndarray:
        values = self[name].astype(np.float32)
        return (values.T / self[f"{name}_scale"]).T if f"{name}_scale" in self._places else values

    def rounded(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """A matrix as int8 (outputs, inputs), and what one step is worth in each row."""
        if self[name].dtype == np.int8:
            return self[name], 1 / self[f"{name}_scale"]
        values = self.floats(name)
        steps = np.maximum(np.abs(values).max(axis=1), 1e-30) / 127
        return np.rint(values / steps[:, None]).astype(np.int8), steps
