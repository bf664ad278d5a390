"""What the decoder remembers of a window: each layer's keys and values, in bytes, as floats would take 110 MB."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from onnx import TensorProto, helper

from edge.speech.words.network.graph import ZERO, Layers, matrix_zero

# For each layer, all (heads, 1, ...): the keys (n, steps), their units, what a query of zeros gives with them;
# the values (steps, n), their units and their mean.
_PARTS = 6
_FEW = 6  # tokens, which go one at a time, because onnxruntime rearranges a whole matrix for more


@dataclass(frozen=True)
class Memory:
    parts: Sequence[np.ndarray]
    counts: np.ndarray  # how many of Whisper's own steps each stands for

    @classmethod
    def empty(cls, layers: int, heads: int, size: int) -> "Memory":
        shapes = [(size, 1), (1, 1), (1, 1), (1, size), (1, size), (1, size)]
        layer = [np.zeros((heads, 1, *shape), kind) for shape, kind in zip(shapes, _kinds(), strict=True)]
        return cls(layer * layers, np.ones(1, int))

    def keys(self, layer: int, head: int) -> np.ndarray:
        """(n, steps), less their mean, which attention ignores."""
        keys, units = (part[head, 0] for part in self.parts[_PARTS * layer :][:2])
        return (keys.astype(np.float32) - matrix_zero()) * units

    def inputs(self, name: str, tokens: int) -> dict[str, np.ndarray]:
        """For a graph that has `recalled` by this name."""
        heads, _, size, _ = self.parts[0].shape
        rows = (tokens, 1) if 0 < tokens <= _FEW else (1, tokens)
        return {
            f"{name}_log_counts": np.log(self.counts, dtype=np.float32),
            f"{name}_queries": np.array([heads, *rows, size], np.int64),  # their shape
            f"{name}_units": np.array([heads, *rows, 1], np.int64),
            **{f"{name}_{at}": part for at, part in enumerate(self.parts)},
        }


def _kinds() -> list[np.dtype]:
    byte, number = matrix_zero().dtype, np.dtype(np.float32)
    return [byte, number, np.dtype(np.int32), byte, number, number]


def remembered(graph: Layers, keys: str, values: str) -> list[str]:
    """One layer's parts."""

    def rounded(x: str, order: list[int], steps_axis: int) -> tuple[str, str, str]:
        x = graph("Transpose", graph("Unsqueeze", graph.by_head(x), [0]), perm=order)
        mean = graph("ReduceMean", x, axes=[steps_axis])
        return *graph.scaled(graph("Sub", x, mean), 2, matrix_zero()), mean

    keys, units, _ = rounded(keys, [2, 0, 3, 1], 3)
    zeros = graph("Expand", ZERO, [1, graph.width // graph.heads])
    return [keys, units, graph("MatMulInteger", zeros, keys, "", matrix_zero()), *rounded(values, [2, 0, 1, 3], 2)]


def recalled(graph: Layers, name: str, layer: int, queries: str, units: str) -> str:
    """Attention, from queries (heads, tokens, n) in bytes. A share too small for a byte goes to the values' mean."""
    names = (f"{name}_{_PARTS * layer + at}" for at in range(_PARTS))
    keys, key_units, base, values, value_units, mean = map(
        graph.takes, names, map(helper.np_dtype_to_tensor_dtype, _kinds())
    )

    def worth(sums: str, across: str, down: str) -> str:
        return graph("Mul", graph("Mul", graph("Cast", sums, to=TensorProto.FLOAT), across), down)

    queries, units = (
        graph("Reshape", x, graph.takes(f"{name}_{part}", TensorProto.INT64), allowzero=1)
        for x, part in ((queries, "queries"), (units, "units"))
    )
    fits = worth(graph("Sub", graph("MatMulInteger", queries, keys, "", matrix_zero()), base), key_units, units)
    shares = graph("Softmax", graph("Add", fits, graph.takes(f"{name}_log_counts")))
    unit = graph("Div", graph("ReduceMax", shares, axes=[3]), np.float32(255))
    shares = graph("QuantizeLinear", graph("Div", shares, unit), np.float32(1))
    heard = graph("Add", worth(graph("MatMulInteger", shares, values, "", matrix_zero()), value_units, unit), mean)
    return graph("Reshape", heard, [graph.heads, -1, graph.width // graph.heads])
