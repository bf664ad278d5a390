"""What the decoder remembers of a window: each layer's keys and values, in bytes, as floats would take 110 MB."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from onnx import helper

from edge.speech.words.network.graph import ZERO, Layers, matrix_zero

_PARTS = 5  # for each layer: the keys (heads, n, steps), their units, the values (heads, steps, n), theirs, their mean


@dataclass(frozen=True)
class Memory:
    parts: Sequence[np.ndarray]
    counts: np.ndarray  # how many of Whisper's own steps each stands for

    @classmethod
    def empty(cls, layers: int, heads: int, size: int) -> "Memory":
        keys, units = np.full((heads, size, 1), matrix_zero()), np.zeros((heads, 1, size), np.float32)
        return cls([keys, units[..., :1].copy(), keys.reshape(units.shape), units, units] * layers, np.ones(1, int))

    def keys(self, layer: int, head: int) -> np.ndarray:
        """(n, steps), less their mean, which attention ignores."""
        keys, units = self.parts[_PARTS * layer :][:2]
        return (keys[head].astype(np.float32) - matrix_zero()) * units[head]

    def inputs(self, name: str) -> dict[str, np.ndarray]:
        """For a graph that has `recalled` by this name."""
        return {name: np.log(self.counts, dtype=np.float32)} | {f"{name}_{at}": p for at, p in enumerate(self.parts)}


def remembered(graph: Layers, keys: str, values: str) -> list[str]:
    """One layer's parts."""
    parts: list[str] = []
    for part, order, steps_axis in ((keys, [1, 2, 0], 2), (values, [1, 0, 2], 1)):
        part = graph("Transpose", graph.by_head(part), perm=order)
        mean = graph("ReduceMean", part, axes=[steps_axis])
        parts += graph.scaled(graph("Sub", part, mean), 1, matrix_zero())
    return [*parts, mean]


def recalled(graph: Layers, name: str, layer: int, queries: str, units: str) -> str:
    """Attention, from queries (heads, tokens, n) in bytes. A share too small for a byte goes to the values' mean."""
    zero = matrix_zero()
    names = (f"{name}_{_PARTS * layer + at}" for at in range(_PARTS))
    kinds = [helper.np_dtype_to_tensor_dtype(np.dtype(each)) for each in (zero.dtype, "f", zero.dtype, "f", "f")]
    keys, key_units, values, value_units, mean = map(graph.takes, names, kinds)
    fits = graph("MatMulIntegerToFloat", queries, keys, units, key_units, ZERO, zero)
    shares = graph("Softmax", graph("Add", fits, graph.takes(name)))
    unit = graph("Div", graph("ReduceMax", shares, axes=[2]), np.float32(255))
    shares = graph("QuantizeLinear", graph("Div", shares, unit), np.float32(1))
    return graph("Add", graph("MatMulIntegerToFloat", shares, values, unit, value_units, "", zero), mean)
