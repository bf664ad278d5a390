"""Write the layers of a transformer as an onnxruntime graph. Values are (1, rows, width) unless noted."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import onnxruntime
from onnx import NodeProto, TensorProto, helper, numpy_helper

from edge.speech.words.network.stored import Stored
from shared.runtime.networks import open_network

_OWN = "com.microsoft"  # onnxruntime's fused operators
_FUSED = {"MatMulIntegerToFloat", "MultiHeadAttention", "Gelu"}
ZERO = np.uint8(128)


class Graph:
    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._inputs: dict[str, int] = {}
        self._constants: dict[str, np.ndarray] = {}

    def takes(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self._inputs[name] = kind
        return name

    def several(self, count: int, operator: str, *inputs: Any, **attributes: Any) -> list[str]:
        """An operator's outputs. An input is a value's name, or a constant."""
        outputs = [f"{operator}_{len(self._nodes)}_{index}" for index in range(count)]
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        domain = _OWN if operator in _FUSED else ""
        self._nodes.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return outputs

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        return self.several(1, operator, *inputs, **attributes)[0]

    def session(self, outputs: Sequence[str], threads: int) -> onnxruntime.InferenceSession:
        large = {name: values for name, values in self._constants.items() if values.ndim > 1}
        tensors = [
            _placeholder(name, values) if name in large else numpy_helper.from_array(values, name)
            for name, values in self._constants.items()
        ]
        takes = [helper.make_tensor_value_info(name, kind, None) for name, kind in self._inputs.items()]
        gives = [helper.make_empty_tensor_value_info(name) for name in outputs]
        model = helper.make_model(
            helper.make_graph(self._nodes, "whisper", takes, gives, tensors),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_OWN, 1)],
            ir_version=9,
        )
        return open_network(model.SerializeToString(), threads, large)

    def _constant(self, values: Any) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants[name] = np.asarray(values, np.int64 if isinstance(values, list) else None, order="C")
        return name


def _placeholder(name: str, values: np.ndarray) -> TensorProto:
    tensor = TensorProto(name=name, data_type=helper.np_dtype_to_tensor_dtype(values.dtype), dims=values.shape)
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value=name)
    return tensor


@cache
def signed_sums_overflow() -> bool:
    """Without VNNI, an x86 processor adds pairs of unsigned-by-signed products in 16 bits, and clips them."""
    graph, one = Graph(), np.float32(1)
    product = graph(
        "MatMulIntegerToFloat", graph.takes("x", TensorProto.UINT8), np.full((64, 64), 127, np.int8), one, one
    )
    (sums,) = graph.session([product], 1).run(None, {"x": np.full((4, 64), 255, np.uint8)})
    return bool((sums != 64 * 255 * 127).any())


@cache
def _transposer() -> onnxruntime.InferenceSession:
    """For bytes, which NumPy takes eight times as long over."""
    graph = Graph()
    return graph.session([graph("Transpose", graph.takes("x", TensorProto.INT8))], 1)


def matrix_zero() -> np.integer:
    """The zero of the bytes that a product's right-hand side is held in, so that its sums are exact."""
    return ZERO if signed_sums_overflow() else np.int8(0)


class Layers(Graph):
    """`name` is a layer's place among the stored weights."""

    def __init__(self, stored: Stored, half: str) -> None:
        super().__init__()
        self.stored, self.heads = stored, int(stored[f"{half}/num_heads"])
        self.width = len(stored[f"{half}/layer_norm/gamma"])

    def normalised(self, x: str, name: str) -> str:
        gain, bias = (self.stored.floats(f"{name}/layer_norm/{part}") for part in ("gamma", "beta"))
        return self("LayerNormalization", x, gain, bias)

    def by_head(self, x: str) -> str:
        return self("Reshape", x, [-1, self.heads, self.width // self.heads])

    def in_bytes(self, x: str) -> tuple[str, str]:
        """Each row gets a step of its own. One for all rows would be set by Whisper's few huge values."""
        steps = self._steps(x, 2)
        flat = self("Reshape", steps, [-1])
        return self("QuantizeLinear", x, flat, self("Expand", ZERO, self("Shape", flat)), axis=1), steps

    def scaled(self, x: str, axis: int, zero: np.integer) -> tuple[str, str]:
        """As `in_bytes`, but slower, for any shape: the values along an axis share a step."""
        steps = self._steps(x, axis)
        return self("QuantizeLinear", self("Div", x, steps), np.float32(1), zero), steps

    def _steps(self, x: str, axis: int) -> str:
        highest, lowest = (self(operator, x, axes=[axis]) for operator in ("ReduceMax", "ReduceMin"))
        return self("Div", self("Max", highest, self("Neg", lowest), np.float32(1e-30)), np.float32(127))

    def product(self, x: tuple[str, str], name: str, rows: slice = slice(None)) -> str:
        """Of rows `in_bytes` and a matrix, or some `rows` of it. The sums are exact on every processor."""
        matrix, steps = (part[rows] for part in self.stored.rounded(f"{name}/weight"))
        (matrix,), zero = _transposer().run(None, {"x": matrix}), matrix_zero()
        matrix = matrix.view(zero.dtype) ^ zero  # a copy in any case, which frees the shared pool
        return self("MatMulIntegerToFloat", x[0], matrix, x[1], steps, ZERO, zero)

    def linears(self, x: tuple[str, str], name: str, count: int = 1) -> list[str]:
        """The results of the `count` layers that are stored as one."""
        bias = self.stored.floats(f"{name}/bias")
        parts = [slice(at, at + len(bias) // count) for at in range(0, len(bias), len(bias) // count)]
        return [self("Add", self.product(x, name, part), bias[part]) for part in parts]

    def added(self, x: str, branch: str, name: str) -> str:
        """The last layer of a branch, and the sum that ends it."""
        return self("Add", x, *self.linears(self.in_bytes(branch), name))

    def feed_forward(self, x: str, layer: str) -> str:
        name = f"{layer}/ffn"
        hidden = self("Gelu", *self.linears(self.in_bytes(self.normalised(x, name)), f"{name}/linear_0"))
        return self("Add", x, *self.linears(self.in_bytes(hidden), f"{name}/linear_1"))
